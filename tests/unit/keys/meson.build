unit_tests += {
  'keys/chord': {},
  'keys/keyboard': {'dependencies': hotkeys},
  'keys/x_server': {'dependencies': hotkeys},
  'keys/xkb_text': {'dependencies': [hotkeys, dependency('xkbcommon')]},
}
