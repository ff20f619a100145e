unit_tests += {
  'control/in_force': {'sources': in_force_sources},
  'control/markers': {},
  'control/summary': {'suite': 'threaded'},
}
