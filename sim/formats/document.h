/*
 * YAML and JSON text into values. The format is told from the content. Files come through
 * stream.h, and bytes in memory are UTF-8. YAML is read as kubectl reads it: version 1.1, with
 * anchors and merge keys. A key written twice with different values is an error.
 *
 * The values, and a copy of the file's name, are put in the arena that is passed.
 */
#ifndef SCHEDSIM_SIM_FORMATS_DOCUMENT_H
#define SCHEDSIM_SIM_FORMATS_DOCUMENT_H

#include <sys/types.h>

#include "sim/values/value_pool.h"

#define MEBIBYTE ((size_t)1 << 20)
#define LARGEST_DOCUMENT_BYTES (2048 * MEBIBYTE)
/* What all the aliases of a file may stand for, were they written out. */
#define LARGEST_ALIAS_EXPANSION_BYTES (256 * MEBIBYTE)
enum { DEEPEST_NESTING = 100, MOST_KEYS_PER_MAP = 50000 };

/* XXH3-128, in hexadecimal. */
struct digest {
    char text[32 + 1];
};

struct stream;

/* As `stream_finish`. `digest` may be NULL. */
bool document_finish(struct stream *stream, struct digest *digest, struct error *error);
bool digest_file(const char *path, struct digest *digest, struct error *error);

/* A list of the YAML documents or top-level JSON values, without the empty ones; or NULL. */
const struct value *document_parse(struct arena *arena, const char *file, const char *bytes,
                                   size_t size, struct error *error);
/* The same for text that `place` holds. The values share its file's name, and may outlive `arena`
 * as copies. */
const struct value *document_parse_within(struct arena *arena, const struct value *place,
                                          const char *bytes, size_t size, struct error *error);
/* The same for a file, which may be compressed. `named_at` is blamed if it cannot be read; `digest`
 * may be NULL. */
const struct value *document_load(struct arena *arena, const char *path, struct origin named_at,
                                  struct digest *digest, struct error *error);
/* The one item of such a list; an error if it has none or more. Passes NULL through. */
const struct value *document_only(const struct value *documents, struct error *error);
/* As much of the first document as can be made of a file's first bytes; or NULL. */
const struct value *document_parse_head(struct arena *arena, const char *head);
/* Whether a file that starts so is to be read as JSON. */
bool document_head_is_json(const char *file, const char *head);
/* One YAML value, such as a flag's, without line numbers. Empty text is null. */
const struct value *document_parse_value(struct arena *arena, const char *place, const char *text,
                                         struct error *error);

#define YAML_EXTENSIONS NAMES(".yaml", ".yml")
#define JSON_EXTENSIONS NAMES(".json", ".jsonl", ".ndjson")
/* In any case. */
bool path_has_extension(const char *path, const char *const *extensions);

/* Reads up to `size` bytes of UTF-8. Returns their number, 0 at the end, or -1 with an error. */
typedef ssize_t text_read_fn(void *context, char *buffer, size_t size, struct error *error);

/*
 * Is offered each map in the `items` of a top-level map, or in a top-level list, as soon as it is
 * read. `holder` is that map so far, or NULL. An item that is taken lasts only for the call, and is
 * left out of its list. To stop the reading, set its error.
 */
struct item_taker {
    bool (*take)(void *context, const struct value *item, const struct value *holder);
    void *context;
};

/*
 * JSON values that follow one another, as JSON lines and `kubectl get --watch -o json` do. Memory
 * follows the largest value or item, which may take LARGEST_DOCUMENT_BYTES. `file` must outlive the
 * stream.
 */
struct json_stream *json_stream_open(const char *file, text_read_fn *read, void *context);
void json_stream_take_items(struct json_stream *stream, struct item_taker taker);
/*
 * From the next item on, a map or list that repeats one of the items before may be passed over, and
 * taken from `pool`, with the lines that it had there. NULL stops that.
 */
void json_stream_share_repeats(struct json_stream *stream, struct value_pool *pool);
/* The next value, which lasts until the next call; NULL at the end, or with an error. */
const struct value *json_stream_next(struct json_stream *stream, struct error *error);
/* Whether the error was that the input ended inside a value, as an interrupted recording does. */
bool json_stream_was_cut_short(const struct json_stream *stream);
/* After an error in the text, passes over the rest of that line, so that reading can go on. */
void json_stream_skip_line(struct json_stream *stream);
void json_stream_close(struct json_stream *stream);

/* The same for the documents of YAML. Once it has an anchor, all that follows stays in memory. */
struct yaml_stream *yaml_stream_open(const char *file, text_read_fn *read, void *context,
                                     struct item_taker taker);
void yaml_stream_share_repeats(struct yaml_stream *stream, struct value_pool *pool);
const struct value *yaml_stream_next(struct yaml_stream *stream, struct error *error);
void yaml_stream_close(struct yaml_stream *stream);

#endif
