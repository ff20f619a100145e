monitor_sources += files(
  'command.c',
  'json.c',
  'openmetrics.c',
  'sample.c',
  'text.c',
)
