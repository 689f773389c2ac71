"""The cases of the `controllers` suite. They share a cluster: only node n1 may be in several."""

from __future__ import annotations

from typing import Any

from kubelab.api import Json
from kubelab.timelines.story import Story
from kubelab.timelines.vocabulary import (
    annotated,
    create,
    delete,
    evict,
    grace,
    labels,
    manifest,
    merged,
    node,
    on,
    patch,
    pod,
    selects,
    spec,
    status,
    taints,
    terminate,
    tolerates,
)

STEP_SECONDS = 600
DAY_SECONDS = 86400
LINGERS = grace(DAY_SECONDS)
NEVER_READY = annotated(**{"schedsim/startup": "1d"})
SUCCEEDS = annotated(**{"schedsim/duration": "1s"})
HASHED = labels(**{"pod-template-hash": "abc"})
#: The Job controller counts the failure of such pods only.
TRACKED_BY_JOB = {"metadata": {"finalizers": ["batch.kubernetes.io/job-tracking"]}}
API_VERSIONS = {"Job": "batch/v1"}


def image(version: int) -> Json:
    return {"container": {"image": f"app:v{version}"}}


def template(app: str, *traits: Json) -> Json:
    made = pod(app, labels(app=app), image(1), *traits)
    del made["metadata"]["name"]
    return spec(template={"metadata": made["metadata"], "spec": made["spec"]})


def workload(kind: str, name: str, *traits: Json, **fields: Any) -> Json:
    """Its pods have the label app=`name`; `traits` are theirs."""
    if kind == "Job":
        traits += (spec(restartPolicy="Never"),)
    else:
        fields = {"selector": {"matchLabels": {"app": name}}, **fields}
    version = API_VERSIONS.get(kind, "apps/v1")
    return manifest(version, kind, name, spec(**fields), template(name, *traits))


def owned_by(kind: str, name: str) -> Json:
    version = API_VERSIONS.get(kind, "apps/v1")
    owner = {"apiVersion": version, "kind": kind, "name": name, "controller": True}
    return {"metadata": {"ownerReferences": [owner]}}


def running(name: str, app: str, *traits: Json, ready: bool = True) -> Json:
    health = status(phase="Running", conditions=[{"type": "Ready", "status": str(ready)}])
    return pod(name, labels(app=app), image(1), on("n1"), health, *traits)


def family(
    kind: str, name: str, pods: int, *traits: Json, unready: int = 0, **fields: Any
) -> list[Json]:
    """A workload with running pods `name`-0, `name`-1 and so on; the last ones are unready."""
    fields.setdefault("parallelism" if kind == "Job" else "replicas", pods)
    extra = TRACKED_BY_JOB if kind == "Job" else {}
    if kind == "Job":
        fields |= {"manualSelector": True, "selector": {"matchLabels": {"app": name}}}
    return [workload(kind, name, *traits, **fields)] + [
        running(f"{name}-{i}", name, owned_by(kind, name), extra, *traits, ready=i < pods - unready)
        for i in range(pods)
    ]


def budget(name: str, *apps: str, **fields: Any) -> Json:
    selector = {"matchExpressions": [{"key": "app", "operator": "In", "values": list(apps)}]}
    return manifest("policy/v1", "PodDisruptionBudget", name, spec(selector=selector, **fields))


def budgets(*apps: str) -> list[Json]:
    """One of each form, around the edges of rounding."""
    amounts: list[int | str] = [0, 2, 9, "0%", "30%", "50%", "100%"]
    return [budget("neither", *apps)] + [
        budget(f"{key[:3]}-{amount}".replace("%", "-percent"), *apps, **{key: amount})
        for key in ("minAvailable", "maxUnavailable")
        for amount in amounts
    ]


def change(kind: str, name: str, *traits: Json) -> Json:
    """Give a workload a template with these traits."""
    keeps_ready = annotated(**{"schedsim/startup": "0s"})
    return patch(kind, name, template(name, keeps_ready, *traits))


def resize(kind: str, name: str, replicas: int) -> Json:
    return patch(kind, name, spec(replicas=replicas))


def rolling(**limits: int | str) -> Json:
    return {"type": "RollingUpdate", "rollingUpdate": limits}


def story(name: str, summary: str, objects: list[Json], *events: Json) -> Story:
    model = {"podStartup": "0s"}
    return Story(name, summary, [node("n1"), *objects], list(events), (), STEP_SECONDS, {}, model)


def stuck_rollout(name: str, summary: str, replicas: int, **limits: int | str) -> Story:
    return story(
        name,
        summary,
        [
            workload("Deployment", "web", replicas=replicas, strategy=rolling(**limits)),
            budget("web", "web", maxUnavailable="30%"),
        ],
        change("Deployment", "web", image(2), NEVER_READY),
        resize("Deployment", "web", replicas + 5),
        change("Deployment", "web", image(3)),
    )


def daemon_nodes(name: str, count: int) -> list[Json]:
    return [node(f"{name}{i}", labels(group=name)) for i in range(count)]


