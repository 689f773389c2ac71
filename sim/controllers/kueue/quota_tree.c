#include "sim/controllers/kueue/quota_tree.h"

/* Sums stop here, far above any quota that can be written, so that none overflows. */
#define LARGEST_SUM (INT64_C(1) << 60)

enum { SYMBOL_BITS = 32, DEEPEST_TREE = 100 };

static const struct slot empty_slot = {0, NOT_WRITTEN, NOT_WRITTEN};

void quota_tree_free(struct quota_tree *tree)
{
    FOR_EACH (node, tree->nodes) {
        object_release((*node)->spec);
        vector_free(&(*node)->children);
        vector_free(&(*node)->slots);
        vector_free(&(*node)->lendable);
    }
    vector_free(&tree->nodes);
    vector_free(&tree->slots);
    vector_free(&tree->resources);
    vector_free(&tree->borrowed);
    map_free_with(&tree->slots_by_name, free);
    map_free(&tree->nodes_by_name);
}

static void lengthen(struct quota_node *node)
{
    while (node->slots.count < node->tree->slots.count)
        vector_push(&node->slots, empty_slot);
    vector_extend(&node->lendable, node->tree->resources.count);
}

size_t quota_tree_slot(struct quota_tree *tree, symbol flavor, symbol resource)
{
    uint64_t key = (uint64_t)flavor << SYMBOL_BITS | resource;
    size_t *slot = map_get(&tree->slots_by_name, key);
    size_t index = 0;

    if (slot)
        return *slot;
    while (index < tree->resources.count && tree->resources.items[index] != resource)
        index++;
    if (index == tree->resources.count)
        vector_push(&tree->resources, resource);
    vector_extend(&tree->borrowed, tree->resources.count);
    slot = NEW(size_t);
    *slot = tree->slots.count;
    map_put(&tree->slots_by_name, key, slot);
    vector_push(&tree->slots, (struct slot_name){flavor, resource, index});
    FOR_EACH (node, tree->nodes)
        lengthen(*node);
    return *slot;
}

struct quota_node *quota_tree_find(const struct quota_tree *tree, symbol name, bool is_queue)
{
    return map_get(&tree->nodes_by_name, (uint64_t)name << 1 | is_queue);
}

void quota_tree_add(struct quota_tree *tree, struct quota_node *node, symbol name, bool is_queue)
{
    *node = (struct quota_node){tree, name, is_queue};
    lengthen(node);
    vector_push(&tree->nodes, node);
    map_put(&tree->nodes_by_name, (uint64_t)name << 1 | is_queue, node);
}

static int64_t kept(const struct slot *slot)
{
    return slot->lending_limit == NOT_WRITTEN ? 0 : MAX(0, slot->subtree - slot->lending_limit);
}

static int64_t used_in_parent(const struct slot *slot)
{
    return MAX(0, slot->usage - kept(slot));
}

static void take_spec(struct quota_node *node)
{
    FOR_EACH (slot, node->slots) {
        int64_t usage = node->is_queue ? slot->usage : 0;

        *slot = empty_slot;
        slot->usage = usage;
    }
    for (size_t i = 0; node->spec && i < node->spec->groups.count; i++) {
        FOR_EACH (flavor, node->spec->groups.items[i].flavors) {
            FOR_EACH (quota, flavor->quotas) {
                size_t index = quota_tree_slot(node->tree, flavor->flavor, quota->resource);
                struct slot *slot = &node->slots.items[index];

                *slot = (struct slot){quota->nominal, quota->borrowing_limit, quota->lending_limit,
                                      quota->nominal, slot->usage};
            }
        }
    }
}

static struct quota_node *named_parent(const struct quota_node *node)
{
    return node->spec && node->spec->cohort != SYMBOL_EMPTY
               ? quota_tree_find(node->tree, node->spec->cohort, false)
               : NULL;
}

static void link_to_parent(struct quota_node *node)
{
    const struct quota_node *above = named_parent(node);

    for (int depth = 1; above && depth < DEEPEST_TREE; depth++)
        above = named_parent(above);
    node->in_cycle = above != NULL;
    node->parent = node->in_cycle ? NULL : named_parent(node);
    if (node->parent)
        vector_push(&node->parent->children, node);
}

static void sum_children(struct quota_node *node)
{
    node->height = 0;
    FOR_EACH (child, node->children) {
        sum_children(*child);
        node->height = MAX(node->height, (*child)->height + 1);
        for (size_t i = 0; i < node->slots.count; i++) {
            const struct slot *below = &(*child)->slots.items[i];
            struct slot *slot = &node->slots.items[i];

            slot->subtree = MIN(slot->subtree + below->subtree - kept(below), LARGEST_SUM);
            slot->usage += used_in_parent(below);
        }
    }
}

