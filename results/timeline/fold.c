#include <string.h>

#include "results/timeline/timeline.h"

enum { LEAST_FOLDED_ATTEMPTS = 2, MOST_MOMENTS = 120 };

/* From one failed attempt to a later one that failed alike, with only queueing in between. */
struct series {
    size_t last_folded; /* the last attempt but one: the round after it is shown in full */
    int64_t folded;     /* attempts after the first, up to that one */
};

static struct series find_series(const struct moments *moments, size_t first)
{
    const char *theme = moments->items[first].theme;
    struct series series = {first, -1};
    size_t latest = first;

    for (size_t i = first + 1; i < moments->count; i++) {
        const struct moment *moment = &moments->items[i];

        if (moment->kind == MOMENT_MOVE || moment->kind == MOMENT_SKIP)
            continue;
        if (moment->kind != MOMENT_ATTEMPT || !moment->theme || strcmp(moment->theme, theme) != 0)
            break;
        series = (struct series){latest, series.folded + 1};
        latest = i;
    }
    return series;
}

/* Adds to the line of `out`, from `first` on, that has the same text. */
static void tally(struct moments *out, size_t first, const struct moment *moment)
{
    for (size_t i = first; i < out->count; i++) {
        if (strcmp(out->items[i].text, moment->text) == 0) {
            out->items[i].count += moment->count;
            out->items[i].last_ns = moment->last_ns;
            return;
        }
    }
    vector_push(out, *moment);
    if (moment->kind == MOMENT_MOVE)
        out->items[out->count - 1].label = "requeued";
    out->items[out->count - 1].kind = MOMENT_FOLD;
}

static void sum_up(struct pod_timeline *timeline, size_t first, struct series series,
                   struct moments *out)
{
    const struct moment *moments = timeline->moments.items;
    const struct moment *last = &moments[series.last_folded];
    size_t tallies = out->count + 1;

    vector_push(out, (struct moment){
                         MOMENT_FOLD, moments[first + 1].at_ns, "repeats",
                         pod_timeline_printf(timeline, "further attempts failed, %s", last->theme),
                         series.folded, last->at_ns});
    for (const struct moment *moment = &moments[first + 1]; moment < last; moment++) {
        if (moment->kind == MOMENT_SKIP || (moment->kind == MOMENT_MOVE && moment->theme))
            tally(out, tallies, moment);
    }
}

static void cut_middle(struct pod_timeline *timeline)
{
    struct moments *moments = &timeline->moments;
    const size_t kept = MOST_MOMENTS / 2;

    if (moments->count <= MOST_MOMENTS + 1)
        return;

    struct moment *gap = &moments->items[kept];
    const struct moment *tail = &moments->items[moments->count - kept];

    *gap =
        (struct moment){MOMENT_FOLD, gap->at_ns,    "...", "lines are left out; --all shows them",
                        tail - gap,  tail[-1].at_ns};
    memmove(gap + 1, tail, kept * sizeof *tail);
    moments->count = MOST_MOMENTS + 1;
}

void pod_timeline_fold(struct pod_timeline *timeline)
{
    struct moments out = {0};

    for (size_t i = 0; i < timeline->moments.count; i++) {
        const struct moment *moment = &timeline->moments.items[i];

        vector_push(&out, *moment);
        if (moment->kind != MOMENT_ATTEMPT || !moment->theme)
            continue;

        struct series series = find_series(&timeline->moments, i);

        if (series.folded >= LEAST_FOLDED_ATTEMPTS) {
            sum_up(timeline, i, series, &out);
            i = series.last_folded;
        }
    }
    vector_free(&timeline->moments);
    timeline->moments = out;
    cut_middle(timeline);
}
