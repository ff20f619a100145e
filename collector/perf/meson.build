collector_sources += files(
  'answer.c',
  'names.c',
  'pfm.c',
  'plan.c',
  'source.c',
)
