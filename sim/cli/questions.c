#include "sim/cli/questions.h"

#include "results/document/formats.h"
#include "results/summary/summary.h"
#include "sim/cli/output.h"
#include "sim/cli/output_file.h"
#include "sim/cli/report_file.h"
#include "sim/formats/document.h"
#include "sim/questions/check/check.h"

const struct flag answer_flags[] = {
    {"--json", NULL, "print JSON"},
    {"--output", "FILE", "also write a report: .html, .md, .json or .csv", true, "-o"},
    {0},
};

static bool is_junit(const char *path)
{
    return path_has_extension(path, NAMES(".xml"));
}

bool question_begin(struct question *question, const struct arguments *arguments, bool has_junit,
                    struct error *error)
{
    *question = (struct question){arguments};
    question->json = json_begin(&question->data, JSON_INDENTED);
    json_open_object(&question->json, NULL);
    arguments_values(arguments, "--output", &question->reports);
    FOR_EACH (path, question->reports) {
        if (has_junit && is_junit(*path) ? !output_file_check(*path, JUNIT_SIGNATURE, error)
                                         : !report_file_check(*path, error))
            return false;
    }
    question->scenario = load_cluster(arguments, error);
    return question->scenario &&
           plan_policies(arguments, question->scenario, &question->plan, error);
}

bool question_check_one_run(const struct question *question, struct error *error)
{
    return question->plan.count == 1 ||
           error_at(error, (struct origin){0}, "this command takes one release and one policy");
}

bool question_open_cluster(const struct planned_run *run, struct live_options options,
                           struct live_cluster *cluster, struct error *error)
{
    return live_cluster_open(
        cluster,
        (struct run_request){.scenario = run->scenario, .requeue = run->requeue, .seed = run->seed},
        options, error);
}

static bool casts_doubt(const struct note *note)
{
    return note->category != NOTE_ROWS_USED && note->category != NOTE_INFO;
}

/* On a terminal they follow the answer; a report or a program must not miss them either. */
static void add_notes(struct question *question, const struct notes *notes, struct text *terminal)
{
    struct text line = {0};

    json_open_array(&question->json, "notes");
    FOR_EACH (note, *notes) {
        if (!casts_doubt(*note))
            continue;
        text_clear(&line);
        summary_write_note(note_category_name((*note)->category), (*note)->text, (*note)->count,
                           (*note)->first_at, &line);
        json_string(&question->json, NULL, text_string(&line));
        document_add_finding(&question->document,
                             (struct finding){SEVERITY_CAVEAT, .headline = text_string(&line)});
        text_printf(terminal, "%s\n", text_string(&line));
    }
    json_close_array(&question->json);
    text_free(&line);
}

bool question_answer(struct question *question, const struct live_cluster *cluster,
                     struct error *error)
{
    const struct document *document = &question->document;
    struct text words = {0};
    struct text doubts = {0};

    text_printf(&words, "%s\n%s\n%s", document->title, document->subtitle,
                document->findings.count ? "\n" : "");
    report_write_text(document, &words);
    json_integer(&question->json, "settled_ns", cluster->settled_ns);
    add_notes(question, &cluster->notes, &doubts);
    json_close_object(&question->json);
    print_text(arguments_have(question->arguments, "--json") ? &question->data : &words, stdout);
    fflush(stdout);
    print_text(&doubts, stderr);
    text_free(&words);
    FOR_EACH (path, question->reports) {
        if (is_junit(*path) ? !output_file_write(*path, &question->junit, error)
                            : !report_file_write(*path, document, error))
            return false;
    }
    return true;
}

void question_end(struct question *question)
{
    json_end(&question->json);
    text_free(&question->data);
    text_free(&question->junit);
    document_free(&question->document);
    vector_free(&question->reports);
    plan_free(&question->plan);
    if (question->scenario)
        scenario_free(question->scenario);
}
