/* Findings on which variant does best. None names a winner that the seeds do not bear out. */
#ifndef SCHEDSIM_RESULTS_REPORT_RANKING_H
#define SCHEDSIM_RESULTS_REPORT_RANKING_H

#include "results/report/subject.h"

struct ranking_words {
    const char *section;
    const char *measure;  /* `mean latency` */
    const char *superior; /* what follows the winner's name */
};

/* By the total `name`, of which less is better. It adds nothing unless two variants have it. */
void find_winner(const struct subject *subject, const char *name, struct ranking_words words);
/* By the time that pods wait, and by failed attempts. */
void find_winners(const struct subject *subject);

#endif
