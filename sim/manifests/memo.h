/*
 * Decodes a run of manifests, many of which differ only in their names and requests, as the pods of
 * one Deployment or of a converted trace do. Comparing with the last one takes a tenth of the time
 * of decoding. Pods that share only their spec, as those of a dump do, are spared half.
 */
#ifndef SCHEDSIM_SIM_MANIFESTS_MEMO_H
#define SCHEDSIM_SIM_MANIFESTS_MEMO_H

#include "sim/manifests/source.h"

/* A zeroed memo is empty. The manifests must outlive it. */
struct manifest_memo {
    const struct object *last_pod;
};

/* As `manifest_decode`. */
bool manifest_memo_decode(struct manifest_memo *memo, struct decoder *decoder,
                          const struct value *manifest, struct object **object,
                          struct error *error);
void manifest_memo_free(struct manifest_memo *memo);

#endif
