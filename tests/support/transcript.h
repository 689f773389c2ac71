/*
 * What a trace of tasks and machines turns into, as lines of text: its nodes, its pods, and its
 * end. Times are in seconds, and amounts that are 0 are left out:
 *
 *     0 load node n1 cpu=4 memory=8192Mi
 *     10 create pod web cpu=0.5 class=ls:1000 runs=90
 *     100 end
 *
 * Reading a transcript also checks that the notes account for every row. The test case must use a
 * scratch directory.
 */
#ifndef SCHEDSIM_TESTS_SUPPORT_TRANSCRIPT_H
#define SCHEDSIM_TESTS_SUPPORT_TRANSCRIPT_H

#include "tests/support/scratch.h"

enum { MOST_TRANSCRIPT_FILES = 3, TRANSCRIPT_BYTES = 16 * 1024 };

struct transcript {
    char operations[TRANSCRIPT_BYTES];
    char notes[TRANSCRIPT_BYTES]; /* lines of `category: text (count)` */
    struct error error;
};

/* `section` is the YAML of the scenario's `trace` section, without its braces. */
struct transcript transcribe(const char *section);

struct trace_case {
    const char *situation;
    const char *files[MOST_TRANSCRIPT_FILES]; /* their texts; they are called a, b and c */
    const char *options;                      /* keys of the section besides `files`, or NULL */
    const char *operations;                   /* all of them; NULL not to check */
    const char *note;                         /* a part of the notes, or NULL */
    const char *error;                        /* a part of the message; NULL if it must succeed */
};

void check_trace_case(const struct trace_case *trace_case);

#endif
