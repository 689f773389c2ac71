/* The nodes of a fleet: those there at time 0, and those that join later. */
#include "sim/generators/fleet.h"

#include <stdio.h>

#include "sim/generators/devices.h"

#define DEFAULT_READY_AFTER_NS (30 * SECOND_NS)

enum { MOST_NODES = 1000000, MOST_ZONES = 1000 };

struct node_generator {
    struct generator base;
    struct fleet fleet;
    struct node *prototype;
    struct resource_slice *slice; /* the prototype, or NULL */
    const struct value *ready_patch;
    struct distribution ready_after;
    struct distribution lifetime;
};

static void add_node(struct generator *generator, int64_t number)
{
    struct node_generator *nodes = (struct node_generator *)generator;
    struct catalog *catalog = generator->catalog;
    struct symbols zones = nodes->fleet.zones;
    struct node *node =
        object_clone_as(nodes->prototype, generator_name(generator, generator->prefix, number));

    node->name = symbol_intern(catalog, node->meta.name);
    if (zones.count)
        node->labels = labels_with(catalog, node->labels, SYMBOL_ZONE,
                                   zones.items[(size_t)number % zones.count]);
    node->labels = labels_with(catalog, node->labels, SYMBOL_HOSTNAME, node->name);
    generator_add(generator, &node->meta);
    if (nodes->slice)
        generator_add_slice(generator, nodes->slice, node);
}

static void join(struct generator *generator, int64_t arrival)
{
    struct node_generator *nodes = (struct node_generator *)generator;
    int64_t number = nodes->fleet.count + arrival;

    add_node(generator, number);
    generator_plan(generator, distribution_draw(&nodes->ready_after),
                   (struct follow_up){OPERATION_PATCH, number, nodes->ready_patch});
    generator_plan(generator, distribution_draw(&nodes->lifetime),
                   (struct follow_up){OPERATION_DELETE, number});
}

static void release(struct generator *generator)
{
    struct node_generator *nodes = (struct node_generator *)generator;

    object_release(nodes->prototype);
    object_release(nodes->slice);
    distribution_destroy(&nodes->ready_after);
    distribution_destroy(&nodes->lifetime);
}

static const struct node *open_first_nodes(const struct generator_setup *setup,
                                           const struct fleet *fleet)
{
    static const struct generator_type type = {sizeof(struct node_generator), KIND_NODE,
                                               .arrive = add_node, .release = release};
    struct node_generator *nodes = generator_new(setup, &type);
    struct node *node = as_editable_node(generator_prototype(setup, KIND_NODE, fleet->template));

    nodes->fleet = *fleet;
    nodes->prototype = node;
    nodes->slice = slice_prototype_read(setup, fleet->devices);
    nodes->base.creation = OPERATION_LOAD;
    nodes->base.arrivals = arrivals_at_once(fleet->count);
    if (node && !node->conditions.count)
        node->conditions =
            labels_with(nodes->base.catalog, node->conditions, SYMBOL_READY, SYMBOL_TRUE);
    return error_is_set(setup->error) ? NULL : node;
}

/* A patch replaces a list whole, so the one that lifts not-ready repeats the template's taints. */
static const struct value *ready_patch(const struct generator_setup *setup,
                                       const struct fleet *fleet)
{
    const struct value *taints = value_at(fleet->template, "spec.taints");
    const struct value *ready = generator_value(
        setup, "{status: {conditions: [{type: Ready, status: 'True'}]}, spec: {taints: []}}");

    return taints ? value_with_path(&setup->decoder->arena, ready, NAMES("spec", "taints"), taints)
                  : ready;
}

