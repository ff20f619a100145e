unit_tests += {
  'perf/answer': {},
  'perf/names': {},
  'perf/plan': {},
}
