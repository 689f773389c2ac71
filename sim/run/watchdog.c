#include "sim/run/watchdog.h"

#include "sim/cluster/api/api_server.h"

/* A run is taken for a loop when this many pods are made while no input comes and no work ends. */
enum { LOOP_PODS = 50000, LOOP_PODS_PER_LIVE_POD = 20 };
/* It stands still when one simulated second without either takes this many steps. */
enum { STANDSTILL_STEPS = 1000000, STANDSTILL_STEPS_PER_OBJECT = 1000 };
/* It is taken as stuck when, for this long, nothing changes and only retries remain. */
#define STUCK_NS DAY_NS

#define SET_UNTIL "; set `until` to choose its end"

static void watch_change(void *context, const struct change *change)
{
    struct watchdog *watchdog = context;
    const struct world *world = watchdog->world;

    watchdog->changed_ns = world_now_ns(world);
    if (change->kind != KIND_POD || change->old_pod)
        return;
    if (watchdog->work_done != world->work_done)
        watchdog->pods_created = 0;
    watchdog->work_done = world->work_done;
    watchdog->pods_created++;
    watchdog->most_pods = MAX(watchdog->most_pods, api_store(world->api)->of_kind[KIND_POD].count);
}

void watchdog_init(struct watchdog *watchdog, struct world *world)
{
    *watchdog = (struct watchdog){.world = world};
    if (world->until_ns == NEVER)
        api_subscribe(world->api, ALL_KINDS, watch_change, watchdog);
}

static bool warn(const struct watchdog *watchdog, const char *cause)
{
    notes_add(watchdog->world->notes, NOTE_WARNING, (struct origin){0}, 1,
              "the run was stopped, since %s", cause);
    return true;
}

bool watchdog_shows_no_end(const struct watchdog *watchdog, const struct scheduler *scheduler)
{
    const struct clock *clock = watchdog->world->clock;

    if (watchdog->pods_created > LOOP_PODS + LOOP_PODS_PER_LIVE_POD * watchdog->most_pods)
        return warn(watchdog,
                    "it would never end: pods end and are replaced over and over" SET_UNTIL);
    if (clock->foreground_timers == 0 && clock->now_ns - watchdog->changed_ns > STUCK_NS)
        return warn(watchdog, "it would never end: a day of retries changed nothing" SET_UNTIL);
    if (clock->foreground_timers == 1 && clock->now_ns - watchdog->changed_ns > HOUR_NS &&
        scheduler_is_swamped(scheduler))
        return warn(
            watchdog,
            "it would never end: waiting pods come up for a retry faster than the "
            "scheduler can try them, and those of low priority may never get a turn" SET_UNTIL);
    if (clock_next_ns(clock) > LONGEST_NS)
        return warn(watchdog, "it would last more than 50 years" SET_UNTIL);
    return false;
}

bool watchdog_shows_standstill(struct watchdog *watchdog, uint64_t steps)
{
    const struct world *world = watchdog->world;
    struct watchdog_mark *mark = &watchdog->mark;

    if (world_now_ns(world) - mark->at_ns >= SECOND_NS || world->work_done != mark->work_done)
        *mark = (struct watchdog_mark){world_now_ns(world), world->work_done, steps,
                                       mark->most_objects};
    mark->most_objects = MAX(mark->most_objects, api_store(world->api)->by_name.count);
    return steps - mark->steps >
               STANDSTILL_STEPS + STANDSTILL_STEPS_PER_OBJECT * mark->most_objects &&
           warn(watchdog, "its clock hardly moves: something repeats that takes no time; raise "
                          "`model.costs` or the pods' durations");
}
