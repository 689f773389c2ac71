/* What a user should know about a run, counted by cause. A zeroed set of notes is empty. */
#ifndef SCHEDSIM_CORE_BASE_NOTES_H
#define SCHEDSIM_CORE_BASE_NOTES_H

#include "core/base/error.h"
#include "core/base/map.h"
#include "core/base/vector.h"

enum note_category {
    NOTE_INFO,         /* a choice made for the user, such as the size of a cluster */
    NOTE_WARNING,      /* something that went otherwise than the input asked */
    NOTE_NOT_MODELLED, /* a field that would change real scheduling */
    NOTE_ROWS_USED,
    NOTE_ROWS_REPAIRED,
    NOTE_ROWS_DROPPED,
};

struct note {
    enum note_category category;
    int64_t count;
    char *text;
    char *first_at; /* `file:line` of the first occurrence, or empty */
};

struct notes {
    VECTOR_OF(struct note *); /* in order of first occurrence */
    struct map by_text;
    uint64_t additions; /* calls of `notes_add` */
};

/* Adds `count` to the note with this category and text. */
void notes_add(struct notes *notes, enum note_category category, struct origin origin,
               int64_t count, const char *format, ...) PRINTF_LIKE(5);
const char *note_category_name(enum note_category category);
void notes_free(struct notes *notes);

#endif
