#include "core/placement/cause.h"

#include <inttypes.h>

#include "core/api/describe.h"

enum { MOST_GROUPS_TOLD = 4, MOST_GROUPS_IN_HEADLINE = 3 };

/* Each is followed by the refusal's subject, if `names_subject`. */
static const struct {
    const char *words;
    bool names_subject;
} phrases[OBSTACLE_COUNT] = {
    [OBSTACLE_OTHER] = {"refused by "},
    [OBSTACLE_RESOURCE] = {"not enough ", true},
    [OBSTACLE_GPU_SHARE] = {"no GPU with enough free share"},
    [OBSTACLE_DEVICES] = {"too few free devices for ", true},
    [OBSTACLE_HOST_PORT] = {"its host port is taken"},
    [OBSTACLE_SKEW] = {"too much skew in its topology spread over ", true},
    [OBSTACLE_POD_AFFINITY] = {"no pod that its pod affinity wants nearby"},
    [OBSTACLE_ANTI_AFFINITY] = {"its pod anti-affinity is not met"},
    [OBSTACLE_REPELLED] = {"another pod's anti-affinity repels it"},
    [OBSTACLE_VOLUME_IN_USE] = {"its volume is in use"},
    [OBSTACLE_ATTACH_LIMIT] = {"no more volumes can be attached"},
    [OBSTACLE_CORDON] = {"a cordon"},
    [OBSTACLE_TAINT] = {"the untolerated taint ", true},
    [OBSTACLE_NO_RESOURCE] = {"no ", true},
    [OBSTACLE_NO_TOPOLOGY] = {"no label for its topology spread over ", true},
    [OBSTACLE_NODE_SELECTOR] = {"no match for its nodeSelector on ", true},
    [OBSTACLE_NODE_AFFINITY] = {"no match for its node affinity"},
    [OBSTACLE_ADDED_AFFINITY] = {"no match for the addedAffinity of its scheduler profile"},
    [OBSTACLE_NODE_FEATURE] = {"a kubelet without the feature ", true},
    [OBSTACLE_VOLUME_ELSEWHERE] = {"its volume is out of reach"},
    [OBSTACLE_NO_VOLUME] = {"no volume for its claim"},
    [OBSTACLE_NO_DEVICE] = {"no device for ", true},
    [OBSTACLE_FEW_DEVICES] = {"too few devices that can serve ", true},
    [OBSTACLE_DEVICES_ELSEWHERE] = {"the devices of its claim are out of reach"},
    [OBSTACLE_DEVICE_ERROR] = {"an error while allocating devices: ", true},
};

static const struct cache *cache_of(const struct placement *placement)
{
    return placement->attempt.cache;
}

static void name_obstacle(const struct catalog *catalog, const struct node_refusal *refusal,
                          struct text *text)
{
    if (refusal->obstacle == OBSTACLE_RESOURCE && refusal->subject == SYMBOL_PODS) {
        text_append(text, "too many pods");
        return;
    }
    text_append(text, phrases[refusal->obstacle].words);
    if (refusal->obstacle == OBSTACLE_OTHER)
        text_append(text, symbol_text(catalog, refusal->plugin));
    else if (phrases[refusal->obstacle].names_subject)
        text_append(text, resource_noun(catalog, refusal->subject));
}

static bool defines_group(const struct node_group *group, const struct node_refusal *refusal)
{
    return obstacle_closes_node(refusal->obstacle) == group->closed;
}

static bool group_has(const struct node_group *group, const struct node_refusal *wanted)
{
    FOR_EACH (refusal, group->refusals) {
        if (refusal->obstacle == wanted->obstacle && refusal->subject == wanted->subject &&
            refusal->plugin == wanted->plugin)
            return true;
    }
    return false;
}

/* The nodes that matter most: all that are open to the pod, or else those least closed to it. */
static size_t leading_groups(const struct survey *survey)
{
    size_t count = 0;

    while (count < survey->count &&
           (survey->open ? !survey->items[count].closed
                         : survey->items[count].weight == survey->items[0].weight))
        count++;
    return count;
}

/* Appends the obstacles that the first `count` groups share. Returns whether there are any. */
static bool name_shared_obstacles(const struct catalog *catalog, const struct node_group *groups,
                                  size_t count, struct text *text)
{
    size_t named = 0;

    FOR_EACH (refusal, groups->refusals) {
        bool shared = defines_group(groups, refusal);

        for (size_t i = 1; shared && i < count; i++)
            shared = group_has(&groups[i], refusal);
        if (shared) {
            text_append(text, named++ ? " and " : "");
            name_obstacle(catalog, refusal, text);
        }
    }
    return named;
}

