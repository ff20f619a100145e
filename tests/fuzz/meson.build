fuzz_targets = declare_dependency(
  link_with: [
    static_library(
      'fuzz_targets',
      'feed.c',
      'harness.c',
      'kernel.c',
      'logs.c',
      'overlay.c',
      'profile.c',
      'settings.c',
      'view.c',
      in_force_sources,
      c_args: '-DSEED_FOLDER="@0@"'.format(meson.current_source_dir() / 'seeds'),
      dependencies: [cmocka, monitor, hotkeys],
      build_by_default: false,
    ),
    support,
  ],
  dependencies: [cmocka, monitor, hotkeys],
)

# For tests/tools/fuzz.py, which builds it with Clang.
executable('guided', 'guided.c', dependencies: fuzz_targets, link_args: '-fsanitize=fuzzer', build_by_default: false)

fuzz_seeded = executable('seeded', 'seeded.c', dependencies: fuzz_targets, build_by_default: false)
if get_option('b_sanitize').contains('address')
  test(
    'fuzz',
    fuzz_seeded,
    suite: 'plain',
    protocol: 'tap',
    env: {'UBSAN_OPTIONS': 'halt_on_error=1'},
    timeout: 120,
  )
endif
