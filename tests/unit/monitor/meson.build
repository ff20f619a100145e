unit_tests += {
  'monitor/paint': {'dependencies': monitor},
  'monitor/past': {'dependencies': monitor},
}
