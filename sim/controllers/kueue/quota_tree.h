/*
 * Quota, as cohorts and ClusterQueues share it. A slot is one resource of one flavour.
 *
 * A node keeps to itself what its lendingLimit does not lend, and pools the rest in its parent. It
 * can use what is left of its own part, and what its parent has free, up to its borrowingLimit.
 */
#ifndef SCHEDSIM_SIM_CONTROLLERS_KUEUE_QUOTA_TREE_H
#define SCHEDSIM_SIM_CONTROLLERS_KUEUE_QUOTA_TREE_H

#include "sim/manifests/addons/kueue.h"

struct slot_name {
    symbol flavor;
    symbol resource;
    size_t resource_index; /* the same for each flavour of the resource */
};

struct slot {
    int64_t nominal;
    int64_t borrowing_limit; /* or NOT_WRITTEN, like the next */
    int64_t lending_limit;
    int64_t subtree; /* its nominal quota, and what its children lend */
    int64_t usage;   /* a cohort's: what its children use beyond what they keep */
};

struct amount {
    size_t slot;
    int64_t value;
    bool lacking; /* only preemption can free it */
};

/* At most one for each slot. */
struct amounts {
    VECTOR_OF(struct amount);
};

struct quota_node {
    struct quota_tree *tree;
    symbol name;
    bool is_queue;
    const struct cluster_queue *spec; /* retained; NULL for one that is only named, or is gone */
    struct quota_node *parent;
    VECTOR(struct quota_node *) children;
    bool in_cycle; /* its ancestors form one, so it has no parent and admits nothing */
    int height;    /* 0 for a queue */
    VECTOR(struct slot) slots;
    VECTOR(int64_t) lendable; /* to a child, by resource index */
};

/* A zeroed tree is empty. It may have many roots. */
struct quota_tree {
    VECTOR(struct quota_node *) nodes;
    VECTOR(struct slot_name) slots;
    VECTOR(symbol) resources;
    struct map slots_by_name;
    struct map nodes_by_name;
    VECTOR(int64_t) borrowed; /* scratch, by resource index */
};

/* Frees what the nodes hold, but not the nodes, which their users embed. */
void quota_tree_free(struct quota_tree *tree);
/* Numbers the slot if it is new. */
size_t quota_tree_slot(struct quota_tree *tree, symbol flavor, symbol resource);
struct quota_node *quota_tree_find(const struct quota_tree *tree, symbol name, bool is_queue);
/* `node` is zeroed. */
void quota_tree_add(struct quota_tree *tree, struct quota_node *node, symbol name, bool is_queue);
/* Takes up the nodes' specs, whose cohorts must all be nodes. A queue's usage stays. */
void quota_tree_rebuild(struct quota_tree *tree);

static inline struct quota_node *quota_root(struct quota_node *node)
{
    while (node->parent)
        node = node->parent;
    return node;
}

void amounts_add(struct amounts *amounts, struct amount amount);
int64_t amounts_get(const struct amounts *amounts, size_t slot);

/* `sign` is 1 or -1. */
void quota_use(struct quota_node *queue, const struct amounts *amounts, int sign);
/* What the node could take now. It is negative where usage is past quota. */
int64_t quota_available(const struct quota_node *node, size_t slot);
/* What it could take if nothing were used. */
int64_t quota_potential(const struct quota_node *node, size_t slot);
/* What is left of the part that it keeps to itself. */
int64_t quota_kept_free(const struct quota_node *node, size_t slot);
bool quota_fits(const struct quota_node *queue, const struct amounts *amounts);

static inline bool quota_borrows_with(const struct quota_node *node, size_t slot, int64_t more)
{
    return node->slots.items[slot].usage + more > node->slots.items[slot].subtree;
}

/*
 * The height of the lowest node at or above the queue whose own quota has room for `more`.
 * `*below_root` tells whether there is one, and it is not the root.
 */
int quota_borrowing_height(const struct quota_node *queue, size_t slot, int64_t more,
                           bool *below_root);

/* The dominant resource share: the largest part of what its parent can lend that a node borrows. */
struct fair_share {
    double ratio;
    double weight;
    bool borrows;
};

struct fair_share quota_share(const struct quota_node *node);
/* -1, 0 or 1. A borrower whose weight is 0 has the highest share. */
int fair_share_compare(struct fair_share a, struct fair_share b);

#endif
