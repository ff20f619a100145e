font_file = get_option('font')
foreach candidate : [
  '/usr/share/fonts/truetype/roboto/unhinted/RobotoTTF/Roboto-Medium.ttf',
  '/usr/share/fonts/TTF/Roboto-Medium.ttf',
  '/usr/share/fonts/google-roboto/Roboto-Medium.ttf',
]
  if font_file == '' and fs.is_file(candidate)
    font_file = candidate
  endif
endforeach
if not fs.is_file(font_file) or not fs.is_absolute(font_file)
  error('No font to embed. Install fonts-roboto-unhinted, or give an absolute path with -Dfont=FILE.')
endif

# Linked statically and hidden, so that neither a game's own FreeType nor ours can stand in for the other.
freetype = dependency('freetype2', static: true, include_type: 'system')

fonts = declare_dependency(
  link_with: static_library(
    'fonts',
    'font.c',
    c_args: '-DFG_FONT_FILE="@0@"'.format(font_file),
    include_directories: top,
    dependencies: freetype,
    gnu_symbol_visibility: 'hidden',
  ),
  include_directories: top,
)

# What a shared library needs besides.
fonts_in_library = declare_dependency(sources: files('png_stderr.c'), link_args: '-Wl,--wrap=stderr')
