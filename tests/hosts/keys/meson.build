shared_library('ear', 'ear.c', dependencies: hotkeys, gnu_symbol_visibility: 'hidden', link_args: guest_link_args)
executable('typist', 'typist.c', dependencies: [dependency('sdl2', include_type: 'system'), threads], kwargs: beside_libraries)
