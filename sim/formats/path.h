/* File names. Nothing here looks at a file. */
#ifndef SCHEDSIM_SIM_FORMATS_PATH_H
#define SCHEDSIM_SIM_FORMATS_PATH_H

#include "core/base/arena.h"
#include "core/base/text.h"

struct input_file {
    const char *path;   /* absolute */
    const char *digest; /* of its bytes, in hexadecimal */
};

/* Appends `path`, which the file `naming` mentions, as seen from where the program runs. */
void path_beside(const char *naming, const char *path, struct text *resolved);
/* The file's name without its folder and extension. */
const char *path_stem(struct arena *arena, const char *path);
/* `path` from the root, with its links left as they are. The caller frees it. */
char *absolute_path(const char *path);

#endif
