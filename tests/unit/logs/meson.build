unit_tests += {
  'logs/cells': {'dependencies': monitor},
  'logs/run': {'dependencies': monitor},
}
