dygraphs = get_option('dygraphs') != '' ? get_option('dygraphs') : '/usr/share/javascript/dygraphs/dygraph.min.js'
dygraphs_licence = get_option('dygraphs_licence')
# Where npm's package has it, and Debian's.
foreach candidate : [fs.parent(fs.parent(dygraphs)) / 'LICENSE.txt', '/usr/share/doc/libjs-dygraphs/copyright']
  if dygraphs_licence == '' and fs.is_file(candidate)
    dygraphs_licence = candidate
  endif
endforeach
foreach file : [dygraphs, dygraphs_licence]
  if not fs.is_file(file) or not fs.is_absolute(file)
    error('No dygraphs to embed. Install libjs-dygraphs, or give absolute paths with -Ddygraphs=FILE and -Ddygraphs_licence=FILE.')
  endif
endforeach

monitor_sources += files('data.c', 'pack.c', 'page.c')
monitor_sources += configure_file(
  output: 'dygraphs.h',
  configuration: {'FG_DYGRAPHS_FILE': f'"@dygraphs@"', 'FG_DYGRAPHS_LICENCE_FILE': f'"@dygraphs_licence@"'},
)
