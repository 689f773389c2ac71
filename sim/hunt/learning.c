#include "sim/hunt/learning.h"

#include "sim/extensions/libraries.h"
#include "sim/formats/document.h"
#include "sim/values/scalar.h"

enum {
    CASES_ON_TRIAL = 10,
    /* What a wake-up earns, divided by how often its like has been seen. */
    CASES_FOR_NEWS = 40,
    VARIATIONS_FOR_NEWS = 20,
    /* A replaced hint needs its own plugin to be the rejector, which a learned theme hinders. */
    THEMES_PER_PLAIN_ONE = 4,
    MOST_LEARNED_FACETS = 20,
    MOST_LEARNED_ROLES = 6,
    MOST_VALUES = 3,
    FACETS_PER_RARE_ONE = 8,
    ROLES_PER_RARE_ONE = 2,
};

#define FACET_SHARE 0.8
#define ROLE_SHARE 0.7
/* What a plugin reads for one rule may hinder another, so a theme makes some of it rare. */
#define RARE_SHARE 0.1

static size_t below(struct learner *learner, size_t bound)
{
    return (size_t)random_below(&learner->random, bound);
}

static double share_or_rare(struct learner *learner, double share, size_t one_in)
{
    return below(learner, one_in) ? share : RARE_SHARE;
}

static const char *one_of(struct learner *learner, const char *const *names)
{
    size_t count = 0;

    while (names[count])
        count++;
    return names[below(learner, count)];
}

static const char *constant_or(struct learner *learner, const struct string_list *constants,
                               const char *fallback)
{
    return constants->count ? constants->items[below(learner, constants->count)] : fallback;
}

/* NULL if a key has made it no YAML. Frees the text. */
static const struct value *parsed(struct learner *learner, struct text *yaml)
{
    const struct value *value =
        document_parse_value(learner->arena, "hunt", text_string(yaml), &(struct error){0});

    text_free(yaml);
    return value;
}

enum guess {
    GUESS_NEIGHBOURS,
    GUESS_CONSTANTS,
    GUESS_COUNTS,
    GUESS_AMOUNTS,
    GUESS_THRESHOLD,
    GUESS_TRUTHS,
    GUESS_NAMES,
    GUESS_WORDS
};

/* A value is mostly written next to the key that it is compared with. */
static const char *neighbour_of(struct learner *learner, const char *key, size_t index)
{
    int distance = index == 0   ? 1
                   : index == 1 ? -1
                                : (int)(2 + below(learner, 2)) * (below(learner, 2) ? 1 : -1);
    const char *word = constants_word_near(learner->constants, key, distance);

    return word ? word : "a";
}

static const char *guess_value(struct learner *learner, enum guess guess, const char *key,
                               size_t index)
{
    switch (guess) {
    case GUESS_NEIGHBOURS:
        return neighbour_of(learner, key, index);
    case GUESS_CONSTANTS:
        return constant_or(learner, &learner->constants->words, NAMES("a", "b", "c")[index]);
    case GUESS_COUNTS:
        return one_of(learner, NAMES("0", "1", "1", "2", "2", "3", "4"));
    case GUESS_AMOUNTS:
        return one_of(learner, NAMES("0", "1", "2", "5", "10", "50", "100", "1000", "2000", "4000",
                                     "10000000000"));
    case GUESS_TRUTHS:
        return NAMES("true", "false", "true")[index];
    case GUESS_NAMES:
        return one_of(learner, NAMES("n1", "n1", "n2", "n2", "p1", "p2", "default", "other"));
    default:
        /* A compiler may leave no trace of a constant this short. */
        return one_of(learner, NAMES("a", "b", "c", "x", "y", "on", "off", "yes", "no", "ok", "up",
                                     "v1", "v2"));
    }
}

