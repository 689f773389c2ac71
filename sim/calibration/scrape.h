/* The scheduler's samples from a file in the Prometheus text format. A zeroed scrape is empty. */
#ifndef SCHEDSIM_SIM_CALIBRATION_SCRAPE_H
#define SCHEDSIM_SIM_CALIBRATION_SCRAPE_H

#include "core/base/arena.h"
#include "core/base/error.h"
#include "core/base/vector.h"

enum { MOST_SCRAPE_LINE_BYTES = 8192, MOST_SCRAPE_SAMPLES = 100000 };

struct sample {
    const char *name;   /* without its leading `scheduler_` */
    const char *labels; /* `,name="value"` for each, with the values escaped as in the file */
    double value;
};

struct scrape {
    VECTOR_OF(struct sample);
    struct arena arena;
};

/* Keeps the samples whose names start with `scheduler_`. The caller frees it, also after errors. */
bool scrape_read(struct scrape *scrape, const char *path, struct error *error);
void scrape_free(struct scrape *scrape);

/* The samples of a name that have all these labels, each written `name="value"` or NULL for any. */
struct sample_selector {
    const char *name;
    const char *labels[3];
};

/* `suffix` follows the name: `_sum`, or empty. The sum of no samples is 0. */
double scrape_sum(const struct scrape *scrape, struct sample_selector selector, const char *suffix);
/* The highest of the sums for each value of `label`. */
double scrape_peak(const struct scrape *scrape, struct sample_selector selector, const char *label);
/* Of a histogram; NAN if it is empty. The median is interpolated within its bucket. */
double scrape_mean(const struct scrape *scrape, struct sample_selector selector);
double scrape_median(const struct scrape *scrape, struct sample_selector selector);

#endif
