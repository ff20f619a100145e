#include "collector/process/owners.h"

#include "collector/text.h"

#include <stdlib.h>
#include <string.h>

static struct fg_owner *find(const struct fg_owners *owners, uid_t id)
{
    struct fg_owner *owner = owners->first;

    while (owner && owner->id != id)
        owner = owner->next;
    return owner;
}

/* Lines are NAME:PASSWORD:UID:... */
static void find_name(const char *text, struct fg_owner *owner)
{
    for (; *text && !*owner->name; text = fg_next_line(text)) {
        const size_t length = strcspn(text, ":\n");
        if (text[length] != ':')
            continue;
        const char *cursor = text + length + 1;
        uint64_t id;
        cursor += strcspn(cursor, ":\n");
        if (*cursor++ == ':' && fg_scan_u64(&cursor, &id) && *cursor == ':' && id == owner->id)
            fg_format(owner->name, sizeof owner->name, "%.*s", (int)FG_MIN(length, sizeof owner->name), text);
    }
    fg_make_printable(owner->name);
}

const struct fg_owner *fg_owners_get(struct fg_owners *owners, const struct fg_scope *scope, struct fg_lookups *lookups,
                                     uid_t id)
{
    struct fg_owner *owner = find(owners, id);

    if (owner || !(owner = malloc(sizeof *owner)))
        return owner;
    *owner = (struct fg_owner){.next = owners->first, .id = id};
    owners->first = owner;
    if (!fg_file_read(&owners->file, scope, "/etc/passwd"))
        find_name(owners->file.text, owner);
    if (!*owner->name && !scope->root)
        fg_lookups_ask(lookups, FG_LOOKUP_USER, id, 0, false);
    return owner;
}

void fg_owners_take_answer(struct fg_owners *owners, const struct fg_lookup *answer)
{
    struct fg_owner *owner = find(owners, answer->id);

    if (owner)
        fg_format(owner->name, sizeof owner->name, "%s", answer->text);
}

void fg_owners_finish(struct fg_owners *owners)
{
    for (struct fg_owner *next; owners->first; owners->first = next) {
        next = owners->first->next;
        free(owners->first);
    }
    fg_file_finish(&owners->file);
}
