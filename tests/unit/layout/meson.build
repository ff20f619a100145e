unit_tests += {'layout/rows': {}}
