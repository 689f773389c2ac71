/*
 * Does what annotations say. On a pod, `POINT: VERDICT` is the answer at that point, for as long as
 * no node has the label `calm`, and `allow-PLUGIN` and `reject` name a pod that waits at Permit.
 * `show` has the filter refuse with the value at that path of the pod, and `show-node` of the node.
 */
#include <schedsim/plugin.h>
#include <stdio.h>
#include <string.h>

#ifndef NAME
#define NAME "Scripted"
#endif
#define TIMEOUT_NS INT64_C(20000000000)

static enum schedsim_verdict answer(schedsim *run, const schedsim_object *pod, const char *point)
{
    static const char *const names[] = {"pass",    "unschedulable", "unresolvable", "error",
                                        "pending", "wait",          "skip"};
    const char *wanted = schedsim_annotation(run, pod, point);
    const char *state = schedsim_cycle_state(run);

    if (schedsim_label(run, schedsim_node_at(run, 0), "calm"))
        return SCHEDSIM_PASS;
    for (size_t i = 0; wanted && i < sizeof names / sizeof *names; i++) {
        if (strcmp(names[i], wanted) == 0)
            return schedsim_refuse(run, (enum schedsim_verdict)i, "%s of %s", point,
                                   state ? state : "no state");
    }
    return SCHEDSIM_PASS;
}

static enum schedsim_verdict pre_filter(schedsim *run, const schedsim_object *pod)
{
    const char *name = schedsim_name(run, pod);

    memcpy(schedsim_new_cycle_state(run, strlen(name) + 1), name, strlen(name) + 1);
    return answer(run, pod, "pre_filter");
}

/* A list or map is shown as the number of its items, and the last one's name. */
static enum schedsim_verdict show(schedsim *run, const schedsim_object *object, const char *path)
{
    size_t count = 0;

    if (schedsim_field(run, object, path))
        return schedsim_refuse(run, SCHEDSIM_UNRESOLVABLE, "<%s>",
                               schedsim_field(run, object, path));
    while (schedsim_item(run, object, path, count))
        count++;
    return schedsim_refuse(run, SCHEDSIM_UNRESOLVABLE, "<%zu %s>", count,
                           count ? schedsim_name(run, schedsim_item(run, object, path, count - 1))
                                 : "items");
}

static enum schedsim_verdict filter(schedsim *run, const schedsim_object *pod,
                                    const schedsim_object *node)
{
    if (schedsim_annotation(run, pod, "show"))
        return show(run, pod, schedsim_annotation(run, pod, "show"));
    if (schedsim_annotation(run, pod, "show-node"))
        return show(run, node, schedsim_annotation(run, pod, "show-node"));
    return answer(run, pod, "filter");
}

static enum schedsim_verdict pre_score(schedsim *run, const schedsim_object *pod)
{
    return answer(run, pod, "pre_score");
}

static int score(schedsim *run, const schedsim_object *pod, const schedsim_object *node)
{
    (void)node;
    answer(run, pod, "score");
    return -1;
}

static void normalize_score(schedsim *run, const schedsim_object *pod,
                            const schedsim_object *const *nodes, int64_t *scores, size_t count)
{
    for (size_t i = 0; i < count && !schedsim_annotation(run, pod, "unnormalized"); i++)
        scores[i] = schedsim_condition(run, nodes[i], "Favoured") ? 100 : 0;
}

static enum schedsim_verdict reserve(schedsim *run, const schedsim_object *pod)
{
    return answer(run, pod, "reserve");
}

static void unreserve(schedsim *run, const schedsim_object *pod)
{
    (void)pod;
    fprintf(stderr, "unreserved %s\n", (const char *)schedsim_cycle_state(run));
}

static const schedsim_object *placed_pod(schedsim *run, const char *name)
{
    const schedsim_object *node;
    const schedsim_object *pod;

    for (size_t i = 0; name && (node = schedsim_node_at(run, i)); i++) {
        for (size_t j = 0; (pod = schedsim_pod_on(run, node, j)); j++) {
            if (strcmp(schedsim_name(run, pod), name) == 0)
                return pod;
        }
    }
    return NULL;
}

static enum schedsim_verdict permit(schedsim *run, const schedsim_object *pod, int64_t *timeout_ns)
{
    schedsim_allow(run, placed_pod(run, schedsim_annotation(run, pod, "allow-" NAME)));
    schedsim_reject(run, placed_pod(run, schedsim_annotation(run, pod, "reject")), "unwanted");
    *timeout_ns = TIMEOUT_NS;
    return answer(run, pod, "permit");
}

/* The emptiest, where schedsim would take the fullest. */
static size_t choose_card(schedsim *run, const schedsim_object *pod, const schedsim_object *node)
{
    size_t best = 0;

    for (size_t card = 1; schedsim_card_free(run, node, card) >= 0; card++) {
        if (schedsim_card_free(run, node, card) > schedsim_card_free(run, node, best))
            best = card;
    }
    return schedsim_pod_gpu_share(run, pod) ? best : SIZE_MAX;
}

static void post_bind(schedsim *run, const schedsim_object *pod)
{
    if (schedsim_pod_gpu_share(run, pod))
        fprintf(stderr, "%s is on card %zu\n", schedsim_name(run, pod),
                schedsim_pod_card(run, pod));
}

const struct schedsim_plugin schedsim_plugin = {
    .version = SCHEDSIM_PLUGIN_VERSION,
    .name = NAME,
    .events = (const struct schedsim_event[]){{"Node", SCHEDSIM_UPDATE}, {0}},
    .pre_filter = pre_filter,
    .filter = filter,
    .pre_score = pre_score,
    .score = score,
    .normalize_score = normalize_score,
    .reserve = reserve,
    .unreserve = unreserve,
    .permit = permit,
    .choose_card = choose_card,
    .post_bind = post_bind,
};
