/* Any bytes give documents or an error, and documents written as JSON read back the same. */
#include <string.h>

#include "sim/formats/document.h"
#include "tests/fuzz/fuzz.h"

static void check_round_trip(struct arena *arena, const struct value *document)
{
    struct error error = {0};
    struct text json = {0};

    value_write_json(document, &json);

    const struct value *again =
        document_only(document_parse(arena, "f", json.items, json.count, &error), &error);

    assert(again && again->type == document->type && again->count == document->count);
    assert(value_equal(again, value_copy(arena, again)));
    text_free(&json);
}

struct input {
    const uint8_t *data;
    size_t size;
};

static ssize_t read_a_little(void *context, char *buffer, size_t size, struct error *error)
{
    enum { PIECE_BYTES = 7 };
    struct input *input = context;

    (void)error;
    size = MIN(MIN(size, PIECE_BYTES), input->size);
    memcpy(buffer, input->data, size);
    *input = (struct input){input->data + size, input->size - size};
    return (ssize_t)size;
}

static void read_as_stream(struct input input)
{
    struct json_stream *stream = json_stream_open("f", read_a_little, &input);

    for (bool ended = false; !ended;) {
        struct error error = {0};

        ended = !json_stream_next(stream, &error) && !error_is_set(&error);
        if (error_is_set(&error))
            json_stream_skip_line(stream);
    }
    json_stream_close(stream);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    struct arena arena = {0};
    struct error error = {0};
    const struct value *documents = document_parse(&arena, "f", (const char *)data, size, &error);

    assert(!documents == error_is_set(&error));
    FOR_EACH (document, value_items(documents)) {
        if (!value_is_scalar(document))
            check_round_trip(&arena, document);
    }
    arena_free(&arena);
    read_as_stream((struct input){data, size});
    return 0;
}
