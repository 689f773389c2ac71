#include "sim/cli/playing/releases.h"

#include <string.h>

#include "sim/scenario/release.h"

const char *release_choice(size_t index)
{
    return release_name((enum release)(RELEASE_OLDEST + index));
}

static bool add_release(const char *name, struct release_list *releases, struct error *error)
{
    struct origin origin = {"--release"};
    enum release release = RELEASE_UNNAMED;

    if (!read_release_name(name, origin, &release, error))
        return false;
    FOR_EACH (earlier, *releases) {
        if (*earlier == release)
            return error_at(error, origin, "%s is named twice", release_name(release));
    }
    releases->items[releases->count++] = release;
    return true;
}

bool read_releases(const struct arguments *arguments, struct release_list *releases,
                   struct error *error)
{
    releases->count = 0;
    if (!arguments_have(arguments, "--release"))
        return true;

    char *names = memory_copy_string(arguments_value(arguments, "--release", ""));
    bool valid = true;

    for (char *rest = names; valid && rest;)
        valid = add_release(strsep(&rest, ","), releases, error);
    free(names);
    return valid;
}

void write_release_override(enum release release, struct text *override)
{
    text_printf(override, "scheduler.release=%s", release_name(release));
}

bool derive_other_releases(const struct arguments *arguments, const struct scenario *first,
                           struct scenario_list *others, struct error *error)
{
    struct release_list releases;

    if (!read_releases(arguments, &releases, error))
        return false;
    for (size_t i = 1; i < releases.count; i++) {
        struct text override = {0};

        write_release_override(releases.items[i], &override);

        struct scenario *other = scenario_derive(first, NAMES(override.items), 1, error);

        text_free(&override);
        if (!other)
            return false;
        vector_push(others, other);
    }
    return true;
}

void scenario_list_free(struct scenario_list *scenarios)
{
    FOR_EACH (scenario, *scenarios)
        scenario_free(*scenario);
    vector_free(scenarios);
}
