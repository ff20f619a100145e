shared_library('mock_monitor', 'mock_monitor.c', dependencies: graphics, include_directories: top)
shared_library('builder', 'builder.c', dependencies: graphics, link_args: ['-Wl,-z,relro', '-Wl,-z,now'])
shared_library('namesake', 'namesake.c')

base = shared_library('base', 'base.c')
engine = shared_library('engine', 'engine.c', link_with: base, c_args: '-fplt', link_args: '-Wl,-z,lazy')
shared_library('engine_sealed', 'engine.c', link_with: base, link_args: ['-Wl,-z,relro', '-Wl,-z,now'])
shared_library('outer', 'outer.c', link_with: engine)
executable('loading', 'loading.c', dependencies: [dependency('egl'), dependency('threads')], include_directories: top)

executable('draws', 'draws.c', dependencies: stage, kwargs: beside_libraries)

# A program's imports are bound at the first call, or at the start; at a fixed address they also have stubs.
foreach name, flags : {
  'lazy': {'c_args': '-fplt', 'link_args': '-Wl,-z,lazy'},
  'sealed': {'link_args': ['-Wl,-z,relro', '-Wl,-z,now']},
  'fixed': {'c_args': ['-fplt', '-fno-pie'], 'link_args': ['-no-pie', '-Wl,-z,lazy']},
}
  executable('builds_' + name, 'builds.c', dependencies: stage, kwargs: beside_libraries + flags)
endforeach

executable(
  'pipelines',
  'pipelines.c',
  custom_target(
    input: 'idle.comp',
    output: 'idle.comp.h',
    command: [glslang, '--quiet', '-V', '--variable-name', 'idle_comp', '-o', '@OUTPUT@', '@INPUT@'],
  ),
  dependencies: theatre,
  kwargs: beside_libraries,
)