static void sum_lendable(struct quota_node *node)
{
    FOR_EACH (lendable, node->lendable)
        *lendable = 0;
    for (size_t i = 0; i < node->slots.count && !node->is_queue; i++) {
        int64_t *lendable = &node->lendable.items[node->tree->slots.items[i].resource_index];

        *lendable = MIN(*lendable + quota_potential(node, i), LARGEST_SUM);
    }
}

void quota_tree_rebuild(struct quota_tree *tree)
{
    FOR_EACH (node, tree->nodes) {
        (*node)->children.count = 0;
        take_spec(*node);
    }
    FOR_EACH (node, tree->nodes)
        link_to_parent(*node);
    FOR_EACH (node, tree->nodes) {
        if (!(*node)->parent)
            sum_children(*node);
    }
    FOR_EACH (node, tree->nodes)
        sum_lendable(*node);
}

void amounts_add(struct amounts *amounts, struct amount amount)
{
    FOR_EACH (present, *amounts) {
        if (present->slot == amount.slot) {
            present->value = MIN(present->value + amount.value, LARGEST_SUM);
            present->lacking |= amount.lacking;
            return;
        }
    }
    vector_push(amounts, amount);
}

int64_t amounts_get(const struct amounts *amounts, size_t slot)
{
    FOR_EACH (amount, *amounts) {
        if (amount->slot == slot)
            return amount->value;
    }
    return 0;
}

void quota_use(struct quota_node *queue, const struct amounts *amounts, int sign)
{
    FOR_EACH (amount, *amounts) {
        int64_t change = sign * amount->value;

        for (struct quota_node *node = queue; node && change; node = node->parent) {
            struct slot *slot = &node->slots.items[amount->slot];
            int64_t before = used_in_parent(slot);

            slot->usage += change;
            change = used_in_parent(slot) - before;
        }
    }
}

int64_t quota_kept_free(const struct quota_node *node, size_t slot)
{
    return MAX(0, kept(&node->slots.items[slot]) - node->slots.items[slot].usage);
}

int64_t quota_available(const struct quota_node *node, size_t slot)
{
    const struct slot *own = &node->slots.items[slot];

    if (!node->parent)
        return own->subtree - own->usage;

    int64_t pooled = quota_available(node->parent, slot);

    if (own->borrowing_limit != NOT_WRITTEN)
        pooled = MIN(pooled, own->subtree - kept(own) - used_in_parent(own) + own->borrowing_limit);
    return quota_kept_free(node, slot) + pooled;
}

int64_t quota_potential(const struct quota_node *node, size_t slot)
{
    const struct slot *own = &node->slots.items[slot];

    if (!node->parent)
        return own->subtree;

    int64_t most = kept(own) + quota_potential(node->parent, slot);

    return MIN(most, own->borrowing_limit == NOT_WRITTEN ? LARGEST_SUM
                                                         : own->subtree + own->borrowing_limit);
}

bool quota_fits(const struct quota_node *queue, const struct amounts *amounts)
{
    FOR_EACH (amount, *amounts) {
        if (amount->value > quota_available(queue, amount->slot))
            return false;
    }
    return true;
}

int quota_borrowing_height(const struct quota_node *queue, size_t slot, int64_t more,
                           bool *below_root)
{
    const struct quota_node *node = queue;

    for (; node->parent && quota_borrows_with(node, slot, more); node = node->parent)
        more -= quota_kept_free(node, slot);
    *below_root = node->parent != NULL;
    return node->height;
}

struct fair_share quota_share(const struct quota_node *node)
{
    struct quota_tree *tree = node->tree;
    struct fair_share share = {.weight = node->spec ? node->spec->weight : 1};

    for (size_t i = 0; i < node->slots.count && node->parent; i++) {
        const struct slot *slot = &node->slots.items[i];

        if (slot->usage > slot->subtree) {
            tree->borrowed.items[tree->slots.items[i].resource_index] +=
                slot->usage - slot->subtree;
            share.borrows = true;
        }
    }
    for (size_t i = 0; i < tree->borrowed.count && share.borrows; i++) {
        int64_t lendable = node->parent->lendable.items[i];

        if (lendable > 0)
            share.ratio =
                MAX(share.ratio, (double)tree->borrowed.items[i] * 1000 / (double)lendable);
        tree->borrowed.items[i] = 0;
    }
    return share;
}

int fair_share_compare(struct fair_share a, struct fair_share b)
{
    bool a_unbounded = a.weight == 0 && a.ratio > 0;
    bool b_unbounded = b.weight == 0 && b.ratio > 0;

    if (a_unbounded || b_unbounded)
        return a_unbounded == b_unbounded ? COMPARE(a.ratio, b.ratio) : a_unbounded - b_unbounded;

    double first = a.ratio > 0 ? a.ratio / a.weight : 0;
    double second = b.ratio > 0 ? b.ratio / b.weight : 0;

    return COMPARE(first, second);
}
