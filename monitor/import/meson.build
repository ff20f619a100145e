monitor_sources += files('import.c')
