# Whole, since it replaces libc's clock.
gpu_tree = declare_dependency(
  link_whole: static_library('gpu_tree', 'tree.c', c_args: '-Wno-unused-parameter', dependencies: [cmocka, collector]),
)

unit_tests += {
  'engines/answer': {},
  'engines/asked': {'dependencies': gpu_tree},
  'engines/use': {'dependencies': gpu_tree},
  'gpu': {'dependencies': gpu_tree},
}
