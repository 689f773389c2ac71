#include "sim/cli/output.h"

#include <sys/stat.h>

#include "results/summary/summary.h"
#include "results/text/table.h"

void print_text(struct text *text, FILE *stream)
{
    fputs(text_string(text), stream);
    text_free(text);
}

void print_error(const struct error *error)
{
    struct text line = {0};

    text_append_printable(&line, error->message);
    text_append(&line, "\n");
    fflush(stdout);
    print_text(&line, stderr);
}

void add_error(struct error *error, const struct error *next)
{
    if (error_is_set(error))
        print_error(error);
    *error = *next;
}

void print_notes(const struct notes *notes)
{
    struct text lines = {0};

    FOR_EACH (note, *notes) {
        summary_write_note(note_category_name((*note)->category), (*note)->text, (*note)->count,
                           (*note)->first_at, &lines);
        text_append(&lines, "\n");
    }
    fflush(stdout);
    print_text(&lines, stderr);
}

bool check_not_input(const char *output, const char *input, struct error *error)
{
    struct stat written;
    struct stat read;

    if (stat(output, &written) == 0 && stat(input, &read) == 0 && written.st_dev == read.st_dev &&
        written.st_ino == read.st_ino)
        return error_at(error, (struct origin){output}, "is an input, and will not be written to");
    return true;
}
