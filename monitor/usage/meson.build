monitor_sources += files('commands.c', 'complete.c', 'help.c', 'offers.c')

foreach script, path : {
  'frameglass.bash': 'bash-completion/completions/frameglass',
  'frameglass.fish': 'fish/vendor_completions.d/frameglass.fish',
  'frameglass.zsh': get_option('zsh_completions') / '_frameglass',
}
  install_data(script, rename: fs.name(path), install_dir: get_option('datadir') / fs.parent(path))
endforeach
