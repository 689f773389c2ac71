/* Walks a trace's files, folders and archives, and hands each member to its format. */
#include <errno.h>
#include <fts.h>
#include <string.h>
#include <sys/stat.h>

#include "sim/manifests/dumps/dump.h"
#include "sim/traces/reading/contents.h"

#define PASSED_OVER "files passed over, since no format fits them"

enum { MOST_TRACE_FILES = 100000, LIKELIER_COLUMNS_FACTOR = 3 };

struct match {
    const struct trace_format *format; /* NULL if there is none */
    const struct trace_table *table;   /* NULL if the format reads the stream itself */
    struct table_header header;
};

static bool is_allowed(const struct trace_contents *contents, const struct trace_format *format)
{
    return !contents->options.format || contents->options.format == format;
}

static bool fits(const struct match *match)
{
    return match->format && !match->header.missing;
}

static int columns_found(const struct match *match)
{
    return match->table ? match->table->layout.required - match->header.missing : 0;
}

/* Such as a public trace's table that lacks one column, and by chance fits the plain CSV. */
static bool is_likelier(const struct match *near_miss, const struct match *fit)
{
    return near_miss->table && near_miss->header.missing == 1 &&
           columns_found(near_miss) > LIKELIER_COLUMNS_FACTOR * columns_found(fit);
}

/* The first format that fits, or else the table that lacks least. */
static struct match detect(const struct trace_contents *contents, const struct stream *stream)
{
    struct match best = {0};

    for (const struct trace_format *const *each = trace_formats; *each; each++) {
        const struct trace_format *format = *each;

        /* A user's own nodes may come as manifests beside a trace of a named format. */
        if ((is_allowed(contents, format) || (format->open && !contents->options.format->open)) &&
            format->recognises && format->recognises(stream))
            return (struct match){format};
        if (!is_allowed(contents, format))
            continue;
        for (const struct trace_table *table = format->tables; table && table->title; table++) {
            struct match match = {
                format, table,
                table_find_header(stream_head(stream), &table->layout, contents->options.columns)};

            if (table->look_alike && strstr(stream_origin(stream).file, table->look_alike))
                continue;
            if (fits(&match))
                return is_likelier(&best, &match) ? best : match;
            if (!best.format || columns_found(&match) - match.header.missing >
                                    columns_found(&best) - best.header.missing)
                best = match;
        }
    }
    return best;
}

static void explain_mismatch(const struct trace_contents *contents, const struct stream *stream,
                             const struct match *nearest, struct text *text)
{
    const char *head = stream_head(stream);

    if (strstr(stream_origin(stream).file, ".xlsx/")) {
        text_append(text, "is part of a workbook; save the sheet as CSV");
    } else if (!head[strspn(head, " \t\r\n")]) {
        text_append(text, "is empty");
    } else if (nearest->table && (columns_found(nearest) || contents->options.format)) {
        text_printf(text, "is nearest to the %s of format %s, but has no column",
                    nearest->table->title, nearest->format->name);
        for (int i = 0, shown = 0; i < nearest->table->layout.required; i++) {
            const char *column = nearest->table->layout.columns[i];

            if (nearest->header.positions[i] < 0)
                text_printf(text, "%s %.*s", shown++ ? "," : "", table_name_length(column), column);
        }
        text_append(text, "; trace.columns (--column) maps other names");
    } else {
        text_append(text, "is in no known trace format, by its header or by its first row; "
                          "docs/traces.md lists the formats");
    }
}

static bool enter_format(struct trace_contents *contents, const struct trace_format *format,
                         struct reading *reading, struct error *error)
{
    *reading = contents_reading(contents, NULL, error);
    FOR_EACH (part, contents->parts) {
        if (part->format == format) {
            reading->state = part->state;
            return true;
        }
    }
    reading->state = memory_zeroed(1, MAX(format->state_size, 1));
    vector_push(&contents->parts, (struct contents_part){format, reading->state});
    return !format->begin || format->begin(reading);
}

static void warn_of_unused_columns(struct reading *reading, const struct table_reader *table)
{
    for (size_t field = 0; field < table->names.count; field++) {
        bool used = !*table->names.items[field];

        for (int i = 0; table->layout->columns[i]; i++)
            used |= table->header.positions[i] == (int)field;
        if (!used)
            notes_add(reading->notes, NOTE_WARNING, table->origin, 1,
                      "column \"%s\" is not used; trace.columns (--column) can map it",
                      table->names.items[field]);
    }
}

static bool read_table(struct reading *reading, struct stream *stream, const struct match *match)
{
    struct table_reader table = {stream, &match->table->layout, match->header,
                                 reading->contents->options.decimal_mark, reading->error};
    bool reads_on = table_start(&table);

    for (size_t i = 0; i < MOST_TABLE_COLUMNS; i++) {
        if (match->header.renames[i])
            map_put(&reading->contents->renames_used, (uintptr_t)match->header.renames[i],
                    reading->contents);
    }
    if (match->table->warns_of_unused_columns)
        warn_of_unused_columns(reading, &table);
    while (reads_on && table_next(&table)) {
        begin_row(reading, table.origin);
        if (table_check_row(&table))
            match->table->read_row(reading, &table);
        reads_on = end_row(reading);
    }
    table_free(&table);
    return !error_is_set(reading->error);
}

static bool is_second_alternative(struct trace_contents *contents, const struct trace_table *table)
{
    return table && table->has_alternatives &&
           map_put(&contents->tables_read, (uintptr_t)table, (void *)table);
}

