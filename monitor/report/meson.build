monitor_sources += files(
  'json.c',
  'openmetrics.c',
  'sample.c',
  'text.c',
)
