/* Names the constraint that a node fails, with the pods in each of its domains. */
#include <inttypes.h>

#include "core/api/describe.h"
#include "core/plugins/pod_topology_spread/spread.h"

enum { MOST_DOMAINS_LISTED = 6 };

struct domain_count {
    const char *name;
    int32_t pods;
};

static int emptiest_first(const void *left, const void *right)
{
    const struct domain_count *a = left;
    const struct domain_count *b = right;

    return a->pods != b->pods ? COMPARE(a->pods, b->pods) : strcmp(a->name, b->name);
}

static void list_domains(const struct cache *cache, const struct skew_check *check, symbol key,
                         struct text *words)
{
    const struct node_scope *scope = check->counter->query.scope;
    VECTOR(struct domain_count) domains = {0};
    bool *seen = memory_zeroed(scope->topology->domains.count + 1, sizeof *seen);

    for (node_slot slot = 0; slot < cache->nodes.count; slot++) {
        if (!node_scope_includes(scope, slot) || seen[check->domain_of[slot]])
            continue;

        symbol name = labels_get(cache->nodes.items[slot].node->labels, key);

        seen[check->domain_of[slot]] = true;
        vector_push(&domains, (struct domain_count){symbol_text(cache->catalog, name),
                                                    check->pods.counts[check->domain_of[slot]]});
    }
    vector_sort(&domains, emptiest_first);
    for (size_t i = 0; i < MIN(domains.count, MOST_DOMAINS_LISTED); i++)
        text_printf(words, "%s%s has %" PRId32, i ? ", " : "", domains.items[i].name,
                    domains.items[i].pods);
    if (domains.count > MOST_DOMAINS_LISTED)
        text_printf(words, ", and %zu more have at least as many",
                    domains.count - MOST_DOMAINS_LISTED);
    vector_free(&domains);
    free(seen);
}

static void explain_skew(const struct cache *cache, const struct skew_check *check,
                         const struct spread_constraint *constraint, const struct node *node,
                         struct node_refusal *refusal)
{
    symbol key = constraint->topology_key;
    size_t domains = check->counter->query.scope->nodes.occupied;
    struct text *words = refusal->words;

    text_append(words, node->meta.name);
    if (labels_get(node->labels, key) != node->name)
        text_printf(words, ", in %s,", symbol_text(cache->catalog, labels_get(node->labels, key)));
    text_printf(words,
                " would make a skew of %" PRId64 " where maxSkew is %" PRId64 " (of pods with ",
                refusal->wanted, refusal->free);
    describe_selector(words, cache->catalog, constraint->selector);
    text_append(words, ", ");
    list_domains(cache, check, key, words);
    if (domains < (size_t)constraint->min_domains)
        text_printf(words, "; minDomains is %" PRId32 ", so the least counts as 0",
                    constraint->min_domains);
    text_append(words, ")");
}

void spread_explain(void *self, const struct pod *pod, node_slot slot, unsigned reason,
                    struct node_refusal *refusal)
{
    const struct spread *spread = self;
    const struct cache *cache = spread->handle->cache;
    const struct node *node = cache->nodes.items[slot].node;

    (void)pod;
    for (size_t i = 0; i < spread->hard.count; i++) {
        const struct spread_constraint *constraint = &spread->hard.items[i];
        const struct skew_check *check = &spread->checks.items[i];
        uint32_t domain = check->domain_of[slot];

        if (domain != NO_DOMAIN && check->pods.counts[domain] <= check->most_pods)
            continue;
        refusal->subject = constraint->topology_key;
        if (reason == SPREAD_REASON_MISSING_LABEL) {
            refusal->obstacle = OBSTACLE_NO_TOPOLOGY;
            if (refusal->words)
                text_printf(refusal->words, "%s lacks the label %s, by which it is to be spread",
                            node->meta.name, symbol_text(cache->catalog, refusal->subject));
            return;
        }
        refusal->obstacle = OBSTACLE_SKEW;
        refusal->free = constraint->max_skew;
        refusal->wanted = constraint->max_skew + check->pods.counts[domain] - check->most_pods;
        if (refusal->words)
            explain_skew(cache, check, constraint, node, refusal);
        return;
    }
}
