# Linked statically and hidden, since the shim needs only libc.
inih = dependency('inih', static: true, include_type: 'system')

collector_sources += files(
  'blocklist.c',
  'chord.c',
  'file.c',
  'layout.c',
  'load.c',
  'merge.c',
  'settings.c',
  'spelling.c',
  'syntax.c',
  'table.c',
  'texts.c',
  'trigger.c',
  'values.c',
  'write.c',
)
