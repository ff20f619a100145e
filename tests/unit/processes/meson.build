unit_tests += {
  'processes/live': {'suite': 'threaded'},
  'processes/rows': {'dependencies': monitor},
  'processes/table': {'suite': 'threaded'},
}
