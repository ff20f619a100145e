monitor_sources += files(
  'commands.c',
  'import.c',
  'notes.c',
  'options.c',
  'presets.c',
  'review.c',
  'rows.c',
  'set.c',
  'values.c',
)
