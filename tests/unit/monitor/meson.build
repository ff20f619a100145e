unit_tests += {
  'monitor/paint': {'dependencies': monitor},
  'monitor/past': {'dependencies': monitor},
  'monitor/replay': {'dependencies': monitor},
}
