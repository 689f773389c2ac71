#include "core/plugins/normalize.h"

#include "core/cache/lanes.h"

LANE_KERNEL void scale(int32_t *scores, size_t count, int32_t highest, bool reverse)
{
    int32_t base = reverse ? MAX_NODE_SCORE : 0;
    int32_t sign = reverse ? -1 : 1;
    size_t done = 0;

    /* With 32-bit operands, a division of doubles truncates as one of integers does. */
    for (; done + LANES <= count; done += LANES) {
        lane_ints lanes;

        memcpy(&lanes, scores + done, sizeof lanes);
        lanes = LANES_TO_INTS(LANES_TO_REALS(lanes) * (double)MAX_NODE_SCORE / (double)highest);
        lanes = base + sign * lanes;
        memcpy(scores + done, &lanes, sizeof lanes);
    }
    for (; done < count; done++)
        scores[done] = base + sign * (int32_t)((int64_t)scores[done] * MAX_NODE_SCORE / highest);
}

enum scoring scores_normalize(int32_t *scores, size_t count, int32_t highest, bool reverse)
{
    if (!highest) {
        scores[0] = reverse ? MAX_NODE_SCORE : 0;
        return SCORES_EQUAL;
    }
    scale(scores, count, highest, reverse);
    return SCORES_WRITTEN;
}
