unit_tests += {'import/mangohud': {'dependencies': monitor}}