/* A round number and its neighbours, where a filter and its hint may differ by one. */
static const struct value *around_a_threshold(struct learner *learner)
{
    static const int thresholds[] = {5,  8,  10, 16, 20, 25, 30, 32, 40,  50,
                                     60, 64, 70, 75, 80, 85, 90, 95, 100, 1000};
    int threshold = thresholds[below(learner, COUNT_OF(thresholds))];
    struct text yaml = {0};

    text_printf(&yaml, "['%d', '%d', '%d']", threshold, threshold + 1, threshold - 1);
    return parsed(learner, &yaml);
}

static const struct value *values_of(struct learner *learner, enum guess guess, const char *key)
{
    struct value items[MOST_VALUES];
    size_t count = MOST_VALUES - below(learner, 2);

    if (guess == GUESS_THRESHOLD)
        return around_a_threshold(learner);
    for (size_t i = 0; i < count; i++)
        items[i] =
            (struct value){.text = guess_value(learner, guess, key, i), .type = VALUE_STRING};
    return value_of_items(learner->arena, items, count, items);
}

/* `key` is empty for values that several keys are to share. */
static const struct value *guess_values(struct learner *learner, const char *key)
{
    static const enum guess guesses[] = {
        GUESS_NEIGHBOURS, GUESS_NEIGHBOURS, GUESS_NEIGHBOURS, GUESS_NEIGHBOURS, GUESS_CONSTANTS,
        GUESS_CONSTANTS,  GUESS_COUNTS,     GUESS_COUNTS,     GUESS_AMOUNTS,    GUESS_THRESHOLD,
        GUESS_TRUTHS,     GUESS_NAMES,      GUESS_WORDS};
    enum guess guess = guesses[below(learner, COUNT_OF(guesses))];

    return values_of(learner, guess == GUESS_NEIGHBOURS && !*key ? GUESS_CONSTANTS : guess, key);
}

static const struct value *label_values(struct learner *learner, const char *key)
{
    bool is_mixed = learner->style == STYLE_MIXED || below(learner, FACETS_PER_RARE_ONE) == 0;

    if (is_mixed)
        return below(learner, 2) ? learner->shared_values : guess_values(learner, key);
    return learner->style == STYLE_SHARED ? learner->shared_values
                                          : values_of(learner, GUESS_NEIGHBOURS, key);
}

/* Unlike a label, a field may be a number or a boolean. */
static const struct value *field_values(struct learner *learner, const char *path)
{
    const struct value *strings =
        below(learner, 2) ? label_values(learner, path) : values_of(learner, GUESS_COUNTS, path);
    struct value items[MOST_VALUES];

    for (size_t i = 0; i < strings->count; i++) {
        items[i] = strings->items[i];
        if (strspn(items[i].text, "0123456789") ||
            names_include(NAMES("true", "false"), items[i].text))
            items[i].type = scalar_type(items[i].text);
    }
    return value_of_items(learner->arena, items, strings->count, strings);
}

static void add_facet(struct learner *learner, enum kind kind, const char *parent, const char *key,
                      const struct value *values, enum facet_changes changes)
{
    struct text path = {0};

    if (!values || learner->theme.facets.count == MOST_LEARNED_FACETS)
        return;
    text_printf(&path, "%s%s", parent, key);
    vector_push(&learner->theme.facets,
                (struct facet){known_kind_name(kind),
                               arena_copy_string(learner->arena, path.items, path.count), values,
                               share_or_rare(learner, FACET_SHARE, FACETS_PER_RARE_ONE), changes});
    text_free(&path);
}

static void learn_field(struct learner *learner, enum kind kind, const char *key,
                        const struct value *values)
{
    char *path = memory_copy_string(key);

    for (char *dot = path; (dot = strchr(dot, '.'));)
        *dot = ' ';
    /* These say which object it is, or where. */
    if (strncmp(path, "metadata", strlen("metadata")) != 0 &&
        !names_include(NAMES("kind", "apiVersion", "spec nodeName"), path))
        add_facet(learner, kind, "", path, values,
                  kind == KIND_POD ? CHANGES_NEVER : CHANGES_FREELY);
    free(path);
}

