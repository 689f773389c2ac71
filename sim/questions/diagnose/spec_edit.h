/* Changes to the spec of a group's pods, and the events that make them on a real cluster's terms.
 */
#ifndef SCHEDSIM_SIM_QUESTIONS_DIAGNOSE_SPEC_EDIT_H
#define SCHEDSIM_SIM_QUESTIONS_DIAGNOSE_SPEC_EDIT_H

#include "sim/questions/diagnose/fixes.h"

struct spec_edit {
    enum {
        EDIT_REQUEST,            /* of `subject`, from `from` to `to` */
        EDIT_TOLERATE,           /* `taint` */
        EDIT_DROP_NODE_SELECTOR, /* its key `subject` */
        EDIT_PREFER_NODE_AFFINITY,
        EDIT_PREFER_POD_AFFINITY,
        EDIT_PREFER_ANTI_AFFINITY,
        EDIT_PREFER_SPREAD, /* over `subject` */
        EDIT_DROP_HOST_PORTS,
        EDIT_DROP_GATES,
        EDIT_SCHEDULER,      /* to `subject` */
        EDIT_PRIORITY_CLASS, /* to `subject` */
    } type;
    symbol subject;
    int64_t from;
    int64_t to;
    struct taint taint;
};

struct spec_edits {
    VECTOR_OF(struct spec_edit);
};

/* Appends what the edit does, as an order: `ask for 1700m CPU`. */
void spec_edit_describe(const struct catalog *catalog, const struct spec_edit *edit,
                        struct text *text);
/* The merge patch that makes the edits to `spec`. */
const struct value *spec_edits_patch(struct live_cluster *cluster, const struct spec_edits *edits,
                                     const struct value *spec);
/* `spec` without the parts of its containers that have no bearing on scheduling, such as `env`. */
const struct value *spec_trimmed(struct arena *arena, const struct value *spec);

/* edit_events.c: appends the events, and what else they entail to `change`. False without a
 * manifest. */
bool spec_edits_events(struct live_cluster *cluster, const struct pending_group *group,
                       const struct spec_edits *edits, struct item_list *events,
                       struct text *change);

#endif
