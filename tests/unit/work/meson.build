unit_tests += {
  'work/builds': {'suite': 'threaded', 'sources': stream_sources},
  'work/counts': {'sources': stream_sources + tracker_sources, 'dependencies': streams},
}
