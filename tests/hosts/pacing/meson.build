executable('paced', 'paced.c', dependencies: [stage, theatre], kwargs: beside_libraries)
executable('modes', 'modes.c', dependencies: theatre, kwargs: beside_libraries)
subdir('mock')
