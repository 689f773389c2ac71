#include "sim/cluster/admission/barrier.h"

#include "core/api/describe.h"

enum { MOST_SHARES_SEEN = 200 };

void barrier_set(struct barrier *barrier, const char *kind, symbol namespace, symbol name)
{
    vector_free(&barrier->gaps);
    *barrier = (struct barrier){kind, namespace, name, .cause = barrier->cause};
    text_clear(&barrier->cause);
}

void barrier_name(struct barrier *barrier, struct catalog *catalog, const struct object *object)
{
    barrier_set(barrier, kind_name(object->kind), object->namespace,
                symbol_intern(catalog, object->name));
    text_printf(&barrier->cause, "%s ", barrier->kind);
    describe_object(&barrier->cause, catalog, object);
}

void barrier_free(struct barrier *barrier)
{
    text_free(&barrier->cause);
    vector_free(&barrier->gaps);
    *barrier = (struct barrier){0};
}

bool shares_add(struct shares *shares, struct share share)
{
    shares->count += share.amount > 0;
    for (size_t i = 0; i < SHARES_NAMED; i++) {
        if (share.amount > shares->largest[i].amount) {
            struct share displaced = shares->largest[i];

            shares->largest[i] = share;
            share = displaced;
        }
    }
    return ++shares->seen < MOST_SHARES_SEEN;
}

void shares_write(const struct shares *shares, const struct catalog *catalog, symbol unit,
                  struct text *text)
{
    for (size_t i = 0; i < MIN(shares->count, SHARES_NAMED); i++) {
        const struct share *share = &shares->largest[i];

        text_printf(text, "%s%s %s%s%s %s", i ? ", " : " (", share->kind,
                    symbol_text(catalog, share->namespace), share->namespace ? "/" : "",
                    share->name, i ? "" : "holds ");
        describe_quantity(text, catalog, unit, share->amount);
    }
    if (shares->count)
        text_append(text, shares->count > SHARES_NAMED ? ", others the rest)" : ")");
}
