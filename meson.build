project(
  'frameglass',
  'c',
  version: '0.1.0',
  meson_version: '>= 1.0.0',
  default_options: [
    'c_std=' + (meson.version().version_compare('>= 1.4') ? 'c23' : 'c2x'), # two names of C23
    'buildtype=debugoptimized',
    'warning_level=2',
  ],
)

cc = meson.get_compiler('c')
least_version = {'gcc': '16', 'clang': '22'}.get(cc.get_id(), '')
if least_version == '' or cc.version().version_compare('< ' + least_version)
  error('Frameglass is written in C23, and needs GCC 16 or Clang 22; this is @0@ @1@. Name another, as in CC=clang-22.'.format(
    cc.get_id(),
    cc.version(),
  ))
endif

fs = import('fs')
top = include_directories('.')
prefix = get_option('prefix')
relative_to = ['realpath', '--canonicalize-missing', '--no-symlinks', '--relative-to']

# Each word size has a folder, named as the dynamic loader expands $PLATFORM.
platform = host_machine.cpu_family() == 'x86' ? 'i686' : host_machine.cpu_family()
overlay_dir = get_option('libdir') / 'frameglass'
platform_dir = overlay_dir / platform

add_project_arguments(
  '-D_GNU_SOURCE',
  '-DFG_VERSION="@0@"'.format(meson.project_version()),
  '-DFG_VERSION_WORD=@0@'.format(meson.project_version().underscorify()),
  '-ffunction-sections',
  '-fdata-sections',
  '-fno-plt',
  cc.get_supported_arguments(
    '-fzero-init-padding-bits=all', # structures are compared, and go into files, as bytes
    '-Wconversion',
    '-Wformat=2',
    '-Wmissing-prototypes',
    '-Wpointer-arith',
    '-Wshadow',
    '-Wstrict-prototypes',
    '-Wundef',
    '-Wvla',
    '-Wwrite-strings',
  ),
  language: 'c',
)

# Not every GCC asks for it, and a profile names the code of no binary that lacks one.
add_project_link_arguments('-Wl,--build-id', language: 'c')

if platform == 'i686'
  # Old games and Wine call with a stack that is aligned to 4 bytes, and change the x87's precision.
  add_project_arguments('-mstackrealign', '-msse2', '-mfpmath=sse', '-Wno-psabi', language: 'c')
endif

math = cc.find_library('m', required: false)

subdir('collector')
subdir('fonts')
subdir('overlay')

if not get_option('overlay_only')
  subdir('monitor')

  # Defined here so that the build folder has `frameglass` at its top.
  frameglass = executable(
    'frameglass',
    'monitor/main.c',
    dependencies: monitor,
    gnu_symbol_visibility: 'hidden',
    install: true,
  )

  if meson.can_run_host_binaries()
    custom_target(
      'man-pages',
      output: ['man1', 'man5'],
      command: [executable('manual', 'monitor/usage/manual.c', dependencies: monitor), '@OUTDIR@'],
      install: true,
      install_dir: get_option('mandir'),
    )
  else
    warning('The man pages are left out, since the cross file has no exe_wrapper to run what writes them.')
  endif

  doc_dir = get_option('datadir') / 'doc/frameglass'
  install_data('README.md', 'CHANGELOG.md', install_dir: doc_dir)
  install_subdir('docs', install_dir: doc_dir)
endif

if get_option('tests')
  subdir('tests')
endif
