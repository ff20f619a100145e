# The tests link to these by the name libnvidia-ml.so.1.
foreach name, flags : {'new': [], 'old': ['-DOLD']}
  shared_library('nvml_' + name, 'nvml.c', c_args: flags, include_directories: top)
endforeach
executable('nvml_game', 'nvml_game.c', dependencies: stage, include_directories: top)
executable('gpu_users', 'gpu_users.c', dependencies: collector)
executable('full_sample', 'full_sample.c', dependencies: [collector, monitor])
