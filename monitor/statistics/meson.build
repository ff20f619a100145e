monitor_sources += files('figures.c', 'package.c', 'ranks.c')
