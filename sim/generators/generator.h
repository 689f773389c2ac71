/*
 * What every generator is built on: a source that acts at each arrival, and keeps what each arrival
 * leaves for later, such as a deletion. Objects are named PREFIX-NUMBER.
 */
#ifndef SCHEDSIM_SIM_GENERATORS_GENERATOR_H
#define SCHEDSIM_SIM_GENERATORS_GENERATOR_H

#include "core/base/clock.h"
#include "sim/generators/arrivals.h"
#include "sim/manifests/source.h"

/* What a generator is read from and added to. */
struct generator_setup {
    const struct value *settings; /* a map */
    const char *name;             /* the prefix of its objects' names */
    uint64_t seed;
    struct decoder *decoder;
    struct source_list *sources;
    struct error *error;
    double *pods_at_start; /* of the generators so far */
};

/* An operation on one of a generator's numbered objects. */
struct follow_up {
    enum operation_type type;
    int64_t number;
    const struct value *patch;
};

struct generator;

struct generator_type {
    size_t size;    /* of the structure that starts with the generator */
    enum kind kind; /* of the objects that follow-ups are for */
    /* Answers arrival `number`, counted from 0, with `generator_add` and `generator_plan`. */
    void (*arrive)(struct generator *generator, int64_t number);
    /* Told of a follow-up as it is handed out. May be NULL. */
    void (*followed_up)(struct generator *generator, const struct follow_up *follow_up);
    void (*release)(struct generator *generator);
};

struct generator {
    struct source source;
    const struct generator_type *type;
    struct catalog *catalog;
    const char *prefix;
    symbol namespace; /* of the objects that follow-ups are for */
    struct origin origin;
    enum operation_type creation; /* OPERATION_CREATE, unless it loads the cluster */

    struct arrivals arrivals;
    int64_t arrived;
    int64_t now_ns;  /* of the latest arrival */
    int64_t next_ns; /* of the coming one; negative until it is drawn */
    VECTOR(struct object *) made;
    size_t handed_out; /* of `made` */
    struct heap follow_ups;
    int64_t planned;
    struct text name;
};

/* A zeroed generator of this type without arrivals, already among the setup's sources. */
void *generator_new(const struct generator_setup *setup, const struct generator_type *type);
/* Checks the settings against `keys`, which include ARRIVAL_KEYS, and reads the arrivals. */
bool generator_read_arrivals(struct generator *generator, const struct generator_setup *setup,
                             const char *const *keys);

/* Creates the object now, and takes over the reference. */
void generator_add(struct generator *generator, struct object *object);
/* Does nothing if `delay_ns` is NEVER. Equal times keep the order of planning. */
void generator_plan(struct generator *generator, int64_t delay_ns, struct follow_up follow_up);

/* PREFIX-NUMBER. It lasts until the next call. */
const char *generator_name(struct generator *generator, const char *prefix, int64_t number);

/* Requires a map whose keys can start the names of objects. Succeeds for an absent value. */
bool generator_check_names(const struct value *map, struct error *error);
/* A value that lasts for the run, from JSON that is known to be valid. */
const struct value *generator_value(const struct generator_setup *setup, const char *json);
/* A merge patch that sets one label, or removes it if `value` is NULL. */
const struct value *generator_label_patch(const struct generator_setup *setup, const char *key,
                                          const char *value);
/* `template` as an object of this kind, to clone others from; NULL with an error. */
struct object *generator_prototype(const struct generator_setup *setup, enum kind kind,
                                   const struct value *template);

/* Checks the counts in all of `generate.nodes` together. */
bool fleets_check_size(const struct value *part, struct error *error);
/* Each appends the sources for one entry of its part of the section. */
bool node_generators_open(const struct generator_setup *setup);
bool pod_generator_open(const struct generator_setup *setup);
bool service_generator_open(const struct generator_setup *setup);

#endif
