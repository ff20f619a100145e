collector_sources += files(
  'blocklist.c',
  'layout.c',
  'settings.c',
  'trigger.c',
)
