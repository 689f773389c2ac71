/* Users' words in commands that are printed or written to scripts. */
#ifndef SCHEDSIM_RESULTS_TEXT_SHELL_H
#define SCHEDSIM_RESULTS_TEXT_SHELL_H

#include "core/base/text.h"

/* Appends `word`, in quotes if a POSIX shell would not take it as one word as it stands. */
void text_append_shell_word(struct text *text, const char *word);

#endif
