unit_tests += {
  'control/in_force': {'sources': in_force_sources},
  'control/loading': {},
  'control/markers': {},
  'control/notices': {'sources': notice_sources},
  'control/summary': {'suite': 'threaded'},
}
