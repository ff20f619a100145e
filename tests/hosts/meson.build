threads = dependency('threads')
x11 = dependency('x11')
graphics = [dependency('egl'), dependency('gl'), threads]
graphics_headers = [
  dependency('egl').partial_dependency(compile_args: true),
  dependency('gl').partial_dependency(compile_args: true),
]
panel = static_library('panel', 'panel.c', include_directories: top)
stage = declare_dependency(
  link_with: [static_library('stage', 'stage.c', dependencies: graphics, include_directories: top), panel],
  dependencies: graphics,
)

beside_libraries = {'include_directories': top, 'build_rpath': '$ORIGIN'}
executable('game', 'game.c', dependencies: stage, kwargs: beside_libraries)
executable('routes', 'routes.c', dependencies: [graphics_headers, x11], kwargs: beside_libraries)
executable('lookups', 'lookups.c', kwargs: beside_libraries)

mock_egl = shared_library('mock_egl', 'mock_egl.c', c_args: '-DMOCK_ANSWER=1')
second_egl = shared_library('second_egl', 'mock_egl.c', c_args: '-DMOCK_ANSWER=2')
stub_freetype = shared_library('freetype', 'stub_freetype.c', soversion: '6')
shared_library('plugin', 'plugin.c', link_with: mock_egl, include_directories: top)
shared_library('second_plugin', 'plugin.c', link_with: second_egl, include_directories: top)
subdir('vulkan')

# Those are the ones that are built for 32 bits too.
if get_option('overlay_only')
  subdir_done()
endif

shared_library('faults', 'faults.c', include_directories: top)
shared_library('weak_driver', 'weak_driver.c', dependencies: graphics_headers)
shared_library('spy_egl', 'spy_egl.c')
foreach name, flags : {'next': [], 'handle': ['-DBY_HANDLE'], 'dlsym': ['-DHOOKS_DLSYM']}
  shared_library('other_' + name, 'other_overlay.c', c_args: flags)
endforeach

# The hook chain must hold without the optimiser's tail calls too.
shared_library(
  'frameglass-unoptimised',
  shim_sources,
  dependencies: streams,
  gnu_symbol_visibility: 'hidden',
  link_args: guest_link_args,
  override_options: 'optimization=0',
)

foreach name : ['exits', 'large', 'own_freetype', 'process', 'queries', 'surfaces']
  executable(name, name + '.c', dependencies: stage, kwargs: beside_libraries)
endforeach
executable('state', 'state.c', 'cases.c', dependencies: stage, kwargs: beside_libraries)
executable('window', 'window.c', dependencies: [stage, x11], kwargs: beside_libraries)
executable('epoxy', 'epoxy.c', dependencies: epoxy, kwargs: beside_libraries)
executable(
  'exits_mock',
  'exits.c',
  c_args: '-DMOCK',
  link_with: mock_egl,
  dependencies: [graphics_headers, threads],
  kwargs: beside_libraries,
)
executable(
  'own_freetype_linked',
  'own_freetype.c',
  link_with: stub_freetype,
  dependencies: stage,
  c_args: '-DLINKED',
  kwargs: beside_libraries,
)
subdir('perf')

# The rest are not run under an emulator.
if meson.is_cross_build()
  subdir_done()
endif

executable('sdl', 'toolkit.c', dependencies: dependency('sdl2', include_type: 'system'), kwargs: beside_libraries)
executable('glfw', 'toolkit.c', c_args: '-DGLFW', dependencies: dependency('glfw3'), kwargs: beside_libraries)
foreach folder : ['gpu', 'keys', 'pacing', 'processes', 'profile', 'record', 'reliability', 'system', 'work']
  subdir(folder)
endforeach
