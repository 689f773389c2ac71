/* Assembles values from the events of a parser, and enforces the limits of document.h. */
#ifndef SCHEDSIM_SIM_FORMATS_VALUE_BUILDER_H
#define SCHEDSIM_SIM_FORMATS_VALUE_BUILDER_H

#include "sim/formats/document.h"
#include "sim/values/recent_text.h"

enum { RECENT_STRING_COUNT = 512 };

/* Set the first three fields and zero the rest. */
struct value_builder {
    struct arena *arena;
    const char *file;
    struct error *error;
    int64_t line;    /* of the next value */
    const char *key; /* of the next value, in a map */
    bool malformed;  /* the parser gave up, at `line` */

    /* For a stream, whose own arena holds one top-level value and `item_arena` one of its items. */
    struct item_taker taker;
    size_t top_depth;   /* between top-level values */
    size_t items_depth; /* within the list of items, or 0 */
    bool keeps_memory;  /* since anchors point into it */
    struct arena own_arena;
    struct arena item_arena;
    size_t copied_bytes; /* into an arena, since one was last emptied */

    VECTOR(struct value) stack;      /* each open container, followed by its items so far */
    size_t open_at[DEEPEST_NESTING]; /* where in the stack */
    size_t depth;
    struct recent_text recent[RECENT_STRING_COUNT];
};

struct origin builder_origin(const struct value_builder *builder);
/* A copy in the arena, with U+FFFD for each NUL. */
const char *builder_string(struct value_builder *builder, const char *text, size_t length);
/* Adds a scalar, or an empty container. `text` must last as long as the arena. */
void builder_add(struct value_builder *builder, enum value_type type, const char *text);
bool builder_open(struct value_builder *builder, enum value_type type);
/* If nothing was added, the container keeps any items that it was given. */
bool builder_close(struct value_builder *builder);
/* The innermost open container, or NULL. */
struct value *builder_container(const struct value_builder *builder);
/* Offers the container just closed to the taker, if it is an item. Returns whether it was taken. */
bool builder_offer_item(struct value_builder *builder);
/* Makes a stream's builder forget the last top-level value. */
void builder_reset(struct value_builder *builder);
void builder_free(struct value_builder *builder);

/* The parsers. Each adds the top-level values of its UTF-8 text to the open list. */
bool json_parse(struct value_builder *builder, const char *bytes, size_t size);
bool yaml_parse(struct value_builder *builder, const char *bytes, size_t size, bool counts_lines);

#endif
