monitor_sources += files(
  'json.c',
  'sample.c',
  'text.c',
)
