unit_tests += {
  'statistics/figures': {'dependencies': monitor},
  'statistics/ranks': {'dependencies': monitor},
}
