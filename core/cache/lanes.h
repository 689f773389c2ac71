/*
 * Arithmetic on four nodes at once, with the compiler's portable vectors.
 *
 * Mark the function that holds the loop LANE_KERNEL, and all that it calls LANE_INLINE. On x86-64
 * it is then built twice, and the AVX2 form is chosen at start-up where the processor has it.
 */
#ifndef SCHEDSIM_CORE_CACHE_LANES_H
#define SCHEDSIM_CORE_CACHE_LANES_H

#include <string.h>

#include "core/cache/cache.h"

/* The choice is made before ThreadSanitizer is ready, and needs glibc's indirect functions. */
#if defined(__x86_64__) && defined(__GLIBC__) && !defined(__SANITIZE_THREAD__)
#define LANE_KERNEL static __attribute__((target_clones("avx2", "default")))
#else
#define LANE_KERNEL static
#endif
#define LANE_INLINE static inline __attribute__((always_inline))

enum { LANES = 4 };

typedef double lane_reals __attribute__((vector_size(LANES * sizeof(double))));
/* Also what a comparison gives: all ones where it holds. */
typedef int64_t lane_words __attribute__((vector_size(LANES * sizeof(int64_t))));
typedef int32_t lane_ints __attribute__((vector_size(LANES * sizeof(int32_t))));

/* `array[slot] member` for each of four slots; `member` may be empty. */
#define LANES_FROM(type, array, slots, member)                                                  \
    ((type){(array)[(slots)[0]] member, (array)[(slots)[1]] member, (array)[(slots)[2]] member, \
            (array)[(slots)[3]] member})

#define LANES_OF(value) ((lane_reals){value, value, value, value})
#define LANES_TO_INTS(lanes) __builtin_convertvector(lanes, lane_ints)
#define LANES_TO_REALS(lanes) __builtin_convertvector(lanes, lane_reals)

/* An array of struct node_load, such as `requested`, on four nodes. */
struct load_lanes {
    lane_reals of[LOAD_RESOURCES];
};

#define LOAD_LANES(loads, slots, array)                                  \
    lanes_of_pairs((loads)[(slots)[0]].array, (loads)[(slots)[1]].array, \
                   (loads)[(slots)[2]].array, (loads)[(slots)[3]].array)

/* Four of the lanes of `x` followed by `y`. GCC has had the built-in since version 12. */
#if __has_builtin(__builtin_shufflevector)
#define PICK_LANES __builtin_shufflevector
#else
#define PICK_LANE(x, y, i) ((i) < COUNT_OF(x) ? (x) : (y))[(i) % COUNT_OF(x)]
#define PICK_LANES(x, y, a, b, c, d) \
    ((lane_reals){PICK_LANE(x, y, a), PICK_LANE(x, y, b), PICK_LANE(x, y, c), PICK_LANE(x, y, d)})
#endif

typedef double real_pair __attribute__((vector_size(LOAD_RESOURCES * sizeof(double))));

LANE_INLINE lane_reals join_pairs(const double *first, const double *second)
{
    real_pair low;
    real_pair high;

    memcpy(&low, first, sizeof low);
    memcpy(&high, second, sizeof high);
    return PICK_LANES(low, high, 0, 1, 2, 3);
}

/* Reading whole pairs and then parting them takes half the instructions of LANES_FROM. */
LANE_INLINE struct load_lanes lanes_of_pairs(const double *a, const double *b, const double *c,
                                             const double *d)
{
    lane_reals even = join_pairs(a, c);
    lane_reals odd = join_pairs(b, d);

    return (struct load_lanes){
        {PICK_LANES(even, odd, 0, 4, 2, 6), PICK_LANES(even, odd, 1, 5, 3, 7)}};
}

/* The values where the mask holds, and 0 elsewhere. */
LANE_INLINE lane_reals lanes_where(lane_words mask, lane_reals values)
{
    return (lane_reals)(mask & (lane_words)values);
}

LANE_INLINE lane_reals lanes_min(lane_reals a, lane_reals b)
{
    lane_words less = a < b;

    return (lane_reals)((less & (lane_words)a) | (~less & (lane_words)b));
}

LANE_INLINE lane_reals lanes_abs(lane_reals values)
{
    return (lane_reals)((lane_words)values & INT64_MAX);
}

LANE_INLINE bool lanes_any(lane_ints values)
{
    uint64_t halves[2];

    memcpy(halves, &values, sizeof halves);
    return halves[0] | halves[1];
}

LANE_INLINE bool lanes_any_word(lane_words values)
{
    lane_ints halves[2];

    memcpy(halves, &values, sizeof halves);
    return lanes_any(halves[0] | halves[1]);
}

/* Fills the lanes from fewer than LANES slots, by repeating the last. */
LANE_INLINE void lanes_pad(node_slot padded[LANES], const node_slot *slots, size_t count)
{
    for (size_t lane = 0; lane < LANES; lane++)
        padded[lane] = slots[MIN(lane, count - 1)];
}

/* Writes scores[i] for slots[i]. `score` is inlined, and is given LANES slots. */
LANE_INLINE void lanes_score_each(const node_slot *slots, size_t count, int32_t *scores,
                                  lane_ints (*score)(void *context, const node_slot *slots),
                                  void *context)
{
    size_t done = 0;

    for (; done + LANES <= count; done += LANES) {
        lane_ints found = score(context, slots + done);

        memcpy(scores + done, &found, sizeof found);
    }
    if (done == count)
        return;

    node_slot padded[LANES];

    lanes_pad(padded, slots + done, count - done);

    lane_ints found = score(context, padded);

    for (size_t lane = 0; done + lane < count; lane++)
        scores[done + lane] = found[lane];
}

#endif
