#include "sim/cli/selection.h"

#include <inttypes.h>
#include <string.h>

#include "sim/cli/output.h"

const struct flag selection_flags[] = {
    {"--runs", "LIST", "these runs, such as 1,4-6; `schedsim runs` lists them"},
    {"--invocation", "LIST", "every run of these invocations (default: the latest)"},
    {"--baseline", "NAME|RUN", "the variant or run to compare with (default: the first)"},
    {0},
};

const struct flag one_run_flags[] = {
    {"--run", "ID", "which run of the database (default: the latest)"},
    {0},
};

struct database *open_stored_results(const struct arguments *arguments, struct error *error)
{
    const struct words *operands = &arguments->operands;

    return database_open(operands->count ? operands->items[0] : DEFAULT_DATABASE, DATABASE_READ,
                         error);
}

struct selector_flag {
    const char *flag;
    const char *noun;
    bool (*add)(struct run_set *set, struct database *database, int64_t id);
};

/* `range` is N or N-M. */
static bool add_range(const struct selector_flag *selector, char *range, struct database *database,
                      struct run_set *set, struct error *error)
{
    const char *first_word = strsep(&range, "-");
    int64_t first;
    int64_t last;

    if (!read_integer_word(selector->flag, first_word, 1, INT32_MAX, &first, error) ||
        !read_integer_word(selector->flag, range ? range : first_word, first, INT32_MAX, &last,
                           error))
        return false;
    for (int64_t id = first; id <= last; id++) {
        if (!selector->add(set, database, id))
            return database_ok(database, error) &&
                   error_at(error, (struct origin){database->path}, "has no %s %" PRId64,
                            selector->noun, id);
    }
    return true;
}

bool select_runs(const struct arguments *arguments, struct database *database, struct run_set *set,
                 struct error *error)
{
    static const struct selector_flag selectors[] = {
        {"--invocation", "invocation", run_set_add_invocation},
        {"--runs", "run", run_set_add_run},
    };
    bool valid = true;

    for (size_t i = 0; i < COUNT_OF(selectors); i++) {
        const char *given = arguments_value(arguments, selectors[i].flag, NULL);
        char *list = given ? memory_copy_string(given) : NULL;

        for (char *rest = list; valid && rest;)
            valid = add_range(&selectors[i], strsep(&rest, ","), database, set, error);
        free(list);
    }
    if (valid && set->runs.count == 0)
        run_set_add_invocation(set, database, latest_invocation(database));
    return valid && database_ok(database, error) &&
           (set->runs.count || error_at(error, (struct origin){database->path}, "holds no runs"));
}

bool select_one_run(const struct arguments *arguments, struct database *database, int64_t *run_id,
                    struct error *error)
{
    int64_t wanted = 0;

    if (!arguments_integer(arguments, "--run", 1, INT64_MAX, &wanted, error))
        return false;
    *run_id = database_integer(database, "SELECT max(run_id) FROM runs WHERE ? IN (0, run_id)",
                               CELLS(INTEGER_CELL(wanted)), 0);
    if (*run_id || !database_ok(database, error))
        return *run_id != 0;
    if (wanted)
        return error_at(error, (struct origin){database->path}, "has no run %" PRId64, wanted);
    return error_at(error, (struct origin){database->path}, "holds no runs");
}
