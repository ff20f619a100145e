epoxy = dependency('epoxy', version: '>= 1.5.0', include_type: 'system')

# Nothing is ever unloaded, nothing from a static library is exported, and nothing is looked up during a frame.
guest_link_args = ['-Wl,-z,nodelete', '-Wl,-z,now', '-Wl,--exclude-libs,ALL', '-Wl,--gc-sections']

hud = declare_dependency(
  link_with: static_library(
    'hud',
    'hud/canvas.c',
    'hud/graph.c',
    'hud/layout.c',
    'hud/widgets.c',
    # These let the compiler vectorise the packing of the graph, which runs on every frame.
    c_args: ['-fno-trapping-math', '-fno-math-errno'],
    override_options: 'optimization=3',
    dependencies: [collector, fonts],
    gnu_symbol_visibility: 'hidden',
  ),
  dependencies: [collector, fonts, math],
)

stream_sources = files('core/stream.c')
tracker_sources = files('core/tracker.c')
shim_sources = stream_sources + files(
  'core/boot.c',
  'core/notices.c',
  'shim/dlsym.S',
  'shim/hooks.c',
  'shim/present.c',
  'shim/routes.c',
)

shim = shared_library(
  'frameglass',
  shim_sources,
  dependencies: collector,
  gnu_symbol_visibility: 'hidden',
  link_args: guest_link_args,
  install: true,
  install_dir: overlay_dir,
)

core = shared_library(
  'frameglass-core',
  'core/core.c',
  'core/display.c',
  'core/trim.c',
  tracker_sources,
  dependencies: [hud, fonts_in_library],
  gnu_symbol_visibility: 'hidden',
  link_args: guest_link_args,
  install: true,
  install_dir: overlay_dir,
)

# A library of its own, so that the log and the feed still work where libepoxy is missing.
gl_renderer = shared_library(
  'frameglass-gl',
  'gl/context.c',
  'gl/copy.c',
  'gl/draw.c',
  'gl/features.c',
  'gl/hazards.c',
  'gl/records.c',
  'gl/renderer.c',
  'gl/shader.c',
  'gl/size.c',
  'gl/state.c',
  'gl/window.c',
  dependencies: [hud, epoxy],
  gnu_symbol_visibility: 'hidden',
  link_args: guest_link_args,
  install: true,
  install_dir: overlay_dir,
)
