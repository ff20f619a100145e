vulkan_loader = dependency('vulkan', required: not get_option('overlay_only'))
if not vulkan_loader.found()
  subdir_done()
endif

vulkan = [vulkan_loader, dependency('xcb'), threads]
theatre = declare_dependency(
  link_with: [static_library('theatre', 'theatre.c', dependencies: vulkan, include_directories: top), panel],
  dependencies: vulkan,
)

executable('scenes', 'scenes.c', dependencies: theatre, kwargs: beside_libraries)
if get_option('overlay_only')
  subdir_done()
endif

shared_library('mock_vulkan', 'mock.c', dependencies: threads, include_directories: top)
fs.copyfile('mock.json')

load_shaders = []
foreach shader : ['load.vert', 'load.frag']
  load_shaders += custom_target(
    input: shader,
    output: shader + '.h',
    command: [glslang, '--quiet', '-V', '--variable-name', shader.underscorify(), '-o', '@OUTPUT@', '@INPUT@'],
  )
endforeach
player = declare_dependency(
  link_with: static_library('player', 'player.c', load_shaders, dependencies: [theatre, stage, x11], include_directories: top),
  dependencies: [theatre, stage, x11],
)
executable('loads', 'loads.c', dependencies: player, kwargs: beside_libraries)
executable('hitches', 'hitches.c', 'plants.c', dependencies: player, kwargs: beside_libraries)
executable('submits', 'submits.c', dependencies: theatre, kwargs: beside_libraries)
executable('picture', 'picture.c', dependencies: [theatre, stage, hud], kwargs: beside_libraries)
executable(
  'translated',
  'translated.c',
  link_with: shared_library('gl_on_vulkan', 'gl_on_vulkan.c', dependencies: theatre, include_directories: top),
  kwargs: beside_libraries,
)
