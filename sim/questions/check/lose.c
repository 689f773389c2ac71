/* Losing each node, or each domain of nodes, in turn. */
#include "sim/questions/check/check.h"

struct member {
    const char *domain;
    symbol node;
};

struct losses {
    struct live_cluster *cluster;
    struct health_census before;
    VECTOR(struct member) members; /* in order of domain */
    VECTOR(size_t) starts;         /* of each domain among them, and then their count */
    struct check_outcomes *outcomes;
    symbol key; /* the domains' label; SYMBOL_EMPTY if they are nodes */
};

static int by_domain(const void *left, const void *right)
{
    const struct member *a = left;
    const struct member *b = right;
    int order = strverscmp(a->domain, b->domain);

    return order ? order : COMPARE(a->node, b->node);
}

static symbol key_named(struct catalog *catalog, const char *by)
{
    if (strcmp(by, "node") == 0)
        return SYMBOL_EMPTY;
    return strcmp(by, "zone") == 0 ? SYMBOL_ZONE : symbol_intern(catalog, by);
}

static symbol domain_of(const struct node *node, symbol key)
{
    symbol domain = key == SYMBOL_EMPTY ? node->name : labels_get(node->labels, key);

    return domain == SYMBOL_ABSENT && key == SYMBOL_ZONE
               ? labels_get(node->labels, SYMBOL_BETA_ZONE)
               : domain;
}

static void list_domains(struct losses *losses, const char *by)
{
    const struct world *world = losses->cluster->world;
    struct list nodes = api_store(world->api)->of_kind[KIND_NODE];

    LIST_FOR_EACH (link, nodes) {
        const struct node *node = as_node(store_object_at(link));
        symbol domain = domain_of(node, losses->key);

        if (domain != SYMBOL_ABSENT)
            vector_push(&losses->members, (struct member){world_text(world, domain), node->name});
    }
    vector_sort(&losses->members, by_domain);
    for (size_t i = 0; i < losses->members.count; i++) {
        if (!i || losses->members.items[i].domain != losses->members.items[i - 1].domain)
            vector_push(&losses->starts, i);
    }
    vector_push(&losses->starts, losses->members.count);
    if (losses->members.count < nodes.count)
        notes_add(world->notes, NOTE_WARNING, (struct origin){0},
                  (int64_t)(nodes.count - losses->members.count),
                  "nodes were never lost, since they have no label for `--lose %s`", by);
}

static struct check_outcome outcome_of_loss(const struct losses *losses, size_t index)
{
    return (struct check_outcome){CHECK_LOSE,
                                  losses->members.items[losses->starts.items[index]].domain};
}

static bool play_loss(void *context, size_t index, struct reply *reply, struct error *error)
{
    struct losses *losses = context;
    struct check_outcome outcome = outcome_of_loss(losses, index);
    VECTOR(symbol) nodes = {0};

    for (size_t i = losses->starts.items[index]; i < losses->starts.items[index + 1]; i++)
        vector_push(&nodes, losses->members.items[i].node);
    if (losses->key != SYMBOL_EMPTY) {
        struct world *world = losses->cluster->world;

        world->lost_domain =
            (struct label){losses->key, symbol_intern(world->catalog, outcome.subject)};
    }
    live_cluster_lose(losses->cluster, nodes.items, nodes.count);
    if (!live_cluster_settle(losses->cluster, error))
        return false;
    outcome_judge(&outcome, losses->cluster, &losses->before);
    outcome_write(&outcome, reply);
    reply_write_number(reply, losses->cluster->unsettled);
    return true;
}

static void receive_loss(void *context, size_t index, struct reply *reply)
{
    struct losses *losses = context;
    struct check_outcome outcome = outcome_of_loss(losses, index);

    outcome_read(&outcome, &losses->cluster->arena, reply);
    vector_push(losses->outcomes, outcome);
    if (reply_read_number(reply))
        notes_add(losses->cluster->world->notes, NOTE_WARNING, (struct origin){0}, 1,
                  "the cluster never settles after a loss, and is judged as it was when the run "
                  "was stopped");
}

bool check_lose(struct live_cluster *cluster, const char *by, struct check_outcomes *outcomes,
                struct error *error)
{
    struct losses losses = {cluster, .outcomes = outcomes, .key = key_named(&cluster->catalog, by)};

    list_domains(&losses, by);
    health_census_take(&losses.before, cluster, EVERY_WORKLOAD);
    live_cluster_warm_up(cluster);
    live_cluster_begin_watch(cluster);
    if (losses.members.count)
        fork_what_ifs(&(struct what_ifs){losses.starts.count - 1, play_loss, receive_loss, &losses},
                      error);
    else
        error_at(error, (struct origin){"--lose"}, "no node has the label %s",
                 world_text(cluster->world, losses.key));
    health_census_free(&losses.before);
    vector_free(&losses.members);
    vector_free(&losses.starts);
    return !error_is_set(error);
}
