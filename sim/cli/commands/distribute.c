/* Writes the job that plays an experiment's shards on a batch system. It submits nothing. */
#include <ctype.h>
#include <inttypes.h>
#include <string.h>

#include "results/text/json_writer.h"
#include "sim/cli/commands.h"
#include "sim/cli/output.h"
#include "sim/cli/playing/experiment_plan.h"
#include "sim/cli/playing/policies.h"
#include "sim/formats/path.h"

extern const char slurm_template[];
extern const char indexed_job_template[];

/* Short enough for a Job, whose pods add an index and a suffix within 63 characters. */
enum { LONGEST_JOB_NAME = 45, DEFAULT_CORES = 4 };

struct job {
    const struct arguments *arguments;
    const char *experiment_path;
    struct text name; /* of lower-case letters, digits and dashes */
    int64_t shards;
    int64_t cores;
    struct words passed_on; /* the flags that shape the runs */
};

/* The value for one of a template's @NAME@ marks. */
struct blank {
    const char *mark;
    struct text value;
};

struct blanks {
    VECTOR_OF(struct blank);
};

static struct text *add_blank(struct blanks *blanks, const char *mark)
{
    vector_push(blanks, (struct blank){mark});
    return &blanks->items[blanks->count - 1].value;
}

/* Frees the blanks. Their values are not searched for marks. */
static void print_filled(const char *template, struct blanks *blanks)
{
    struct text out = {0};

    while (*template) {
        const struct blank *found = NULL;

        FOR_EACH (blank, *blanks) {
            if (strncmp(template, blank->mark, strlen(blank->mark)) == 0)
                found = blank;
        }
        if (found)
            text_append(&out, text_string(&found->value));
        else
            text_append_bytes(&out, template, 1);
        template += found ? strlen(found->mark) : 1;
    }
    print_text(&out, stdout);
    FOR_EACH (blank, *blanks)
        text_free(&blank->value);
    vector_free(blanks);
}

static void add_absolute_word(struct text *text, const char *path)
{
    char *absolute = absolute_path(path);

    text_append_shell_word(text, absolute);
    free(absolute);
}

static void fill_slurm(const struct job *job, struct blanks *blanks)
{
    char *self = realpath("/proc/self/exe", NULL);

    text_append_shell_word(add_blank(blanks, "@PROGRAM@"), self ? self : "schedsim");
    add_absolute_word(add_blank(blanks, "@EXPERIMENT@"), job->experiment_path);
    add_absolute_word(add_blank(blanks, "@DIRECTORY@"),
                      arguments_value(job->arguments, "--dir", job->name.items));

    struct text *flags = add_blank(blanks, "@FLAGS@");

    FOR_EACH (word, job->passed_on) {
        text_append(flags, " ");
        text_append_shell_word(flags, *word);
    }
    free(self);
}

/* The kubelet would expand $(NAME) in an argument, and reads $$ as one dollar. */
static void add_container_word(struct text *text, const char *word, const char *suffix)
{
    struct text escaped = {0};

    for (; *word; word++)
        text_printf(&escaped, "%s%c", *word == '$' ? "$" : "", *word);
    text_append(&escaped, suffix);
    text_append_json(text, text_string(&escaped));
    text_free(&escaped);
}

static void fill_kubernetes(const struct job *job, struct blanks *blanks)
{
    const struct arguments *arguments = job->arguments;
    struct text suffix = {0};

    text_append_json(add_blank(blanks, "@IMAGE@"), arguments_value(arguments, "--image", ""));
    text_append_json(add_blank(blanks, "@CLAIM@"), arguments_value(arguments, "--claim", ""));
    add_container_word(add_blank(blanks, "@EXPERIMENT@"), job->experiment_path, "");
    text_printf(&suffix, "/%s-$(JOB_COMPLETION_INDEX).db", job->name.items);
    add_container_word(add_blank(blanks, "@DATABASE@"), arguments_value(arguments, "--dir", "."),
                       suffix.items);

    struct text *flags = add_blank(blanks, "@FLAGS@");

    FOR_EACH (word, job->passed_on) {
        text_append(flags, ", ");
        add_container_word(flags, *word, "");
    }
    text_free(&suffix);
}

static void name_job(struct job *job, const char *experiment)
{
    struct text *name = &job->name;
    bool after_gap = true;

    text_append(name, "schedsim");
    for (; *experiment && name->count + 1 < LONGEST_JOB_NAME; experiment++) {
        bool fits = isalnum((unsigned char)*experiment);

        if (fits)
            text_printf(name, "%s%c", after_gap ? "-" : "", tolower((unsigned char)*experiment));
        after_gap = !fits;
    }
}

