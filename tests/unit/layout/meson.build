unit_tests += {
  'layout/colours': {},
  'layout/facts': {'dependencies': hud, 'suite': 'threaded'},
  'layout/rows': {},
  'layout/table': {'dependencies': hud, 'sources': files('easel.c')},
}
