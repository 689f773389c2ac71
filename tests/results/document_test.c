/* Documents made from plain data, without a database. */
#include <string.h>

#include "core/base/clock.h"
#include "results/document/formats.h"
#include "results/document/pictures.h"
#include "tests/support/scratch.h"

static struct document document;
static struct text out;

static void begin(void)
{
    document = (struct document){.title = "Title"};
    document_begin_section(&document, "only", "Only");
}

static void end(void)
{
    document_free(&document);
    text_free(&out);
}

static const char *written(void (*write)(const struct document *document, struct text *out))
{
    text_clear(&out);
    write(&document, &out);
    return text_string(&out);
}

START_TEST(findings_come_worst_first_and_otherwise_as_they_were_added)
{
    document_add_finding(&document, (struct finding){SEVERITY_CAVEAT, .headline = "Care."});
    document_add_finding(&document, (struct finding){SEVERITY_FACT, .headline = "Fact."});
    document_add_finding(&document, (struct finding){SEVERITY_GOOD, .headline = "Good."});
    document_add_finding(&document, (struct finding){SEVERITY_CRITICAL, "Node/n1", "Down\x1b.",
                                                     "Why.", "Try:", "true"});
    document_add_listing(&document, (struct sheet){"events", "To paste"}, "a:\n  - b\n");
    ck_assert_str_eq(written(report_write_text),
                     "critical: Down\\x1b.\n  Why.\n  Try:\n    true\n\nFact.\n\nGood.\n\nCare.\n"
                     "\nTo paste:\na:\n  - b\n");
    assert_contains(written(report_write_json), "\"severity\": \"critical\"");
    assert_contains(written(report_write_markdown), "- **critical: Down\\\\x1b.** Why. Try:\n");
}
END_TEST

START_TEST(a_column_of_durations_has_one_unit_and_a_cut_is_told)
{
    struct sheet *sheet = document_new_sheet(
        &document, (struct sheet){"waits", "Waits", .rows_left_out = 1200, .rest = "see --json"});

    sheet_add_column(sheet, "wait_ns", "Wait", COLUMN_PLAIN);
    sheet_add_number(sheet, UNIT_NANOSECONDS, 13 * MINUTE_NS);
    sheet_add_number(sheet, UNIT_NANOSECONDS, 250 * MILLISECOND_NS);
    document_place_sheet(&document, sheet);
    ck_assert_str_eq(written(report_write_text),
                     "\nWaits:\n   Wait\n  780 s\n0.250 s\nAnd 1,200 more: see --json.\n");
    assert_contains(written(report_write_html), "And 1,200 more: see --json.");
    assert_contains(written(report_write_markdown), "And 1,200 more: see --json.");
}
END_TEST

START_TEST(a_short_dip_among_many_steps_is_drawn)
{
    enum { STEPS = 100000, DIP = 54321 };
    struct step *steps = memory_zeroed(STEPS, sizeof *steps);

    for (int i = 0; i < STEPS; i++)
        steps[i] = (struct step){i * SECOND_NS, i == DIP ? 0 : 5 + i % 2};
    document_add_steps(&document, (struct sheet){"ready", "Ready"},
                       &(struct stepped_series){"web", steps, STEPS}, 1, DAY_NS * 2);
    free(steps);

    const struct sheet *sheet = document_sheet(&document, "ready");
    size_t rows = sheet_row_count(sheet);
    size_t dips = 0;

    for (size_t row = 0; row < rows; row++)
        dips += sheet_row(sheet, row)[1].number == 0;
    ck_assert_uint_eq(dips, 1);
    ck_assert_uint_le(rows, 202);
    ck_assert_double_eq(sheet_row(sheet, rows - 1)[1].number, 6);
}
END_TEST

START_TEST(a_map_of_5000_nodes_is_small_and_adds_up)
{
    enum { NODES = 5000, ZONES = 20, MOST_BYTES = 300000 };
    struct node_usage *nodes = memory_zeroed(NODES, sizeof *nodes);

    for (int i = 0; i < NODES; i++)
        nodes[i] = (struct node_usage){document_printf(&document, "n%d", i),
                                       document_printf(&document, "z%02d", i % ZONES), i % 5, 1,
                                       4 - i % 5};
    document_add_node_map(&document, (struct sheet){"cpu", "CPU, in cores"}, nodes, NODES);
    free(nodes);

    const struct sheet *map = document_sheet(&document, "cpu_by_node");
    double stranded = 0;

    for (size_t row = 0; row < sheet_row_count(map); row++)
        stranded += sheet_row(map, row)[sheet_column(map, "stranded")].number;
    ck_assert_double_eq(stranded, NODES);
    assert_contains(written(report_write_markdown), "| z01 | 250 | 250 | 750 |");
    assert_contains(out.items, "| the other 13 zones | 7,250 | 3,250 | 5,750 |");
    ck_assert_uint_lt(strlen(written(report_write_html)), MOST_BYTES);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_checked_fixture(tests, begin, end);
    tcase_add_test(tests, findings_come_worst_first_and_otherwise_as_they_were_added);
    tcase_add_test(tests, a_column_of_durations_has_one_unit_and_a_cut_is_told);
    tcase_add_test(tests, a_short_dip_among_many_steps_is_drawn);
    tcase_add_test(tests, a_map_of_5000_nodes_is_small_and_adds_up);
}
