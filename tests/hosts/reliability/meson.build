shared_library('failing', 'failing.c', include_directories: top)
actor = static_library('actor', 'actor.c', dependencies: player, include_directories: top)
foreach name : ['endings', 'ordeal']
  executable(name, name + '.c', link_with: actor, dependencies: player, kwargs: beside_libraries)
endforeach
executable('exit_in_draw', 'exit_in_draw.c', dependencies: stage, kwargs: beside_libraries)