/* Two scalars, until the plugin asks for their fields. The themes fill the lists of other kinds. */
static void learn_items(struct learner *learner, const struct plugin_read *read)
{
    for (int index = 0; index < 2 && read->kind >= KIND_FIRST_CUSTOM; index++) {
        struct text key = {0};

        text_printf(&key, "%s.%d", read->key, index);
        learn_field(learner, read->kind, text_string(&key),
                    below(learner, 2) ? learner->shared_values
                                      : values_of(learner, GUESS_NAMES, ""));
        text_free(&key);
    }
}

static void learn_resource(struct learner *learner, const char *name)
{
    bool in_bytes = names_include(NAMES("memory", "ephemeral-storage"), name);
    bool resizable = names_include(NAMES("cpu", "memory"), name);
    struct text offers = {0};
    struct text requests = {0};

    text_append(&offers, in_bytes ? "[2Gi, 4Gi, 8Gi, 64Gi]" : "[2, 4, 8, 64]");
    add_facet(learner, KIND_NODE, "status allocatable ", name, parsed(learner, &offers),
              CHANGES_FREELY);
    if (strcmp(name, "pods") == 0)
        return;
    text_append(&requests, in_bytes ? "[512Mi, 1Gi, 2Gi, 4Gi]" : "[1, 2, 3, 4]");
    /* An extended resource must have a limit, which is then its request too. */
    add_facet(learner, KIND_POD,
              resizable ? "spec containers 0 resources requests "
                        : "spec containers 0 resources limits ",
              name, parsed(learner, &requests), resizable ? CHANGES_RESIZING : CHANGES_NEVER);
}

static void learn_taints(struct learner *learner)
{
    const struct constants *constants = learner->constants;
    const char *key =
        constant_or(learner, constants->keys.count ? &constants->keys : &constants->words, "a");
    const char *value = learner->shared_values->items[0].text;
    struct text taints = {0};
    struct text tolerations = {0};

    text_printf(&taints,
                "[[{key: '%s', value: '%s', effect: PreferNoSchedule}], [{key: '%s', value: '%s', "
                "effect: NoSchedule}]]",
                key, value, key, value);
    add_facet(learner, KIND_NODE, "spec ", "taints", parsed(learner, &taints), CHANGES_FREELY);
    text_printf(&tolerations, "[[{key: '%s', value: '%s'}]]", key, value);
    add_facet(learner, KIND_POD, "spec ", "tolerations", parsed(learner, &tolerations),
              CHANGES_ONWARD);
}

static void learn_condition(struct learner *learner, const struct plugin_read *read)
{
    const char *type =
        read->key ? read->key : constant_or(learner, &learner->constants->words, "Ready");
    struct text conditions = {0};

    text_printf(&conditions, "[[{type: '%s', status: 'True'}], [{type: '%s', status: 'False'}]]",
                type, type);
    add_facet(learner, read->kind, "status ", "conditions", parsed(learner, &conditions),
              CHANGES_FREELY);
}

static void add_role(struct learner *learner, enum kind kind, const char *space, const char *name)
{
    struct arena *arena = learner->arena;
    const char *group = kind < KIND_FIRST_CUSTOM ? kind_descriptor(kind)->groups[0] : "example.com";
    struct text yaml = {0};

    /* Every case has its nodes and pods. */
    if (kind == KIND_NODE || kind == KIND_POD || learner->theme.roles.count == MOST_LEARNED_ROLES)
        return;
    text_printf(&yaml, "{apiVersion: %s%sv1, kind: %s}", group, *group ? "/" : "",
                known_kind_name(kind));

    const struct value *manifest = parsed(learner, &yaml);

    if (!manifest)
        return;
    manifest = value_with_path(arena, manifest, NAMES("metadata", "name"),
                               value_of_text(arena, name, manifest));
    if (known_kind_is_namespaced(kind) && space && strcmp(space, "default") != 0)
        manifest = value_with_path(arena, manifest, NAMES("metadata", "namespace"),
                                   value_of_text(arena, space, manifest));
    vector_push(&learner->theme.roles,
                (struct role){known_kind_name(kind), manifest,
                              kind == KIND_NAMESPACE
                                  ? 1
                                  : share_or_rare(learner, ROLE_SHARE, ROLES_PER_RARE_ONE),
                              .stays = kind == KIND_NAMESPACE});
}

