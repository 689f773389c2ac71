/* The answers on capacity, as JSON and as documents. */
#include <inttypes.h>

#include "core/api/describe.h"
#include "sim/cluster/costs/ledger.h"
#include "sim/controllers/karpenter/karpenter.h"
#include "sim/questions/capacity/capacity.h"
#include "sim/questions/usage_map.h"

enum { HOURS_PER_MONTH = 730, MOST_NODES_NAMED = 30, MOST_KEPT_SHOWN = 3 };

void headroom_write_json(struct live_cluster *cluster, const struct headroom *headroom,
                         struct json_writer *json)
{
    const struct cache *cache = cluster->placement.attempt.cache;

    json_integer(json, "fits", headroom->fits);
    json_string(json, "limit", cause_on_one_line(&cluster->arena, headroom->limit));
    json_open_object(json, "by_node");
    for (size_t slot = 0; slot < headroom->by_slot.count; slot++) {
        if (headroom->by_slot.items[slot])
            json_integer(json, cache->nodes.items[slot].node->meta.name,
                         headroom->by_slot.items[slot]);
    }
    json_close_object(json);
}

static void describe_resources(struct text *text, const struct catalog *catalog,
                               const struct resources *resources)
{
    size_t count = 2 + resources->scalars.count;

    describe_amount(text, catalog, SYMBOL_CPU, resources->cpu_milli);
    describe_separator(text, 1, count);
    describe_amount(text, catalog, SYMBOL_MEMORY, resources->memory_bytes);
    for (size_t i = 2; i < count; i++) {
        const struct scalar *scalar = &resources->scalars.items[i - 2];

        describe_separator(text, i, count);
        describe_amount(text, catalog, scalar->name, scalar->amount);
    }
}

void headroom_present(struct live_cluster *cluster, const struct headroom *headroom,
                      struct document *document)
{
    const char *details = strchr(headroom->limit, '\n') + 1;
    struct text text = {0};
    int64_t nodes = 0;

    FOR_EACH (copies, headroom->by_slot)
        nodes += *copies > 0;
    if (headroom->fits)
        document->title = document_printf(document, "%" PRId64 " more %s like %s %s.",
                                          headroom->fits, plural(headroom->fits, "pod", "pods"),
                                          headroom->of, plural(headroom->fits, "fits", "fit"));
    else
        document->title = document_printf(document, "No more pods like %s fit.", headroom->of);
    text_append(&text, "Each asks for ");
    describe_resources(&text, &cluster->catalog, &headroom->pod->shape->requests);
    if (nodes) {
        text_append(&text, ". They go to ");
        describe_count(&text, nodes, "node");
        text_append(&text, ", and preempt nobody");
    }
    if (karpenter_is_at_work(cluster->world))
        text_append(&text, ". Nodes that Karpenter could launch are not counted");
    document->subtitle = document_printf(document, "%s.", live_cluster_keep(cluster, &text));
    document_add_finding(
        document, (struct finding){SEVERITY_FACT,
                                   .headline = document_printf(
                                       document, "What stops the next: %.*s",
                                       (int)(details - 1 - headroom->limit), headroom->limit),
                                   .cause = cause_on_one_line(&cluster->arena, details)});
    document_add_usage(document, cluster,
                       &(struct takers){headroom->pod->shape, headroom->by_slot.items},
                       "Free is what the copies would take, and stranded what they could not.");
}

struct saving {
    double per_hour;
    size_t priced_nodes; /* 0 without a catalogue */
};

static struct saving saving_of(const struct live_cluster *cluster, const struct spare_nodes *spare)
{
    const struct catalogue *catalogue = ledger_catalogue(cluster->world->ledger);
    struct saving saving = {0};

    FOR_EACH (node, spare->removable) {
        double price = catalogue_price_of(catalogue, api_node(cluster->world->api, *node));

        if (catalogue->is_written && price != NO_PRICE) {
            saving.per_hour += price;
            saving.priced_nodes++;
        }
    }
    return saving;
}

static void describe_saving(struct text *text, struct saving saving, size_t nodes)
{
    if (!saving.priced_nodes)
        return;
    text_append(text, ", and saves ");
    format_value(text, UNIT_NUMBER, saving.per_hour);
    text_append(text, " an hour, or ");
    format_value(text, UNIT_NUMBER, saving.per_hour * HOURS_PER_MONTH);
    text_append(text, " a month");
    if (saving.priced_nodes < nodes)
        text_printf(text, ", without the %zu that have no price", nodes - saving.priced_nodes);
}

