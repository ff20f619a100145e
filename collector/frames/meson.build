collector_sources += files(
  'bound.c',
  'hitch.c',
  'ring.c',
  'scale.c',
  'split.c',
  'stats.c',
  'waiting.c',
  'work.c',
)
