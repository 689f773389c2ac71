/* One explained attempt, for people and for programs. */
#ifndef SCHEDSIM_RESULTS_SUMMARY_EXPLANATION_TEXT_H
#define SCHEDSIM_RESULTS_SUMMARY_EXPLANATION_TEXT_H

#include "core/framework/explanation.h"

/* Lists the best and the first few of the nodes, unless `every_node`. */
void explanation_write_text(const struct explanation *explanation, bool every_node,
                            struct text *out);
/* Nothing, unless the attempt failed. */
void explanation_write_cause(const struct explanation *explanation, const char *lead,
                             struct text *out);
void explanation_write_json(const struct explanation *explanation, struct text *out);

#endif
