#include "sim/cluster/boot.h"

#include "sim/cluster/api/api_server.h"
#include "sim/cluster/costs/ledger.h"

#define DAEMON_LEAD_NS (5 * SECOND_NS)

static void register_node(void *context)
{
    struct boot *boot = context;
    struct world *world = boot->world;
    struct node *node = object_clone(boot->node);

    node->unschedulable = true;
    if (boot->registers)
        boot->registers(boot);
    if (api_create(world->api, node) == HTTP_CREATED)
        return;
    notes_add(world->notes, NOTE_WARNING, boot->origin, 1,
              "launched nodes were lost, since other nodes had taken their names");
    boot_close(boot);
    boot->ends(boot);
}

static void open_node(void *context)
{
    struct boot *boot = context;
    struct api_server *api = boot->world->api;
    const struct node *node = api_node(api, boot->node->name);

    if (node) {
        struct node *next = object_clone(node);

        next->unschedulable = false;
        api_update(api, next);
    }
    boot_close(boot);
    boot->ends(boot);
}

void boot_start(struct boot *boot, const struct node *node, int64_t boot_ns)
{
    struct clock *clock = boot->world->clock;

    boot->node = object_retain(node);
    boot->registration = (struct timer){.fire = register_node, .context = boot};
    boot->readiness = (struct timer){.fire = open_node, .context = boot};
    timer_set(clock, &boot->registration, clock->now_ns + boot_ns - DAEMON_LEAD_NS);
    timer_set(clock, &boot->readiness, clock->now_ns + boot_ns);
    ledger_charge(boot->world->ledger, node);
}

void boot_close(struct boot *boot)
{
    if (!boot->node)
        return;
    timer_cancel(boot->world->clock, &boot->registration);
    timer_cancel(boot->world->clock, &boot->readiness);
    object_release(boot->node);
    boot->node = NULL;
}
