/* Appends whole records to a profile, and holds them until its path is known. One thread owns it. These may block. */
#pragma once

#include "collector/profile/format.h"

/* Zeroed storage is valid. */
struct fg_profile_writer {
    int error; /* the first errno. Nothing is written after it, since a gap could misname code */
    bool is_open;
    int fd;
    size_t file_size;
    unsigned char *waiting;
    size_t length, capacity;
};

/* Creates the file, in place of an older profile but of nothing else. */
void fg_profile_writer_open(struct fg_profile_writer *writer, const char *path);

/* `body` is a multiple of 8 bytes. `text` follows it unless it is nullptr. */
void fg_profile_writer_add(struct fg_profile_writer *writer, enum fg_record_type type, const void *body, size_t size,
                           const char *text);

void fg_profile_writer_flush(struct fg_profile_writer *writer);
void fg_profile_writer_finish(struct fg_profile_writer *writer);
