#include "sim/generators/pod_template.h"

#include "sim/manifests/manifest.h"
#include "sim/manifests/readers.h"

/* Drawn requests are rounded up to these unless a step is written, so that pods stay alike. */
#define CPU_STEP_MILLI 10
#define MEMORY_STEP_BYTES (INT64_C(1) << 20)
#define STORAGE_STEP_BYTES (INT64_C(1) << 30)

enum { MOST_APPS = 100000, LARGEST_GANG = 100000 };

struct template_reader {
    const struct generator_setup *setup;
    const struct value *defaults;
    struct pod_template *template;
    struct error *error;
};

static const struct value *holder_of(const struct template_reader *reader, const char *key)
{
    return value_member(reader->setup->settings, key) ? reader->setup->settings : reader->defaults;
}

static const struct value *setting(const struct template_reader *reader, const char *key)
{
    return value_get(holder_of(reader, key), key);
}

static bool refuse_field(const struct value *manifest, const char *path, const char *instead,
                         struct error *error)
{
    return !value_at(manifest, path) ||
           error_at(error, value_origin(value_at(manifest, path)),
                    "a generated pod cannot have %s: %s", path, instead);
}

/* The template, with a container to stand for `requests` if it has none. */
static const struct value *read_manifest(const struct template_reader *reader)
{
    const struct generator_setup *setup = reader->setup;
    const struct value *manifest = setting(reader, "template");
    bool draws = setting(reader, "requests") || setting(reader, "devices");

    if (!manifest && !draws) {
        error_at(reader->error, value_origin(setup->settings),
                 "%s needs a template, requests or both", setup->settings->key);
        return NULL;
    }
    if (!value_expect(manifest, VALUE_MAP, reader->error) ||
        !value_expect(value_get(manifest, "metadata"), VALUE_MAP, reader->error) ||
        !value_expect(value_get(manifest, "spec"), VALUE_MAP, reader->error) ||
        (manifest && !value_check_keys(manifest, NAMES("apiVersion", "kind", "metadata", "spec"),
                                       reader->error)) ||
        !refuse_field(manifest, "spec.nodeName", "use a nodeSelector", reader->error))
        return NULL;
    if (!draws || value_at(manifest, "spec.containers"))
        return manifest;
    return value_merge(
        &setup->decoder->arena, manifest,
        generator_value(setup, "{\"spec\": {\"containers\": [{\"name\": \"main\"}]}}"));
}

static bool add_shape(const struct template_reader *reader, const struct value *manifest,
                      int64_t *duration_ns)
{
    struct decoder *decoder = reader->setup->decoder;
    const char *namespace = "";
    struct pod_shape draft;

    if (!value_read_string(value_at(manifest, "metadata.namespace"), &namespace, reader->error) ||
        !manifest_read_template(decoder, manifest,
                                *namespace ? symbol_intern(decoder->catalog, namespace)
                                           : SYMBOL_DEFAULT,
                                &draft, duration_ns, reader->error))
        return false;
    vector_push(&reader->template->shapes, shape_intern(decoder->catalog, &draft));
    return true;
}

/* Each app's label goes in before the template is read, so that matchLabelKeys can refer to it. */
static bool read_shapes(const struct template_reader *reader, int64_t *duration_ns)
{
    const struct generator_setup *setup = reader->setup;
    const struct value *manifest = read_manifest(reader);
    struct text app = {0};
    int64_t apps = 0;
    bool ok =
        manifest && value_read_integer(setting(reader, "apps"), 1, MOST_APPS, &apps, reader->error);

    for (int i = 0; ok && i < apps; i++) {
        text_clear(&app);
        text_printf(&app, "%s-%d", text_string(&reader->template->prefix), i);
        ok = add_shape(reader,
                       value_merge(&setup->decoder->arena, manifest,
                                   generator_label_patch(setup, "app", text_string(&app))),
                       duration_ns);
    }
    text_free(&app);
    return ok && (apps || add_shape(reader, manifest, duration_ns));
}

