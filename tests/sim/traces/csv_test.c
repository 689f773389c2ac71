/* A user's own table, as people and spreadsheets write it. */
#include "tests/support/transcript.h"

#define HEADER "name,arrival,duration,cpu,memory\n"
#define ROWS "p,1.5,90,0.25,2Gi\nq,1000,,2,\n"
#define PODS                                            \
    "1.5 create pod p cpu=0.25 memory=2048Mi runs=90\n" \
    "1000 create pod q cpu=2\n"                         \
    "1001 end\n"

static const struct trace_case spellings[] = {
    {"clean", {HEADER ROWS}},
    {"a byte order mark", {"\xef\xbb\xbf" HEADER ROWS}},
    {"CRLF", {"name,arrival,duration,cpu,memory\r\np,1.5,90,0.25,2Gi\r\nq,1000,,2,\r\n"}},
    {"CR, and no last line end",
     {"name,arrival,duration,cpu,memory\rp,1.5,90,0.25,2Gi\rq,1000,,2,"}},
    {"titles, empty rows and comments", {"Jobs of March,,,,\n\n" HEADER ",,,,\n# so far\n" ROWS}},
    {"two files joined", {HEADER "p,1.5,90,0.25,2Gi\n" HEADER "q,1000,,2,\n"}},
    {"another case and order",
     {"CPU,Memory,Pod Name,Duration,Submit_Time\n2,,q,,1000\n0.25,2Gi,p,90,1.5\n"}},
    {"quotes and blanks", {HEADER "\"p\", 1.5 ,\"90\", \"0.25\",2Gi\n q ,1000,\"\",2,\n"}},
    {"tabs", {"name\tarrival\tduration\tcpu\tmemory\np\t1.5\t90\t0.25\t2Gi\nq\t1000\t\t2\t\n"}},
    {"semicolons, decimal commas and thousands",
     {"sep=;\nname;arrival;duration;cpu;memory\np;1,5;90;0,25;2Gi\nq;1.000;;2;\n"}},
    {"thousands after a decimal point was seen", {HEADER "p,1.5,90,0.25,2Gi\nq,\"1,000\",,2,\n"}},
    {"words for nothing", {HEADER "p,1.5,90,0.25,2Gi\nq,1000,NULL,2,N/A\n"}},
    {"units in the cells", {HEADER "p,1500ms,0:01:30,250m,2048Mi\nq,16m40s,,2e0,\n"}},
    {"units in the settings",
     {HEADER "p,1500,90000,250,2\nq,1000000,,2000,\n"},
     "units: {time: 1ms, cpu: 1m, memory: 1Gi}"},
    {"an end in place of a duration",
     {"name,arrival,end,cpu,memory\np,1.5,91.5,0.25,2Gi\nq,1000,,2,\n"}},
    {"mapped columns",
     {"id,when,duration,cpu,memory\n" ROWS},
     "columns: {name: id, arrival: When}"},
    {"a cell that spans lines",
     {"name,arrival,duration,cpu,memory,remark\np,1.5,90,0.25,2Gi,\"a "
      "\"\"b\"\",\nc\"\nq,1000,,2,,\n"},
     .note = "warning: column \"remark\" is not used"},
    {"a bad row that may be skipped",
     {HEADER "oops,soon,1,1,\n" ROWS},
     "skipBadRows: true",
     .note = "rows dropped: malformed (1)"},
};

START_TEST(a_spelling_gives_the_clean_result)
{
    struct trace_case spelling = spellings[_i];
    struct text options = {0};

    text_printf(&options, "nodes: 0, %s", spelling.options ? spelling.options : "");
    spelling.options = options.items;
    spelling.operations = PODS;
    check_trace_case(&spelling);
    text_free(&options);
}
END_TEST

#define MILLIONS "0,1,1000000\n0,1,1000000\n0,1,1000000\n0,1,1000000\n"

