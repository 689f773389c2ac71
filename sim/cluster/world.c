#include "sim/cluster/world.h"

#include "sim/extensions/libraries.h"

/* Where the input has no timestamps: the start of Monday, 1 January 2024. */
#define DEFAULT_EPOCH_NS (INT64_C(1704067200) * SECOND_NS)

int64_t world_epoch_ns(const struct world *world)
{
    return world->decoder->epoch_ns == NEVER ? DEFAULT_EPOCH_NS : world->decoder->epoch_ns;
}

void world_emit_row(const struct world *world, const char *table, const struct cell *cells,
                    size_t count)
{
    struct record record = {RECORD_ROW, world_now_ns(world), .row = {table, cells, count}};

    recorder_emit(world->recorder, &record);
}

void world_emit_total(const struct world *world, const char *name, double value)
{
    struct record record = {RECORD_TOTAL, world_now_ns(world), .total = {name, value}};

    recorder_emit(world->recorder, &record);
}

void world_note_missing_target(const struct world *world, const struct operation *operation)
{
    if (!operation->target_may_be_gone)
        notes_add(world->notes, NOTE_WARNING, operation->origin, 1,
                  "an event did nothing, since the %s that it names did not exist at that time",
                  known_kind_name(operation->kind));
}
