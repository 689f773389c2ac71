#include "sim/formats/path.h"

#include <string.h>
#include <unistd.h>

void path_beside(const char *naming, const char *path, struct text *resolved)
{
    const char *slash = naming ? strrchr(naming, '/') : NULL;

    if (slash && path[0] != '/')
        text_append_bytes(resolved, naming, (size_t)(slash + 1 - naming));
    text_append(resolved, path);
}

const char *path_stem(struct arena *arena, const char *path)
{
    const char *slash = strrchr(path, '/');
    const char *name = slash ? slash + 1 : path;
    const char *dot = strrchr(name, '.');

    return arena_copy_string(arena, name, dot && dot != name ? (size_t)(dot - name) : strlen(name));
}

char *absolute_path(const char *path)
{
    char *directory = path[0] == '/' ? NULL : getcwd(NULL, 0);
    struct text whole = {0};

    text_printf(&whole, "%s%s%s", directory ? directory : "", directory ? "/" : "", path);
    free(directory);
    return whole.items;
}
