unit_tests += {
  'processes/live': {'suite': 'threaded'},
  'processes/table': {'suite': 'threaded'},
}
