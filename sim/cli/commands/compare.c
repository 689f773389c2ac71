#include <math.h>
#include <string.h>

#include "results/analysis/comparison_json.h"
#include "results/analysis/threshold.h"
#include "results/summary/comparison_text.h"
#include "sim/cli/commands.h"
#include "sim/cli/output.h"
#include "sim/cli/selection.h"
#include "sim/values/value.h"

struct thresholds {
    VECTOR_OF(struct threshold);
};

static const struct measure *find_measure(const struct run_set *set, const char *flag,
                                          const char *name, struct error *error)
{
    const struct measure *found = run_set_measure(set, name);
    struct words names = {0};

    if (found)
        return found;
    FOR_EACH (measure, set->measures)
        vector_push(&names, measure->figure.name);
    vector_push(&names, NULL);

    const char *nearest = names_nearest(names.items, name);

    error_at(error, (struct origin){flag}, "these runs have no figure \"%s\"; %s%s%s", name,
             nearest ? "did you mean " : "--json lists those that they have",
             nearest ? nearest : "", nearest ? "?" : "");
    vector_free(&names);
    return NULL;
}

static bool choose_measures(const struct arguments *arguments, const struct run_set *set,
                            struct measure_list *measures, struct error *error)
{
    bool all = arguments_have(arguments, "--all") || arguments_have(arguments, "--json");
    struct words names = {0};

    arguments_values(arguments, "--figure", &names);
    if (names.count == 0)
        *measures = measures_shown(set, all ? SHOW_ON_REQUEST : SHOW_IN_COMPARISONS);
    FOR_EACH (name, names)
        vector_push(measures, find_measure(set, "--figure", *name, error));
    vector_free(&names);
    return !error_is_set(error);
}

static bool read_limit(const char *word, struct threshold *threshold, struct error *error)
{
    const char *name = threshold->measure->figure.name;
    char *end;
    double number = strtod(word, &end);
    int64_t duration_ns;

    threshold->relative = strcmp(end, "%") == 0;
    if (!threshold->relative && threshold->measure->figure.unit == UNIT_NANOSECONDS) {
        struct value value = {name, "--threshold", .text = word, .type = VALUE_STRING};

        if (!value_read_duration(&value, &duration_ns, error))
            return false;
        threshold->limit = (double)duration_ns;
        return true;
    }
    if (end == word || (*end && !threshold->relative) || !isfinite(number) || number < 0)
        return error_at(error, (struct origin){"--threshold"},
                        "the limit of %s must be a number or a percentage, not \"%s\"", name, word);
    threshold->limit = threshold->relative ? number / 100 : number;
    return true;
}

static bool read_threshold(const struct comparison *comparison, const char *word,
                           struct threshold *threshold, struct error *error)
{
    struct origin origin = {"--threshold"};
    const char *equals = strchr(word, '=');
    struct text name = {0};

    if (!equals)
        return error_at(error, origin, "expected FIGURE=LIMIT, such as latency_p99_ns=10%%");
    if (comparison->variants.count < 2)
        return error_at(error, origin, "there is one variant, and nothing to compare it with");
    text_append_bytes(&name, word, (size_t)(equals - word));
    threshold->measure = find_measure(comparison->set, origin.file, text_string(&name), error);
    text_free(&name);
    if (!threshold->measure)
        return false;
    if (variant_estimate(comparison->variants.items, threshold->measure).count == 0)
        return error_at(error, origin, "the baseline has no %s", threshold->measure->figure.name);
    return read_limit(equals + 1, threshold, error);
}

static bool read_thresholds(const struct arguments *arguments, const struct comparison *comparison,
                            struct thresholds *thresholds, struct error *error)
{
    struct words words = {0};

    arguments_values(arguments, "--threshold", &words);
    vector_extend(thresholds, words.count);
    for (size_t i = 0; i < words.count && !error_is_set(error); i++)
        read_threshold(comparison, words.items[i], &thresholds->items[i], error);
    vector_free(&words);
    return !error_is_set(error);
}

static bool check_thresholds(const struct comparison *comparison,
                             const struct thresholds *thresholds, struct error *error)
{
    if (thresholds->count && comparison->lacks_runs)
        error_failed(
            error,
            "thresholds cannot pass, since the experiment lacks runs: play or merge the rest");
    FOR_EACH (threshold, *thresholds) {
        for (size_t i = 1; i < comparison->variants.count; i++) {
            struct text sentence = {0};
            struct error breach = {0};

            if (threshold_is_exceeded(threshold, comparison, &comparison->variants.items[i],
                                      &sentence)) {
                error_failed(&breach, "threshold exceeded: %s", sentence.items);
                add_error(error, &breach);
            }
            text_free(&sentence);
        }
    }
    return !error_is_set(error);
}

static bool print_comparison(const struct arguments *arguments, const struct comparison *comparison,
                             struct database *database, struct error *error)
{
    struct measure_list measures = {0};
    struct thresholds thresholds = {0};
    struct text out = {0};
    bool valid = choose_measures(arguments, comparison->set, &measures, error) &&
                 read_thresholds(arguments, comparison, &thresholds, error);

    if (valid && arguments_have(arguments, "--json")) {
        comparison_write_json(comparison, &measures, &out);
    } else if (valid) {
        comparison_write_text(comparison, database, &measures, &out);
    }
    print_text(&out, stdout);
    valid =
        valid && database_ok(database, error) && check_thresholds(comparison, &thresholds, error);
    vector_free(&measures);
    vector_free(&thresholds);
    return valid;
}

static bool compare(const struct arguments *arguments, struct error *error)
{
    struct database *database = open_stored_results(arguments, error);
    struct run_set set = {0};
    struct comparison comparison = {0};
    bool done = database && select_runs(arguments, database, &set, error) &&
                comparison_init(&comparison, &set, database,
                                arguments_value(arguments, "--baseline", NULL), error) &&
                print_comparison(arguments, &comparison, database, error);

    comparison_free(&comparison);
    run_set_free(&set);
    database_close(database);
    return done;
}

static const struct flag flags[] = {
    {"--figure", "NAME", "show this figure only, such as latency_p99_ns", .repeats = true},
    {"--all", NULL, "show every figure"},
    {"--json", NULL, "print JSON, with every figure"},
    {"--threshold", "FIGURE=LIMIT", "exit with 1 if a variant is worse by more: 10%, 2s, 0",
     .repeats = true},
    {0},
};

const struct command compare_command = {
    .name = "compare",
    .operands = "[DB]",
    .most_operands = 1,
    .summary = "Show stored runs against a baseline",
    .details = "With several seeds, each difference is paired by seed and has a 95% interval.\n"
               "DB is " DEFAULT_DATABASE " unless it is named.\n",
    .examples =
        "  schedsim compare results.db --baseline hints\n"
        "  schedsim compare results.db --runs 1,4 --json\n"
        "  schedsim compare results.db --threshold latency_p99_ns=10% --threshold pods_waiting=0\n",
    .flags = {selection_flags, flags},
    .run = compare,
};
