/*
 * A report before it has a format: findings, and sections of sheets. A sheet is a table of values,
 * shown as a table or drawn as a chart. Every format is written from this alone.
 *
 * It needs no database. To build one, give a zeroed document its title, add findings, and begin
 * sections to add paragraphs, sheets and the charts of pictures.h to; formats.h writes it out.
 *
 * Texts are printable UTF-8 of bounded length, but not yet escaped for any format. The document
 * owns everything in it. Pass a user's text through `document_keep`, unless a function copies it.
 */
#ifndef SCHEDSIM_RESULTS_DOCUMENT_DOCUMENT_H
#define SCHEDSIM_RESULTS_DOCUMENT_DOCUMENT_H

#include <stdint.h>

#include "core/base/arena.h"
#include "results/document/finding.h"
#include "results/text/figures.h"

enum { MOST_CELL_BYTES = 400, MOST_TEXT_BYTES = 8192 };

enum tone { TONE_PLAIN, TONE_GOOD, TONE_BAD, TONE_CAUTION };

struct datum {
    const char *text; /* NULL for a number */
    double number;    /* NAN if there is none */
    enum unit unit;
    double like_ns; /* if above 0, a duration is written in the unit that suits this one */
    enum tone tone;
    const char *name;   /* what programs get in place of `text`, or NULL */
    const char *remark; /* shown to people beside the value, or NULL */
};

enum column_style {
    COLUMN_PLAIN,
    COLUMN_BARS,     /* with a bar behind each number */
    COLUMN_REMARKED, /* with room for remarks */
    COLUMN_CHANGE,   /* with a sign also if positive */
    COLUMN_EXACT,    /* a number that names something, such as a seed: never rounded */
    COLUMN_HIDDEN,   /* for programs only */
};

struct column {
    const char *name; /* for programs */
    const char *label;
    enum column_style style;
};

/* In a chart the first column is the x value or the row's label, and each other one a series. */
enum form {
    FORM_TABLE,
    FORM_LINES,
    FORM_AREAS,     /* stacked */
    FORM_BARS,      /* stacked, one for each row */
    FORM_INTERVALS, /* the series are a mean and its interval's two ends */
    FORM_POINTS,    /* a labelled point for each row: the series are its x and its y */
    FORM_NODE_MAP,  /* see pictures.h */
    FORM_LISTING,   /* one column of lines, in fixed width */
};

/* What the colours of a chart stand for. */
enum palette { PALETTE_VARIANTS, PALETTE_PLACES, PALETTE_OUTCOMES, PALETTE_USAGE };

struct sheet {
    const char *name; /* for programs; unique in the document */
    const char *title;
    const char *caption; /* or NULL */
    enum form form;
    enum palette palette;
    double least_top; /* of the values' axis, for charts that are to share a scale */
    bool logarithmic_x;
    bool logarithmic_y;
    bool stepped;         /* a line's value holds until the next row */
    bool folded;          /* closed until the reader opens it */
    bool figure_per_row;  /* so a row has one unit, and not a column */
    size_t rows_left_out; /* every format says so, */
    const char *rest;     /* and where they are: `see --json`; or NULL */
    VECTOR(struct column) columns;
    VECTOR(struct datum) data; /* row by row */
};

struct section {
    const char *name;
    const char *title;
    bool omitted_from_text; /* a terminal does not show it */
    VECTOR(const char *) paragraphs;
    VECTOR(struct sheet *) sheets; /* none is empty */
};

struct document {
    const char *title;
    const char *subtitle;
    VECTOR(struct finding) findings; /* worst first */
    VECTOR(struct section) sections;
    struct text comparison_json; /* as `compare --json` prints it; or empty */
    VECTOR(struct sheet *) sheets;
    struct arena arena;
};

void document_free(struct document *document);

/* A printable copy, cut to about `most_bytes`. These three last as long as the document. */
const char *document_keep(struct document *document, const char *string, size_t most_bytes);
const char *document_printf(struct document *document, const char *format, ...) PRINTF_LIKE(2);
const char *document_value(struct document *document, enum unit unit, double value);

/* Copies the texts, and puts the finding after all that are as bad or worse. */
void document_add_finding(struct document *document, struct finding finding);
/* Says that so many findings like the last were left out, if any were. */
void document_add_rest(struct document *document, enum severity severity, size_t count);

/* Paragraphs and sheets go to the section that was begun last. It may be amended until the next. */
struct section *document_begin_section(struct document *document, const char *name,
                                       const char *title);
/* These two copy the text. A listing is lines to paste, which are never cut or wrapped. */
void document_add_paragraph(struct document *document, const char *paragraph);
void document_add_listing(struct document *document, struct sheet model, const char *lines);
/* A copy of `model`, to be given its columns, then its data, and then to be placed. */
struct sheet *document_new_sheet(struct document *document, struct sheet model);
/* Gives the durations of each column one unit. Leaves out a sheet without rows, and returns false
 * for it. */
bool document_place_sheet(struct document *document, struct sheet *sheet);
/* NULL if there is none, or it has no rows. */
const struct sheet *document_sheet(const struct document *document, const char *name);

void sheet_add_column(struct sheet *sheet, const char *name, const char *label,
                      enum column_style style);
/* Both give the new datum, to amend before another is added. `text` must last. */
struct datum *sheet_add_text(struct sheet *sheet, const char *text);
struct datum *sheet_add_number(struct sheet *sheet, enum unit unit, double number);

size_t sheet_row_count(const struct sheet *sheet);
const struct datum *sheet_row(const struct sheet *sheet, size_t row);
/* The place of a column that must exist. */
size_t sheet_column(const struct sheet *sheet, const char *name);
/* Whether any of the column's data is a text. */
bool sheet_column_is_text(const struct sheet *sheet, size_t column);
/* The column's highest number; 0 if none is higher. */
double sheet_column_peak(const struct sheet *sheet, size_t column);

/* Whether it can be read without being drawn. */
bool sheet_reads_as_text(const struct sheet *sheet);
/* Appends a sentence on the rows that were left out. */
void sheet_write_cut(const struct sheet *sheet, struct text *out);

/* Rows that are equal in the column keep their order. */
void sheet_sort_falling(struct sheet *sheet, size_t column);

/* Appends the datum as people read it, without its remark. */
void datum_write(const struct datum *datum, enum column_style style, struct text *out);
/* Appends a number as programs read it; nothing if there is none. */
void number_write_plain(double number, struct text *out);

#endif
