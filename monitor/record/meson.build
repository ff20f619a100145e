monitor_sources += files(
  'frames.c',
  'games.c',
  'output.c',
  'samples.c',
)
