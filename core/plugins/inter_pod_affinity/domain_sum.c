#include "core/plugins/inter_pod_affinity/domain_sum.h"

struct domain_column *domain_sum_append(struct domain_sum *sum, const struct topology *topology,
                                        struct tally *tally)
{
    vector_extend(&sum->storage, sum->count + 1);
    sum->items = sum->storage.items;

    struct domain_column *column = &sum->items[sum->count++];

    column->domain_of = topology->domain_of.items;
    column->weight = 1;
    column->shared = false;
    tally_view_show(&column->view, tally, topology->domains.count);
    return column;
}

void domain_sum_add(struct domain_sum *sum, const struct topology *topology, struct tally *tally,
                    int32_t weight)
{
    bool shares = !tally_is_dense(tally);

    if (!tally->total)
        return;
    FOR_EACH (column, *sum) {
        if (shares && column->shared && column->weight == weight &&
            column->domain_of == topology->domain_of.items) {
            tally_view_add(&column->view, tally);
            return;
        }
    }

    struct domain_column *column = domain_sum_append(sum, topology, tally);

    column->weight = weight;
    column->shared = shares;
}

void domain_sum_free(struct domain_sum *sum)
{
    FOR_EACH (column, sum->storage)
        tally_view_free(&column->view);
    vector_free(&sum->storage);
}
