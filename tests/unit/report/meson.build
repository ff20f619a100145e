unit_tests += {
  'report/figures': {'dependencies': monitor},
  'report/ranks': {'dependencies': monitor},
}
