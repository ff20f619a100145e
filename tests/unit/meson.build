cmocka = dependency('cmocka', include_type: 'system')
support = static_library('support', 'support.c', dependencies: [cmocka, collector])

# The `threaded` ones also run under ThreadSanitizer.
unit_tests = {
  'bound': {},
  'causes': {},
  'cli': {'dependencies': monitor},
  'cpu_set': {},
  'feed': {},
  'gauge': {},
  'hud': {'dependencies': hud, 'sources': files('layout/easel.c')},
  'log': {'suite': 'threaded'},
  'mailbox': {'suite': 'threaded'},
  'registry': {'suite': 'threaded', 'sources': registry_sources},
  'sampler': {'suite': 'threaded'},
  'settings': {},
  'stats': {},
  'streams': {'suite': 'threaded', 'sources': stream_sources + tracker_sources},
}

foreach folder : [
  'compare',
  'control',
  'engines',
  'import',
  'keys',
  'layout',
  'logs',
  'monitor',
  'pacing',
  'perf',
  'processes',
  'profile',
  'record',
  'settings_parts',
  'sources',
  'statistics',
  'work',
]
  subdir(folder)
endforeach

tap = find_program('tap')
foreach name, details : unit_tests
  test(
    name,
    tap,
    args: executable(
      name.underscorify(),
      details.get('main', name + '.c'),
      details.get('sources', []),
      c_args: '-Wno-unused-parameter', # cmocka's `state`
      link_with: support,
      dependencies: [cmocka, collector, math, details.get('dependencies', [])],
    ),
    suite: details.get('suite', 'plain'),
    protocol: 'tap',
    env: {'UBSAN_OPTIONS': 'halt_on_error=1', 'TSAN_OPTIONS': 'halt_on_error=1'},
    timeout: 120,
  )
endforeach
