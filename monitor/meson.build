monitor_dependencies = [
  collector,
  math,
  dependency('jansson', include_type: 'system'),
  dependency('ncursesw', include_type: 'system'),
]

monitor_sources = []
foreach folder : ['compare', 'config', 'convert', 'doctor', 'html', 'import', 'logs', 'preview', 'processes', 'profile', 'record', 'replay', 'report', 'snapshot', 'statistics', 'tui', 'usage']
  subdir(folder)
endforeach

monitor = declare_dependency(
  link_with: static_library(
    'monitor',
    monitor_sources,
    'cli.c',
    'ctl.c',
    'doctor.c',
    'events.c',
    'metrics.c',
    'monitor.c',
    'preload.c',
    'record.c',
    'run.c',
    'view.c',
    c_args: [
      '-DFG_PLATFORM="@0@"'.format(platform),
      '-DFG_OVERLAY_FROM_BINDIR="@0@"'.format(
        run_command(relative_to, prefix / get_option('bindir'), prefix / overlay_dir, check: true).stdout().strip(),
      ),
    ],
    dependencies: monitor_dependencies,
    gnu_symbol_visibility: 'hidden',
  ),
  dependencies: monitor_dependencies,
)
