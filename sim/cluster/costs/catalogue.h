/*
 * The kinds of machine that can be had, and their prices: the scenario's `instanceTypes`, or else
 * those of the cluster's own nodes, at made-up prices that follow their size.
 */
#ifndef SCHEDSIM_SIM_CLUSTER_COSTS_CATALOGUE_H
#define SCHEDSIM_SIM_CLUSTER_COSTS_CATALOGUE_H

#include "core/api/node.h"
#include "sim/manifests/source.h"

#define NO_PRICE (-1.0)

/* A zone, capacity type or system that the catalogue leaves open is SYMBOL_ABSENT. */
struct offering {
    symbol zone;
    symbol capacity_type;
    symbol system;
    bool is_assumed; /* no node shows that it can be had */
    double price;    /* for an hour */
};

struct instance_type {
    symbol name;
    size_t index;
    struct labels labels; /* that all of its nodes have */
    struct resources capacity;
    struct resources allocatable;
    int64_t pod_limit;
    bool is_sampled; /* one of its nodes has been looked at */
    VECTOR(struct offering) offerings;
};

struct catalogue_names {
    symbol instance_type;
    symbol capacity_type;
    symbol arch;
    symbol system;
    symbol spot;
    symbol on_demand;
};

struct catalogue {
    struct decoder *decoder;
    struct catalogue_names names;
    bool is_written; /* so its prices are real */
    VECTOR(struct instance_type *) types;
    struct map by_name;
    VECTOR(struct labels) zones; /* for each that has had a node, its labels of zone and region */
    uint64_t revision;           /* rises with each change */
};

/* `list` may be NULL. Free the catalogue also after an error. */
bool catalogue_read(struct catalogue *catalogue, struct decoder *decoder, const struct value *list,
                    struct error *error);
void catalogue_free(struct catalogue *catalogue);
/* Learns a node's zone, and its type's labels and real size. Unless it is written, new types too.
 */
void catalogue_sample(struct catalogue *catalogue, const struct node *node);

/* NULL if the node names none, or one that is not known. */
struct instance_type *catalogue_type_of(const struct catalogue *catalogue, const struct node *node);
bool catalogue_is_spot(const struct catalogue *catalogue, const struct node *node);
/* The one that is most like the node, and its price: NULL and NO_PRICE if its type is not known. */
const struct offering *catalogue_offering_of(const struct catalogue *catalogue,
                                             const struct node *node);
double catalogue_price_of(const struct catalogue *catalogue, const struct node *node);
/* What the node counts for against a NodePool's limits. */
struct resources catalogue_capacity_of(const struct catalogue *catalogue, const struct node *node);

/* For the two files of the catalogue. */
struct instance_type *catalogue_add_type(struct catalogue *catalogue, symbol name);

#endif
