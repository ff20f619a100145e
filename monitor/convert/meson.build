monitor_sources += files(
  'command.c',
  'mangohud.c',
  'sink.c',
  'trace.c',
)
