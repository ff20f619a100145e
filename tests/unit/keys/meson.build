unit_tests += {
  'keys/chord': {},
  'keys/keyboard': {'dependencies': hotkeys},
  'keys/x_server': {'dependencies': hotkeys},
}
