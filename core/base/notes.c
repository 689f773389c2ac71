#include "core/base/notes.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#include "core/base/hash.h"
#include "core/base/text.h"

static bool is_same_note(const void *value, const void *key)
{
    const struct note *a = value;
    const struct note *b = key;

    return a->category == b->category && strcmp(a->text, b->text) == 0;
}

static char *describe_origin(struct origin origin)
{
    struct text place = {0};

    text_append(&place, origin.file ? origin.file : "");
    if (origin.file && origin.line)
        text_printf(&place, ":%" PRId64, origin.line);
    return place.items;
}

void notes_add(struct notes *notes, enum note_category category, struct origin origin,
               int64_t count, const char *format, ...)
{
    char text[ERROR_MESSAGE_BYTES];
    va_list arguments;

    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);

    uint64_t hash = hash_string(text);
    struct note *note = map_find(&notes->by_text, hash, is_same_note,
                                 &(struct note){.category = category, .text = text});

    if (!note) {
        note = NEW(struct note);
        *note = (struct note){category, 0, memory_copy_string(text), describe_origin(origin)};
        vector_push(notes, note);
        map_insert(&notes->by_text, hash, note);
    }
    note->count += count;
    notes->additions++;
}

const char *note_category_name(enum note_category category)
{
    static const char *const names[] = {
        [NOTE_INFO] = "info",
        [NOTE_WARNING] = "warning",
        [NOTE_NOT_MODELLED] = "not modelled",
        [NOTE_ROWS_USED] = "rows used",
        [NOTE_ROWS_REPAIRED] = "rows repaired",
        [NOTE_ROWS_DROPPED] = "rows dropped",
    };

    return names[category];
}

void notes_free(struct notes *notes)
{
    FOR_EACH (note, *notes) {
        free((*note)->text);
        free((*note)->first_at);
        free(*note);
    }
    vector_free(notes);
    map_free(&notes->by_text);
}