static void learn_key(struct learner *learner, const struct plugin_read *read, const char *parent)
{
    const char *key = read->key ? read->key : constant_or(learner, &learner->constants->keys, "a");

    add_facet(learner, read->kind, parent, key, label_values(learner, key), CHANGES_FREELY);
    if (read->kind == KIND_NAMESPACE)
        add_role(learner, KIND_NAMESPACE, NULL, "default");
}

static bool is_new(struct learner *learner, const struct plugin_read *read)
{
    uint64_t hash = hash_word((uint64_t)read->type * KIND_LIMIT +
                              (read->type == READS_RESOURCE ? 0 : read->kind));

    hash = hash_word(hash ^ hash_string(read->key ? read->key : ""));
    return !map_put(&learner->seen, hash ^ hash_string(read->space ? read->space : ""), learner);
}

void learner_note_read(void *context, const struct plugin_read *read)
{
    struct learner *learner = context;

    if (learner->is_plain || !is_new(learner, read))
        return;
    if (read->type == READS_LABEL) {
        learn_key(learner, read, "metadata labels ");
    } else if (read->type == READS_ANNOTATION) {
        learn_key(learner, read, "metadata annotations ");
    } else if (read->type == READS_TAINTS || read->type == READS_TOLERATIONS) {
        learn_taints(learner);
    } else if (read->type == READS_CONDITION) {
        learn_condition(learner, read);
    } else if (read->type == READS_OBJECT && read->key) {
        add_role(learner, read->kind, read->space, read->key);
    } else if (read->type == READS_OBJECT) {
        FOR_EACH (name, *learner->shared_values)
            add_role(learner, read->kind, one_of(learner, NAMES("default", "default", "other")),
                     name->text);
    } else if (read->key && read->type == READS_FIELD) {
        learn_field(learner, read->kind, read->key, field_values(learner, read->key));
    } else if (read->key && read->type == READS_ITEMS) {
        learn_items(learner, read);
    } else if (read->key) {
        learn_resource(learner, read->key);
    }
}

static void start_theme(struct learner *learner)
{
    learner_free(learner);
    learner->shared_values = guess_values(learner, "");
    learner->style = (enum guessing_style)below(learner, STYLE_COUNT);
    learner->is_plain =
        libraries_replace_hint_of(NULL) && below(learner, THEMES_PER_PLAIN_ONE) == 0;
    learner->cases_left = CASES_ON_TRIAL;
}

void learner_draw(struct learner *learner, const struct themes *themes, struct hunt_case *drawn)
{
    if (learner->variations_left) {
        learner->variations_left--;
        *drawn = learner->promising;
        case_vary(drawn, &learner->random);
        return;
    }
    if (!learner->cases_left)
        start_theme(learner);
    learner->cases_left--;
    case_draw(drawn, themes, &learner->theme, &learner->random);
}

void learner_note_help(struct learner *learner, const struct hunt_case *drawn, int64_t times_seen)
{
    if (!learner->is_plain)
        learner->cases_left = MAX(learner->cases_left, CASES_FOR_NEWS / times_seen);
    if (VARIATIONS_FOR_NEWS / times_seen > learner->variations_left) {
        learner->variations_left = VARIATIONS_FOR_NEWS / times_seen;
        learner->promising = *drawn;
    }
}

void learner_free(struct learner *learner)
{
    theme_free(&learner->theme);
    map_free(&learner->seen);
}
