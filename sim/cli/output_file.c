#include "sim/cli/output_file.h"

#include <ctype.h>
#include <errno.h>
#include <libgen.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

/* White space does not count, so that JSON may be laid out in any way. */
static bool starts_with(const char *path, const char *signature)
{
    FILE *file = fopen(path, "rb");

    if (!file)
        return false;
    for (char next; *signature; signature++) {
        if (!isspace((unsigned char)*signature) &&
            (fscanf(file, " %c", &next) != 1 || next != *signature))
            break;
    }
    fclose(file);
    return !*signature;
}

bool output_file_check(const char *path, const char *signature, struct error *error)
{
    struct origin origin = {path};
    struct stat status;

    if (lstat(path, &status) != 0)
        return errno == ENOENT || error_at(error, origin, "%s", strerror(errno));
    if (stat(path, &status) != 0 || !S_ISREG(status.st_mode))
        return error_at(error, origin, "is not a plain file, and will not be replaced");
    if (status.st_size > 0 && !starts_with(path, signature))
        return error_at(error, origin, "was not written by this command, and will not be replaced");
    if (access(path, W_OK) != 0)
        return error_at(error, origin, "%s", strerror(errno));
    return true;
}

/* Those of the file that is replaced, or else of any new one. */
static mode_t permissions_for(const char *path)
{
    struct stat status;
    mode_t mask = umask(0);

    umask(mask);
    return stat(path, &status) == 0 ? status.st_mode & ACCESSPERMS : DEFFILEMODE & ~mask;
}

static bool write_all(int descriptor, const struct text *content)
{
    for (size_t done = 0; done < content->count;) {
        ssize_t written = write(descriptor, content->items + done, content->count - done);

        if (written < 0)
            return false;
        done += (size_t)written;
    }
    return fsync(descriptor) == 0;
}

static bool replace(const char *path, char *temporary, const struct text *content,
                    struct error *error)
{
    int descriptor = mkstemp(temporary);

    if (descriptor < 0)
        return error_at(error, (struct origin){path}, "cannot be written: %s", strerror(errno));

    bool done = fchmod(descriptor, permissions_for(path)) == 0 && write_all(descriptor, content) &&
                rename(temporary, path) == 0;

    if (!done) {
        error_failed(error, "%s: cannot be written: %s", path, strerror(errno));
        unlink(temporary);
    }
    close(descriptor);
    return done;
}

bool output_file_write(const char *path, const struct text *content, struct error *error)
{
    char *resolved = realpath(path, NULL);
    const char *target = resolved ? resolved : path;
    struct text temporary = {0};
    sigset_t all;
    sigset_t before;

    text_printf(&temporary, "%s.XXXXXX", target);
    /* Ctrl-C waits for this moment, and so leaves no temporary file. */
    sigfillset(&all);
    pthread_sigmask(SIG_BLOCK, &all, &before);

    bool done = replace(target, temporary.items, content, error);

    pthread_sigmask(SIG_SETMASK, &before, NULL);
    text_free(&temporary);
    free(resolved);
    return done;
}

bool output_folder_make(const char *path, struct error *error)
{
    char *copy = memory_copy_string(path);
    bool made = mkdir(path, ACCESSPERMS) == 0 || errno == EEXIST ||
                (errno == ENOENT && *path && output_folder_make(dirname(copy), error) &&
                 mkdir(path, ACCESSPERMS) == 0) ||
                error_at(error, (struct origin){path}, "%s", strerror(errno));

    free(copy);
    return made;
}
