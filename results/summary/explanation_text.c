#include "results/summary/explanation_text.h"

#include <inttypes.h>
#include <string.h>

#include "results/text/json_writer.h"
#include "results/text/table.h"

enum { NODES_SHOWN = 10 };

static const char *const result_names[] = {
    [RESULT_SCHEDULED] = "scheduled",
    [RESULT_UNSCHEDULABLE] = "unschedulable",
    [RESULT_ERROR] = "error",
};

static void write_json_node(const struct node_explanation *node, struct json_writer *json)
{
    json_open_object(json, node->name);
    json_bool(json, "feasible", !node->plugin);
    if (node->plugin) {
        json_string(json, "plugin", node->plugin);
        json_strings(json, "reasons", (const char *const *)node->reasons.items,
                     node->reasons.count);
    } else {
        json_open_object(json, "scores");
        FOR_EACH (score, node->scores)
            json_integer(json, score->plugin, score->score);
        json_close_object(json);
        json_integer(json, "total", node->total);
    }
    json_close_object(json);
}

static void write_json_preemption(const struct explanation *explanation, struct json_writer *json)
{
    if (explanation->result == RESULT_SCHEDULED || !explanation->node) {
        json_null(json, "preemption");
        return;
    }
    json_open_object(json, "preemption");
    json_string(json, "node", explanation->node);
    json_strings(json, "victims", (const char *const *)explanation->victims.items,
                 explanation->victims.count);
    json_close_object(json);
}

static void write_json_devices(const struct explanation *explanation, struct json_writer *json)
{
    if (!explanation->devices.count || explanation->result != RESULT_SCHEDULED)
        return;
    json_open_array(json, "devices");
    FOR_EACH (given, explanation->devices) {
        json_open_object(json, NULL);
        json_string(json, "claim", given->claim);
        json_string(json, "request", given->request);
        json_string(json, "device", given->device);
        json_close_object(json);
    }
    json_close_array(json);
}

void explanation_write_json(const struct explanation *explanation, struct text *out)
{
    struct json_writer json = json_begin(out, JSON_INDENTED);
    struct text pod = {0};

    text_printf(&pod, "%s/%s", explanation->namespace, explanation->name);
    json_open_object(&json, NULL);
    json_string(&json, "pod", text_string(&pod));
    json_integer(&json, "attempt", explanation->attempt_number);
    json_integer(&json, "start_ns", explanation->start_ns);
    json_string(&json, "result", result_names[explanation->result]);
    json_string(&json, "node", explanation->result == RESULT_SCHEDULED ? explanation->node : NULL);
    json_string(&json, "message", explanation->message);
    json_string(&json, "cause", explanation->cause);
    json_open_object(&json, "nodes");
    FOR_EACH (node, explanation->nodes)
        write_json_node(node, &json);
    json_close_object(&json);
    write_json_preemption(explanation, &json);
    write_json_devices(explanation, &json);
    json_close_object(&json);
    json_end(&json);
    text_free(&pod);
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

void explanation_write_cause(const struct explanation *explanation, const char *lead,
                             struct text *out)
{
    struct text line = {0};

    for (const char *rest = explanation->cause; rest && *rest;) {
        size_t length = strcspn(rest, "\n");

        text_append(&line, rest == explanation->cause ? lead : "  ");
        text_append_bytes(&line, rest, length);
        write_line(out, &line);
        rest += length + (rest[length] == '\n');
    }
    text_free(&line);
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
    explanation_write_cause(explanation, "Why: ", out);
    if (explanation->message) {
        text_append(&line, explanation->message);
        write_line(out, &line);
    }
    for (size_t i = 0; scheduled && i < explanation->devices.count; i++) {
        const struct given_device *given = &explanation->devices.items[i];

        text_printf(&line, "It gets %s for %s", given->device, given->request);
        if (given->claim)
            text_printf(&line, " of the claim %s", given->claim);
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
