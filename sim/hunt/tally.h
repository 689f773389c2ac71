/* What came of each event for each plugin, summed over cases. A zeroed tally is empty. */
#ifndef SCHEDSIM_SIM_HUNT_TALLY_H
#define SCHEDSIM_SIM_HUNT_TALLY_H

#include "core/base/arena.h"
#include "core/base/map.h"
#include "core/base/vector.h"

struct hint_count {
    const char *plugin;
    const char *event;
    bool heard;      /* the event came while a pod waited that the plugin had rejected */
    int64_t woken;   /* attempts that it led to */
    int64_t in_vain; /* those of them that gave neither a node nor a nomination */
};

struct hint_tally {
    struct map counts;
    struct arena arena;
};

struct hint_count_list {
    VECTOR_OF(struct hint_count);
};

/* Whether the plugin is a loaded one, or one of those has replaced a hint of it. */
bool has_loaded_hints(const char *plugin);

/* Makes the count if it is new. */
struct hint_count *hint_tally_at(struct hint_tally *tally, const char *plugin, const char *event);
void hint_tally_add(struct hint_tally *tally, const struct hint_tally *more);
void hint_tally_free(struct hint_tally *tally);

/*
 * These two point into `tally`. While plugins are loaded, they leave out the built-in ones but for
 * those whose hints are replaced.
 */
void hint_tally_rank_in_vain(const struct hint_tally *tally, struct hint_count_list *ranking);
/* What is `registered` and was never heard; one empty event for a plugin that heard nothing. */
void hint_tally_list_unreached(struct hint_tally *tally, const struct hint_tally *registered,
                               struct hint_count_list *unreached);

#endif
