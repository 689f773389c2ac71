#include "sim/formats/yaml_repeats.h"

#include <ctype.h>
#include <stdio.h>
#include <string.h>

#include "core/base/hash.h"

enum {
    INPUT_BYTES = 128 * 1024,
    /* Each depth has its own places, so that no block redefines the anchor of one around it. */
    DEEPEST_REPEAT = 8,
    PLACES_PER_DEPTH = 256,
    PLACE_COUNT = DEEPEST_REPEAT * PLACES_PER_DEPTH,
    SHORTEST_REPEAT_BYTES = 32,
    LONGEST_REPEAT_BYTES = 32 * 1024,
};

struct repeat {
    struct text text; /* the lines under a key */
    size_t column;    /* of that key */
    size_t newlines;
    char anchor[sizeof REPEAT_ANCHOR_PREFIX + sizeof "2048"]; /* empty until it is given */
};

/* The lines under a key that has nothing after it. */
struct block {
    size_t column;
    uint64_t path; /* a hash of the item's kind, and of the way from there to the current line */
    struct repeat *repeat; /* of its place; NULL if there is nothing to learn from it */
    const char *start;
    size_t first_line;
};

struct line {
    const char *start;
    const char *end; /* before its LF or CRLF */
    const char *next;
    size_t indent;
    const char *key;   /* what follows the indentation and any dashes */
    const char *colon; /* NULL unless that is a plain key */
};

struct yaml_repeats {
    text_read_fn *read;
    void *context;
    bool is_on;
    bool has_ended;
    bool is_within_line; /* one that is longer than the input */
    size_t line;
    size_t value_column; /* lines that are indented further go on with a scalar; or SIZE_MAX */
    struct block open[DEEPEST_NESTING];
    size_t depth;
    struct text output;
    size_t output_start;
    const char *copied; /* the input before it is in the output */
    size_t input_count;
    char input[INPUT_BYTES + 1]; /* ends with a NUL */
    struct repeat by_place[PLACE_COUNT];
};

static bool is_dash(const char *text)
{
    return text[0] == '-' && isspace((unsigned char)text[1]);
}

static struct line line_at(const char *start, const char *newline)
{
    struct line line = {start, newline - (newline > start && newline[-1] == '\r'), newline + 1};
    const char *next = start;

    while (*next == ' ')
        next++;
    line.indent = (size_t)(next - start);
    while (next[0] == '-' && next[1] == ' ')
        next += strlen("- ");
    line.key = next;
    while (isalnum((unsigned char)*next) || *next == '.' || *next == '/' || *next == '-')
        next++;
    if (next > line.key && *next == ':' && (next + 1 == line.end || next[1] == ' '))
        line.colon = next;
    return line;
}

/* A list may stand at the column of its key. */
static bool is_under(size_t column, size_t indent, const char *text)
{
    return indent > column || (indent == column && is_dash(text));
}

/* A blank line or a comment says nothing of where a block ends. */
static bool surely_follows_block(size_t column, const char *line)
{
    size_t indent = strspn(line, " ");

    return (isalpha((unsigned char)line[indent]) || is_dash(line + indent)) &&
           !is_under(column, indent, line + indent);
}

static bool is_repeat(const struct yaml_repeats *repeats, const struct block *block)
{
    const struct repeat *repeat = block->repeat;
    size_t size = repeat->text.count;

    return size && repeat->column == block->column &&
           size < (size_t)(repeats->input + repeats->input_count - block->start) &&
           memcmp(block->start, repeat->text.items, size) == 0 &&
           surely_follows_block(block->column, block->start + size);
}

static void learn(struct yaml_repeats *repeats, const struct block *block, const char *end)
{
    struct repeat *repeat = block->repeat;
    size_t size = (size_t)(end - block->start);

    /* The file's own anchors and aliases may mean something else each time. */
    if (size < SHORTEST_REPEAT_BYTES || size > LONGEST_REPEAT_BYTES ||
        memchr(block->start, '&', size) || memchr(block->start, '*', size))
        return;
    text_clear(&repeat->text);
    text_append_bytes(&repeat->text, block->start, size);
    *repeat = (struct repeat){repeat->text, block->column, repeats->line - block->first_line};
}

static void close_blocks(struct yaml_repeats *repeats, const struct line *line)
{
    for (; repeats->depth; repeats->depth--) {
        const struct block *block = &repeats->open[repeats->depth - 1];

        if (is_under(block->column, line->indent, line->start + line->indent))
            return;
        if (block->repeat)
            learn(repeats, block, line->start);
    }
}

static void copy_up_to(struct yaml_repeats *repeats, const char *end)
{
    text_append_bytes(&repeats->output, repeats->copied, (size_t)(end - repeats->copied));
    repeats->copied = end;
}

static void write_after_key(struct yaml_repeats *repeats, const struct line *line, const char *mark,
                            const struct repeat *repeat)
{
    copy_up_to(repeats, line->end);
    text_append(&repeats->output, mark);
    text_append(&repeats->output, repeat->anchor);
    copy_up_to(repeats, line->next);
}

static const char *replace_by_alias(struct yaml_repeats *repeats, const struct line *line,
                                    const struct repeat *repeat)
{
    write_after_key(repeats, line, " *", repeat);
    vector_reserve(&repeats->output, repeats->output.count + repeat->newlines);
    memset(repeats->output.items + repeats->output.count, '\n', repeat->newlines);
    repeats->output.count += repeat->newlines;
    repeats->line += repeat->newlines;
    return repeats->copied = line->next + repeat->text.count;
}

