monitor_sources += files(
  'check.c',
  'command.c',
  'gather.c',
  'reference.c',
)
