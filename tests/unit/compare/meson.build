simulation = files('simulation.c')

unit_tests += {
  'compare/gate': {'dependencies': monitor},
  'compare/verdicts': {'dependencies': monitor, 'sources': simulation},
  'compare/welch': {'dependencies': monitor},
}

# Prints the table of docs/compare.md.
executable('simulate', 'simulate.c', simulation, dependencies: monitor, build_by_default: false)
