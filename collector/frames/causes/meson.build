collector_sources += files(
  'blame.c',
  'holds.c',
  'look.c',
  'rival.c',
  'roster.c',
  'strain.c',
)
