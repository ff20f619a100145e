collector_sources += files('activity.c', 'births.c', 'cgroup.c', 'control.c', 'entry.c', 'ids.c', 'limits.c',
                           'lookups.c', 'owners.c', 'stat.c', 'table.c', 'tasks.c', 'threads.c', 'usage.c', )
