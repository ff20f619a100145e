collector_sources += files(
  'clocks.c',
  'kinds.c',
  'load.c',
  'power.c',
  'set.c',
  'temperature.c',
  'topology.c',
  'usable.c',
)
