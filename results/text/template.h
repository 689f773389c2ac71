/*
 * Named parts of an embedded file. A part starts after a line that holds `@part NAME`, and ends
 * before the next such line. In markup, `{{slot}}` is replaced by escaped text, and `{{{slot}}}` by
 * markup as it stands. What fills a slot is never searched for further slots.
 */
#ifndef SCHEDSIM_RESULTS_TEXT_TEMPLATE_H
#define SCHEDSIM_RESULTS_TEXT_TEMPLATE_H

#include "core/base/text.h"

struct slot {
    const char *name;
    const char *value; /* NULL is empty */
};

/* Appends the part as it is written, without its last newline. It must exist. */
void template_append(struct text *out, const char *file, const char *part);
/* `slots` ends with a zeroed one, and has every slot of the part. */
void template_fill(struct text *out, const char *file, const char *part, const struct slot *slots);

#define FILL(out, file, part, ...) \
    template_fill(out, file, part, (const struct slot[]){__VA_ARGS__, {0}})

#endif
