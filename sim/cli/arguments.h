/* A command's description, and its command line once parsed. */
#ifndef SCHEDSIM_SIM_CLI_ARGUMENTS_H
#define SCHEDSIM_SIM_CLI_ARGUMENTS_H

#include "core/base/error.h"
#include "results/text/shell.h"

/* One of the few words that something can be, for shell completion; NULL past the last. */
typedef const char *choice_fn(size_t index);

struct flag {
    const char *name;  /* with its dashes: `--db` */
    const char *value; /* what its value is called in the help; NULL if it takes none */
    const char *help;
    bool repeats;
    const char *alias; /* a short form such as `-o`, or NULL */
    choice_fn *choice; /* of its value, or NULL; a FILE or DIR is completed as one */
};

/* A list of flags, for `struct command`. */
#define FLAGS(...) ((const struct flag[]){__VA_ARGS__, {0}})

struct given_flag {
    const struct flag *flag;
    const char *value; /* empty for a flag that takes none */
};

struct words {
    VECTOR_OF(const char *);
};

struct arguments {
    struct words operands;
    VECTOR(struct given_flag) flags; /* in the order given */
    struct text command_line;        /* quoted for a shell */
};

enum { MOST_FLAG_LISTS = 4, ANY_NUMBER = -1 };

struct command {
    const char *name;
    const char *operands; /* for the help: `SCENARIO`, `FILE...` */
    int least_operands;
    int most_operands;                         /* or ANY_NUMBER */
    const char *summary;                       /* one line, for the list of commands */
    const char *details;                       /* lines for its own help, or NULL */
    const char *examples;                      /* lines, each indented by two blanks */
    const struct flag *flags[MOST_FLAG_LISTS]; /* each list ends with a zeroed flag */
    bool (*run)(const struct arguments *arguments, struct error *error);
    choice_fn *choice; /* of its operands; NULL if they are files */
};

/* Counts through all of its lists; NULL past the last. */
const struct flag *command_flag(const struct command *command, size_t index);

/* `words` follow the command's name. Flags and operands mix freely; `--` ends the flags. */
bool arguments_parse(const struct command *command, int count, char *const *words,
                     struct arguments *arguments, struct error *error);
void arguments_free(struct arguments *arguments);

bool arguments_have(const struct arguments *arguments, const char *flag);
const char *arguments_value(const struct arguments *arguments, const char *flag,
                            const char *fallback);
/* Appends every value of a flag that repeats. */
void arguments_values(const struct arguments *arguments, const char *flag, struct words *values);
/* Leaves `*out` alone if the flag is absent. */
bool arguments_integer(const struct arguments *arguments, const char *flag, int64_t least,
                       int64_t most, int64_t *out, struct error *error);
/* The same for any word; an error blames `place`. */
bool read_integer_word(const char *place, const char *word, int64_t least, int64_t most,
                       int64_t *out, struct error *error);

#endif
