collector_sources += files(
  'blocklist.c',
  'settings.c',
  'trigger.c',
)