/* Returns where to read on. */
static const char *open_block(struct yaml_repeats *repeats, const struct line *line)
{
    uint64_t parent = repeats->depth ? repeats->open[repeats->depth - 1].path : 0;
    struct block block = {
        .column = (size_t)(line->key - line->start),
        .path = hash_word(parent + hash_bytes(line->key, (size_t)(line->colon - line->key))),
        .start = line->next,
        .first_line = repeats->line + 1,
    };
    size_t place =
        ((repeats->depth - 1) * PLACES_PER_DEPTH + block.path % PLACES_PER_DEPTH) % PLACE_COUNT;

    if (repeats->is_on && repeats->depth && repeats->depth <= DEEPEST_REPEAT)
        block.repeat = &repeats->by_place[place];
    if (block.repeat && is_repeat(repeats, &block)) {
        if (*block.repeat->anchor)
            return replace_by_alias(repeats, line, block.repeat);
        snprintf(block.repeat->anchor, sizeof block.repeat->anchor, REPEAT_ANCHOR_PREFIX "%zu",
                 place);
        write_after_key(repeats, line, " &", block.repeat);
        block.repeat = NULL;
    }
    repeats->open[repeats->depth++] = block;
    return line->next;
}

/* Gives each item of a list a place of its own; in the List itself, each kind. */
static void follow_path(struct yaml_repeats *repeats, const struct line *line)
{
    struct block *parent = &repeats->open[repeats->depth - 1];

    if (repeats->depth > 1)
        parent->path += is_dash(line->start + line->indent);
    else if (strncmp(line->key, "kind:", strlen("kind:")) == 0)
        parent->path = hash_bytes(line->key, (size_t)(line->end - line->key));
}

/* Returns where to read on. */
static const char *take_line(struct yaml_repeats *repeats, const struct line *line)
{
    if (line->start + line->indent == line->end || line->indent > repeats->value_column)
        return line->next;
    close_blocks(repeats, line);
    if (repeats->depth)
        follow_path(repeats, line);
    repeats->value_column = SIZE_MAX;
    if (line->colon && line->colon + 1 == line->end && repeats->depth < DEEPEST_NESTING)
        return open_block(repeats, line);
    if (line->colon)
        repeats->value_column = (size_t)(line->key - line->start);
    else if (repeats->depth && !is_dash(line->start + line->indent))
        repeats->value_column = repeats->open[repeats->depth - 1].column;
    else
        repeats->value_column = line->indent;
    return line->next;
}

/* Fills the output anew. */
static void rewrite_input(struct yaml_repeats *repeats)
{
    const char *next = repeats->copied = repeats->input;
    const char *end = next + repeats->input_count;

    text_clear(&repeats->output);
    repeats->output_start = 0;
    for (const char *newline; (newline = memchr(next, '\n', (size_t)(end - next)));) {
        struct line line = line_at(next, newline);

        next = repeats->is_within_line ? line.next : take_line(repeats, &line);
        repeats->is_within_line = false;
        repeats->line++;
    }
    if (next == repeats->input && next < end) {
        /* All that matters of a line is at its start. */
        struct line line = line_at(next, end);

        line.end++;
        if (!repeats->is_within_line)
            take_line(repeats, &line);
        repeats->is_within_line = true;
        next = end;
    }
    copy_up_to(repeats, next);
    repeats->input_count = (size_t)(end - next);
    memmove(repeats->input, next, repeats->input_count);
    for (size_t i = 0; i < repeats->depth; i++)
        repeats->open[i].repeat = NULL;
}

static bool read_input(struct yaml_repeats *repeats, struct error *error)
{
    while (!repeats->has_ended && repeats->input_count < INPUT_BYTES) {
        ssize_t size = repeats->read(repeats->context, repeats->input + repeats->input_count,
                                     INPUT_BYTES - repeats->input_count, error);

        if (size < 0)
            return false;
        repeats->input_count += (size_t)size;
        repeats->has_ended = size == 0;
    }
    repeats->input[repeats->input_count] = '\0';
    return true;
}

ssize_t yaml_repeats_read(void *context, char *buffer, size_t size, struct error *error)
{
    struct yaml_repeats *repeats = context;

    if (repeats->output_start == repeats->output.count) {
        if (!read_input(repeats, error))
            return -1;
        rewrite_input(repeats);
    }
    size = MIN(size, repeats->output.count - repeats->output_start);
    memcpy(buffer, text_string(&repeats->output) + repeats->output_start, size);
    repeats->output_start += size;
    return (ssize_t)size;
}

struct yaml_repeats *yaml_repeats_open(text_read_fn *read, void *context)
{
    struct yaml_repeats *repeats = NEW(struct yaml_repeats);

    repeats->read = read;
    repeats->context = context;
    repeats->value_column = SIZE_MAX;
    return repeats;
}

void yaml_repeats_switch(struct yaml_repeats *repeats, bool is_on)
{
    repeats->is_on = is_on;
}

void yaml_repeats_close(struct yaml_repeats *repeats)
{
    for (size_t i = 0; i < PLACE_COUNT; i++)
        text_free(&repeats->by_place[i].text);
    text_free(&repeats->output);
    free(repeats);
}
