#include "sim/cli/report_file.h"

#include <string.h>
#include <strings.h>

#include "results/document/formats.h"
#include "sim/cli/output_file.h"

static const struct format {
    const char *extension;
    const char *signature;
    void (*write)(const struct document *document, struct text *out);
} formats[] = {
    {".html", HTML_SIGNATURE, report_write_html},
    {".md", MARKDOWN_SIGNATURE, report_write_markdown},
    {".json", JSON_SIGNATURE, report_write_json},
    {".csv", CSV_SIGNATURE, report_write_csv},
};

static const struct format *format_of(const char *path, struct error *error)
{
    const char *extension = strrchr(path, '.');

    for (size_t i = 0; extension && i < COUNT_OF(formats); i++) {
        if (strcasecmp(extension, formats[i].extension) == 0)
            return &formats[i];
    }
    error_at(error, (struct origin){path}, "a report's name ends with .html, .md, .json or .csv");
    return NULL;
}

bool report_file_check(const char *path, struct error *error)
{
    const struct format *format = format_of(path, error);

    return format && output_file_check(path, format->signature, error);
}

bool report_file_write(const char *path, const struct document *document, struct error *error)
{
    const struct format *format = format_of(path, error);
    struct text content = {0};

    if (!format)
        return false;
    format->write(document, &content);

    bool written = output_file_write(path, &content, error);

    text_free(&content);
    return written;
}
