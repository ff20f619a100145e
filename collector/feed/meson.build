collector_sources += files(
  'commands.c',
  'file.c',
  'frames.c',
  'inbox.c',
  'reader.c',
  'writer.c',
)
