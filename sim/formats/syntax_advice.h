/* Guesses at why a parser gave up, from the usual accidents of copying and editing. */
#ifndef SCHEDSIM_SIM_FORMATS_SYNTAX_ADVICE_H
#define SCHEDSIM_SIM_FORMATS_SYNTAX_ADVICE_H

#include "core/base/error.h"

/* Adds to the error's message, if `line` or the one before it shows such an accident. */
void syntax_advise(const char *text, size_t size, int64_t line, struct error *error);
/* The same for an error of syntax in `file`, if its line is within the file's first bytes. */
void syntax_advise_on_head(const char *file, const char *head, struct error *error);

#endif
