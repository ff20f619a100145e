monitor_sources += files(
  'about.c',
  'digest.c',
  'frames.c',
  'graph.c',
  'hitches.c',
  'peaks.c',
  'replay.c',
  'timeline.c',
)
