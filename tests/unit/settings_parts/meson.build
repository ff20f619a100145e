unit_tests += {
  'settings_parts/reload': {'suite': 'threaded', 'sources': reload_sources},
  'settings_parts/text': {},
}
