/* Pods and gangs, from weighted templates. Nothing is kept for a pod once it is handed out. */
#include "core/api/pod.h"
#include "sim/generators/pod_template.h"
#include "sim/manifests/manifest.h"

struct pod_generator {
    struct generator base;
    VECTOR(struct pod_template) templates;
    struct weighted_choice choice;
};

static void set_request(struct catalog *catalog, struct pod_shape *draft, symbol resource,
                        int64_t amount)
{
    resources_set(catalog, &draft->requests, resource, amount);
    resources_set(catalog, &draft->scored_requests, resource, amount);
    if (resource == SYMBOL_CPU)
        draft->placed_cpu_milli = amount;
    if (resource == SYMBOL_MEMORY)
        draft->placed_memory_bytes = amount;
}

static bool has_drawn_requests(const struct pod_shape *shape, const struct pod_template *template)
{
    FOR_EACH (request, template->requests) {
        if (resources_get(&shape->requests, request->resource) != request->drawn)
            return false;
    }
    return true;
}

/* The shape lasts until the next draw. */
static const struct pod_shape *draw_shape(struct catalog *catalog, struct pod_template *template)
{
    uint64_t app = random_below(&template->app_choice, template->shapes.count);
    const struct pod_shape *base = template->shapes.items[app];
    uint64_t hash = hash_word(app);

    if (!template->requests.count)
        return base;
    FOR_EACH (request, template->requests) {
        request->drawn = distribution_draw(&request->amount);
        hash = hash_word(hash + (uint64_t)request->drawn);
    }

    struct recent_shape *recent = &template->recent[hash % RECENT_SHAPES];

    if (recent->base == base && has_drawn_requests(recent->drawn, template))
        return recent->drawn;

    struct pod_shape draft = *base;

    FOR_EACH (request, template->requests)
        set_request(catalog, &draft, request->resource, request->drawn);
    shape_release(recent->drawn);
    *recent = (struct recent_shape){base, shape_intern(catalog, &draft)};
    return recent->drawn;
}

static void add_pod(struct generator *generator, const struct pod_template *template,
                    const char *name, const struct pod_shape *shape, int64_t duration_ns)
{
    struct pod *pod = pod_new(name, shape_retain(shape));

    pod->meta.generation = 1;
    pod->template = template->written;
    pod->duration_ns = duration_ns;
    generator_add(generator, &pod->meta);
}

/* The members are alike, and run equally long. */
static void add_gang(struct generator *generator, struct pod_template *template, const char *name,
                     int64_t duration_ns)
{
    struct pod_group *group = object_clone_as(template->group, name);
    int32_t size = (int32_t)distribution_draw(&template->gang_size);
    struct pod_shape draft = *draw_shape(generator->catalog, template);

    draft.group = symbol_intern(generator->catalog, name);
    drawn_claim_add(generator, &template->devices, text_string(&template->prefix), &draft);

    const struct pod_shape *shape = shape_intern(generator->catalog, &draft);

    group->min_count = template->group_needs_all ? size : MIN(group->min_count, size);
    generator_add(generator, &group->meta);
    for (int32_t member = 0; member < size; member++)
        add_pod(generator, template, generator_name(generator, group->meta.name, member), shape,
                duration_ns);
    shape_release(shape);
}

static void add_claiming_pod(struct generator *generator, struct pod_template *template,
                             const char *name, int64_t duration_ns)
{
    struct pod_shape draft = *draw_shape(generator->catalog, template);

    drawn_claim_add(generator, &template->devices, text_string(&template->prefix), &draft);

    const struct pod_shape *shape = shape_intern(generator->catalog, &draft);

    add_pod(generator, template, name, shape, duration_ns);
    shape_release(shape);
}

static void arrive(struct generator *generator, int64_t number)
{
    struct pod_generator *pods = (struct pod_generator *)generator;
    struct pod_template *template = &pods->templates.items[weighted_choice_pick(&pods->choice)];
    const char *name = generator_name(generator, text_string(&template->prefix), number);
    int64_t duration_ns = distribution_draw(&template->lifetime);

    if (template->group)
        add_gang(generator, template, name, duration_ns);
    else if (template->devices.prototype)
        add_claiming_pod(generator, template, name, duration_ns);
    else
        add_pod(generator, template, name, draw_shape(generator->catalog, template), duration_ns);
}