void spare_nodes_write_json(const struct live_cluster *cluster, const struct spare_nodes *spare,
                            struct json_writer *json)
{
    json_open_array(json, "removable");
    FOR_EACH (node, spare->removable)
        json_string(json, NULL, world_text(cluster->world, *node));
    json_close_array(json);
    json_open_object(json, "kept");
    FOR_EACH (kept, spare->kept)
        json_string(json, world_text(cluster->world, kept->node), kept->reason);
    json_close_object(json);
    json_integer(json, "untried", (int64_t)spare->untried);
    if (ledger_catalogue(cluster->world->ledger)->is_written)
        json_real(json, "saving_per_hour", saving_of(cluster, spare).per_hour);
}

static void add_removable(struct live_cluster *cluster, const struct spare_nodes *spare,
                          struct document *document)
{
    size_t named = MIN(spare->removable.count, MOST_NODES_NAMED);
    struct resources freed = {0};
    struct text names = {0};
    struct text amounts = {0};

    FOR_EACH (node, spare->removable)
        resources_add(&cluster->catalog, &freed,
                      &api_node(cluster->world->api, *node)->allocatable);
    for (size_t i = 0; i < named; i++) {
        describe_separator(&names, i, named + (spare->removable.count > named));
        text_append(&names, world_text(cluster->world, spare->removable.items[i]));
    }
    if (spare->removable.count > named)
        text_printf(&names, " and %zu more, which --json lists", spare->removable.count - named);
    describe_resources(&amounts, &cluster->catalog, &freed);
    describe_saving(&amounts, saving_of(cluster, spare), spare->removable.count);
    document_add_finding(
        document,
        (struct finding){SEVERITY_GOOD,
                         .headline =
                             document_printf(document, "That gives up %s.", text_string(&amounts)),
                         .cause = document_printf(document, "Remove %s.", text_string(&names))});
    text_free(&names);
    text_free(&amounts);
}

static void add_fact(struct document *document, enum severity severity, const char *headline,
                     const char *cause)
{
    document_add_finding(document,
                         (struct finding){severity, .headline = headline, .cause = cause});
}

static void warn_of_pending_pods(const struct live_cluster *cluster, struct document *document)
{
    struct health_census census = {0};

    health_census_take(&census, cluster, TROUBLED_WORKLOADS);
    if (census.pending_pods)
        add_fact(document, SEVERITY_WARNING,
                 document_printf(document, "No room is kept for %" PRId64 " pending %s.",
                                 census.pending_pods, plural(census.pending_pods, "pod", "pods")),
                 "`schedsim diagnose` says what is in the way.");
    health_census_free(&census);
}

void spare_nodes_present(struct live_cluster *cluster, const struct spare_nodes *spare,
                         struct document *document)
{
    size_t nodes = api_store(cluster->world->api)->of_kind[KIND_NODE].count;
    size_t shown = MIN(spare->kept.count, MOST_KEPT_SHOWN);

    document->title = spare->removable.count
                          ? document_printf(document, "%zu of the %zu nodes could go.",
                                            spare->removable.count, nodes)
                          : "No node could go.";
    document->subtitle = spare->lose
                             ? document_printf(document,
                                               "Every workload must keep its Ready pods, and stand "
                                               "`--lose %s` as well as it does now.",
                                               spare->lose)
                             : "Every workload must keep its Ready pods.";
    if (spare->removable.count) {
        add_removable(cluster, spare, document);
        warn_of_pending_pods(cluster, document);
    }
    if (spare->already_at_risk)
        add_fact(document, SEVERITY_WARNING,
                 document_printf(document, "Even with every node, such a loss harms %zu %s.",
                                 spare->already_at_risk,
                                 plural((int64_t)spare->already_at_risk, "workload", "workloads")),
                 document_printf(document, "`schedsim check --lose %s` says which, and why.",
                                 spare->lose));
    for (size_t i = 0; i < shown; i++)
        add_fact(document, SEVERITY_FACT,
                 document_printf(document, "%s is kept.",
                                 world_text(cluster->world, spare->kept.items[i].node)),
                 document_printf(document, "Why: %s", spare->kept.items[i].reason));
    if (spare->kept.count > shown)
        add_fact(document, SEVERITY_FACT,
                 document_printf(document, "%zu more are kept; --json says why.",
                                 spare->kept.count - shown),
                 NULL);
    if (spare->untried)
        add_fact(document, SEVERITY_CAVEAT,
                 document_printf(
                     document,
                     "The search ended close to where room runs out, before the %zu fullest nodes.",
                     spare->untried),
                 NULL);
    document_add_usage(document, cluster, NULL, NULL);
}

void spare_nodes_present_saving(const struct spare_nodes *own, const struct spare_nodes *other,
                                const char *config, struct document *document)
{
    int64_t saving = (int64_t)other->removable.count - (int64_t)own->removable.count;

    document->title =
        document_printf(document, "%s With %s, %zu could: it %s %" PRId64 " %s.", document->title,
                        config, other->removable.count, saving < 0 ? "costs" : "saves",
                        imaxabs(saving), plural(imaxabs(saving), "node", "nodes"));
}
