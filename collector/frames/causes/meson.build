collector_sources += files(
  'blame.c',
  'census.c',
  'holds.c',
  'look.c',
  'rival.c',
  'strain.c',
)
