/* What a reader should know, as data. Every format makes its text from this, worst first. */
#ifndef SCHEDSIM_RESULTS_DOCUMENT_FINDING_H
#define SCHEDSIM_RESULTS_DOCUMENT_FINDING_H

/* In the order of a list of findings; but good news and plain facts mix. */
enum severity {
    SEVERITY_CRITICAL, /* a workload is down */
    SEVERITY_PROBLEM,  /* it will not mend itself: pods left short or pending, a stuck drain */
    SEVERITY_WARNING,  /* it did harm and passed, or it may yet */
    SEVERITY_GOOD,
    SEVERITY_FACT,
    SEVERITY_CAVEAT, /* on how far the rest can be trusted */
};

/* Any text but the headline may be left NULL. In a document such a text is empty. */
struct finding {
    enum severity severity;
    const char *subject;   /* for programs: `Deployment/shop/web`, `Node/n1`, a variant's name */
    const char *headline;  /* one sentence that names the subject, and says what happened */
    const char *cause;     /* sentences on why */
    const char *next_step; /* a sentence on what to do */
    const char *command;   /* a line of shell that does it */
    const char *section;   /* the name of the one with the evidence */
};

static inline const char *severity_name(enum severity severity)
{
    static const char *const names[] = {"critical", "problem", "warning", "good", "fact", "caveat"};

    return names[severity];
}

#endif
