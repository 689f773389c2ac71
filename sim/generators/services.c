/* Services that come and go. */
#include "sim/generators/generator.h"

struct service_generator {
    struct generator base;
    struct object *prototype;
    struct distribution lifetime;
};

static void arrive(struct generator *generator, int64_t number)
{
    struct service_generator *services = (struct service_generator *)generator;

    generator_add(generator, object_clone_as(services->prototype,
                                             generator_name(generator, generator->prefix, number)));
    generator_plan(generator, distribution_draw(&services->lifetime),
                   (struct follow_up){OPERATION_DELETE, number});
}

static void release(struct generator *generator)
{
    struct service_generator *services = (struct service_generator *)generator;

    object_release(services->prototype);
    distribution_destroy(&services->lifetime);
}

bool service_generator_open(const struct generator_setup *setup)
{
    static const struct generator_type type = {sizeof(struct service_generator), KIND_SERVICE,
                                               .arrive = arrive, .release = release};
    struct service_generator *services = generator_new(setup, &type);

    if (!generator_read_arrivals(&services->base, setup,
                                 NAMES(ARRIVAL_KEYS, "template", "lifetime")))
        return false;
    services->prototype =
        generator_prototype(setup, KIND_SERVICE, value_get(setup->settings, "template"));
    if (!services->prototype)
        return false;
    services->base.namespace = services->prototype->namespace;
    return distribution_read_duration(setup->settings, "lifetime", NEVER, setup->seed,
                                      &services->lifetime, setup->error);
}
