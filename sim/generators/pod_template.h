/* One kind of generated pod: a real pod template, and what is drawn anew for each arrival. */
#ifndef SCHEDSIM_SIM_GENERATORS_POD_TEMPLATE_H
#define SCHEDSIM_SIM_GENERATORS_POD_TEMPLATE_H

#include "core/api/classes.h"
#include "sim/generators/devices.h"

#define POD_TEMPLATE_KEYS "template", "requests", "devices", "lifetime", "apps", "gang"

struct drawn_request {
    symbol resource;
    struct distribution amount;
    int64_t drawn; /* for the latest arrival */
};

enum { RECENT_SHAPES = 256 };

struct recent_shape {
    const struct pod_shape *base;
    const struct pod_shape *drawn; /* `base` with drawn requests; a counted reference */
};

struct pod_template {
    struct text prefix;
    const struct value *written;             /* or NULL */
    VECTOR(const struct pod_shape *) shapes; /* one for each app; counted references */
    struct random app_choice;
    VECTOR(struct drawn_request) requests;
    struct recent_shape recent[RECENT_SHAPES]; /* by hash; spares interning what comes again */
    struct drawn_claim devices;
    struct distribution lifetime;

    struct pod_group *group; /* the prototype; NULL unless its pods come as gangs */
    bool group_needs_all;    /* its minCount is each gang's size */
    struct distribution gang_size;
};

/*
 * Reads the setup's settings, and takes a key that they lack from `defaults`, which may be NULL.
 * The template must be zeroed but for its prefix. Free it even after an error.
 */
bool pod_template_read(const struct generator_setup *setup, const struct value *defaults,
                       struct pod_template *template);
void pod_template_free(struct pod_template *template);

#endif