static bool open_joins(const struct generator_setup *setup, const struct fleet *fleet,
                       const struct node *ready)
{
    static const struct generator_type type = {sizeof(struct node_generator), KIND_NODE,
                                               .arrive = join, .release = release};
    struct catalog *catalog = setup->decoder->catalog;
    struct node_generator *nodes = generator_new(setup, &type);
    struct node *node = object_clone(ready);

    node->conditions = labels_with(catalog, node->conditions, SYMBOL_READY, SYMBOL_FALSE);
    node->taints =
        taints_with(catalog, node->taints,
                    (struct taint){SYMBOL_TAINT_NOT_READY, SYMBOL_EMPTY, EFFECT_NO_SCHEDULE});
    nodes->fleet = *fleet;
    nodes->prototype = node;
    nodes->slice = slice_prototype_read(setup, fleet->devices);
    nodes->ready_patch = ready_patch(setup, fleet);
    return nodes->ready_patch &&
           generator_read_arrivals(&nodes->base, setup,
                                   NAMES(ARRIVAL_KEYS, "readyAfter", "lifetime")) &&
           distribution_read_duration(setup->settings, "readyAfter", DEFAULT_READY_AFTER_NS,
                                      setup->seed, &nodes->ready_after, setup->error) &&
           distribution_read_duration(setup->settings, "lifetime", NEVER, setup->seed,
                                      &nodes->lifetime, setup->error);
}

/* A list of names, or how many to call zone-0, zone-1 and so on. */
static bool read_zones(const struct generator_setup *setup, struct symbols *zones)
{
    const struct value *written = value_get(setup->settings, "zones");
    struct catalog *catalog = setup->decoder->catalog;
    bool listed = written && written->type == VALUE_LIST;
    int64_t count = listed ? written->count : 0;
    symbol names[MOST_ZONES];

    if (!listed && !value_read_integer(written, 1, MOST_ZONES, &count, setup->error))
        return false;
    if (count > MOST_ZONES)
        return error_at(setup->error, value_origin(written), "a fleet has at most %d zones",
                        MOST_ZONES);
    for (int i = 0; i < count; i++) {
        char numbered[sizeof "zone--2147483648"];
        const char *name = numbered;

        snprintf(numbered, sizeof numbered, "zone-%d", i);
        if (listed && !value_read_string(&written->items[i], &name, setup->error))
            return false;
        names[i] = symbol_intern(catalog, name);
    }
    slice_intern(catalog, zones, names, (size_t)count);
    return true;
}

static struct generator_setup part_of(const struct generator_setup *setup, const char *key)
{
    struct generator_setup part = *setup;

    part.settings = value_get(setup->settings, key);
    part.seed = seed_for(setup->seed, key);
    return part;
}

bool fleets_check_size(const struct value *part, struct error *error)
{
    int64_t total = 0;

    FOR_EACH (entry, value_items(part)) {
        int64_t count = 0;

        if (!value_read_integer(value_get(entry, "count"), 0, MOST_NODES, &count, error))
            return false;
        total += count;
        if (total > MOST_NODES)
            return error_at(error, value_origin(entry), "the fleets have more than %d nodes in all",
                            MOST_NODES);
    }
    return true;
}

bool node_generators_open(const struct generator_setup *setup)
{
    const struct value *settings = setup->settings;
    struct generator_setup joins = part_of(setup, "joins");
    struct generator_setup failures = part_of(setup, "failures");
    struct generator_setup churn = part_of(setup, "labelChurn");
    struct fleet fleet = {.template = value_get(settings, "template"),
                          .devices = value_get(settings, "devices")};

    if (!value_check_keys(
            settings,
            NAMES("count", "zones", "template", "devices", "joins", "failures", "labelChurn"),
            setup->error) ||
        !value_require(settings, "count", setup->error) ||
        !value_require(settings, "template", setup->error) ||
        !value_read_integer(value_get(settings, "count"), 0, MOST_NODES, &fleet.count,
                            setup->error) ||
        !read_zones(setup, &fleet.zones))
        return false;
    if (!fleet.count && (failures.settings || churn.settings))
        return error_at(setup->error, value_origin(value_get(settings, "count")),
                        "failures and labelChurn need nodes at time 0, and count is 0");

    const struct node *prototype = open_first_nodes(setup, &fleet);

    return prototype && (!joins.settings || open_joins(&joins, &fleet, prototype)) &&
           (!failures.settings || node_failures_open(&failures, &fleet)) &&
           (!churn.settings || label_churn_open(&churn, &fleet));
}
