#include "core/queue/in_flight.h"

#include <string.h>

void in_flight_begin(struct in_flight *flight, struct queue_entry *entry)
{
    entry->in_flight = true;
    entry->first_event = flight->log_start + flight->log.count;
    list_append(&flight->entries, &entry->age_link);
}

size_t in_flight_first_index(const struct in_flight *flight, const struct queue_entry *entry)
{
    return entry->in_flight ? entry->first_event - flight->log_start : flight->log.count;
}

static void trim(struct in_flight *flight, size_t end)
{
    for (; flight->trimmed < end; flight->trimmed++) {
        object_release(flight->log.items[flight->trimmed].event.old_object);
        object_release(flight->log.items[flight->trimmed].event.new_object);
    }
    /* Closing the gap only once it is half the log keeps the cost constant for each event. */
    if (!end || end * 2 < flight->log.count)
        return;
    flight->log.count -= end;
    memmove(flight->log.items, flight->log.items + end,
            flight->log.count * sizeof *flight->log.items);
    flight->log_start += end;
    flight->trimmed = 0;
}

void in_flight_end(struct in_flight *flight, struct queue_entry *entry)
{
    if (!entry->in_flight)
        return;
    entry->in_flight = false;
    list_remove(&flight->entries, &entry->age_link);

    const struct list_link *oldest = flight->entries.first;

    trim(flight,
         oldest ? in_flight_first_index(flight, CONTAINER_OF(oldest, struct queue_entry, age_link))
                : flight->log.count);
}

void in_flight_log(struct in_flight *flight, struct logged_event event)
{
    if (!flight->entries.count)
        return;
    object_retain(event.event.old_object);
    object_retain(event.event.new_object);
    vector_push(&flight->log, event);
    flight->peak = MAX(flight->peak, flight->log.count - flight->trimmed);
}

void in_flight_free(struct in_flight *flight)
{
    trim(flight, flight->log.count);
    vector_free(&flight->log);
}
