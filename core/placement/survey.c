#include "core/placement/survey.h"

#include "core/base/hash.h"

/* A node that the pod itself rules out is further from it than one that only keeps it off. */
enum { WEIGHT_OF_CORDON = 100, WEIGHT_OF_TAINT = 101, WEIGHT_OF_OWN_RULE = 10000 };

static int64_t weight_of(enum obstacle obstacle)
{
    if (!obstacle_closes_node(obstacle))
        return 1;
    if (obstacle == OBSTACLE_CORDON)
        return WEIGHT_OF_CORDON;
    return obstacle == OBSTACLE_TAINT ? WEIGHT_OF_TAINT : WEIGHT_OF_OWN_RULE;
}

/* The group of this node alone, without its lists. */
static struct node_group classify(const struct refusal_list *refusals)
{
    struct node_group group = {.with_room = 1};

    FOR_EACH (refusal, *refusals)
        group.closed |= obstacle_closes_node(refusal->obstacle);
    FOR_EACH (refusal, *refusals) {
        uint64_t words[] = {group.signature, refusal->plugin, refusal->obstacle, refusal->subject};

        if (!obstacle_closes_node(refusal->obstacle)) {
            group.with_room = 0;
            group.distance += 1;
        }
        if (refusal->wanted > 0)
            group.distance += 1 - (double)refusal->free / (double)refusal->wanted;
        if (obstacle_closes_node(refusal->obstacle) == group.closed) {
            group.signature = hash_bytes(words, sizeof words);
            group.weight += weight_of(refusal->obstacle);
        }
    }
    return group;
}

static struct node_group *group_like(struct survey *survey, const struct node_group *alone)
{
    FOR_EACH (group, *survey) {
        if (group->signature == alone->signature)
            return group;
    }
    vector_push(survey, (struct node_group){alone->signature, alone->closed, alone->weight});
    return &survey->items[survey->count - 1];
}

static void add_node(struct survey *survey, node_slot slot, const struct refusal_list *refusals)
{
    struct node_group alone = classify(refusals);
    struct node_group *group = group_like(survey, &alone);

    if (!group->nodes.count || alone.distance < group->distance) {
        group->nearest = slot;
        group->distance = alone.distance;
        group->refusals.count = 0;
        FOR_EACH (refusal, *refusals)
            vector_push(&group->refusals, *refusal);
    }
    vector_push(&group->nodes, slot);
    group->with_room += alone.with_room;
    survey->open += !alone.closed;
}

static int by_promise(const void *left, const void *right)
{
    const struct node_group *a = left;
    const struct node_group *b = right;

    if (a->weight != b->weight)
        return COMPARE(a->weight, b->weight);
    if (a->distance != b->distance)
        return COMPARE(a->distance, b->distance);
    return COMPARE(a->nearest, b->nearest);
}

void survey_nodes(struct placement *placement, struct survey *survey)
{
    struct refusal_list refusals = {0};

    FOR_EACH (slot, *placement_nodes(placement)) {
        placement_refusals(placement, *slot, &refusals, NULL);
        if (refusals.count)
            add_node(survey, *slot, &refusals);
        else
            survey->feasible++;
    }
    survey->open += survey->feasible;
    vector_sort(survey, by_promise);
    vector_free(&refusals);
}

void survey_free(struct survey *survey)
{
    FOR_EACH (group, *survey) {
        vector_free(&group->nodes);
        vector_free(&group->refusals);
    }
    vector_free(survey);
    *survey = (struct survey){0};
}
