/* Upstream's DefaultNormalizeScore. */
#ifndef SCHEDSIM_CORE_PLUGINS_NORMALIZE_H
#define SCHEDSIM_CORE_PLUGINS_NORMALIZE_H

#include "core/framework/plugin.h"

/*
 * Scales raw scores, none negative, so that `highest` becomes MAX_NODE_SCORE. If `reverse`, each
 * is then taken from MAX_NODE_SCORE.
 */
enum scoring scores_normalize(int32_t *scores, size_t count, int32_t highest, bool reverse);

#endif
