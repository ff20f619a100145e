collector_sources += files(
  'code.c',
  'events.c',
  'image.c',
  'profile.c',
  'recent.c',
  'ring.c',
  'taps.c',
  'watch.c',
  'writer.c',
)
