/* What `diagnose`, `check` and `capacity` share: reading a cluster, and putting out the answer. */
#ifndef SCHEDSIM_SIM_CLI_QUESTIONS_H
#define SCHEDSIM_SIM_CLI_QUESTIONS_H

#include "results/document/document.h"
#include "sim/cli/playing/policies.h"
#include "sim/questions/live_cluster.h"

#define CLUSTER_DETAILS "CLUSTER is a scenario, or any number of dumps, folders and manifests.\n"

/* --json and -o. */
extern const struct flag answer_flags[];

struct question {
    const struct arguments *arguments;
    struct scenario *scenario;
    struct plan plan; /* a run for each release and policy */
    struct words reports;

    /* The answer. */
    struct document document;
    struct text data;
    struct json_writer json; /* in an open object */
    struct text junit;       /* for `.xml`, which is refused unless `has_junit` */
};

/* Checks the names of the reports, and loads the operands. End the question also after an error. */
bool question_begin(struct question *question, const struct arguments *arguments, bool has_junit,
                    struct error *error);
bool question_check_one_run(const struct question *question, struct error *error);
bool question_open_cluster(const struct planned_run *run, struct live_options options,
                           struct live_cluster *cluster, struct error *error);
/* Prints the answer and the notes on the input, and writes the reports. */
bool question_answer(struct question *question, const struct live_cluster *cluster,
                     struct error *error);
void question_end(struct question *question);

#endif
