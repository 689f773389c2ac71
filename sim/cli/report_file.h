/* A document as a file, in the format that the file's name ends with. */
#ifndef SCHEDSIM_SIM_CLI_REPORT_FILE_H
#define SCHEDSIM_SIM_CLI_REPORT_FILE_H

#include "core/base/error.h"
#include "results/document/document.h"

/* Call it before the work. Refuses an unknown ending, and a file that is no earlier report. */
bool report_file_check(const char *path, struct error *error);
bool report_file_write(const char *path, const struct document *document, struct error *error);

#endif
