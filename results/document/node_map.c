#include <string.h>

#include "results/document/pictures.h"

enum { MOST_STRIPS = 8, MOST_COLUMNS = 48 };

/* A stretch of the sorted nodes. */
struct zone {
    const char *name;
    struct node_usage *nodes;
    size_t count;
};

struct zones {
    VECTOR_OF(struct zone);
};

static double capacity_of(const struct node_usage *node)
{
    return node->used + node->stranded + node->free;
}

static int compare_by_zone(const void *a, const void *b)
{
    return strcmp(((const struct node_usage *)a)->zone, ((const struct node_usage *)b)->zone);
}

static int compare_fullest_first(const void *a, const void *b)
{
    const struct node_usage *first = a;
    const struct node_usage *second = b;
    int order = COMPARE(first->free / capacity_of(first), second->free / capacity_of(second));

    if (!order)
        order = COMPARE(second->used / capacity_of(second), first->used / capacity_of(first));
    return order ? order : strcmp(first->name, second->name);
}

static int compare_largest_first(const void *a, const void *b)
{
    const struct zone *first = a;
    const struct zone *second = b;

    return first->count != second->count ? COMPARE(second->count, first->count)
                                         : strcmp(first->name, second->name);
}

/* Sorts the nodes by zone, and the zones by name. */
static struct zones find_zones(struct node_usage *nodes, size_t count)
{
    struct zones zones = {0};

    qsort(nodes, count, sizeof *nodes, compare_by_zone);
    for (size_t i = 0; i < count; i++) {
        if (i == 0 || compare_by_zone(&nodes[i - 1], &nodes[i]) != 0)
            vector_push(&zones, (struct zone){nodes[i].zone, &nodes[i]});
        zones.items[zones.count - 1].count++;
    }
    return zones;
}

static void join_small_zones(struct document *document, struct node_usage *nodes, size_t count)
{
    struct zones zones = find_zones(nodes, count);

    if (zones.count > MOST_STRIPS) {
        const char *others =
            document_printf(document, "the other %zu zones", zones.count - MOST_STRIPS + 1);

        vector_sort(&zones, compare_largest_first);
        for (size_t i = MOST_STRIPS - 1; i < zones.count; i++) {
            for (size_t j = 0; j < zones.items[i].count; j++)
                zones.items[i].nodes[j].zone = others;
        }
    }
    vector_free(&zones);
}

static struct sheet *new_usage_sheet(struct document *document, struct sheet model,
                                     const char *first_name, const char *first_label)
{
    struct sheet *sheet = document_new_sheet(document, model);

    sheet->palette = PALETTE_USAGE;
    sheet_add_column(sheet, first_name, first_label, COLUMN_PLAIN);
    sheet_add_column(sheet, "used", "used", COLUMN_PLAIN);
    sheet_add_column(sheet, "stranded", "stranded", COLUMN_PLAIN);
    sheet_add_column(sheet, "free", "free", COLUMN_PLAIN);
    return sheet;
}

static void add_sums(struct sheet *sheet, const struct node_usage *nodes, size_t count)
{
    struct node_usage sum = {0};

    for (const struct node_usage *node = nodes; node < nodes + count; node++) {
        sum.used += node->used;
        sum.stranded += node->stranded;
        sum.free += node->free;
    }
    sheet_add_number(sheet, UNIT_NUMBER, sum.used);
    sheet_add_number(sheet, UNIT_NUMBER, sum.stranded);
    sheet_add_number(sheet, UNIT_NUMBER, sum.free);
}

static void add_strip(struct document *document, struct sheet *sheet, const struct zone *zone)
{
    size_t columns = MIN(zone->count, MOST_COLUMNS);

    qsort(zone->nodes, zone->count, sizeof *zone->nodes, compare_fullest_first);
    for (size_t column = 0; column < columns; column++) {
        size_t first = column * zone->count / columns;
        size_t count = (column + 1) * zone->count / columns - first;
        const char *name = document_keep(document, zone->nodes[first].name, MOST_CELL_BYTES);

        sheet_add_text(sheet, count > 1
                                  ? document_printf(document, "%s and %zu more", name, count - 1)
                                  : name);
        add_sums(sheet, &zone->nodes[first], count);
        sheet_add_text(sheet, zone->name);
        sheet_add_number(sheet, UNIT_NUMBER, (double)count);
    }
}

static void add_sheets(struct document *document, struct sheet model, struct zones zones)
{
    struct sheet *sums = new_usage_sheet(document, model, "zone", "Zone");
    struct sheet *map = new_usage_sheet(document, model, "node", "Node");

    sums->form = FORM_BARS;
    map->form = FORM_NODE_MAP;
    map->name = document_printf(document, "%s_by_node", model.name);
    map->title = document_printf(document, "%s, node by node", model.title);
    map->caption = "Those with the least free come first. A column is a node, or several alike.";
    sheet_add_column(map, "zone", "Zone", COLUMN_PLAIN);
    sheet_add_column(map, "nodes", "Nodes", COLUMN_HIDDEN);
    FOR_EACH (zone, zones) {
        zone->name = document_keep(document, zone->name, MOST_CELL_BYTES);
        sheet_add_text(sums, zone->name);
        add_sums(sums, zone->nodes, zone->count);
        add_strip(document, map, zone);
    }
    /* Without a pod to measure by, a zero would claim that nothing is stranded. */
    size_t stranded = sheet_column(sums, "stranded");

    if (sheet_column_peak(sums, stranded) == 0)
        sums->columns.items[stranded].style = map->columns.items[stranded].style = COLUMN_HIDDEN;
    document_place_sheet(document, map);
    document_place_sheet(document, sums);
}

void document_add_node_map(struct document *document, struct sheet model,
                           const struct node_usage *nodes, size_t count)
{
    VECTOR(struct node_usage) copies = {0};

    for (size_t i = 0; i < count; i++) {
        struct node_usage node = nodes[i];

        /* A node may hold more than it offers. */
        node.stranded = MAX(node.stranded, 0);
        node.free = MAX(node.free, 0);
        node.zone = node.zone && *node.zone ? node.zone : "no zone";
        if (capacity_of(&node) > 0)
            vector_push(&copies, node);
    }
    if (!copies.count)
        return;
    join_small_zones(document, copies.items, copies.count);

    struct zones zones = find_zones(copies.items, copies.count);

    add_sheets(document, model, zones);
    vector_free(&zones);
    vector_free(&copies);
}
