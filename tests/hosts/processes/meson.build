executable('subject', 'subject.c', dependencies: dependency('threads'), include_directories: top)