static bool is_hidden(const char *path)
{
    const char *slash = strrchr(path, '/');

    return slash && slash[1] == '.';
}

static bool read_member(struct trace_contents *contents, struct stream *stream, bool was_named,
                        struct error *error)
{
    const struct trace_format *named = contents->options.format;
    bool is_log = !was_named && !named && dump_is_log(stream);
    struct match match = is_log ? (struct match){0} : detect(contents, stream);
    struct origin origin = stream_origin(stream);
    struct reading reading;

    contents->file_was_named = was_named;
    if (!fits(&match) && was_named && named && !named->tables)
        match = (struct match){named};
    if (!fits(&match)) {
        struct text cause = {0};

        explain_mismatch(contents, stream, &match, &cause);
        error_at(was_named ? error : &contents->first_mismatch, origin, "%s", cause.items);
        notes_add(&contents->notes, NOTE_WARNING, origin, 1, PASSED_OVER);
        text_free(&cause);
        return !was_named;
    }
    assert(match.format);
    if (match.table && is_second_alternative(contents, match.table) && !was_named) {
        notes_add(&contents->notes, NOTE_WARNING, origin, 1,
                  "files passed over, since each %s is an alternative to the first; name the one "
                  "you want",
                  match.table->title);
        return true;
    }
    return enter_format(contents, match.format, &reading, error) &&
           (match.table ? read_table(&reading, stream, &match)
                        : match.format->read(&reading, stream));
}

bool contents_read_stream(struct trace_contents *contents, struct stream *stream, bool was_named,
                          struct error *error)
{
    while (!error_is_set(error) && stream_next_member(stream, error)) {
        bool in_archive = stream_is_archive(stream);

        if (!in_archive || !is_hidden(stream_origin(stream).file))
            read_member(contents, stream, was_named && !in_archive, error);
    }
    return !error_is_set(error);
}

static bool read_file(struct trace_contents *contents, const char *path, bool was_named,
                      struct error *error)
{
    if (contents->inputs.count == MOST_TRACE_FILES)
        return error_at(error, (struct origin){path}, "a trace may have %d files at most",
                        MOST_TRACE_FILES);

    struct stream *stream = stream_open(path, &contents->arena, error);

    if (stream && contents_read_stream(contents, stream, was_named, error)) {
        if (was_named && !stream_origin(stream).file)
            error_at(error, (struct origin){strcmp(path, "-") == 0 ? "standard input" : path},
                     "is empty");
        vector_push(&contents->inputs,
                    (struct input_file){arena_copy_string(&contents->arena, path, strlen(path)),
                                        stream_finish(stream, error)});
    }
    stream_close(stream);
    return !error_is_set(error);
}

static int compare_entries(const FTSENT **a, const FTSENT **b)
{
    return strcmp((*a)->fts_name, (*b)->fts_name);
}

static bool read_folder(struct trace_contents *contents, const char *path, struct error *error)
{
    char *const roots[] = {(char *)path, NULL};
    FTS *walk = fts_open(roots, FTS_LOGICAL | FTS_NOCHDIR, compare_entries);

    if (!walk)
        return error_at(error, (struct origin){path}, "cannot be listed: %s", strerror(errno));
    for (FTSENT *entry; !error_is_set(error) && (entry = fts_read(walk));) {
        if (entry->fts_level > 0 && entry->fts_name[0] == '.')
            fts_set(walk, entry, FTS_SKIP);
        else if (entry->fts_info == FTS_F)
            read_file(contents, entry->fts_path, false, error);
        else if (entry->fts_errno)
            error_at(error, (struct origin){entry->fts_path}, "cannot be read: %s",
                     strerror(entry->fts_errno));
    }
    fts_close(walk);
    return !error_is_set(error);
}

static bool read_path(struct trace_contents *contents, const struct value *value,
                      struct error *error)
{
    const char *written = value_text(value, "");
    struct text path = {0};
    struct stat status;

    if (!*written)
        return value_refuse(value, error, "a path");
    if (strcmp(written, "-") == 0)
        return read_file(contents, written, true, error);
    path_beside(contents->options.scenario_path, written, &path);
    if (stat(path.items, &status) == 0 && S_ISDIR(status.st_mode))
        read_folder(contents, path.items, error);
    else
        read_file(contents, path.items, true, error);
    text_free(&path);
    return !error_is_set(error);
}

static bool check_renames_used(const struct trace_contents *contents, struct error *error)
{
    FOR_EACH (rename, value_items(contents->options.columns)) {
        if (!map_get(&contents->renames_used, (uintptr_t)rename))
            return error_at(error, value_origin(rename),
                            "no file has a column \"%s\" to read as %s", value_text(rename, ""),
                            rename->key);
    }
    return true;
}

bool contents_read_files(struct trace_contents *contents, struct error *error)
{
    const struct value *files = value_get(contents->options.section, "files");
    struct value list =
        files->type == VALUE_LIST ? *files : (struct value){.items = files, .count = 1};

    FOR_EACH (file, list) {
        contents->operand++;
        if (!read_path(contents, file, error))
            return false;
    }
    FOR_EACH (note, contents->notes) {
        /* Most files of a bundle are no manifests, and its user knows. */
        if (contents_has_operations(contents) && strcmp((*note)->text, PASSED_OVER) == 0)
            (*note)->category = NOTE_INFO;
    }
    if (contents->parts.count)
        return check_renames_used(contents, error) && contents_seal(contents, error);
    if (error_is_set(&contents->first_mismatch))
        return error_at(error, (struct origin){0}, "%s", contents->first_mismatch.message);
    return error_at(error, value_origin(files), "the trace has no files");
}
