monitor_sources += files(
  'beside.c',
  'cells.c',
  'choice.c',
  'header.c',
  'lines.c',
  'preamble.c',
  'rows.c',
  'run.c',
  'strand.c',
  'tracks.c',
  'units.c',
  'words.c',
)
