fs.copyfile(
  epoxy.get_variable(pkgconfig: 'libdir') / 'libepoxy.so.0',
  'libepoxy.so.0',
  install: true,
  install_dir: platform_dir / 'bundled',
)
