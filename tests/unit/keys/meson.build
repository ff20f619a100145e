unit_tests += {'keys/chord': {}}
