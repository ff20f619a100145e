unit_tests += {
  'profile/file': {'dependencies': monitor},
  'profile/ring': {},
  'profile/worker': {'suite': 'threaded', 'dependencies': monitor},
}
