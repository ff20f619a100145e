shared_library('mock_pmu', 'mock_pmu.c', include_directories: top)
executable('known_work', 'known_work.c', dependencies: stage, include_directories: top)
executable('no_perf', 'no_perf.c', include_directories: top)
