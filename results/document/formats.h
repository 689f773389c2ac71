/* The formats of a report. Each writer appends a whole file. */
#ifndef SCHEDSIM_RESULTS_DOCUMENT_FORMATS_H
#define SCHEDSIM_RESULTS_DOCUMENT_FORMATS_H

#include "results/document/document.h"

/* How every file of a format starts, by which an earlier report is told from a foreign file. */
#define HTML_SIGNATURE "<!doctype html>\n<!-- schedsim report -->\n"
#define MARKDOWN_SIGNATURE "<!-- schedsim report -->\n"
#define JSON_REPORT_KIND "schedsim report"
#define JSON_SIGNATURE "{\"kind\": \"" JSON_REPORT_KIND "\","
#define CSV_SIGNATURE "section,table,row,about,column,value,unit\n"

void report_write_html(const struct document *document, struct text *out);
void report_write_markdown(const struct document *document, struct text *out);
void report_write_json(const struct document *document, struct text *out);
void report_write_csv(const struct document *document, struct text *out);
/* For a terminal: the findings, and the sections' paragraphs, tables and listings. */
void report_write_text(const struct document *document, struct text *out);
void finding_write_text(const struct finding *finding, struct text *out);
void sheet_write_text(const struct sheet *sheet, struct text *out);

/* One sheet as CSV of its own shape, under a line of column names. */
void sheet_write_csv(const struct sheet *sheet, struct text *out);
/* What programs call a unit and a tone. */
const char *unit_name(enum unit unit);
const char *tone_name(enum tone tone);

#endif
