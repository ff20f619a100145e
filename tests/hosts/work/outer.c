/* Brings engine.c in, which is then a library that nobody has opened. */
const void *link_and_tell_caller(void);

const void *(*outer_call)(void) = link_and_tell_caller;
