#include "sim/calibration/scrape.h"

#include <math.h>
#include <string.h>

#include "core/base/hash.h"
#include "core/base/map.h"
#include "core/base/text.h"
#include "sim/formats/stream.h"

#define PREFIX "scheduler_"
#define NAME_CHARACTERS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_:"
#define BLANKS " \t\r\n"

/* The length of the quoted value at `at`, with its quotes; 0 if it is none. */
static size_t quoted_length(const char *at)
{
    size_t length = 1;

    if (*at != '"')
        return 0;
    while (at[length] && at[length] != '"')
        length += at[length] == '\\' && at[length + 1] ? 2 : 1;
    return at[length] ? length + 1 : 0;
}

/* `at` is behind the opening brace. Gives what follows the closing one, or NULL. */
static const char *read_labels(const char *at, struct text *labels)
{
    while (*(at += strspn(at, BLANKS ",")) != '}') {
        size_t name = strspn(at, NAME_CHARACTERS);
        size_t value = name && at[name] == '=' ? quoted_length(at + name + 1) : 0;

        if (!value)
            return NULL;
        text_append(labels, ",");
        text_append_bytes(labels, at, name + 1 + value);
        at += name + 1 + value;
    }
    return at + 1;
}

static bool read_sample(struct scrape *scrape, const char *line, struct origin origin,
                        struct error *error)
{
    struct text labels = {0};
    size_t length = strspn(line, NAME_CHARACTERS);
    const char *rest =
        line[length] == '{' ? read_labels(line + length + 1, &labels) : line + length;
    char *end = NULL;
    double value = rest ? strtod(rest, &end) : 0;

    if (!length || !rest || end == rest || !strchr(BLANKS, *end))
        error_at(error, origin, "expected a Prometheus sample, such as name{label=\"value\"} 1");
    else if (scrape->count == MOST_SCRAPE_SAMPLES)
        error_at(error, origin, "more than %d samples of the scheduler", MOST_SCRAPE_SAMPLES);
    else if (strncmp(line, PREFIX, strlen(PREFIX)) == 0 && isfinite(value))
        vector_push(
            scrape,
            (struct sample){arena_copy_string(&scrape->arena, line, length) + strlen(PREFIX),
                            arena_copy_string(&scrape->arena, text_string(&labels), labels.count),
                            value});
    text_free(&labels);
    return !error_is_set(error);
}

static void read_lines(struct scrape *scrape, struct stream *stream, struct error *error)
{
    const char *line;
    size_t length;

    while (!error_is_set(error) && (line = stream_read_line(stream, &length, error))) {
        line += strspn(line, BLANKS);
        if (length > MOST_SCRAPE_LINE_BYTES)
            error_at(error, stream_origin(stream), "the line is longer than %d bytes",
                     MOST_SCRAPE_LINE_BYTES);
        else if (*line && *line != '#')
            read_sample(scrape, line, stream_origin(stream), error);
    }
}

bool scrape_read(struct scrape *scrape, const char *path, struct error *error)
{
    struct stream *stream = stream_open(path, &scrape->arena, error);

    if (!stream)
        return false;
    for (int members = 0; !error_is_set(error) && stream_next_member(stream, error); members++) {
        if (members)
            error_at(error, (struct origin){path}, "holds several files; name one scrape");
        read_lines(scrape, stream, error);
    }
    stream_close(stream);
    return !error_is_set(error);
}

void scrape_free(struct scrape *scrape)
{
    vector_free(scrape);
    arena_free(&scrape->arena);
}

/* Where a label's `start` is. A value cannot be taken for one, since its quotes are escaped. */
static const char *find_label(const struct sample *sample, const char *start)
{
    for (const char *at = sample->labels; (at = strchr(at, ',')); at++) {
        if (strncmp(at + 1, start, strlen(start)) == 0)
            return at + 1;
    }
    return NULL;
}

static bool matches(const struct sample *sample, struct sample_selector selector,
                    const char *suffix)
{
    size_t length = strlen(selector.name);

    if (strncmp(sample->name, selector.name, length) != 0 ||
        strcmp(sample->name + length, suffix) != 0)
        return false;
    for (size_t i = 0; i < COUNT_OF(selector.labels); i++) {
        if (selector.labels[i] && !find_label(sample, selector.labels[i]))
            return false;
    }
    return true;
}

double scrape_sum(const struct scrape *scrape, struct sample_selector selector, const char *suffix)
{
    double sum = 0;

    FOR_EACH (sample, *scrape)
        sum += matches(sample, selector, suffix) ? sample->value : 0;
    return sum;
}

/* The samples that share the value of a label. */
struct group {
    double label; /* the value as a number */
    double sum;
};

struct groups {
    VECTOR_OF(struct group *);
    struct map by_value;
};

static struct groups group_by(const struct scrape *scrape, struct sample_selector selector,
                              const char *suffix, const char *label)
{
    struct groups groups = {0};
    struct text start = {0};

    text_printf(&start, "%s=\"", label);
    FOR_EACH (sample, *scrape) {
        const char *found =
            matches(sample, selector, suffix) ? find_label(sample, start.items) : NULL;

        if (!found)
            continue;

        const char *value = found + start.count;
        uint64_t key = hash_bytes(value, strcspn(value, "\""));
        struct group *group = map_get(&groups.by_value, key);

        if (!group) {
            group = NEW(struct group);
            group->label = strtod(value, NULL);
            map_put(&groups.by_value, key, group);
            vector_push(&groups, group);
        }
        group->sum += sample->value;
    }
    text_free(&start);
    return groups;
}

static void groups_free(struct groups *groups)
{
    map_free_with(&groups->by_value, free);
    vector_free(groups);
}

double scrape_peak(const struct scrape *scrape, struct sample_selector selector, const char *label)
{
    struct groups groups = group_by(scrape, selector, "", label);
    double peak = 0;

    FOR_EACH (group, groups)
        peak = fmax(peak, (*group)->sum);
    groups_free(&groups);
    return peak;
}

double scrape_mean(const struct scrape *scrape, struct sample_selector selector)
{
    double count = scrape_sum(scrape, selector, "_count");

    return count > 0 ? scrape_sum(scrape, selector, "_sum") / count : NAN;
}

double scrape_median(const struct scrape *scrape, struct sample_selector selector)
{
    struct groups buckets = group_by(scrape, selector, "_bucket", "le");
    double half = scrape_sum(scrape, selector, "_count") / 2;
    struct group below = {0, 0};
    struct group above = {INFINITY, 0};

    FOR_EACH (bucket, buckets) {
        if ((*bucket)->sum < half && (*bucket)->label > below.label)
            below = **bucket;
        if ((*bucket)->sum >= half && (*bucket)->label < above.label)
            above = **bucket;
    }
    groups_free(&buckets);
    if (!(half > 0) || isinf(above.label))
        return NAN;
    return below.label + (above.label - below.label) * (half - below.sum) / (above.sum - below.sum);
}
