executable('subject', 'subject.c', dependencies: dependency('threads'), include_directories: top)
executable('reuse', 'reuse.c', include_directories: top)
