/*
 * The records in what people have of a cluster: the output of kubectl, helm and kustomize, and the
 * files of a support bundle, a must-gather or a Velero backup. A List is read item by item.
 */
#ifndef SCHEDSIM_SIM_MANIFESTS_DUMPS_DUMP_H
#define SCHEDSIM_SIM_MANIFESTS_DUMPS_DUMP_H

#include "sim/formats/document.h"
#include "sim/formats/stream.h"
#include "sim/values/value_pool.h"

struct dump_visitor {
    /* A manifest with its kind, or an event. It lasts for the call. To stop, set the error. */
    void (*take)(void *context, const struct value *record, bool is_listed);
    /*
     * After an error in JSON; may be NULL. To read on at the next line, clear the error.
     * `is_last_event` says that a recording stopped within an event, which a List may not.
     */
    void (*recover)(void *context, bool is_last_event);
    void *context;
    struct value_pool *pool; /* in which `take` keeps manifests, or NULL */
};

/* Whether the text starts as a manifest or an event does. */
bool dump_is_recognised(const char *head);
/* Whether a file that was found in a folder or archive is a log, and no recording. */
bool dump_is_log(const struct stream *stream);
/* Whether it is what helm prints above the manifests of a chart that it pulled. */
bool dump_is_preamble(const struct value *document);
/*
 * Visits the stream's current member. A file that was not named, but found among others, may hold
 * anything: its faults count only if it has objects of a kind that is modelled.
 */
bool dump_read(struct stream *stream, bool was_named, struct dump_visitor visitor,
               struct error *error);
/* A lasting copy without the unread parts. Only what was dumped may lose its own line numbers. */
const struct value *manifest_keep(struct value_pool *pool, struct arena *scratch,
                                  const struct value *manifest);
/* The manifests in a file or an archive, as a list in `arena`; NULL on an error. */
const struct value *dump_load(struct arena *arena, const char *path, struct origin named_at,
                              bool was_named, struct digest *digest, struct error *error);

#endif
