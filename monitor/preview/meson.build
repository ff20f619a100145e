monitor_sources += files('example.c', 'preview.c')

# Static, so that no subcommand has more libraries to load.
monitor_dependencies += [hud, dependency('libpng', static: true, include_type: 'system')]
