#include "sim/pulse.h"

#include "sim/cluster/api_server.h"

/* A run is taken for a loop when this many pods are made while no input comes and no work ends. */
enum { LOOP_PODS = 50000, LOOP_PODS_PER_LIVE_POD = 20 };
/* It stands still when one simulated second without either takes this many steps. */
enum { STANDSTILL_STEPS = 1000000, STANDSTILL_STEPS_PER_OBJECT = 1000 };
/* It is taken as stuck when, for this long, nothing changes and only retries remain. */
#define STUCK_NS DAY_NS

#define SET_UNTIL "; set `until` to choose its end"

static void take_pulse(void *context, const struct change *change)
{
    struct pulse *pulse = context;
    const struct world *world = pulse->world;

    pulse->changed_ns = world_now_ns(world);
    if (change->kind != KIND_POD || change->old_pod)
        return;
    if (pulse->work_done != world->work_done)
        pulse->pods_created = 0;
    pulse->work_done = world->work_done;
    pulse->pods_created++;
    pulse->most_pods = MAX(pulse->most_pods, api_store(world->api)->of_kind[KIND_POD].count);
}

void pulse_init(struct pulse *pulse, struct world *world)
{
    *pulse = (struct pulse){.world = world};
    if (world->until_ns == NEVER)
        api_subscribe(world->api, ALL_KINDS, take_pulse, pulse);
}

static bool warn(const struct pulse *pulse, const char *cause)
{
    notes_add(pulse->world->notes, NOTE_WARNING, (struct origin){0}, 1,
              "the run was stopped, since %s", cause);
    return true;
}

bool pulse_shows_no_end(const struct pulse *pulse)
{
    const struct clock *clock = pulse->world->clock;

    if (pulse->pods_created > LOOP_PODS + LOOP_PODS_PER_LIVE_POD * pulse->most_pods)
        return warn(pulse, "it would never end: pods end and are replaced over and over" SET_UNTIL);
    if (clock->foreground_timers == 0 && clock->now_ns - pulse->changed_ns > STUCK_NS)
        return warn(pulse, "it would never end: a day of retries changed nothing" SET_UNTIL);
    if (clock_next_ns(clock) > LONGEST_NS)
        return warn(pulse, "it would last more than 50 years" SET_UNTIL);
    return false;
}

bool pulse_shows_standstill(struct pulse *pulse, uint64_t steps)
{
    const struct world *world = pulse->world;
    struct pulse_mark *mark = &pulse->mark;

    if (world_now_ns(world) - mark->at_ns >= SECOND_NS || world->work_done != mark->work_done)
        *mark =
            (struct pulse_mark){world_now_ns(world), world->work_done, steps, mark->most_objects};
    mark->most_objects = MAX(mark->most_objects, api_store(world->api)->by_name.count);
    return steps - mark->steps >
               STANDSTILL_STEPS + STANDSTILL_STEPS_PER_OBJECT * mark->most_objects &&
           warn(pulse, "its clock hardly moves: something repeats that takes no time; raise "
                       "`model.costs` or the pods' durations");
}
