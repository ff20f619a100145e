collector_sources += files(
  'activity.c',
  'cgroup.c',
  'limits.c',
  'stat.c',
  'threads.c',
  'usage.c',
)