static void release(struct generator *generator)
{
    struct pod_generator *pods = (struct pod_generator *)generator;

    FOR_EACH (template, pods->templates)
        pod_template_free(template);
    vector_free(&pods->templates);
    weighted_choice_free(&pods->choice);
}

static struct pod_template *new_template(struct pod_generator *pods)
{
    vector_extend(&pods->templates, pods->templates.count + 1);

    struct pod_template *template = &pods->templates.items[pods->templates.count - 1];

    text_append(&template->prefix, pods->base.prefix);
    return template;
}

static bool read_weighted(const struct generator_setup *setup, const struct value *entry,
                          struct pod_generator *pods, struct weights *weights)
{
    struct generator_setup own = *setup;
    struct pod_template *template = new_template(pods);

    own.settings = entry;
    own.seed = seed_for(seed_for(setup->seed, "templates"), entry->key);
    text_printf(&template->prefix, "-%s", entry->key);
    return value_check_keys(entry, NAMES("weight", POD_TEMPLATE_KEYS), setup->error) &&
           weights_read(value_get(entry, "weight"), weights, setup->error) &&
           pod_template_read(&own, setup->settings, template);
}

static bool read_mix(const struct generator_setup *setup, const struct value *mix,
                     struct pod_generator *pods)
{
    struct weights weights = {0};
    bool ok = generator_check_names(mix, setup->error);

    FOR_EACH (entry, value_items(mix))
        ok = ok && (entry->type == VALUE_NULL || read_weighted(setup, entry, pods, &weights));
    ok = ok && weighted_choice_init(&pods->choice, &weights, setup->seed, mix, setup->error);
    vector_free(&weights);
    return ok;
}

/* By a sample, drawn from copies of the random streams. */
static double mean_gang_size(const struct pod_generator *pods)
{
    enum { SAMPLE = 256 };
    struct weighted_choice choice = pods->choice;
    double sum = 0;

    for (uint64_t i = 0; i < SAMPLE; i++) {
        const struct pod_template *template = &pods->templates.items[weighted_choice_pick(&choice)];
        struct distribution size = template->gang_size;

        size.random.state += hash_word(i);
        size.choice.random.state += hash_word(i);
        sum += template->group ? (double)distribution_draw(&size) : 1;
    }
    return sum / SAMPLE;
}

/* Counts that are each within their limit may be far past it together. */
static bool check_pods_at_once(const struct generator_setup *setup,
                               const struct pod_generator *pods)
{
    const struct arrivals *arrivals = &pods->base.arrivals;
    struct distribution burst_size = arrivals->burst_size;
    int64_t at_once = arrivals->process == ARRIVALS_AT_ONCE  ? arrivals->limit
                      : arrivals->process == ARRIVALS_BURSTY ? distribution_draw(&burst_size)
                                                             : 1;
    double count = (double)MIN(at_once, arrivals->limit) * mean_gang_size(pods);

    if (arrivals->process == ARRIVALS_AT_ONCE && !arrivals->start_ns)
        count = *setup->pods_at_start += count;
    return count <= MOST_LIVE_OBJECTS ||
           error_at(setup->error, value_origin(setup->settings),
                    "about %.0f pods would come at once, and a cluster holds at most %d objects",
                    count, MOST_LIVE_OBJECTS);
}

bool pod_generator_open(const struct generator_setup *setup)
{
    static const struct generator_type type = {sizeof(struct pod_generator), KIND_POD,
                                               .arrive = arrive, .release = release};
    struct pod_generator *pods = generator_new(setup, &type);
    const struct value *mix = value_get(setup->settings, "templates");

    if (!generator_read_arrivals(&pods->base, setup,
                                 NAMES(ARRIVAL_KEYS, POD_TEMPLATE_KEYS, "templates")))
        return false;
    return (mix ? read_mix(setup, mix, pods)
                : pod_template_read(setup, NULL, new_template(pods))) &&
           check_pods_at_once(setup, pods);
}
