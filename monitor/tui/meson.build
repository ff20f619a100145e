monitor_sources += files(
  'game.c',
  'gpu.c',
  'paint.c',
  'parts.c',
  'screen.c',
  'system.c',
  'terminal.c',
)
