unit_tests += {
  'logs/cells': {'dependencies': monitor},
  'logs/run': {'dependencies': monitor},
}

# The same as `logs/cells`, as a CPU that is not x86 has it.
unit_tests += {
  'logs/portable': {
    'main': files('cells.c'),
    'sources': files('../../../monitor/logs/cells.c'),
    'dependencies': declare_dependency(compile_args: ['-U__SSE2__', '-funsigned-char']),
  },
}
