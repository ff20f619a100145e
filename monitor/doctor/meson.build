monitor_sources += files(
  'advice.c',
  'pack.c',
  'scrub.c',
  'setup.c',
)
