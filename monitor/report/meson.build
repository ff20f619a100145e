monitor_sources += files('command.c', 'graph.c', 'json.c', 'sheet.c', 'tables.c', 'text.c')
