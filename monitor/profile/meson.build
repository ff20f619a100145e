# Only its headers: the library is loaded when a profile is read.
monitor_dependencies += dependency('libdw', include_type: 'system').partial_dependency(compile_args: true)

monitor_sources += files(
  'binary.c',
  'file.c',
  'folded.c',
  'json.c',
  'libdw.c',
  'names.c',
  'rank.c',
  'report.c',
  'text.c',
  'unwind.c',
)
