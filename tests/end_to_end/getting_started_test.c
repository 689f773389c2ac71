/* `init`, the man page and the completion scripts. */
#include <unistd.h>

#include "tests/support/scratch.h"

START_TEST(the_starting_scenario_runs_through_to_a_report)
{
    assert_contains(SCHEDSIM_OK("init"), "schedsim run scenario.yaml");
    ck_assert_str_eq(read_file("scenario.yaml"), SCHEDSIM_OK("init", "-"));
    ck_assert_str_eq(SCHEDSIM("validate", "scenario.yaml").err, "");
    SCHEDSIM_OK("run", "scenario.yaml", "--requeue", "events,hints");
    assert_rows("schedsim.db", "SELECT DISTINCT outcome FROM drains", "drained");
    assert_contains(SCHEDSIM_OK("report"), "report.html");
}
END_TEST

START_TEST(init_replaces_no_file_and_follows_no_link)
{
    write_file("mine.yaml", "seed: 7\n");
    ck_assert_int_eq(symlink("elsewhere.yaml", "link.yaml"), 0);
    ck_assert_int_eq(SCHEDSIM("init", "mine.yaml").status, EXIT_BAD_INPUT);
    ck_assert_str_eq(read_file("mine.yaml"), "seed: 7\n");
    ck_assert_int_eq(SCHEDSIM("init", "link.yaml").status, EXIT_BAD_INPUT);
    ck_assert_int_ne(access("elsewhere.yaml", F_OK), 0);
    assert_contains(SCHEDSIM("init", "no/folder.yaml").err, "cannot be written");
}
END_TEST

START_TEST(the_manual_has_commands_flags_and_examples_in_roff)
{
    const char *manual = SCHEDSIM_OK("manual");

    assert_contains(manual, ".SS schedsim run \\fISCENARIO|DUMP...\\fR\n");
    assert_contains(manual, "\\fB\\-o\\fR, \\fB\\-\\-output\\fR \\fIFILE\\fR\n\\&.html");
    assert_contains(manual, "\\-\\-shards 16 \\e\n");
}
END_TEST

static const struct {
    const char *words; /* as bash splits the line */
    const char *replies;
} completions[] = {
    {"exper", "experiment"},
    {"help dis", "distribute"},
    {"run --req", "--requeue"},
    {"run --requeue events,h", "events,hints"},
    {"run --record = su", "summary"},
    {"replay --format sw", "swf"},
    {"completion ''", "bash zsh fish"},
    {"run --seed ''", ""},
    {"run --audit ''", "default"},
    {"report -o ''", "default"},
    {"distribute --dir ''", "dirnames"},
};

START_TEST(bash_completes)
{
    struct text script = {0};

    write_file("schedsim.bash", SCHEDSIM_OK("completion", "bash"));
    text_printf(&script,
                "source schedsim.bash; compopt() { COMPREPLY=($2); }; COMP_WORDS=(schedsim %s);"
                "COMP_CWORD=$((${#COMP_WORDS[@]} - 1)); _schedsim; echo -n \"${COMPREPLY[*]}\"",
                completions[_i].words);
    ck_assert_str_eq(output_of_success(outcome_of(shell_start(script.items))),
                     completions[_i].replies);
    text_free(&script);
}
END_TEST

START_TEST(other_shells_get_the_same_flags)
{
    assert_contains(SCHEDSIM_OK("completion", "zsh"), "'*--set=[change the scenario at a dotted");
    assert_contains(SCHEDSIM_OK("completion", "fish"), "from report' -l output -s o -r -F");
    ck_assert_int_eq(SCHEDSIM("completion", "csh").status, EXIT_BAD_INPUT);
}
END_TEST

void add_tests(TCase *tests)
{
    use_scratch_directory(tests);
    tcase_add_test(tests, the_starting_scenario_runs_through_to_a_report);
    tcase_add_test(tests, init_replaces_no_file_and_follows_no_link);
    tcase_add_test(tests, the_manual_has_commands_flags_and_examples_in_roff);
    tcase_add_loop_test(tests, bash_completes, 0, COUNT_OF(completions));
    tcase_add_test(tests, other_shells_get_the_same_flags);
}
