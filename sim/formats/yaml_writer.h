/* Values into YAML text. */
#ifndef SCHEDSIM_SIM_FORMATS_YAML_WRITER_H
#define SCHEDSIM_SIM_FORMATS_YAML_WRITER_H

#include "sim/values/value.h"

/*
 * Appends one document, without a marker. Lists and maps down to `block_depth` levels have an item
 * on each line, and those below are written in brackets. With 0, it is all one line.
 */
void value_write_yaml(const struct value *value, int block_depth, struct text *out);

#endif
