epoxy = dependency('epoxy', version: '>= 1.5.0', include_type: 'system')

# Nothing is ever unloaded, nothing from a static library is exported, and nothing is looked up during a frame.
guest_link_args = ['-Wl,-z,nodelete', '-Wl,-z,now', '-Wl,--exclude-libs,ALL', '-Wl,--gc-sections']

hud = declare_dependency(
  link_with: static_library(
    'hud',
    'hud/bars.c',
    'hud/canvas.c',
    'hud/cell.c',
    'hud/chore.c',
    'hud/counters.c',
    'hud/design.c',
    'hud/facts.c',
    'hud/graph.c',
    'hud/layout.c',
    'hud/lists.c',
    'hud/notes.c',
    'hud/numbers.c',
    'hud/parts.c',
    'hud/pen.c',
    'hud/table.c',
    'hud/widgets.c',
    'hud/wine.c',
    'hud/words.c',
    'hud/zone.c',
    # These let the compiler vectorise the packing of the graph, which runs on every frame.
    c_args: ['-fno-trapping-math', '-fno-math-errno'],
    override_options: 'optimization=3',
    dependencies: [collector, fonts],
    gnu_symbol_visibility: 'hidden',
  ),
  dependencies: [collector, fonts, math],
)

graph_source = files('hud/graph.glsl')

subdir('input')

stream_sources = files('core/builds.c', 'core/stream.c')
streams = declare_dependency(
  link_with: static_library(
    'streams',
    stream_sources,
    window_sources,
    'core/alarm_clock.c',
    'core/cadence.c',
    'core/frame.c',
    'core/limiter.c',
    'core/pacing.c',
    'core/pulse.c',
    'gl/window.c',
    dependencies: collector,
    gnu_symbol_visibility: 'hidden',
  ),
  dependencies: collector,
)
reload_sources = files('core/reload.c')
in_force_sources = files('core/in_force.c')
notice_sources = files('core/notices.c')
tracker_sources = files('core/tracker.c')
shim_sources = notice_sources + files(
  'shim/admit.c',
  'shim/boot.c',
  'shim/describe.c',
  'shim/dlsym.S',
  'shim/hooks.c',
  'shim/imports.c',
  'shim/interval.c',
  'shim/library.c',
  'shim/present.c',
  'shim/routes.c',
  'shim/surfaces.c',
  'shim/watch.c',
)

shim = shared_library(
  'frameglass',
  shim_sources,
  dependencies: streams,
  gnu_symbol_visibility: 'hidden',
  link_args: guest_link_args,
  install: true,
  install_dir: platform_dir,
)

core = shared_library(
  'frameglass-core',
  'core/build_time.c',
  'core/control.c',
  'core/core.c',
  'core/display.c',
  'core/errands.c',
  'core/hitches.c',
  in_force_sources,
  'core/loader.c',
  'core/logging.c',
  'core/lookout.c',
  'core/outlet.c',
  'core/outputs.c',
  'core/recording.c',
  reload_sources,
  tracker_sources,
  dependencies: [streams, hotkeys, hud, fonts_in_library],
  gnu_symbol_visibility: 'hidden',
  link_args: guest_link_args,
  install: true,
  install_dir: platform_dir,
)

# A library of its own, so that the log and the feed still work where libepoxy is missing.
gl_renderer = shared_library(
  'frameglass-gl',
  'gl/catalogue.c',
  'gl/context.c',
  'gl/copy.c',
  'gl/counters.c',
  'gl/draw.c',
  'gl/features.c',
  'gl/hazards.c',
  'gl/monitor.c',
  'gl/queries.c',
  'gl/records.c',
  'gl/renderer.c',
  'gl/shader.c',
  'gl/size.c',
  'gl/state.c',
  'gl/statistics.c',
  'gl/timer.c',
  dependencies: [streams, hud, epoxy],
  gnu_symbol_visibility: 'hidden',
  link_args: guest_link_args,
  install: true,
  install_dir: platform_dir,
)

# It needs the shim by its soname, and so shares the preloaded one's state, or loads it if there is none.
subdir('vulkan')
shared_library(
  'frameglass-vulkan',
  vulkan_sources,
  vulkan_shaders,
  link_with: shim,
  dependencies: [streams, hud],
  gnu_symbol_visibility: 'hidden',
  link_args: guest_link_args,
  install: true,
  install_dir: platform_dir,
  install_rpath: '$ORIGIN',
)

if get_option('portable')
  subdir('bundled')
endif
if get_option('overlay_only')
  subdir_done()
endif

# Links in `libs` make the build folder look like an installed overlay folder.
staged_links = {platform: '../overlay'}
has_i386 = false
if platform == 'x86_64'
  # glibc's names for some Intel CPUs.
  foreach alias : ['haswell', 'xeon_phi']
    install_symlink(alias, pointing_to: platform, install_dir: overlay_dir)
    staged_links += {alias: platform}
  endforeach
  subdir('i386')
endif

staged = meson.project_build_root() / 'libs'
run_command('rm', '-rf', staged, check: true)
run_command('mkdir', '-p', staged / 'vulkan/implicit_layer.d', check: true)
foreach name : has_i386 ? [platform, 'i686'] : [platform]
  file = 'frameglass.@0@.json'.format(name)
  run_command('cp', staged / staged_links[name] / 'vulkan' / file, staged / 'vulkan/implicit_layer.d', check: true)
endforeach
foreach name, target : staged_links
  run_command('ln', '-s', target, staged / name, check: true)
endforeach
