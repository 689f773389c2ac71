/* Charts made from plain data of any size. Each goes to the document's last section. */
#ifndef SCHEDSIM_RESULTS_DOCUMENT_PICTURES_H
#define SCHEDSIM_RESULTS_DOCUMENT_PICTURES_H

#include "results/document/document.h"

struct step {
    int64_t at_ns;
    double value; /* holds until the next step */
};

/* A count over time, such as a workload's Ready pods. */
struct stepped_series {
    const char *label;
    const struct step *steps; /* in time order; the first value holds from the chart's start */
    size_t count;
};

/*
 * A line for each of the first 8 series, from the earliest step until `end_ns`. `model` gives the
 * name, title and caption. Where steps are too many to draw, the lowest value stands for its
 * neighbours, so no dip is lost.
 */
void document_add_steps(struct document *document, struct sheet model,
                        const struct stepped_series *series, size_t count, int64_t end_ns);

/* One resource of one node, in a unit that people read: cores, GiB or cards. */
struct node_usage {
    const char *name;
    const char *zone; /* NULL or empty if it has none */
    double used;
    double stranded; /* not used, and of no use to the pods in question */
    double free;
};

/*
 * Adds two charts: each zone's sums, and a strip for each zone with its nodes from the fullest to
 * the emptiest. Neighbours share a column once they are too many, and zones past the largest few
 * share a strip, so 5,000 nodes take no more room than 100. Nodes without the resource are left
 * out. The title of `model` names the resource and its unit: `CPU, in cores`.
 */
void document_add_node_map(struct document *document, struct sheet model,
                           const struct node_usage *nodes, size_t count);

#endif
