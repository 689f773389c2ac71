#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "tests/fuzz/fuzz.h"

#define SEPARATOR "\n=====\n"

enum { PATH_BYTES = 32 };

static struct {
    int descriptor;
    char path[PATH_BYTES];
} files[MOST_FUZZ_FILES];

static void set_file(size_t index, const char *bytes, size_t size)
{
    if (!*files[index].path) {
        files[index].descriptor = memfd_create("fuzz", 0);
        snprintf(files[index].path, PATH_BYTES, "/dev/fd/%d", files[index].descriptor);
    }
    if (pwrite(files[index].descriptor, bytes, size, 0) != (ssize_t)size ||
        ftruncate(files[index].descriptor, (off_t)size) != 0)
        abort();
}

size_t fuzz_set_files(const void *data, size_t size)
{
    const char *rest = data;
    const char *end = rest + size;
    size_t count = 0;

    for (size_t i = 0; i < MOST_FUZZ_FILES; i++) {
        const char *cut = memmem(rest, (size_t)(end - rest), SEPARATOR, strlen(SEPARATOR));

        count += rest < end;
        set_file(i, rest, (size_t)((cut ? cut : end) - rest));
        rest = cut ? cut + strlen(SEPARATOR) : end;
    }
    return count;
}

const char *fuzz_file_path(size_t index)
{
    return files[index].path;
}

/* The linker sends here each call of `path_beside`, through which every named file is found. */
void confined_path(const char *naming, const char *path,
                   struct text *resolved) __asm__("__wrap_path_beside");

void confined_path(const char *naming, const char *path, struct text *resolved)
{
    size_t index = (size_t)(path[0] - 'a');

    (void)naming;
    text_append(resolved,
                index < MOST_FUZZ_FILES && !path[1] ? files[index].path : "/dev/null/none");
}
