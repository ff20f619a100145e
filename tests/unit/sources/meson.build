# Whole, since it replaces libc's clock.
source_tree = declare_dependency(
  link_whole: static_library(
    'source_tree',
    'cpu_files.c',
    'system_files.c',
    'tree.c',
    c_args: '-Wno-unused-parameter',
    dependencies: [cmocka, collector],
  ),
)

foreach name : ['cgroup', 'cpu_damage', 'cpu_sensors', 'load', 'process', 'system', 'system_damage', 'topology']
  unit_tests += {'sources' / name: {'dependencies': source_tree}}
endforeach