BRIEFLY = {"key": "gpu", "operator": "Exists", "effect": "NoExecute", "tolerationSeconds": 1}
LENIENT = {
    "rules": [
        {"action": "Ignore", "onPodConditions": [{"type": "DisruptionTarget", "status": "True"}]}
    ]
}

STORIES = [
    story(
        "budget-replica-set",
        "Every form of budget over a ReplicaSet with unready and terminating pods.",
        [*family("ReplicaSet", "web", 7, LINGERS, unready=2), *budgets("web")],
        terminate("web-0"),
        resize("ReplicaSet", "web", 11),
        resize("ReplicaSet", "web", 0),
    ),
    story(
        "budget-several-owners",
        "The scales of owners add up, and a pod without one adds nothing.",
        [
            workload("Deployment", "web", replicas=4),
            workload("StatefulSet", "db", replicas=3),
            running("bare", "bare"),
            *budgets("web", "db", "bare"),
        ],
        change("Deployment", "web", image(2), NEVER_READY),
        delete("StatefulSet", "db"),
    ),
    story(
        "budget-bare-pods",
        "Without owners, only a whole number in minAvailable allows anything.",
        [*(running(f"bare-{i}", "bare") for i in range(4)), *budgets("bare")],
        patch("Pod", "bare-0", labels(app="other")),
        patch("Pod", "bare-1", status(phase="Succeeded", conditions=[])),
    ),
    story(
        "budget-without-scale",
        "A Job has no scale, so budgets that need one allow nothing.",
        [workload("Job", "work", parallelism=4, completions=4), *budgets("work")],
        patch("Job", "work", spec(parallelism=2)),
    ),
    story(
        "budget-returns",
        "A spent budget returns when the replacement is Ready, and not before.",
        [
            *family("ReplicaSet", "quick", 3),
            *family("ReplicaSet", "slow", 3, NEVER_READY),
            budget("quick", "quick", maxUnavailable=1),
            budget("slow", "slow", maxUnavailable=1),
        ],
        evict("quick-0"),
        evict("quick-1"),
        evict("slow-0"),
        evict("slow-1"),
        patch("PodDisruptionBudget", "slow", spec(maxUnavailable=2)),
        evict("slow-1"),
    ),
    story(
        "replica-set-overlaps",
        "A ReplicaSet replaces a pod while it terminates, and one that leaves its selector.",
        family("ReplicaSet", "web", 3, LINGERS),
        evict("web-0"),
        delete("Pod", "web-0"),
        patch("Pod", "web-1", labels(app="debug")),
        delete("ReplicaSet", "web"),
    ),
    story(
        "replica-set-adopts",
        "A ReplicaSet adopts the pods that it selects, and sheds unready ones first.",
        [
            workload("ReplicaSet", "web", replicas=4),
            running("a", "web"),
            running("b", "web", ready=False),
            running("c", "web"),
        ],
        resize("ReplicaSet", "web", 3),
        evict("a"),
    ),
    story(
        "deployment-dump",
        "A Deployment with its ReplicaSet and pods makes nothing twice.",
        [
            workload("Deployment", "web", replicas=3),
            merged(
                workload("ReplicaSet", "web-abc", replicas=3),
                spec(selector={"matchLabels": {"app": "web", "pod-template-hash": "abc"}}),
                template("web", HASHED),
                labels(app="web"),
                owned_by("Deployment", "web"),
            ),
            *(
                running(f"web-{i}", "web", HASHED, owned_by("ReplicaSet", "web-abc"))
                for i in range(3)
            ),
        ],
        evict("web-0"),
        resize("Deployment", "web", 5),
        change("Deployment", "web", image(2)),
        delete("Deployment", "web"),
    ),
    stuck_rollout("rollout-default", "A rollout that stalls, is scaled, and is replaced.", 10),
    stuck_rollout("rollout-no-surge", "The same without surge.", 7, maxSurge=0, maxUnavailable=3),
    stuck_rollout(
        "rollout-no-gap", "The same with no pod to spare.", 5, maxSurge="50%", maxUnavailable=0
    ),
    stuck_rollout(
        "rollout-rounds-to-nothing",
        "Limits that both round to 0 let one pod go.",
        3,
        maxSurge=0,
        maxUnavailable="10%",
    ),
    story(
        "deployment-recreate",
        "Recreate waits until the old pods are gone.",
        [
            workload("Deployment", "quick", replicas=3, strategy={"type": "Recreate"}),
            workload("Deployment", "slow", LINGERS, replicas=3, strategy={"type": "Recreate"}),
        ],
        change("Deployment", "quick", image(2)),
        change("Deployment", "slow", image(2)),
    ),
    story(
        "deployment-paused",
        "A paused Deployment scales, and does not roll.",
        [workload("Deployment", "web", replicas=3)],
        patch("Deployment", "web", spec(paused=True)),
        change("Deployment", "web", image(2)),
        resize("Deployment", "web", 5),
        patch("Deployment", "web", spec(paused=False)),
    ),
    story(
        "stateful-set-waits",
        "A StatefulSet's pod comes back once it is gone, and only after those before it.",
        [workload("StatefulSet", "db", LINGERS, replicas=3)],
        evict("db-0"),
        delete("Pod", "db-2"),
        delete("Pod", "db-0"),
        resize("StatefulSet", "db", 1),
        delete("Pod", "db-2"),
    ),
    story(
        "stateful-set-parallel",
        "Under Parallel, no pod waits for another.",
        [
            workload("StatefulSet", "ordered", NEVER_READY, replicas=3),
            workload(
                "StatefulSet",
                "db",
                NEVER_READY,
                LINGERS,
                replicas=3,
                podManagementPolicy="Parallel",
            ),
        ],
        delete("Pod", "db-2"),
        resize("StatefulSet", "db", 1),
    ),
    story(
        "stateful-set-rolls",
        "An update goes from the top down to the partition, and stops at an unready pod.",
        [workload("StatefulSet", "db", replicas=4, updateStrategy=rolling(partition=2))],
        change("StatefulSet", "db", image(2)),
        delete("Pod", "db-0"),
        patch("StatefulSet", "db", spec(updateStrategy=rolling(partition=0))),
        change("StatefulSet", "db", image(3), NEVER_READY),
    ),
    story(
        "daemon-set-follows-nodes",
        "A DaemonSet follows labels and taints, and passes over a cordon.",
        [
            *daemon_nodes("a", 3),
            workload("DaemonSet", "agent", selects(group="a")),
            workload("DaemonSet", "hardy", selects(group="a"), tolerates("gpu")),
        ],
        create(node("a3", labels(group="a"), spec(unschedulable=True))),
        create(node("a4", labels(group="a"), taints("gpu"))),
        patch("Node", "a0", taints("gpu")),
        patch("Node", "a1", taints("gpu", effect="NoExecute")),
        patch("Node", "a2", labels(group="none")),
        patch("Node", "a1", taints()),
    ),
    story(
        "daemon-set-waits",
        "A DaemonSet's pod comes back on its node once it is gone.",
        [
            *daemon_nodes("b", 2),
            # A rolling update would replace the pod, which has no controller-revision-hash.
            workload(
                "DaemonSet",
                "agent",
                selects(group="b"),
                LINGERS,
                updateStrategy={"type": "OnDelete"},
            ),
            running("agent-0", "agent", on("b0"), owned_by("DaemonSet", "agent"), LINGERS),
        ],
        evict("agent-0"),
        delete("Pod", "agent-0"),
    ),
    story(
        "daemon-set-rolls",
        "An update takes one node at a time, and mends a pod that is not available first.",
        [*daemon_nodes("c", 3), workload("DaemonSet", "agent", selects(group="c"))],
        change("DaemonSet", "agent", selects(group="c"), image(2)),
        change("DaemonSet", "agent", selects(group="c"), image(3), NEVER_READY),
        change("DaemonSet", "agent", selects(group="c"), image(4)),
    ),
    story(
        "job-completes",
        "Jobs run their completions, or one round if they name none.",
        [
            workload("Job", "five", SUCCEEDS, parallelism=2, completions=5),
            workload("Job", "queue", SUCCEEDS, parallelism=3),
            workload("Job", "wide", parallelism=5, completions=2),
            workload("Job", "held", parallelism=2, suspend=True),
        ],
        patch("Job", "held", spec(suspend=False)),
        patch("Job", "wide", spec(parallelism=1)),
    ),
    story(
        "job-replaces",
        "A Job replaces a terminating pod, or by policy only a pod that has ended.",
        [
            *family("Job", "eager", 2, LINGERS, completions=2),
            *family("Job", "patient", 2, LINGERS, completions=2, podReplacementPolicy="Failed"),
        ],
        evict("eager-0"),
        evict("patient-0"),
        patch("Pod", "patient-1", status(phase="Failed", conditions=[])),
    ),
    story(
        "job-fails",
        "An eviction counts against backoffLimit, unless a rule ignores it.",
        [
            *family("Job", "strict", 2, completions=2, backoffLimit=0),
            *family("Job", "lenient", 2, completions=2, backoffLimit=0, podFailurePolicy=LENIENT),
        ],
        evict("strict-0"),
        evict("lenient-0"),
    ),
    story(
        "taint-evicts",
        "A NoExecute taint deletes the pods that do not tolerate it, whatever their budget.",
        [
            node("t1"),
            workload("ReplicaSet", "web", selects(zone="n1"), replicas=1),
            running("web-0", "web", on("t1"), owned_by("ReplicaSet", "web")),
            running("hardy", "hardy", on("t1"), tolerates("gpu")),
            running("brief", "brief", on("t1"), spec(tolerations=[BRIEFLY])),
            budget("web", "web", minAvailable=1),
        ],
        patch("Node", "t1", taints("gpu", effect="NoExecute")),
    ),
]