static struct measure measure_of(symbol resource)
{
    switch (resource) {
    case SYMBOL_CPU:
        return (struct measure){MEASURE_MILLICORES, 0, LARGEST_AMOUNT, CPU_STEP_MILLI};
    case SYMBOL_MEMORY:
        return (struct measure){MEASURE_QUANTITY, 0, LARGEST_AMOUNT, MEMORY_STEP_BYTES};
    case SYMBOL_EPHEMERAL_STORAGE:
        return (struct measure){MEASURE_QUANTITY, 0, LARGEST_AMOUNT, STORAGE_STEP_BYTES};
    default:
        return (struct measure){MEASURE_QUANTITY, 0, LARGEST_AMOUNT, 1};
    }
}

static bool read_requests(const struct template_reader *reader)
{
    const struct value *requests = setting(reader, "requests");
    struct pod_template *template = reader->template;
    const struct resources *written = &template->shapes.items[0]->requests;
    size_t scalars = written->scalars.count;
    uint64_t seed = seed_for(reader->setup->seed, "requests");

    if (!value_expect(requests, VALUE_MAP, reader->error))
        return false;
    FOR_EACH (member, value_items(requests)) {
        symbol resource = symbol_intern(reader->setup->decoder->catalog, member->key);
        bool is_scalar = resource != SYMBOL_CPU && resource != SYMBOL_MEMORY;

        if (member->type == VALUE_NULL)
            continue;
        if (resource == SYMBOL_PODS)
            return error_at(reader->error, value_origin(member), "a pod cannot request pods");
        if (is_scalar && !manifest_check_resource_name(member, reader->error))
            return false;
        scalars += is_scalar && !resources_get(written, resource);
        if (scalars > MOST_SCALARS_PER_POD)
            return error_at(reader->error, value_origin(member),
                            "a pod may request %d kinds of resource besides cpu and memory",
                            MOST_SCALARS_PER_POD);
        vector_push(&template->requests, (struct drawn_request){.resource = resource});
        if (!distribution_read(member, measure_of(resource), seed_for(seed, member->key),
                               &template->requests.items[template->requests.count - 1].amount,
                               reader->error))
            return false;
    }
    return true;
}

static bool read_gang(const struct template_reader *reader)
{
    const struct value *gang = setting(reader, "gang");
    const struct value *manifest = value_get(gang, "podGroup");
    struct pod_template *template = reader->template;

    if (!gang)
        return true;
    if (!value_check_keys(gang, NAMES("size", "podGroup"), reader->error) ||
        !value_require(gang, "size", reader->error) ||
        !distribution_read(
            value_get(gang, "size"), (struct measure){MEASURE_COUNT, 1, LARGEST_GANG, 1},
            seed_for(reader->setup->seed, "gang"), &template->gang_size, reader->error))
        return false;
    template->group =
        as_editable_pod_group(generator_prototype(reader->setup, KIND_POD_GROUP, manifest));
    if (!template->group)
        return false;
    template->group->meta.namespace = template->shapes.items[0]->namespace;
    template->group->goes_with_members = true;
    template->group_needs_all =
        !value_at(manifest, "spec.schedulingPolicy") && !value_at(manifest, "spec.minMember");
    return true;
}

bool pod_template_read(const struct generator_setup *setup, const struct value *defaults,
                       struct pod_template *template)
{
    struct template_reader reader = {setup, defaults, template, setup->error};
    int64_t annotated_ns = NEVER;

    template->written = setting(&reader, "template");
    template->app_choice = random_stream(setup->seed, "apps");
    return read_shapes(&reader, &annotated_ns) && read_requests(&reader) && read_gang(&reader) &&
           drawn_claim_read(setup, setting(&reader, "devices"), &template->devices) &&
           distribution_read_duration(holder_of(&reader, "lifetime"), "lifetime", annotated_ns,
                                      setup->seed, &template->lifetime, setup->error);
}

void pod_template_free(struct pod_template *template)
{
    text_free(&template->prefix);
    FOR_EACH (shape, template->shapes)
        shape_release(*shape);
    vector_free(&template->shapes);
    FOR_EACH (request, template->requests)
        distribution_destroy(&request->amount);
    vector_free(&template->requests);
    for (size_t i = 0; i < RECENT_SHAPES; i++)
        shape_release(template->recent[i].drawn);
    drawn_claim_free(&template->devices);
    distribution_destroy(&template->lifetime);
    object_release(template->group);
    distribution_destroy(&template->gang_size);
}
