#include "sim/controllers/karpenter/listing.h"

#include <inttypes.h>

#include "sim/controllers/karpenter/options.h"

enum { MOST_OPTIONS = 200000 };

/* The making of one pool's options. */
struct listing {
    struct fleet *fleet;
    struct catalog *catalog;
    struct fleet_pool *pool;
    struct key_list keys;         /* to be settled, the zone first */
    struct key_list type_keys;    /* that some type has */
    struct labels own_labels;     /* that Karpenter gives its nodes */
    symbol system;                /* of its nodes, unless the catalogue or its requirements say */
    VECTOR(struct label) aliases; /* a key, and the one whose value it has */
    const struct instance_type *type;
    const struct offering *offering;
    VECTOR(struct label) labels;
};

static symbol value_so_far(const struct listing *listing, symbol key)
{
    return labels_get((struct labels){listing->labels.items, listing->labels.count}, key);
}

/* False if the label has another value already. */
static bool settle(struct listing *listing, symbol key, symbol value)
{
    symbol present = value_so_far(listing, key);

    if (present == SYMBOL_ABSENT && value != SYMBOL_ABSENT)
        vector_push(&listing->labels, (struct label){key, value});
    return present == SYMBOL_ABSENT || value == SYMBOL_ABSENT || present == value;
}

static void count_daemons(const struct listing *listing, struct launch_option *option)
{
    struct node node = {.name = SYMBOL_EMPTY, .labels = option->labels};

    LIST_FOR_EACH (link, api_store(listing->fleet->world->api)->of_kind[KIND_DAEMON_SET]) {
        const struct pod_shape *daemon = as_workload(store_object_at(link))->template;

        if (daemon && node_is_selected_by(listing->catalog, &node, daemon) &&
            !taints_untolerated(listing->pool->spec->taints, EFFECTS_BLOCKING,
                                daemon->tolerations)) {
            resources_add(listing->catalog, &option->daemons, &daemon->requests);
            option->daemon_count++;
        }
    }
}

static void add_option(struct listing *listing)
{
    struct fleet_pool *pool = listing->pool;
    const struct catalogue_names *names = &listing->fleet->catalogue->names;

    if (pool->lost_domain.key &&
        value_so_far(listing, pool->lost_domain.key) == pool->lost_domain.value)
        return;
    FOR_EACH (alias, listing->aliases)
        settle(listing, alias->key, value_so_far(listing, alias->value));

    struct launch_option *option = arena_alloc(&pool->arena, sizeof *option);
    struct label *labels =
        arena_copy(&pool->arena, listing->labels.items, listing->labels.count * sizeof *labels);

    option->type = listing->type;
    option->labels = labels_intern(listing->catalog, labels, listing->labels.count);
    option->price = listing->offering->price;
    option->is_spot = value_so_far(listing, names->capacity_type) == names->spot;
    option->rank = pool->options.count;
    count_daemons(listing, option);
    vector_push(&pool->options, option);
}

static void consider(const struct listing *listing, symbol key, symbol value,
                     struct key_list *values)
{
    if (karpenter_pool_allows(listing->pool->spec, listing->catalog, key, value))
        key_list_add(values, value);
}

static void consider_number(const struct listing *listing, symbol key, int64_t number,
                            struct key_list *values)
{
    struct text text = {0};

    text_printf(&text, "%" PRId64, number);
    consider(listing, key, symbol_intern(listing->catalog, text_string(&text)), values);
    text_free(&text);
}

static void consider_usual(const struct listing *listing, symbol key, struct key_list *values)
{
    const struct catalogue *catalogue = listing->fleet->catalogue;

    if (key == SYMBOL_ZONE) {
        FOR_EACH (zone, catalogue->zones)
            consider(listing, key, labels_get(*zone, key), values);
    } else if (key == catalogue->names.capacity_type) {
        consider(listing, key, catalogue->names.on_demand, values);
    } else if (key == catalogue->names.arch) {
        consider(listing, key, symbol_intern(listing->catalog, "amd64"), values);
    } else if (key == catalogue->names.system) {
        consider(listing, key, listing->system, values);
    }
}

/* The values that an open label may take, the likeliest first. */
static struct key_list values_for(const struct listing *listing, symbol key)
{
    const struct fleet_pool *pool = listing->pool;
    struct key_list values = {0};
    bool grants_wishes = key == listing->fleet->catalogue->names.capacity_type;
    bool is_asked_about = key == SYMBOL_ZONE;

