unit_tests += {
  'record/commands': {},
  'record/packed': {},
  'record/recorder': {'suite': 'threaded'},
  'record/trigger': {},
}
