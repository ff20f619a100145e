monitor_sources += files(
  'actions.c',
  'columns.c',
  'listing.c',
  'opened.c',
  'page.c',
  'probe.c',
  'processes.c',
  'rows.c',
)
