#include "sim/cluster/what_if.h"

#include "sim/manifests/manifest.h"

enum { POLICY_PREEMPTS, POLICY_NEVER };

static bool read_edit(const struct value *written, struct decoder *decoder, struct class_edit *edit,
                      struct error *error)
{
    const struct value *value = value_get(written, "value");
    const struct value *policy = value_get(written, "preemptionPolicy");
    int64_t number = 0;
    int choice = POLICY_PREEMPTS;

    if (!value_check_keys(written, NAMES("value", "preemptionPolicy"), error) ||
        !value_read_integer(value, INT32_MIN, INT32_MAX, &number, error) ||
        !value_read_choice(policy, NAMES("PreemptLowerPriority", "Never"), &choice, error))
        return false;
    *edit = (struct class_edit){
        .name = symbol_intern(decoder->catalog, written->key),
        .value = (int32_t)number,
        .sets_value = value != NULL,
        .sets_policy = policy != NULL,
        .never_preempts = choice == POLICY_NEVER,
        .origin = value_origin(written),
    };
    return true;
}

static bool read_name(const struct value *value, struct decoder *decoder, symbol *name,
                      struct error *error)
{
    const char *text = NULL;

    if (!value_read_string(value, &text, error))
        return false;
    *name = text ? symbol_intern(decoder->catalog, text) : SYMBOL_ABSENT;
    return true;
}

static bool read_reassignment(const struct value *written, struct decoder *decoder,
                              struct reassignment *rule, struct error *error)
{
    const struct value *selector = value_get(written, "selector");

    *rule = (struct reassignment){.origin = value_origin(written)};
    return value_check_keys(written, NAMES("namespace", "selector", "from", "to"), error) &&
           value_require(written, "to", error) &&
           read_name(value_get(written, "to"), decoder, &rule->to, error) &&
           read_name(value_get(written, "from"), decoder, &rule->from, error) &&
           read_name(value_get(written, "namespace"), decoder, &rule->namespace, error) &&
           (!selector ||
            (value_check_keys(selector, NAMES("matchLabels", "matchExpressions"), error) &&
             manifest_read_selector(decoder, selector, &rule->selector, error)));
}

bool what_if_read(const struct value *section, struct decoder *decoder, struct what_if *what_if,
                  struct error *error)
{
    const struct value *edits = value_get(section, "priorityClasses");
    const struct value *rules = value_get(section, "reassign");

    if (!section)
        return true;
    if (!value_check_keys(section, NAMES("priorityClasses", "reassign"), error) ||
        !value_expect(edits, VALUE_MAP, error) || !value_expect(rules, VALUE_LIST, error))
        return false;
    vector_extend(&what_if->edits, edits ? edits->count : 0);
    vector_extend(&what_if->reassignments, rules ? rules->count : 0);
    for (size_t i = 0; edits && i < edits->count; i++) {
        if (!read_edit(&edits->items[i], decoder, &what_if->edits.items[i], error))
            return false;
    }
    for (size_t i = 0; rules && i < rules->count; i++) {
        if (!read_reassignment(&rules->items[i], decoder, &what_if->reassignments.items[i], error))
            return false;
    }
    return true;
}

const struct reassignment *what_if_reassignment(struct what_if *what_if, symbol namespace,
                                                struct labels labels, symbol class_name)
{
    FOR_EACH (rule, what_if->reassignments) {
        if ((rule->namespace == SYMBOL_ABSENT || rule->namespace == namespace) &&
            (rule->from == SYMBOL_ABSENT || rule->from == class_name) &&
            selector_matches(rule->selector, labels)) {
            rule->used = true;
            return rule;
        }
    }
    return NULL;
}

const struct class_edit *what_if_edit(struct what_if *what_if, symbol class_name)
{
    FOR_EACH (edit, what_if->edits) {
        if (edit->name == class_name) {
            edit->used = true;
            return edit;
        }
    }
    return NULL;
}

void what_if_note_unused(const struct what_if *what_if, struct decoder *decoder)
{
    FOR_EACH (edit, what_if->edits) {
        if (!edit->used)
            notes_add(decoder->notes, NOTE_WARNING, edit->origin, 1,
                      "whatIf edits the PriorityClass %s, which no pod has",
                      symbol_text(decoder->catalog, edit->name));
    }
    FOR_EACH (rule, what_if->reassignments) {
        if (!rule->used)
            notes_add(decoder->notes, NOTE_WARNING, rule->origin, 1,
                      "a whatIf rule that reassigns pods to %s covers no pod",
                      symbol_text(decoder->catalog, rule->to));
    }
}

void what_if_free(struct what_if *what_if)
{
    vector_free(&what_if->edits);
    vector_free(&what_if->reassignments);
}