static const struct trace_case cases[] = {
    {"dates count from the first arrival",
     {"name,arrival,cpu\np,2025-03-01 08:30:00,1\nq,2025-03-01T09:31:00+01:00,1\n"},
     "nodes: 0",
     "0 create pod p cpu=1\n60 create pod q cpu=1\n61 end\n"},
    {"a name that is used twice",
     {"name,arrival,cpu,namespace\np,2,2,\np,1,1,default\np,3,3,other\n"},
     "nodes: 0",
     "1 create pod p cpu=1\n2 create pod p.copy2 cpu=2\n3 create pod p in=other cpu=3\n4 end\n",
     "rows repaired: name used before: given a suffix (1)"},
    {"a gang over two rows, priorities and selectors",
     {"name,arrival,cpu,job,gang,count,priority,class,nodeSelector\n"
      "boss,0,1,j,3,1,7,,disk=ssd\nhand,1,1,j,3,2,,gold,\n",
      "node,cpu,memory,count,labels\nbig,8,1Gi,2,disk=ssd\n"},
     .operations = "0 load node big-0 cpu=8 memory=1024Mi disk=ssd\n"
                   "0 load node big-1 cpu=8 memory=1024Mi disk=ssd\n"
                   "0 create group j of=3\n"
                   "0 create pod boss cpu=1 class=priority-7:7 app=j selects=ssd group=j\n"
                   "1 create pod hand-0 cpu=1 class=gold app=j group=j\n"
                   "1 create pod hand-1 cpu=1 class=gold app=j group=j\n"
                   "2 end\n"},
    {"Windows-1252",
     {"name,arrival,cpu\ncaf\xe9,0,1\n"},
     "nodes: 0",
     "0 create pod caf\xc3\xa9 cpu=1\n1 end\n"},
    {"a decimal mark that is stated",
     {"name;arrival;cpu\np;1,500;1\n"},
     "nodes: 0, decimalMark: comma",
     "1.5 create pod p cpu=1\n2.5 end\n"},

    {"a number that could be either",
     {"name;arrival;cpu\np;1,500;1\n"},
     .error = "a:2: arrival \"1,500\" could have decimals or thousands"},
    {"two decimal marks", {HEADER "p,1.5,1,\"0,5\",\n"}, .error = "another decimal mark"},
    {"memory without a unit", {HEADER "p,1,1,1,16\n"}, .error = "memory \"16\" would be bytes"},
    {"a date in a local order", {HEADER "p,01/02/2025,1,1,\n"}, .error = "is not a time such as"},
    {"a negative time", {HEADER "p,-1,1,1,\n"}, .error = "a:2: arrival \"-1\" is negative"},
    {"no arrival", {HEADER "p,,1,1,\n"}, .error = "a:2: arrival is empty"},
    {"a short row", {HEADER "p,1,1\n"}, .error = "a:2: the row has 3 fields, and the table has 5"},
    {"a long row", {HEADER "p,1,1,0,5,1Gi\n"}, .error = "a:2: the row has 6 fields"},
    {"an open quote", {HEADER "\"p,1,1,1,\n" ROWS}, .error = "a:2: a quote opens here"},
    {"a column twice", {"arrival,cpu,CPU\n1,1,2\n"}, .error = "two columns are called cpu"},
    {"a missing column", {"name,when,cpu\np,1,1\n"}, .error = "but has no column arrival"},
    {"a misspelt mapping", {HEADER ROWS}, "columns: {arival: when}", .error = "arrival"},
    {"a mapping to no column",
     {HEADER ROWS},
     "columns: {priority: rank}",
     .error = "no file has a column \"rank\""},
    {"a row of totals",
     {HEADER ROWS "Total,1001.5,90,2.25,\n"},
     .error = "a:4: this looks like a row of totals"},
    {"a spreadsheet's dates",
     {HEADER "p,45717.354,1,1,\n"},
     .note = "look like a spreadsheet's dates"},
    {"an empty memory cell", {HEADER "p,1,1,1,\n"}, .note = "request missing: taken as 0 (1)"},
    {"counts that add up past the limit",
     {"arrival,cpu,count\n" MILLIONS MILLIONS MILLIONS},
     .error = "a:12: more than 10000000 pods arrive at once"},
    {"an empty file", {""}, .error = "a: is empty"},
    {"prose", {"Dear reader\n"}, .error = "a: is in no known trace format"},
};

START_TEST(a_table_is_read_or_refused_with_the_cause)
{
    check_trace_case(&cases[_i]);
}
END_TEST

void add_tests(TCase *tests)
{
    use_scratch_directory(tests);
    tcase_add_loop_test(tests, a_spelling_gives_the_clean_result, 0, COUNT_OF(spellings));
    tcase_add_loop_test(tests, a_table_is_read_or_refused_with_the_cause, 0, COUNT_OF(cases));
}