static void tell_headline(const struct placement *placement, const struct survey *survey,
                          struct text *text)
{
    const struct cache *cache = cache_of(placement);
    size_t groups = leading_groups(survey);
    size_t nodes = 0;

    for (size_t i = 0; i < groups; i++)
        nodes += survey->items[i].nodes.count;
    if (!name_shared_obstacles(cache->catalog, survey->items, groups, text)) {
        for (size_t i = 0; i < MIN(groups, MOST_GROUPS_IN_HEADLINE); i++) {
            text_append(text, i ? "; " : "");
            name_shared_obstacles(cache->catalog, &survey->items[i], 1, text);
            text_append(text, " on ");
            describe_count(text, (int64_t)survey->items[i].nodes.count, "node");
        }
        text_append(text, groups > MOST_GROUPS_IN_HEADLINE ? "; and more" : "");
    } else if (nodes == 1) {
        text_printf(text, ", on %s, the only node%s",
                    cache->nodes.items[survey->items[0].nearest].node->meta.name,
                    cache->node_count == 1 ? ""
                    : survey->open         ? " open to it"
                                           : " that comes near");
    } else if (nodes == cache->node_count) {
        text_printf(text, ", on each of the %zu nodes", nodes);
    } else {
        text_printf(text, ", on each of the %zu nodes %s", nodes,
                    survey->open ? "open to it" : "that come nearest");
    }
    text_append(text, ".\n");
}

/* What an open node that is short of a resource has left of it. */
struct leftovers {
    int64_t sum;
    int64_t largest;
    size_t nodes;
};

static struct leftovers leftovers_of(struct placement *placement, const struct survey *survey,
                                     const struct node_refusal *shortage)
{
    struct leftovers leftovers = {0};
    struct refusal_list refusals = {0};

    FOR_EACH (group, *survey) {
        for (size_t i = 0; !group->closed && group_has(group, shortage) && i < group->nodes.count;
             i++) {
            placement_refusals(placement, group->nodes.items[i], &refusals, NULL);
            FOR_EACH (refusal, refusals) {
                if (refusal->obstacle != OBSTACLE_RESOURCE || refusal->subject != shortage->subject)
                    continue;
                leftovers.sum += refusal->free;
                leftovers.largest = MAX(leftovers.largest, refusal->free);
                leftovers.nodes++;
            }
        }
    }
    vector_free(&refusals);
    return leftovers;
}

static void tell_leftovers(struct placement *placement, const struct survey *survey,
                           const struct node_refusal *shortage, struct text *text)
{
    const struct catalog *catalog = cache_of(placement)->catalog;
    struct leftovers leftovers = leftovers_of(placement, survey, shortage);

    if (leftovers.sum == leftovers.largest)
        return;
    text_printf(text, "The %zu nodes that are short have ", leftovers.nodes);
    describe_amount(text, catalog, shortage->subject, leftovers.sum);
    text_append(text, " free between them, in pieces of at most ");
    describe_quantity(text, catalog, shortage->subject, leftovers.largest);
    text_append(text, ".\n");
}

/* The clauses of a node's refusals, with semicolons between them. */
static void tell_node(struct placement *placement, node_slot slot, bool closing_only,
                      struct text *text)
{
    struct refusal_list refusals = {0};
    struct text words = {0};
    size_t told = 0;

    placement_refusals(placement, slot, &refusals, &words);

    const char *clause = words.items;

    FOR_EACH (refusal, refusals) {
        if (!closing_only || obstacle_closes_node(refusal->obstacle))
            text_printf(text, "%s%s", told++ ? "; " : "", clause);
        clause += strlen(clause) + 1;
    }
    text_append(text, ".\n");
    vector_free(&refusals);
    text_free(&words);
}

static void tell_other_group(struct placement *placement, const struct node_group *group,
                             struct text *text)
{
    int64_t count = (int64_t)group->nodes.count;

    describe_count(text, count, "other node");
    if (group->closed)
        text_printf(text, " %s closed to it", plural(count, "is", "are"));
    else
        text_printf(text, " %s it too", plural(count, "refuses", "refuse"));
    if (group->closed && group->with_room)
        text_append(text, ", although there is room");
    text_append(text, count == 1 ? ": " : ". For one, ");
    tell_node(placement, group->nearest, group->closed, text);
}

static void tell_groups(struct placement *placement, const struct survey *survey, struct text *text)
{
    const struct node_group *nearest = &survey->items[0];
    size_t untold = 0;

    text_append(text, "Nearest: ");
    tell_node(placement, nearest->nearest, false, text);
    FOR_EACH (refusal, nearest->refusals) {
        if (refusal->obstacle == OBSTACLE_RESOURCE)
            tell_leftovers(placement, survey, refusal, text);
    }
    for (size_t i = 1; i < survey->count; i++) {
        if (i < MOST_GROUPS_TOLD)
            tell_other_group(placement, &survey->items[i], text);
        else
            untold += survey->items[i].nodes.count;
    }
    if (untold) {
        describe_count(text, (int64_t)untold, "more node");
        text_printf(text, " %s further off; `explain --all` lists every node.\n",
                    plural((int64_t)untold, "is", "are"));
    }
}

