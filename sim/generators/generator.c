#include "sim/generators/generator.h"

#include <string.h>

#include "sim/formats/document.h"
#include "sim/manifests/manifest.h"

enum { LONGEST_PREFIX = 40, MOST_DIGITS = 20, DECIMAL = 10 };

struct planned {
    struct heap_link link;
    struct follow_up follow_up;
};

static struct operation follow_up_operation(struct generator *generator)
{
    struct planned *planned = CONTAINER_OF(heap_pop(&generator->follow_ups), struct planned, link);
    struct operation operation = {
        .at_ns = planned->link.key.words[0],
        .type = planned->follow_up.type,
        .origin = generator->origin,
        .kind = generator->type->kind,
        .namespace = generator->namespace,
        .name = generator_name(generator, generator->prefix, planned->follow_up.number),
        .body = planned->follow_up.patch,
        .grace_ns = -1,
        .target_may_be_gone = true,
    };

    if (generator->type->followed_up)
        generator->type->followed_up(generator, &planned->follow_up);
    free(planned);
    return operation;
}

static enum pull pull(struct source *source, struct operation *operation, struct error *error)
{
    struct generator *generator = (struct generator *)source;

    (void)error;
    while (generator->handed_out == generator->made.count) {
        const struct heap_link *due = heap_top(&generator->follow_ups);

        if (generator->next_ns < 0)
            generator->next_ns = arrivals_next_ns(&generator->arrivals);
        if (due && due->key.words[0] <= generator->next_ns) {
            *operation = follow_up_operation(generator);
            return PULL_OPERATION;
        }
        if (generator->next_ns == NEVER)
            return PULL_END;
        generator->now_ns = generator->next_ns;
        generator->next_ns = -1;
        generator->made.count = generator->handed_out = 0;
        generator->type->arrive(generator, generator->arrived++);
    }
    *operation = (struct operation){.at_ns = generator->now_ns,
                                    .type = generator->creation,
                                    .origin = generator->origin,
                                    .object = generator->made.items[generator->handed_out++]};
    return PULL_OPERATION;
}

static void destroy(struct source *source)
{
    struct generator *generator = (struct generator *)source;

    generator->type->release(generator);
    arrivals_free(&generator->arrivals);
    while (generator->handed_out < generator->made.count)
        object_release(generator->made.items[generator->handed_out++]);
    vector_free(&generator->made);
    FOR_EACH (item, generator->follow_ups)
        free(CONTAINER_OF(item->link, struct planned, link));
    vector_free(&generator->follow_ups);
    text_free(&generator->name);
    free(generator);
}

void *generator_new(const struct generator_setup *setup, const struct generator_type *type)
{
    struct generator *generator = memory_zeroed(1, type->size);

    *generator = (struct generator){
        .source = {.pull = pull, .destroy = destroy, .end_ns = NEVER},
        .type = type,
        .catalog = setup->decoder->catalog,
        .prefix = setup->name,
        .origin = value_origin(setup->settings),
        .creation = OPERATION_CREATE,
        .arrivals = arrivals_at_once(0),
        .next_ns = -1,
    };
    vector_push(setup->sources, &generator->source);
    return generator;
}

bool generator_read_arrivals(struct generator *generator, const struct generator_setup *setup,
                             const char *const *keys)
{
    if (!value_check_keys(setup->settings, keys, setup->error) ||
        !arrivals_read(setup->settings, setup->seed, &generator->arrivals, setup->error))
        return false;
    generator->source.endless = arrivals_are_endless(&generator->arrivals);
    return true;
}

void generator_add(struct generator *generator, struct object *object)
{
    vector_push(&generator->made, object);
}

void generator_plan(struct generator *generator, int64_t delay_ns, struct follow_up follow_up)
{
    if (delay_ns == NEVER)
        return;

    struct planned *planned = NEW(struct planned);

    planned->follow_up = follow_up;
    heap_push(&generator->follow_ups, &planned->link,
              (struct heap_key){{generator->now_ns + delay_ns, generator->planned++}});
}

/* By hand, since printf would double the cost of generating a pod. */
const char *generator_name(struct generator *generator, const char *prefix, int64_t number)
{
    char suffix[1 + MOST_DIGITS];
    char *start = suffix + sizeof suffix;

    do {
        *--start = (char)('0' + number % DECIMAL);
        number /= DECIMAL;
    } while (number);
    *--start = '-';
    text_clear(&generator->name);
    text_append(&generator->name, prefix);
    text_append_bytes(&generator->name, start, (size_t)(suffix + sizeof suffix - start));
    return text_string(&generator->name);
}

bool generator_check_names(const struct value *map, struct error *error)
{
    if (map && map->type != VALUE_MAP)
        return value_refuse(map, error, "a map from names to settings");
    FOR_EACH (entry, value_items(map)) {
        size_t length = strspn(entry->key, "abcdefghijklmnopqrstuvwxyz0123456789-");

        if (!length || length > LONGEST_PREFIX || entry->key[length])
            return error_at(error, value_origin(entry),
                            "a name here has 1 to %d lower-case letters, digits and hyphens",
                            LONGEST_PREFIX);
    }
    return true;
}

const struct value *generator_value(const struct generator_setup *setup, const char *json)
{
    return document_parse_value(&setup->decoder->arena, value_origin(setup->settings).file, json,
                                setup->error);
}

const struct value *generator_label_patch(const struct generator_setup *setup, const char *key,
                                          const char *value)
{
    struct arena *arena = &setup->decoder->arena;

    return value_with_path(arena, NULL, NAMES("metadata", "labels", key),
                           value ? value_of_text(arena, value, setup->settings)
                                 : generator_value(setup, "null"));
}

struct object *generator_prototype(const struct generator_setup *setup, enum kind kind,
                                   const struct value *template)
{
    struct arena *arena = &setup->decoder->arena;
    struct object *prototype = NULL;

    if (!value_expect(template, VALUE_MAP, setup->error) ||
        !value_expect(value_get(template, "metadata"), VALUE_MAP, setup->error))
        return NULL;

    const struct value *manifest =
        value_with(arena, template, "kind", value_of_text(arena, kind_name(kind), setup->settings));

    manifest = value_with_path(arena, manifest, NAMES("metadata", "name"),
                               value_of_text(arena, setup->name, setup->settings));
    if (manifest_decode(setup->decoder, manifest, &prototype, setup->error) && !prototype)
        error_at(setup->error, value_origin(template), "this is no apiVersion of a %s",
                 kind_name(kind));
    return prototype;
}
