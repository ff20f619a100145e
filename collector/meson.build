collector_sources = files(
  'borrowed.c',
  'counter.c',
  'derive.c',
  'environment.c',
  'event.c',
  'gauge.c',
  'loading.c',
  'metrics.c',
  'named.c',
  'nearest.c',
  'planted.c',
  'root.c',
  'sampler.c',
  'snapshot.c',
  'text.c',
  'thread.c',
  'trim.c',
)
subdir('cpu')
subdir('feed')
subdir('frames')
subdir('frames/causes')
subdir('gpu')
subdir('log')
subdir('perf')
subdir('process')
subdir('profile')
subdir('settings')
subdir('system')

collector_lib = static_library(
  'collector',
  collector_sources,
  include_directories: top,
  dependencies: inih,
  gnu_symbol_visibility: 'hidden',
)

collector = declare_dependency(
  link_with: collector_lib,
  include_directories: top,
  dependencies: dependency('threads'),
)
