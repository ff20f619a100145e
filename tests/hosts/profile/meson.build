# Built as games are: optimised, with no frame pointers.
planted = {'include_directories': top, 'c_args': ['-O2', '-fomit-frame-pointer']}

executable('hitches', 'hitches.c', dependencies: collector, link_args: '-Wl,--build-id', kwargs: planted)
foreach name, build_id : {'level': '0x1111111111111111', 'rebuilt': '0x2222222222222222', 'anonymous': 'none'}
  shared_library(
    name,
    'level.c',
    c_args: planted['c_args'] + ['-DWORK=@0@_work'.format(name)],
    link_args: '-Wl,--build-id=' + build_id,
    include_directories: top,
  )
endforeach
