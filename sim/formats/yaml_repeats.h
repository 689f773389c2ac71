/*
 * As json_repeats.h, for the block style that kubectl writes. libyaml reads too far ahead to be
 * told to pass over text, so the text is changed on its way there: a block that stands at the same
 * place a second time gets an anchor, and later ones become its alias. Lines keep their numbers.
 */
#ifndef SCHEDSIM_SIM_FORMATS_YAML_REPEATS_H
#define SCHEDSIM_SIM_FORMATS_YAML_REPEATS_H

#include "sim/formats/document.h"

#define REPEAT_ANCHOR_PREFIX "-repeat-"

struct yaml_repeats *yaml_repeats_open(text_read_fn *read, void *context);
/* Text that has not been read yet passes unchanged, unless this is on. */
void yaml_repeats_switch(struct yaml_repeats *repeats, bool is_on);
/* Its context is the repeats. */
text_read_fn yaml_repeats_read;
void yaml_repeats_close(struct yaml_repeats *repeats);

#endif
