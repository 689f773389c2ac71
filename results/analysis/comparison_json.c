#include "results/analysis/comparison_json.h"

#include <math.h>

#include "results/text/json_writer.h"

static void write_estimate(const struct estimate *estimate, struct json_writer *json)
{
    json_real(json, "mean", estimate->mean);
    if (isnan(estimate->low)) {
        json_null(json, "interval");
    } else {
        json_open_array(json, "interval");
        json_real(json, NULL, estimate->low);
        json_real(json, NULL, estimate->high);
        json_close_array(json);
    }
    json_integer(json, "seeds", (int64_t)estimate->count);
}

static void write_figure(const struct comparison *comparison, const struct variant *variant,
                         const struct measure *measure, struct json_writer *json)
{
    struct estimate estimate = variant_estimate(variant, measure);

    json_open_object(json, measure->figure.name);
    write_estimate(&estimate, json);
    if (variant != comparison->variants.items) {
        struct difference difference = comparison_difference(comparison, variant, measure);

        json_open_object(json, "difference");
        write_estimate(&difference.change, json);
        json_real(json, "relative", difference.relative);
        json_string(json, "verdict", verdict_name(difference.verdict));
        json_close_object(json);
    }
    json_close_object(json);
}

static void write_new_misses(const struct new_misses *misses, struct json_writer *json)
{
    if (!misses->known) {
        json_null(json, "newly_missed_wakeups");
        return;
    }
    json_open_object(json, "newly_missed_wakeups");
    json_integer(json, "pods", misses->pods);
    json_open_array(json, "examples");
    FOR_EACH (miss, misses->examples) {
        json_open_object(json, NULL);
        json_string(json, "pod", miss->pod);
        json_string(json, "event", miss->event ? miss->event : "");
        json_string(json, "plugin", miss->plugin ? miss->plugin : "");
        json_integer(json, "seed", miss->seed);
        json_close_object(json);
    }
    json_close_array(json);
    json_close_object(json);
}

static void write_variant(const struct comparison *comparison, const struct variant *variant,
                          const struct measure_list *measures, struct json_writer *json)
{
    json_open_object(json, NULL);
    json_string(json, "name", variant->name);
    json_string(json, "scenario", variant->runs.items[0]->scenario);
    json_string(json, "requeue", variant->runs.items[0]->requeue);
    json_open_array(json, "runs");
    FOR_EACH (run, variant->runs) {
        json_open_object(json, NULL);
        json_integer(json, "run_id", (*run)->id);
        json_integer(json, "seed", (int64_t)(*run)->seed);
        json_close_object(json);
    }
    json_close_array(json);
    json_strings(json, "changes", variant->changes.items, variant->changes.count);
    write_new_misses(&variant->new_misses, json);
    json_open_object(json, "figures");
    FOR_EACH (measure, *measures)
        write_figure(comparison, variant, *measure, json);
    json_close_object(json);
    json_close_object(json);
}

void comparison_write_json(const struct comparison *comparison, const struct measure_list *measures,
                           struct text *out)
{
    struct json_writer json = json_begin(out, JSON_INDENTED);

    json_open_object(&json, NULL);
    json_string(&json, "baseline", comparison->variants.items[0].name);
    json_real(&json, "confidence", CONFIDENCE);
    json_strings(&json, "warnings", comparison->warnings.items, comparison->warnings.count);
    json_open_array(&json, "variants");
    FOR_EACH (variant, comparison->variants)
        write_variant(comparison, variant, measures, &json);
    json_close_array(&json);
    json_close_object(&json);
    json_end(&json);
}
