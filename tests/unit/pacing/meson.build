unit_tests += {
  'pacing/cadence': {'dependencies': streams},
  'pacing/limiter': {'suite': 'threaded', 'dependencies': streams, 'sources': tracker_sources},
}