    consider_usual(listing, key, &values);
    FOR_EACH (requirement, pool->spec->requirements) {
        if (requirement->key != key)
            continue;
        grants_wishes = true;
        if (requirement->test >= SELECT_GREATER_THAN) {
            consider_number(listing, key,
                            requirement->bound + (requirement->test == SELECT_LESS_THAN ? -1 : 1),
                            &values);
        }
        for (size_t i = 0; requirement->test == SELECT_IN && i < requirement->values.count; i++)
            consider(listing, key, requirement->values.items[i], &values);
    }
    if (!values.count)
        consider(listing, key, SYMBOL_ABSENT, &values);
    if (!values.count)
        consider(listing, key, symbol_intern(listing->catalog, "any"), &values);
    FOR_EACH (wish, pool->wishes) {
        is_asked_about |= wish->key == key;
        if (wish->key == key && wish->value != SYMBOL_ABSENT && grants_wishes)
            consider(listing, key, wish->value, &values);
    }
    values.count = is_asked_about ? values.count : MIN(values.count, 1);
    return values;
}

bool label_describes_types(const char *key)
{
    return strstr(key, "/instance-") || strstr(key, "/sku-");
}

/* Whether the type is known not to have the label, as opposed to the catalogue not saying. */
static bool lacks(const struct listing *listing, symbol key)
{
    const char *text = symbol_text(listing->catalog, key);

    return label_describes_types(text) &&
           ((listing->type->is_sampled && key_list_has(&listing->type_keys, key)) ||
            (strstr(text, "gpu") && !resources_get(&listing->type->capacity, SYMBOL_GPU)));
}

static void add_zone_labels(struct listing *listing)
{
    FOR_EACH (zone, listing->fleet->catalogue->zones) {
        if (labels_get(*zone, SYMBOL_ZONE) != value_so_far(listing, SYMBOL_ZONE))
            continue;
        FOR_EACH (label, *zone)
            settle(listing, label->key, label->value);
    }
}

static void settle_from(struct listing *listing, size_t index)
{
    struct fleet_pool *pool = listing->pool;

    if (pool->options.count == MOST_OPTIONS)
        return;
    if (index == 1)
        add_zone_labels(listing);
    if (index == listing->keys.count) {
        add_option(listing);
        return;
    }

    symbol key = listing->keys.items[index];
    symbol value = value_so_far(listing, key);

    if (value != SYMBOL_ABSENT || lacks(listing, key)) {
        if (karpenter_pool_allows(pool->spec, listing->catalog, key, value))
            settle_from(listing, index + 1);
        return;
    }

    struct key_list values = values_for(listing, key);
    size_t settled = listing->labels.count;

    key_list_add(&pool->open_keys, key);
    FOR_EACH (choice, values) {
        settle(listing, key, *choice);
        settle_from(listing, index + 1);
        listing->labels.count = settled;
    }
    vector_free(&values);
}

/* A capacity type that no node shows is for a pool that could launch the type in no other way. */
static bool is_on_offer(const struct listing *listing)
{
    symbol key = listing->fleet->catalogue->names.capacity_type;

    FOR_EACH (other, listing->type->offerings) {
        if (listing->offering->is_assumed && !other->is_assumed &&
            karpenter_pool_allows(listing->pool->spec, listing->catalog, key, other->capacity_type))
            return false;
    }
    return true;
}

static void add_offering(struct listing *listing)
{
    const struct catalogue_names *names = &listing->fleet->catalogue->names;
    bool agrees = is_on_offer(listing);

    listing->labels.count = 0;
    FOR_EACH (label, listing->own_labels)
        settle(listing, label->key, label->value);
    settle(listing, SYMBOL_ZONE, listing->offering->zone);
    settle(listing, names->capacity_type, listing->offering->capacity_type);
    settle(listing, names->system, listing->offering->system);
    FOR_EACH (label, listing->type->labels)
        settle(listing, label->key, label->value);
    FOR_EACH (label, listing->pool->spec->labels)
        agrees &= settle(listing, label->key, label->value);
    if (agrees)
        settle_from(listing, 0);
}

static int by_price(const void *left, const void *right)
{
    const struct launch_option *a = *(const struct launch_option *const *)left;
    const struct launch_option *b = *(const struct launch_option *const *)right;

    return a->price != b->price ? COMPARE(a->price, b->price) : COMPARE(a->rank, b->rank);
}

static void start_keys(struct listing *listing)
{
    const struct catalogue_names *names = &listing->fleet->catalogue->names;

    listing->keys.count = 0;
    key_list_add(&listing->keys, SYMBOL_ZONE);
    key_list_add(&listing->keys, names->capacity_type);
    key_list_add(&listing->keys, names->arch);
    key_list_add(&listing->keys, names->system);
}

