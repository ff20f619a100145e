collector_sources += files(
  'about.c',
  'claim.c',
  'columns.c',
  'folder.c',
  'log.c',
  'markers.c',
  'packed.c',
  'readings.c',
  'recorder.c',
  'rows.c',
  'save.c',
  'summary.c',
)
