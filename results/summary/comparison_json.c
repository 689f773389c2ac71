#include <inttypes.h>
#include <math.h>

#include "results/summary/comparison_text.h"

static void write_strings(struct text *out, const char *lead, const char *const *strings,
                          size_t count)
{
    text_printf(out, "%s[", lead);
    for (size_t i = 0; i < count; i++)
        text_append_json_after(out, i ? ", " : "", strings[i]);
    text_append(out, "]");
}

static void write_number(struct text *out, const char *lead, double value)
{
    text_append(out, lead);
    format_json_number(out, value);
}

static void write_estimate(const struct estimate *estimate, struct text *out)
{
    write_number(out, "\"mean\": ", estimate->mean);
    if (isnan(estimate->low)) {
        text_append(out, ", \"interval\": null");
    } else {
        write_number(out, ", \"interval\": [", estimate->low);
        write_number(out, ", ", estimate->high);
        text_append(out, "]");
    }
    text_printf(out, ", \"seeds\": %zu", estimate->count);
}

static void write_figure(const struct comparison *comparison, const struct variant *variant,
                         const struct measure *measure, struct text *out)
{
    struct estimate estimate = variant_estimate(variant, measure);

    text_append_json_after(out, "\n    ", measure->figure.name);
    text_append(out, ": {");
    write_estimate(&estimate, out);
    if (variant != comparison->variants.items) {
        struct difference difference = comparison_difference(comparison, variant, measure);

        text_append(out, ", \"difference\": {");
        write_estimate(&difference.change, out);
        write_number(out, ", \"relative\": ", difference.relative);
        text_append_json_after(out, ", \"verdict\": ", verdict_name(difference.verdict));
        text_append(out, "}");
    }
    text_append(out, "}");
}

static void write_new_misses(const struct new_misses *misses, struct text *out)
{
    text_append(out, ",\n   \"newly_missed_wakeups\": ");
    if (!misses->known) {
        text_append(out, "null");
        return;
    }
    text_printf(out, "{\"pods\": %" PRId64 ", \"examples\": [", misses->pods);
    FOR_EACH (miss, misses->examples) {
        text_append(out, miss == misses->examples.items ? "" : ", ");
        text_append_json_after(out, "{\"pod\": ", miss->pod);
        text_append_json_after(out, ", \"event\": ", miss->event);
        text_append_json_after(out, ", \"plugin\": ", miss->plugin);
        text_printf(out, ", \"seed\": %" PRId64 "}", miss->seed);
    }
    text_append(out, "]}");
}

static void write_variant(const struct comparison *comparison, const struct variant *variant,
                          const struct measure_list *measures, struct text *out)
{
    text_append_json_after(out, "\n  {\"name\": ", variant->name);
    text_append_json_after(out, ", \"scenario\": ", variant->runs.items[0]->scenario);
    text_append_json_after(out, ", \"requeue\": ", variant->runs.items[0]->requeue);
    text_append(out, ",\n   \"runs\": [");
    FOR_EACH (run, variant->runs)
        text_printf(out, "%s{\"run_id\": %" PRId64 ", \"seed\": %" PRIu64 "}",
                    run == variant->runs.items ? "" : ", ", (*run)->id, (*run)->seed);
    write_strings(out, "],\n   \"changes\": ", variant->changes.items, variant->changes.count);
    write_new_misses(&variant->new_misses, out);
    text_append(out, ",\n   \"figures\": {");
    FOR_EACH (measure, *measures) {
        text_append(out, measure == measures->items ? "" : ",");
        write_figure(comparison, variant, *measure, out);
    }
    text_append(out, "}}");
}

void comparison_write_json(const struct comparison *comparison, const struct measure_list *measures,
                           struct text *out)
{
    text_append_json_after(out, "{\"baseline\": ", comparison->variants.items[0].name);
    text_printf(out, ", \"confidence\": %g", CONFIDENCE);
    write_strings(out, ",\n \"warnings\": ", comparison->warnings.items,
                  comparison->warnings.count);
    text_append(out, ",\n \"variants\": [");
    FOR_EACH (variant, comparison->variants) {
        text_append(out, variant == comparison->variants.items ? "" : ",");
        write_variant(comparison, variant, measures, out);
    }
    text_append(out, "]}\n");
}
