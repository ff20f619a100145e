executable('crowd', 'crowd.c', dependencies: stage, include_directories: top)
shared_library('stuck_file', 'stuck_file.c', include_directories: top)
