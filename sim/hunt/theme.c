#include "sim/hunt/theme.h"

#include "sim/formats/document.h"

#define USUAL_SHARE 0.6

extern const char hunt_themes[];

static bool read_role(const struct value *value, struct arena *arena, struct theme *theme,
                      struct error *error)
{
    const struct value *manifest = value_get(value, "manifest");
    const struct value *kind = value_get(manifest, "kind");
    /* A merge key leaves these two behind `metadata`. */
    const struct value *head =
        value_with(arena, value_with(arena, NULL, "apiVersion", value_get(manifest, "apiVersion")),
                   "kind", kind);
    struct role role = {value_text(kind, ""), value_merge(arena, head, manifest)};

    if (!value_check_keys(value, NAMES("share", "stays", "manifest"), error) ||
        !value_read_real(value_get(value, "share"), 0, 1, &role.share, error) ||
        !value_read_bool(value_get(value, "stays"), &role.stays, error))
        return false;
    vector_push(&theme->roles, role);
    return true;
}

static bool read_facet(const struct value *value, struct theme *theme, struct error *error)
{
    struct facet facet = {.kind = value_text(value_get(value, "of"), ""),
                          .path = value_text(value_get(value, "at"), ""),
                          .values = value_require(value, "values", error),
                          .share = USUAL_SHARE};
    int changes = CHANGES_NEVER;

    if (!facet.values ||
        !value_check_keys(value, NAMES("of", "at", "values", "share", "changes", "waiting"),
                          error) ||
        !value_read_real(value_get(value, "share"), 0, 1, &facet.share, error) ||
        !value_read_bool(value_get(value, "waiting"), &facet.only_waiting, error) ||
        !value_read_choice(value_get(value, "changes"),
                           NAMES("never", "freely", "resizing", "onward", "backward"), &changes,
                           error))
        return false;
    facet.changes = (enum facet_changes)changes;
    vector_push(&theme->facets, facet);
    return true;
}

static bool read_theme(const struct value *value, struct arena *arena, struct theme *theme,
                       struct error *error)
{
    FOR_EACH (object, value_items(value_get(value, "objects"))) {
        if (!read_role(object, arena, theme, error))
            return false;
    }
    FOR_EACH (facet, value_items(value_get(value, "facets"))) {
        if (!read_facet(facet, theme, error))
            return false;
    }
    return value_check_keys(value, NAMES("name", "weight", "alone", "hasty", "objects", "facets"),
                            error) &&
           value_read_integer(value_get(value, "weight"), 1, INT32_MAX, &theme->weight, error) &&
           value_read_bool(value_get(value, "alone"), &theme->alone, error) &&
           value_read_bool(value_get(value, "hasty"), &theme->hasty, error);
}

bool themes_load(struct themes *themes, struct error *error)
{
    const struct value *list = document_only(
        document_parse(&themes->arena, "themes.yaml", hunt_themes, strlen(hunt_themes), error),
        error);

    FOR_EACH (value, value_items(list)) {
        vector_push(themes, (struct theme){.weight = 1});
        if (!read_theme(value, &themes->arena, &themes->items[themes->count - 1], error))
            return false;
    }
    return list != NULL;
}

void theme_free(struct theme *theme)
{
    vector_free(&theme->roles);
    vector_free(&theme->facets);
}

void themes_free(struct themes *themes)
{
    FOR_EACH (theme, *themes)
        theme_free(theme);
    vector_free(themes);
    arena_free(&themes->arena);
}

bool facet_may_change(const struct facet *facet, int from, int to)
{
    switch (facet->changes) {
    case CHANGES_FREELY:
        return from != to;
    case CHANGES_RESIZING:
        return from != to && from != NO_VALUE && to != NO_VALUE;
    case CHANGES_ONWARD:
        return to > from;
    case CHANGES_BACKWARD:
        return to < from;
    default:
        return false;
    }
}
