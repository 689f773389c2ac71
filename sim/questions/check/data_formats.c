/* Every finding of a check, for programs: as JSON, and as JUnit XML. */
#include "results/text/table.h"
#include "sim/questions/check/check.h"

static void open_entry(const struct checked_cluster *checked, const struct check_outcome *outcome,
                       struct json_writer *json)
{
    json_open_object(json, NULL);
    if (checked->release)
        json_string(json, "release", checked->release);
    if (outcome->subject) {
        json_string(json, "check", check_type_name(outcome->check));
        json_string(json, "subject", outcome->subject);
    }
}

static void write_problems(const struct checked_cluster *checked,
                           const struct check_outcome *outcome, struct json_writer *json)
{
    FOR_EACH (problem, outcome->problems) {
        open_entry(checked, outcome, json);
        json_string(json, "workload", *problem->workload ? problem->workload : NULL);
        json_string(json, "problem", problem_type_name(problem->type));
        json_string(json, "effect", problem->effect);
        json_string(json, "cause", problem->cause);
        json_close_object(json);
    }
}

static void write_outcome(const struct checked_cluster *checked,
                          const struct check_outcome *outcome, struct json_writer *json)
{
    open_entry(checked, outcome, json);
    json_integer(json, "findings", (int64_t)outcome->problems.count);
    json_integer(json, "pods_placed", outcome->pods_placed);
    json_integer(json, "settled_after_ns", outcome->duration_ns);
    json_string(json, "remark", outcome->remark);
    json_close_object(json);
}

void check_write_json(const struct check_report *report, struct json_writer *json)
{
    json_bool(json, "ok", !check_count_problems(report));
    json_open_array(json, "findings");
    FOR_EACH (checked, *report) {
        FOR_EACH (outcome, (*checked)->outcomes)
            write_problems(*checked, outcome, json);
    }
    json_close_array(json);
    json_open_array(json, "short_already");
    FOR_EACH (checked, *report)
        write_problems(*checked, &(*checked)->standing, json);
    json_close_array(json);
    json_open_array(json, "played");
    FOR_EACH (checked, *report) {
        FOR_EACH (outcome, (*checked)->outcomes)
            write_outcome(*checked, outcome, json);
    }
    json_close_array(json);
}

/* XML cannot hold control characters at all, so they are made printable first. */
static void append_escaped(struct text *out, const char *string)
{
    struct text printable = {0};

    text_append_printable(&printable, string);
    FOR_EACH (byte, printable) {
        if (strchr("<>&\"'", *byte))
            text_printf(out, "&#%d;", *byte);
        else
            text_append_bytes(out, byte, 1);
    }
    text_free(&printable);
}

static void write_test_case(const struct check_outcome *outcome, struct text *out)
{
    text_printf(out, "    <testcase classname=\"%s\" name=\"", check_type_name(outcome->check));
    append_escaped(out, outcome->subject);
    if (!outcome->problems.count) {
        text_append(out, "\"/>\n");
        return;
    }
    text_printf(out, "\">\n      <failure type=\"%s\" message=\"",
                problem_type_name(outcome->problems.items[0].type));
    FOR_EACH (problem, outcome->problems) {
        text_append(out, problem == outcome->problems.items ? "" : "; ");
        append_escaped(out, problem->workload);
        text_printf(out, " %s", problem->effect);
    }
    text_append(out, "\">");
    FOR_EACH (problem, outcome->problems) {
        append_escaped(out, problem->workload);
        text_append(out, ": ");
        append_escaped(out, problem->cause);
        text_append(out, "\n");
    }
    text_append(out, "</failure>\n    </testcase>\n");
}

void check_write_junit(const struct check_report *report, struct text *out)
{
    text_append(out, JUNIT_SIGNATURE "<testsuites>\n");
    FOR_EACH (checked, *report) {
        const char *release = (*checked)->release;
        size_t failures = 0;

        FOR_EACH (outcome, (*checked)->outcomes)
            failures += outcome->problems.count > 0;
        text_printf(
            out, "  <testsuite name=\"schedsim check%s%s\" tests=\"%zu\" failures=\"%zu\">\n",
            release ? " " : "", release ? release : "", (*checked)->outcomes.count, failures);
        FOR_EACH (outcome, (*checked)->outcomes)
            write_test_case(outcome, out);
        text_append(out, "  </testsuite>\n");
    }
    text_append(out, "</testsuites>\n");
}
