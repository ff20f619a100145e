monitor_dependencies = [
  collector,
  math,
  dependency('jansson', include_type: 'system'),
  dependency('ncursesw', include_type: 'system'),
]

monitor = declare_dependency(
  link_with: static_library(
    'monitor',
    'cli.c',
    'doctor.c',
    'doctor/advice.c',
    'doctor/pack.c',
    'doctor/scrub.c',
    'doctor/setup.c',
    'metrics.c',
    'monitor.c',
    'preload.c',
    'report/json.c',
    'report/sample.c',
    'report/text.c',
    'run.c',
    'snapshot.c',
    'tui/game.c',
    'tui/gpu.c',
    'tui/paint.c',
    'tui/parts.c',
    'tui/screen.c',
    'tui/system.c',
    'tui/terminal.c',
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
