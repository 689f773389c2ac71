#include "sim/traces/replay/objects.h"

#include <stdio.h>
#include <string.h>

#define JOB_LABEL "app"
#define GPU_MODEL_LABEL "nvidia.com/gpu.product"
#define RDMA_RESOURCE "schedsim/rdma"

static struct labels with_label(struct catalog *catalog, struct labels labels, const char *key,
                                const char *value)
{
    return labels_with(catalog, labels, symbol_intern(catalog, key), symbol_intern(catalog, value));
}

static struct labels with_written_labels(struct catalog *catalog, struct labels labels,
                                         const char *written)
{
    if (!*written)
        return labels;

    char *copy = memory_copy_string(written);

    for (char *rest = copy, *value; (value = strsep(&rest, ",; \n"));) {
        const char *key = strsep(&value, "=");

        if (*key)
            labels = with_label(catalog, labels, key, value ? value : "");
    }
    free(copy);
    return labels;
}

static struct resources resources_of(struct catalog *catalog, const int64_t *amounts)
{
    struct resources resources = {amounts[AMOUNT_CPU_MILLI], amounts[AMOUNT_MEMORY_BYTES]};

    if (amounts[AMOUNT_GPU_MILLI] >= MILLI)
        resources_set(catalog, &resources, SYMBOL_GPU,
                      (amounts[AMOUNT_GPU_MILLI] + MILLI - 1) / MILLI);
    if (amounts[AMOUNT_DISK_BYTES])
        resources_set(catalog, &resources, SYMBOL_EPHEMERAL_STORAGE, amounts[AMOUNT_DISK_BYTES]);
    if (amounts[AMOUNT_RDMA_PERCENT])
        resources_set(catalog, &resources, symbol_intern(catalog, RDMA_RESOURCE),
                      amounts[AMOUNT_RDMA_PERCENT]);
    return resources;
}

struct node *node_of_machine(struct catalog *catalog, const struct trace *trace,
                             const struct machine *machine)
{
    static const char *const label_keys[MACHINE_LABELS] = {
        [MACHINE_NAME] = "kubernetes.io/hostname",
        [MACHINE_GPU_MODEL] = GPU_MODEL_LABEL,
        [MACHINE_ZONE] = "topology.kubernetes.io/zone",
        [MACHINE_RACK] = "topology.kubernetes.io/rack",
        [MACHINE_TYPE] = "node.kubernetes.io/instance-type",
    };
    struct node *node = node_new(catalog, machine->texts[MACHINE_NAME]);
    int64_t amounts[AMOUNT_COUNT];

    for (size_t i = 0; i < COUNT_OF(label_keys); i++) {
        if (*machine->texts[i])
            node->labels = with_label(catalog, node->labels, label_keys[i], machine->texts[i]);
    }
    node->labels = with_written_labels(catalog, node->labels, machine->texts[MACHINE_LABELS]);
    for (enum amount i = 0; i < AMOUNT_COUNT; i++)
        amounts[i] = replay_capacity(trace, machine, i);
    node->allocatable = resources_of(catalog, amounts);
    node->pod_limit = trace->options.pods_per_node;
    node->conditions = labels_with(catalog, node->conditions, SYMBOL_READY, SYMBOL_TRUE);
    return node;
}

static void require_gpu_model(struct catalog *catalog, struct pod_shape *draft, const char *written)
{
    struct requirement requirement = {symbol_intern(catalog, GPU_MODEL_LABEL), SELECT_IN};
    struct node_term term = {0};
    VECTOR(symbol) models = {0};
    char *copy = memory_copy_string(written);

    for (char *rest = copy, *name; (name = strsep(&rest, "|"));) {
        symbol model = symbol_intern(catalog, name);

        if (!symbols_contain((struct symbols){models.items, models.count}, model))
            vector_push(&models, model);
    }
    slice_intern(catalog, &requirement.values, models.items, models.count);
    slice_intern(catalog, &term.labels, &requirement, 1);
    slice_intern(catalog, &draft->node_affinity.required, &term, 1);
    vector_free(&models);
    free(copy);
}

static void require_own_node(struct catalog *catalog, struct pod_shape *draft, const char *job)
{
    struct labels of_job = with_label(catalog, (struct labels){0}, JOB_LABEL, job);
    struct pod_term term = {
        .selector = selector_with_labels(catalog, (struct selector){0}, of_job),
        .namespace_selector = selector_of_nothing(),
        .topology_key = SYMBOL_HOSTNAME,
    };

    slice_intern(catalog, &term.namespaces, &draft->namespace, 1);
    slice_intern(catalog, &draft->anti_affinity.required, &term, 1);
}

static void join_job(struct catalog *catalog, struct pod_shape *draft, const struct task *task)
{
    const char *job = task->texts[TASK_JOB];

    draft->owner = (struct owner){symbol_intern(catalog, "Job"), symbol_intern(catalog, job)};
    draft->labels = with_label(catalog, draft->labels, JOB_LABEL, job);
    if (task->gang_size > 1)
        draft->group = draft->owner.name;
    if (task->one_per_node)
        require_own_node(catalog, draft, job);
}

const struct pod_shape *shape_of_task(struct catalog *catalog, const struct trace *trace,
                                      const struct task *task)
{
    const char *const *texts = task->texts;
    struct pod_shape draft = shape_draft(
        *texts[TASK_NAMESPACE] ? symbol_intern(catalog, texts[TASK_NAMESPACE]) : SYMBOL_DEFAULT);

    shape_set_requests(&draft, resources_of(catalog, task->amounts));
    if (task->amounts[AMOUNT_GPU_MILLI] < MILLI)
        draft.gpu_share_milli = task->amounts[AMOUNT_GPU_MILLI];
    draft.priority = task->priority;
    draft.priority_class = symbol_intern(catalog, texts[TASK_PRIORITY_CLASS]);
    draft.flags |= task->takes_class_priority ? 0 : SHAPE_PRIORITY_WRITTEN;
    if (*texts[TASK_JOB])
        join_job(catalog, &draft, task);
    draft.labels = with_written_labels(catalog, draft.labels, texts[TASK_LABELS]);
    draft.node_selector =
        with_written_labels(catalog, draft.node_selector, texts[TASK_NODE_SELECTOR]);
    if (*texts[TASK_GPU_MODELS] && !trace->is_sized)
        require_gpu_model(catalog, &draft, texts[TASK_GPU_MODELS]);
    return shape_intern(catalog, &draft);
}

struct pod *pod_of_task(struct catalog *catalog, const struct task *task,
                        const struct pod_shape *shape, int32_t replica)
{
    const char *name = task->texts[TASK_NAME];
    char numbered[TRACE_NAME_BYTES];

    if (task->replicas > 1) {
        snprintf(numbered, sizeof numbered, "%s-%d", name, replica);
        name = numbered;
    }

    struct pod *pod = pod_new(name, shape_retain(shape));

    pod->duration_ns = task->duration_ns;
    pod->real_wait_ns = task->running ? NEVER : task->real_wait_ns;
    pod->real_node = symbol_intern(catalog, task->texts[TASK_REAL_NODE]);
    return pod;
}

struct pod_group *group_of_task(const struct task *task, const struct pod_shape *shape)
{
    struct pod_group *group =
        object_new(KIND_POD_GROUP, sizeof *group, shape->namespace, task->texts[TASK_JOB]);

    group->form = GROUP_IN_TREE;
    group->min_count = task->gang_size;
    group->timeout_ns = NEVER;
    group->priority_class = shape->priority_class;
    group->priority = shape->priority;
    group->has_priority = !task->takes_class_priority;
    group->disrupted_together = true;
    return group;
}
