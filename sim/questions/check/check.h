/* Is it safe? Each check appends an outcome for each of its subjects. */
#ifndef SCHEDSIM_SIM_QUESTIONS_CHECK_CHECK_H
#define SCHEDSIM_SIM_QUESTIONS_CHECK_CHECK_H

#include "sim/questions/check/outcome.h"

/* Refuses a scenario in which nothing would replace or start a pod. */
bool check_is_possible(const struct live_cluster *cluster, struct error *error);
/* Applies the file, and leaves the cluster so. */
bool check_apply(struct live_cluster *cluster, const char *path, struct check_outcomes *outcomes,
                 struct error *error);
/* Loses each domain in a what-if of its own. `by` is `node`, `zone` or a label of nodes. */
bool check_lose(struct live_cluster *cluster, const char *by, struct check_outcomes *outcomes,
                struct error *error);
/* Drains the nodes in order of name. Each comes back once the cluster has settled without it. */
bool check_drain(struct live_cluster *cluster, struct check_outcomes *outcomes,
                 struct error *error);

/* What one cluster, under one release, went through. */
struct checked_cluster {
    struct live_cluster cluster;
    const char *release; /* NULL unless there are several */
    struct check_outcomes outcomes;
    struct check_outcome standing; /* see `outcome_list_standing`; as the files left it */
};

void checked_cluster_destroy(struct checked_cluster *checked);

struct check_report {
    VECTOR_OF(struct checked_cluster *);
};

size_t check_count_problems(const struct check_report *report);
/* data_formats.c */
void check_write_json(const struct check_report *report, struct json_writer *json);
#define JUNIT_SIGNATURE "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<!-- schedsim report -->\n"
void check_write_junit(const struct check_report *report, struct text *out);
/* presentation.c */
void check_present(const struct check_report *report, struct document *document);

#endif
