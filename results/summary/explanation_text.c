#include "results/summary/explanation_text.h"

#include <inttypes.h>
#include <string.h>

#include "results/text/table.h"

enum { NODES_SHOWN = 10 };

static const char *const result_names[] = {
    [RESULT_SCHEDULED] = "scheduled",
    [RESULT_UNSCHEDULABLE] = "unschedulable",
    [RESULT_ERROR] = "error",
};

static void write_json_or_null(struct text *out, const char *string)
{
    if (string)
        text_append_json(out, string);
    else
        text_append(out, "null");
}

static void write_json_strings(struct text *out, const struct string_list *strings)
{
    text_append(out, "[");
    FOR_EACH (string, *strings) {
        text_append(out, string == strings->items ? "" : ", ");
        text_append_json(out, *string);
    }
    text_append(out, "]");
}

static void write_json_node(struct text *out, const struct node_explanation *node)
{
    text_append_json(out, node->name);
    if (node->plugin) {
        text_append(out, ": {\"feasible\": false, \"plugin\": ");
        text_append_json(out, node->plugin);
        text_append(out, ", \"reasons\": ");
        write_json_strings(out, &node->reasons);
        text_append(out, "}");
        return;
    }
    text_append(out, ": {\"feasible\": true, \"scores\": {");
    FOR_EACH (score, node->scores) {
        text_append(out, score == node->scores.items ? "" : ", ");
        text_append_json(out, score->plugin);
        text_printf(out, ": %" PRId64, score->score);
    }
    text_printf(out, "}, \"total\": %" PRId64 "}", node->total);
}

void explanation_write_json(const struct explanation *explanation, struct text *out)
{
    struct text pod = {0};

    text_printf(&pod, "%s/%s", explanation->namespace, explanation->name);
    text_append(out, "{\"pod\": ");
    text_append_json(out, text_string(&pod));
    text_free(&pod);
    text_printf(
        out,
        ", \"attempt\": %" PRId64 ", \"start_ns\": %" PRId64 ", \"result\": \"%s\", \"node\": ",
        explanation->attempt_number, explanation->start_ns, result_names[explanation->result]);
    write_json_or_null(out, explanation->result == RESULT_SCHEDULED ? explanation->node : NULL);
    text_append(out, ",\n \"message\": ");
    write_json_or_null(out, explanation->message);
    text_append(out, ",\n \"nodes\": {");
    FOR_EACH (node, explanation->nodes) {
        text_append(out, node == explanation->nodes.items ? "\n  " : ",\n  ");
        write_json_node(out, node);
    }
    text_append(out, "},\n \"preemption\": ");
    if (explanation->result == RESULT_SCHEDULED || !explanation->node) {
        text_append(out, "null}\n");
        return;
    }
    text_append(out, "{\"node\": ");
    text_append_json(out, explanation->node);
    text_append(out, ", \"victims\": ");
    write_json_strings(out, &explanation->victims);
    text_append(out, "}}\n");
}

struct ranked_node {
    const struct node_explanation *node;
    bool chosen;
};

struct ranked_nodes {
    VECTOR_OF(struct ranked_node);
};

static int best_first(const void *first, const void *second)
{
    const struct ranked_node *a = first;
    const struct ranked_node *b = second;

    if (a->chosen != b->chosen)
        return COMPARE(b->chosen, a->chosen);
    if (a->node->total != b->node->total)
        return COMPARE(b->node->total, a->node->total);
    return strverscmp(a->node->name, b->node->name);
}

static void add_score_rows(struct table *table, const struct ranked_nodes *nodes, size_t shown)
{
    table_add(table, "node");
    table_add(table, "total");
    FOR_EACH (score, nodes->items[0].node->scores)
        table_add(table, score->plugin);
    table_end_row(table);
    for (size_t i = 0; i < shown; i++) {
        const struct node_explanation *node = nodes->items[i].node;

        text_printf(table_cell(table), "%s%s", node->name,
                    nodes->items[i].chosen ? " (chosen)" : "");
        text_printf(table_cell(table), "%" PRId64, node->total);
        FOR_EACH (score, node->scores)
            text_printf(table_cell(table), "%" PRId64, score->score);
        table_end_row(table);
    }
}

static void add_rejection_rows(struct table *table, const struct ranked_nodes *nodes, size_t shown)
{
    table->left_aligned = UINT64_MAX;
    table_add(table, "node");
    table_add(table, "rejected by");
    table_add(table, "because");
    table_end_row(table);
    for (size_t i = 0; i < shown; i++) {
        const struct node_explanation *node = nodes->items[i].node;

        table_add(table, node->name);
        table_add(table, node->plugin);

        struct text *reasons = table_cell(table);

        FOR_EACH (reason, node->reasons)
            text_printf(reasons, "%s%s", reason == node->reasons.items ? "" : ", ", *reason);
        table_end_row(table);
    }
}

static void write_nodes(const struct explanation *explanation, bool feasible, bool every_node,
                        struct text *out)
{
    struct ranked_nodes nodes = {0};
    struct table table = {.left_aligned = 1};

    FOR_EACH (node, explanation->nodes) {
        if (!node->plugin == feasible)
            vector_push(&nodes,
                        (struct ranked_node){node, explanation->node &&
                                                       strcmp(node->name, explanation->node) == 0});
    }
    vector_sort(&nodes, best_first);

    size_t shown = every_node ? nodes.count : MIN(nodes.count, NODES_SHOWN);

    if (feasible && nodes.count == 1) {
        text_append(out, "\nThe first or only feasible node needs no scores.\n");
    } else if (nodes.count) {
        (feasible ? add_score_rows : add_rejection_rows)(&table, &nodes, shown);
        text_append(out, "\n");
        table_finish(&table, out);
    }
    if (shown < nodes.count)
        text_printf(out, "and %zu more (--all lists them)\n", nodes.count - shown);
    vector_free(&nodes);
}

static void write_line(struct text *out, struct text *line)
{
    text_append_printable(out, text_string(line));
    text_append(out, "\n");
    text_clear(line);
}

void explanation_write_text(const struct explanation *explanation, bool every_node,
                            struct text *out)
{
    bool scheduled = explanation->result == RESULT_SCHEDULED;
    struct text line = {0};

    text_printf(&line, "%s/%s, attempt %" PRId64 " at %.3f s: %s", explanation->namespace,
                explanation->name, explanation->attempt_number,
                (double)explanation->start_ns / SECOND_NS, result_names[explanation->result]);
    if (scheduled)
        text_printf(&line, " on %s", explanation->node);
    write_line(out, &line);
    if (explanation->message) {
        text_append(&line, explanation->message);
        write_line(out, &line);
    }
    if (!scheduled && explanation->node) {
        text_printf(&line, "Nominated to %s", explanation->node);
        FOR_EACH (victim, explanation->victims)
            text_printf(&line, "%s%s",
                        victim == explanation->victims.items ? ", preempting " : ", ", *victim);
        write_line(out, &line);
    }
    if (explanation->nodes.count < explanation->cluster_size)
        text_printf(out, "The search stopped after %zu of %zu nodes.\n", explanation->nodes.count,
                    explanation->cluster_size);
    write_nodes(explanation, true, every_node, out);
    write_nodes(explanation, false, every_node, out);
    text_free(&line);
}
