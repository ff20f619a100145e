unit_tests += {
  'perf/answer': {},
  'perf/counting': {'sources': files('kernel.c')},
  'perf/names': {},
  'perf/plan': {},
}
