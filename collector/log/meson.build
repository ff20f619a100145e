collector_sources += files(
  'about.c',
  'claim.c',
  'log.c',
  'rows.c',
)
