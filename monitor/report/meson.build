monitor_sources += files(
  'command.c',
  'figures.c',
  'graph.c',
  'json.c',
  'package.c',
  'ranks.c',
  'sheet.c',
  'tables.c',
  'text.c',
)