static void print_job(struct job *job, const char *experiment, bool for_slurm)
{
    struct blanks blanks = {0};

    name_job(job, experiment);
    FOR_EACH (given, job->arguments->flags) {
        if (!names_include(NAMES("--seeds", "--set", "--record", "--audit", "--plugin"),
                           given->flag->name))
            continue;
        vector_push(&job->passed_on, given->flag->name);
        if (given->flag->value)
            vector_push(&job->passed_on, given->value);
    }
    text_append(add_blank(&blanks, "@NAME@"), job->name.items);
    text_printf(add_blank(&blanks, "@SHARDS@"), "%" PRId64, job->shards);
    text_printf(add_blank(&blanks, "@CORES@"), "%" PRId64, job->cores);
    (for_slurm ? fill_slurm : fill_kubernetes)(job, &blanks);
    print_filled(for_slurm ? slurm_template : indexed_job_template, &blanks);
    text_free(&job->name);
    vector_free(&job->passed_on);
}

static const char *const targets[] = {"slurm", "kubernetes", NULL};

static const char *target_choice(size_t index)
{
    return targets[index];
}

static bool check_target(const struct arguments *arguments, const char *target, struct error *error)
{
    const char *path = arguments->operands.items[0];
    int container_flags =
        arguments_have(arguments, "--image") + arguments_have(arguments, "--claim");

    if (!names_include(targets, target))
        return error_at(error, (struct origin){"--to"}, "give slurm or kubernetes");
    if (!arguments_have(arguments, "--shards"))
        return error_at(error, (struct origin){"--shards"}, "give the number of shards");
    if (strcmp(target, "slurm") == 0)
        return container_flags == 0 ||
               error_at(error, (struct origin){"--to"}, "slurm takes no --image or --claim");
    if (container_flags < 2)
        return error_at(error, (struct origin){"--to"}, "kubernetes needs --image and --claim");
    if (path[0] == '/' || strncmp(path, "../", strlen("../")) == 0)
        return error_at(error, (struct origin){path},
                        "give the path within the volume, from a directory laid out as it is");
    return true;
}

static bool distribute(const struct arguments *arguments, struct error *error)
{
    const char *target = arguments_value(arguments, "--to", "");
    struct job job = {arguments, arguments->operands.items[0], .cores = DEFAULT_CORES};
    struct experiment_plan plan = {0};
    bool valid = check_target(arguments, target, error) &&
                 arguments_integer(arguments, "--jobs", 1, MOST_THREADS, &job.cores, error) &&
                 experiment_plan_load(&plan, arguments, job.experiment_path, error) &&
                 experiment_plan_check(&plan, false, NULL, error) &&
                 arguments_integer(arguments, "--shards", 1,
                                   (int64_t)MIN(plan.runs.count, MOST_SHARDS), &job.shards, error);

    if (valid)
        print_job(&job, plan.experiment.name, strcmp(target, "slurm") == 0);
    experiment_plan_free(&plan);
    return valid;
}

static const struct flag flags[] = {
    {"--to", "SYSTEM", "slurm (a job array) or kubernetes (an Indexed Job)",
     .choice = target_choice},
    {"--shards", "N", "how many tasks share the runs"},
    {"--jobs", "N", "the cores of each task (default 4)"},
    {"--dir", "DIR", "where the shards' databases go"},
    {"--image", "IMAGE", "kubernetes: an image with schedsim on its path"},
    {"--claim", "NAME", "kubernetes: the volume claim that holds the experiment's files"},
    {"--record", "LEVEL", "as for `experiment`", .choice = level_choice},
    {"--audit", NULL, "as for `experiment`"},
    {0},
};

const struct command distribute_command = {
    .name = "distribute",
    .operands = "FILE",
    .least_operands = 1,
    .most_operands = 1,
    .summary = "Print the Slurm or Kubernetes job that plays an experiment in shards",
    .examples = "  schedsim distribute experiment.yaml --to slurm --shards 16 > job.sh\n"
                "  schedsim distribute experiment.yaml --to kubernetes --shards 16 \\\n"
                "      --image example.com/schedsim:1 --claim experiments > job.yaml\n",
    .flags = {flags, experiment_flags},
    .run = distribute,
};
