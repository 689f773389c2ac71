#include "sim/manifests/devices/parts.h"

#include "sim/manifests/devices/cel_parser.h"

enum { MOST_SELECTORS = 32 };

bool expect_few_maps(const struct value *list, size_t most, struct error *error)
{
    return manifest_expect_maps(list, error) &&
           (value_items(list).count <= most ||
            error_at(error, value_origin(list), "%s can have at most %zu items", list->key, most));
}

/* What an API server has stored is valid CEL: one exotic selector must not shut out a whole dump.
 */
static bool read_selector(struct decoder *decoder, const struct value *item, const void *object,
                          void *out, struct error *error)
{
    const struct value *cel = value_require(item, "cel", error);
    const struct value *expression = cel ? value_require(cel, "expression", error) : NULL;
    struct text problem = {0};
    const char *source = "";

    if (!expression || !value_read_string(expression, &source, error))
        return false;
    if (cel_compile(decoder->catalog, source, out, &problem))
        return true;
    if (value_at(object, "metadata.resourceVersion"))
        notes_add(decoder->notes, NOTE_NOT_MODELLED, value_origin(expression), 1,
                  "in a device selector, %s: attempts that need it end in an error",
                  text_string(&problem));
    else
        error_at(error, value_origin(expression), "in the selector, %s", text_string(&problem));
    text_free(&problem);
    return !error_is_set(error);
}

bool read_cel_selectors(struct decoder *decoder, const struct value *list,
                        const struct value *object, struct cel_selectors *selectors,
                        struct error *error)
{
    return expect_few_maps(list, MOST_SELECTORS, error) &&
           MANIFEST_READ_SLICE(decoder, list, selectors, read_selector, object, error);
}

struct attribute_name attribute_name_of(struct catalog *catalog, const char *written,
                                        symbol default_domain)
{
    const char *slash = strchr(written, '/');
    struct text domain = {0};

    if (!slash)
        return (struct attribute_name){default_domain, symbol_intern(catalog, written)};
    text_append_bytes(&domain, written, (size_t)(slash - written));

    struct attribute_name name = {symbol_intern(catalog, domain.items),
                                  symbol_intern(catalog, slash + 1)};

    text_free(&domain);
    return name;
}

static bool read_pod_claim(struct decoder *decoder, const struct value *item, const void *context,
                           void *out, struct error *error)
{
    struct pod_claim *entry = out;
    struct field field = field_of(item);

    (void)context;
    return manifest_require_symbol(decoder, item, "name", &entry->name, error) &&
           field_read_symbol(decoder, field_get(field, "resourceClaimName"), SYMBOL_EMPTY,
                             &entry->claim, error) &&
           field_read_symbol(decoder, field_get(field, "resourceClaimTemplateName"), SYMBOL_EMPTY,
                             &entry->template, error) &&
           (!entry->claim != !entry->template ||
            error_at(error, value_origin(item),
                     "an item of resourceClaims needs either resourceClaimName or "
                     "resourceClaimTemplateName"));
}

bool manifest_read_pod_claims(struct decoder *decoder, struct field list, struct pod_shape *draft,
                              struct error *error)
{
    if (!list.mention)
        return true;
    if (decoder_features(decoder)->resource_claims)
        return MANIFEST_READ_SLICE(decoder, list.value, &draft->resource_claims, read_pod_claim,
                                   NULL, error);
    if (value_items(list.value).count)
        notes_add(decoder->notes, NOTE_WARNING, value_origin(list.value), 1,
                  "the feature gate DynamicResourceAllocation is off, so pods with resourceClaims "
                  "are placed as if they claimed no devices");
    return true;
}

bool manifest_read_claim_statuses(struct decoder *decoder, struct field list, struct pod *pod,
                                  struct error *error)
{
    if (!list.mention)
        return true;
    if (!manifest_expect_maps(list.value, error))
        return false;
    pod_forget_generated_claims(pod);
    FOR_EACH (item, value_items(list.value)) {
        const char *claim = "";
        symbol entry;

        if (!manifest_require_symbol(decoder, item, "name", &entry, error) ||
            !value_read_string(value_get(item, "resourceClaimName"), &claim, error))
            return false;
        pod_note_generated_claim(pod, entry, claim);
    }
    return true;
}
