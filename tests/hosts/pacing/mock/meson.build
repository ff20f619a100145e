# They stand in for the system's libraries, and so have their names and a folder of their own.
mock_drivers = []
foreach name, flags : {'GL': [], 'EGL': ['-DEGL']}
  mock_drivers += shared_library(name, 'driver.c', c_args: flags, soversion: '1', include_directories: top)
endforeach
executable('intervals', 'intervals.c', link_with: mock_drivers, kwargs: beside_libraries)
