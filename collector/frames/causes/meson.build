collector_sources += files(
  'blame.c',
  'census.c',
  'look.c',
  'rival.c',
  'strain.c',
)
