# Only the headers are needed, which are the same for both word sizes.
foreach header : ['X11/Xlib.h', 'xcb/xcb.h', 'wayland-client.h', 'xkbcommon/xkbcommon.h']
  cc.has_header(header, required: true)
endforeach

window_sources = files('windows.c')

hotkeys = declare_dependency(
  link_with: static_library(
    'hotkeys',
    'hotkeys.c',
    'keyboard.c',
    'library.c',
    'wayland.c',
    'wayland_keys.c',
    'x_focus.c',
    'x_keys.c',
    'x_server.c',
    'xkb_text.c',
    c_args: '-Wno-unused-parameter', # of Wayland's listeners
    dependencies: collector,
    gnu_symbol_visibility: 'hidden',
  ),
  dependencies: collector,
)