static void tell_rejection(const struct attempt *attempt, struct text *text)
{
    const struct plugin_instance *rejector =
        attempt->rejectors ? profile_first_of(attempt->profile, attempt->rejectors) : NULL;
    size_t before = text->count;

    if (rejector && rejector->plugin->explain_rejection)
        rejector->plugin->explain_rejection(rejector->self, attempt->pod, text);
    if (text->count == before)
        text_append(text, text_string(&attempt->message));
    text_append(text, ".\n");
}

void placement_tell_cause(struct placement *placement, const struct pod *pod, struct survey *survey,
                          struct text *text)
{
    const struct cache *cache = cache_of(placement);
    bool accepted = placement_begin(placement, pod);

    if (accepted)
        survey_nodes(placement, survey);
    if (!placement->attempt.profile)
        text_printf(text, "it asks for the scheduler \"%s\", which no profile serves.\n",
                    symbol_text(cache->catalog, pod->shape->scheduler_name));
    else if (!cache->node_count)
        text_append(text, "the cluster has no nodes.\n");
    else if (!accepted)
        tell_rejection(&placement->attempt, text);
    else if (survey->feasible)
        text_printf(text, "it passes the filters on %zu of the nodes, and has not been bound.\n",
                    survey->feasible);
    else if (!survey->count)
        text_append(text, "none of the nodes that it names exists.\n");
    if (!survey->count || survey->feasible)
        return;
    tell_headline(placement, survey, text);
    tell_groups(placement, survey, text);
}

/* What would come of preempting every pod of lower priority, on the nodes that are open. */
struct best_case {
    size_t lower_pods;
    node_slot best; /* with the fewest obstacles left, or NO_SLOT */
    size_t obstacles_left;
};

static struct best_case weigh_preemption(struct placement *placement, const struct survey *survey)
{
    struct best_case best_case = {.best = NO_SLOT, .obstacles_left = SIZE_MAX};
    struct refusal_list refusals = {0};
    struct pod_list lower = {0};

    FOR_EACH (group, *survey) {
        for (size_t i = 0; !group->closed && i < group->nodes.count; i++) {
            node_slot slot = group->nodes.items[i];

            lower.count = 0;
            placement_try_without_lower(placement, slot, &lower, -1);
            if (lower.count)
                placement_refusals(placement, slot, &refusals, NULL);
            placement_try_without_lower(placement, slot, &lower, 1);
            best_case.lower_pods += lower.count;
            if (lower.count && refusals.count < best_case.obstacles_left) {
                best_case.best = slot;
                best_case.obstacles_left = refusals.count;
            }
        }
    }
    vector_free(&refusals);
    vector_free(&lower);
    return best_case;
}

static void tell_what_would_remain(struct placement *placement, node_slot slot, struct text *text)
{
    struct pod_list lower = {0};
    struct text clause = {0};

    placement_try_without_lower(placement, slot, &lower, -1);
    tell_node(placement, slot, false, &clause);
    placement_try_without_lower(placement, slot, &lower, 1);

    bool is_told = strstr(text_string(text), text_string(&clause));

    text_printf(text, "Preemption cannot help: even without the pods of lower priority, %s",
                is_told ? "that stays so.\n" : text_string(&clause));
    vector_free(&lower);
    text_free(&clause);
}

void placement_tell_preemption(struct placement *placement, const struct survey *survey,
                               struct text *text)
{
    if (!survey->count || survey->feasible)
        return;

    const struct pod_shape *shape = placement->attempt.pod->shape;
    struct best_case best_case = weigh_preemption(placement, survey);

    if (!survey->open) {
        text_append(text, "Preemption cannot help: no other pod is in its way.\n");
    } else if (!best_case.lower_pods) {
        text_printf(text,
                    "Preemption cannot help: no pod in its way has a priority below "
                    "%" PRId32 ".\n",
                    shape->priority);
    } else if (best_case.obstacles_left) {
        tell_what_would_remain(placement, best_case.best, text);
    } else {
        text_printf(
            text, "Preemption would make room on %s, but %s.\n",
            cache_of(placement)->nodes.items[best_case.best].node->meta.name,
            shape->flags & SHAPE_NEVER_PREEMPTS
                ? "its preemptionPolicy is Never"
                : "the scheduler's settings, or victims that have yet to end, hold it back");
    }
}
