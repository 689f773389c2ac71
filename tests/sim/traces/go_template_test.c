#include "sim/traces/perf/go_template.h"

#include "tests/support/decoding.h"
#include "tests/support/scratch.h"

#define DATA "{Index: 7, Count: 20, name: web, none: '', zones: [a, b], limits: {cpu: 2}}"

static const struct {
    const char *source;
    const char *output; /* NULL if it must fail */
    const char *error;
} cases[] = {
    {"pod-{{.Index}} of {{ .Count }}", "pod-7 of 20"},
    {"{{.limits.cpu}}{{.missing}}{{/* a }} comment */}}", "2"},
    {"a \n{{- .name -}}\n b {{-3}}", "awebb -3"},
    {"{{AddInt 1 2 .Index}} {{SubtractInt 1 .Index}} {{MultiplyInt 1000 1000 .Index}}",
     "10 -6 7000000"},
    {"{{DivideInt .Index 2}} {{DivideFloat .Index 2}} {{Mod .Index 4}} {{DivideInt -1 2}}",
     "3 3.5 3 0"},
    {"{{Mod (DivideInt .Index 2) 2}} {{.Index | SubtractInt 10 | AddInt \"1\"}}", "1 4"},
    {"{{if .none}}a{{else if eq .Index 1 7}}b{{else}}c{{end}}", "b"},
    {"{{if and (lt .Index 10) (not .missing)}}yes{{end}} {{or .none `x`}}", "yes x"},
    {"{{if .missing}}{{DivideInt 1 .missing}}{{if true}}a{{end}}{{else}}b{{end}}", "b"},
    {"{{with .limits}}{{.cpu}}{{$.name}}{{end}}{{with .none}}a{{else}}{{.name}}{{end}}", "2webweb"},
    {"{{range $i, $z := .zones}}{{$i}}{{$z}}{{.}} {{end}}{{range 3}}{{.}}{{end}}", "0aa 1bb 012"},
    {"{{range 0}}a{{else}}b{{end}}", "b"},
    {"{{$n := 1}}{{range 3}}{{$n = MultiplyInt $n 2}}{{end}}{{$n}}", "8"},
    {"{{printf \"%s-%03d%%\" .name .Index}} {{print 1 2 \"a\"}}", "web-007% 1 2a"},
    {"a\n{{DivideInt 1 0}}", .error = "t:2: DivideInt divides by zero"},
    {"{{AddInt .missing 1}}", .error = "is a parameter missing?"},
    {"{{Mod 1}}", .error = "Mod has the wrong number of arguments"},
    {"{{template \"x\"}}", .error = "template is not a function or keyword"},
    {"{{printf \"%x\" 1}}", .error = "printf takes"},
    {"{{if true}}a", .error = "has no {{end}}"},
    {"{{end}}", .error = "belongs to no if"},
    {"{{.Index", .error = "does not end with }}"},
    {"{{if true}}{{$x := 1}}{{end}}{{$x}}", .error = "$x is not declared"},
    {"{{.zones}}", .error = "cannot be printed"},
    {"{{range 1000000000}}{{end}}", .error = "loops too often"},
};

START_TEST(a_template_gives_its_output_or_the_cause)
{
    struct text output = {0};
    struct error error = {0};

    go_template_render("t", cases[_i].source, parse_yaml(DATA), &test_decoder.arena, &output,
                       &error);
    if (cases[_i].output) {
        ck_assert_str_eq(error.message, "");
        ck_assert_str_eq(text_string(&output), cases[_i].output);
    } else {
        assert_contains(error.message, cases[_i].error);
    }
    text_free(&output);
}
END_TEST

void add_tests(TCase *tests)
{
    use_test_decoder(tests);
    tcase_add_loop_test(tests, a_template_gives_its_output_or_the_cause, 0, COUNT_OF(cases));
}
