# A Meson build has one host machine, so the 32-bit overlay is a second build of this project inside the first.
meson_program = find_program('meson')
i386_dir = meson.project_build_root() / 'i386'
has_i386 = false

if not get_option('i386').disabled()
  given = get_option('i386_cross_file')
  cross_file = meson.project_source_root() / (given == '' ? 'overlay/i386/debian.ini' : given)
  command = [meson_program, 'setup', i386_dir, meson.project_source_root(), '--cross-file', cross_file]
  command += fs.exists(i386_dir / 'build.ninja') ? ['--reconfigure'] : []
  command += ['-Doverlay_only=true', '-Dfont=' + font_file]
  foreach name : ['prefix', 'libdir', 'datadir', 'buildtype', 'strip', 'werror', 'portable', 'tests']
    command += '-D@0@=@1@'.format(name, get_option(name))
  endforeach
  compiler = cc.cmd_array() + ['-m32']
  if cc.get_id() == 'gcc'
    # One that was built without multilib takes its start files and libgcc from Debian's lib32gcc-12-dev.
    compiler += ['-B/usr/lib/gcc/x86_64-linux-gnu/12/32', '-B/usr/lib/i386-linux-gnu', '-static-libgcc', '-fno-link-libatomic']
  endif
  setup = run_command(command, env: {'CC': ' '.join(compiler)}, check: false)
  has_i386 = setup.returncode() == 0
  if not has_i386 and (get_option('i386').enabled() or given != '')
    error('The 32-bit overlay cannot be built:\n' + setup.stdout())
  endif
endif
summary('Overlay for 32-bit games', has_i386, bool_yn: true)

if has_i386
  custom_target(
    'i386',
    output: 'built',
    command: [meson_program, 'compile', '-C', i386_dir],
    build_by_default: true,
    build_always_stale: true,
    console: true,
  )
  meson.add_install_script(meson_program, 'install', '-C', i386_dir, '--no-rebuild')
  staged_links += {'i686': '../i386/overlay'}
else
  # An empty library, so that a 32-bit process finds what LD_PRELOAD names and prints no error.
  custom_target(
    'empty-shim',
    output: 'libframeglass.so',
    command: [cc.cmd_array(), '-m32', '-shared', '-nostdlib', '-x', 'c', '/dev/null', '-o', '@OUTPUT@'],
    install: true,
    install_dir: overlay_dir / 'i686',
  )
  staged_links += {'i686': '../overlay/i386'}
endif
