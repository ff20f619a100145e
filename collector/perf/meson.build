collector_sources += files(
  'plan.c',
  'source.c',
)