static void place_markers(struct listing *listing)
{
    struct fleet_pool *pool = listing->pool;
    struct map sites = {0};
    struct text name = {0};

    start_keys(listing);
    FOR_EACH (wish, pool->wishes)
        key_list_add(&listing->keys, wish->key);
    FOR_EACH (option, pool->options) {
        if (map_put(&sites, option_site(*option, &listing->keys), &sites))
            continue;
        text_clear(&name);
        text_printf(&name, "%s/marker-%zu", pool->spec->meta.name, sites.count);

        struct node *marker = fleet_model_node(listing->fleet, pool, *option, text_string(&name));

        marker->pod_limit = 0;
        snapshot_observe(listing->fleet->snapshot, NULL, marker);
        vector_push(&pool->markers, marker->name);
        object_release(marker);
    }
    map_free(&sites);
    text_free(&name);
}

static void note_gaps(const struct listing *listing)
{
    const struct fleet_pool *pool = listing->pool;
    const struct catalogue_names *names = &listing->fleet->catalogue->names;
    struct notes *notes = listing->fleet->world->notes;
    struct origin origin = value_origin(pool->spec->meta.manifest);

    FOR_EACH (requirement, pool->spec->requirements) {
        const char *key = symbol_text(listing->catalog, requirement->key);

        if (key_list_has(&pool->open_keys, requirement->key) &&
            (label_describes_types(key) || strcmp(key, ARCH_LABEL) == 0))
            notes_add(
                notes, NOTE_INFO, origin, 1,
                "NodePools choose by %s; instance types that do not give it are taken to suit",
                key);
        if (key_list_has(&pool->open_keys, requirement->key) &&
            requirement->key == names->capacity_type &&
            karpenter_pool_allows(pool->spec, listing->catalog, requirement->key, names->spot) &&
            karpenter_pool_allows(pool->spec, listing->catalog, requirement->key, names->on_demand))
            notes_add(notes, NOTE_WARNING, origin, 1,
                      "NodePools allow spot, but instance types without a capacityType are "
                      "launched on demand");
    }
    if (!pool->options.count && listing->fleet->catalogue->types.count)
        notes_add(notes, NOTE_WARNING, origin, 1,
                  "NodePool %s can launch nothing, since no known instance type meets its "
                  "requirements",
                  pool->spec->meta.name);
    if (pool->options.count && !options_are_varied(listing->fleet, pool, &pool->options))
        notes_add(notes, NOTE_WARNING, origin, 1,
                  "NodePool %s can launch nothing, since the known instance types are too few for "
                  "its minValues",
                  pool->spec->meta.name);
    if (pool->options.count == MOST_OPTIONS)
        notes_add(notes, NOTE_WARNING, origin, 1,
                  "NodePool %s chooses among the first %d kinds of node that it could launch",
                  pool->spec->meta.name, MOST_OPTIONS);
}

static void find_common_labels(struct listing *listing)
{
    const struct fleet *fleet = listing->fleet;
    struct catalog *catalog = listing->catalog;
    symbol yes = symbol_intern(catalog, "true");
    struct label own[] = {
        {fleet->pool_label, listing->pool->name},
        {symbol_intern(catalog, "karpenter.sh/registered"), yes},
        {symbol_intern(catalog, "karpenter.sh/initialized"), yes},
    };

    listing->own_labels = labels_intern(catalog, own, COUNT_OF(own));
    for (const struct label_alias *alias = label_aliases; alias->key; alias++)
        vector_push(&listing->aliases, (struct label){symbol_intern(catalog, alias->key),
                                                      symbol_intern(catalog, alias->current_key)});
    /* The pool's node class decides that, and only its nodes show how. */
    listing->system = symbol_intern(catalog, "linux");
    FOR_EACH (node, fleet->nodes) {
        symbol system = labels_get((*node)->node->labels, fleet->catalogue->names.system);

        if ((*node)->pool == listing->pool && system != SYMBOL_ABSENT)
            listing->system = system;
    }
}

void list_pool_options(struct fleet *fleet, struct fleet_pool *pool)
{
    const struct catalogue *catalogue = fleet->catalogue;
    struct listing listing = {fleet, fleet->world->catalog, pool};

    find_common_labels(&listing);
    start_keys(&listing);
    FOR_EACH (requirement, pool->spec->requirements) {
        if (requirement->key != SYMBOL_HOSTNAME)
            key_list_add(&listing.keys, requirement->key);
    }
    FOR_EACH (type, catalogue->types) {
        FOR_EACH (label, (*type)->labels)
            key_list_add(&listing.type_keys, label->key);
    }
    FOR_EACH (type, catalogue->types) {
        listing.type = *type;
        FOR_EACH (offering, (*type)->offerings) {
            listing.offering = offering;
            add_offering(&listing);
        }
    }
    vector_sort(&pool->options, by_price);
    place_markers(&listing);
    if (!pool->has_noted_gaps)
        note_gaps(&listing);
    pool->has_noted_gaps = true;
    vector_free(&listing.keys);
    vector_free(&listing.type_keys);
    vector_free(&listing.aliases);
    vector_free(&listing.labels);
}
