#include "collector/profile/writer.h"

#include "collector/log/claim.h"
#include "collector/util.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

enum { BATCH_SIZE = 256 << 10, WAITING_LIMIT = 64 << 20 };

/* Returns how much was written. */
static size_t append(struct fg_profile_writer *writer, const void *bytes, size_t size)
{
    size_t done = 0;

    while (done < size && !writer->error) {
        const ssize_t count = write(writer->fd, (const char *)bytes + done, size - done);
        if (count > 0)
            done += (size_t)count;
        else
            writer->error = count ? errno : ENOSPC;
    }
    writer->file_size += done;
    return done;
}

void fg_profile_writer_open(struct fg_profile_writer *writer, const char *path)
{
    struct fg_profile_header header = {.version = FG_PROFILE_VERSION, .created_unix_s = time(nullptr)};

    if (writer->error)
        return;
    writer->fd = fg_log_create_beside(path, FG_PROFILE_MAGIC);
    if (writer->fd < 0) {
        writer->error = -writer->fd;
        return;
    }
    writer->is_open = true;
    memcpy(header.magic, FG_PROFILE_MAGIC, sizeof header.magic);
    if (append(writer, &header, sizeof header) < sizeof header)
        unlink(path); /* the next run would not know it for a profile */
}

static bool make_room(struct fg_profile_writer *writer, size_t size)
{
    if (writer->length >= BATCH_SIZE)
        fg_profile_writer_flush(writer);
    const size_t needed = writer->length + size;
    if (!writer->error && (needed > WAITING_LIMIT || writer->file_size + needed > FG_PROFILE_SIZE_LIMIT))
        writer->error = EFBIG;
    if (!writer->error && needed > writer->capacity) {
        void *more = realloc(writer->waiting, 2 * needed);
        if (more) {
            writer->waiting = more;
            writer->capacity = 2 * needed;
        } else {
            writer->error = ENOMEM;
        }
    }
    return !writer->error;
}

void fg_profile_writer_add(struct fg_profile_writer *writer, enum fg_record_type type, const void *body, size_t size,
                           const char *text)
{
    const size_t text_size = text ? strlen(text) + 1 : 0;
    const size_t padded = (size + text_size + 7) & ~(size_t)7;
    struct fg_record_head head = {(uint16_t)type, (uint16_t)(padded / 8), 0};

    if (padded / 8 > UINT16_MAX || !make_room(writer, sizeof head + padded))
        return;
    unsigned char *place = writer->waiting + writer->length + sizeof head;
    memcpy(place, body, size);
    memset(place + size, 0, padded - size);
    if (text)
        memcpy(place + size, text, text_size);
    head.check = fg_record_check(head, place);
    memcpy(place - sizeof head, &head, sizeof head);
    writer->length += sizeof head + padded;
}

void fg_profile_writer_flush(struct fg_profile_writer *writer)
{
    if (!writer->is_open)
        return;
    append(writer, writer->waiting, writer->length);
    writer->length = 0;
}

void fg_profile_writer_finish(struct fg_profile_writer *writer)
{
    if (writer->is_open)
        close(writer->fd);
    free(writer->waiting);
    *writer = (struct fg_profile_writer){};
}
