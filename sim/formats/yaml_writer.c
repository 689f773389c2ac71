#include "sim/formats/yaml_writer.h"

#include <yaml.h>

#include "sim/values/scalar.h"

static int append(void *out, unsigned char *bytes, size_t size)
{
    text_append_bytes(out, (const char *)bytes, size);
    return 1;
}

static void emit_scalar(yaml_emitter_t *emitter, const char *text, bool is_string)
{
    /* Other readers take more for a number or a time than ours does. */
    bool needs_quotes = is_string && (scalar_type(text) != VALUE_STRING ||
                                      strspn(text, "0123456789-:._TZ") == strlen(text));
    yaml_event_t event;

    if (yaml_scalar_event_initialize(&event, NULL, NULL, (const yaml_char_t *)text, -1, true, true,
                                     needs_quotes ? YAML_DOUBLE_QUOTED_SCALAR_STYLE
                                                  : YAML_ANY_SCALAR_STYLE))
        yaml_emitter_emit(emitter, &event);
}

static void emit_value(yaml_emitter_t *emitter, const struct value *value, int block_depth)
{
    bool is_map = value->type == VALUE_MAP;
    yaml_event_t event;

    if (!is_map && value->type != VALUE_LIST) {
        emit_scalar(emitter, value->type == VALUE_NULL ? "null" : value->text,
                    value->type == VALUE_STRING);
        return;
    }
    if (is_map)
        yaml_mapping_start_event_initialize(&event, NULL, NULL, true,
                                            block_depth > 0 ? YAML_BLOCK_MAPPING_STYLE
                                                            : YAML_FLOW_MAPPING_STYLE);
    else
        yaml_sequence_start_event_initialize(&event, NULL, NULL, true,
                                             block_depth > 0 ? YAML_BLOCK_SEQUENCE_STYLE
                                                             : YAML_FLOW_SEQUENCE_STYLE);
    yaml_emitter_emit(emitter, &event);
    FOR_EACH (item, *value) {
        if (is_map)
            emit_scalar(emitter, item->key, true);
        emit_value(emitter, item, block_depth - 1);
    }
    (is_map ? yaml_mapping_end_event_initialize : yaml_sequence_end_event_initialize)(&event);
    yaml_emitter_emit(emitter, &event);
}

void value_write_yaml(const struct value *value, int block_depth, struct text *out)
{
    yaml_emitter_t emitter;
    yaml_event_t event;

    yaml_emitter_initialize(&emitter);
    yaml_emitter_set_output(&emitter, append, out);
    yaml_emitter_set_width(&emitter, -1);
    yaml_stream_start_event_initialize(&event, YAML_UTF8_ENCODING);
    yaml_emitter_emit(&emitter, &event);
    yaml_document_start_event_initialize(&event, NULL, NULL, NULL, true);
    yaml_emitter_emit(&emitter, &event);
    emit_value(&emitter, value, block_depth);
    yaml_document_end_event_initialize(&event, true);
    yaml_emitter_emit(&emitter, &event);
    yaml_emitter_flush(&emitter);
    yaml_emitter_delete(&emitter);
}
