glslang = find_program('glslangValidator', native: true)

# Only the headers are needed, which are the same for both word sizes.
if not cc.has_header_symbol('vulkan/vulkan_core.h', 'VK_EXT_swapchain_maintenance1')
  error('The Vulkan headers of version 1.3.237 or later are needed.')
endif

vulkan_shaders = []
foreach shader : ['hud.vert', 'hud.frag']
  vulkan_shaders += custom_target(
    input: shader,
    output: shader + '.h',
    depend_files: graph_source,
    command: [glslang, '--quiet', '-V', '-Os', '--variable-name', shader.underscorify(), '-o', '@OUTPUT@', '@INPUT@'],
  )
endforeach

registry_sources = files('registry.c', 'reserve.c')
vulkan_sources = registry_sources + files(
  'buffer.c',
  'builds.c',
  'chain.c',
  'colour.c',
  'describe.c',
  'device.c',
  'entry.c',
  'instance.c',
  'modes.c',
  'painter.c',
  'pipeline.c',
  'present.c',
  'sheet.c',
  'submit.c',
  'surface.c',
  'swapchain.c',
  'timer.c',
)

# One manifest that `frameglass run` points the loader to, and one where the loader looks by itself, for FRAMEGLASS=1.
manifest_name = 'frameglass.@0@.json'.format(platform)
manifest = {'PLATFORM': platform, 'BITS': 8 * cc.sizeof('void *')}
public_manifest_dir = get_option('datadir') / 'vulkan/implicit_layer.d'
configure_file(
  input: 'manifest.json.in',
  output: manifest_name,
  configuration: manifest + {'FOLDER': '../..'},
  install_dir: overlay_dir / 'vulkan/implicit_layer.d',
)
to_overlay = run_command(relative_to, prefix / public_manifest_dir, prefix / overlay_dir, check: true).stdout().strip()
install_data(
  configure_file(input: 'manifest.json.in', output: 'public.json', configuration: manifest + {'FOLDER': to_overlay}),
  rename: manifest_name,
  install_dir: public_manifest_dir,
)
