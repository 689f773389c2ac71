"""Random small clusters, and one or two things that happen to each."""

from __future__ import annotations

import random
from collections.abc import Callable
from dataclasses import dataclass, field

from kubelab.api import Json
from kubelab.controllers.stories import budget, image, resize, rolling, template, workload
from kubelab.timelines.vocabulary import (
    allocatable,
    annotated,
    create,
    delete,
    grace,
    labels,
    manifest,
    node,
    patch,
    priority_class,
    requests,
    selects,
    spec,
)

HOST = "kubernetes.io/hostname"
ZONE = "topology.kubernetes.io/zone"
KINDS = ["Deployment"] * 4 + ["StatefulSet"] * 2 + ["DaemonSet", "Job"]
SCALABLE = ("Deployment", "StatefulSet")
CLASSES = {"low": 10, "mid": 100, "high": 1000}


@dataclass
class App:
    """A workload. Its name has no dash, so that a pod's name tells whose it is."""

    kind: str
    name: str
    replicas: int
    cpu_milli: int
    traits: list[Json]

    def pod_traits(self) -> list[Json]:
        return [*self.traits, requests(cpu=f"{self.cpu_milli}m")]


@dataclass
class Plan:
    rng: random.Random
    nodes: dict[str, int] = field(default_factory=dict)  # millicores by name
    apps: list[App] = field(default_factory=list)
    objects: list[Json] = field(default_factory=list)
    events: list[Json] = field(default_factory=list)
    topics: list[str] = field(default_factory=list)
    patience: int = 0  # seconds to wait after the events, although nothing happens

    def free_milli(self) -> int:
        return sum(self.nodes.values()) - sum(app.replicas * app.cpu_milli for app in self.apps)

    def pick(self, *kinds: str) -> App:
        return self.rng.choice([app for app in self.apps if app.kind in kinds])

    def take_node(self) -> str:
        name = self.rng.choice(sorted(self.nodes))
        del self.nodes[name]
        return name


def placement_rule(rng: random.Random, name: str) -> Json:
    own: Json = {"labelSelector": {"matchLabels": {"app": name}}}
    apart = {"requiredDuringSchedulingIgnoredDuringExecution": [{**own, "topologyKey": HOST}]}
    even = {**own, "topologyKey": ZONE, "maxSkew": 1, "whenUnsatisfiable": "DoNotSchedule"}
    rules: list[Json] = [
        spec(affinity={"podAntiAffinity": apart}),
        spec(topologySpreadConstraints=[even]),
        selects(**{ZONE: rng.choice("ab")}),
    ]
    return rng.choice(rules) if rng.random() < 0.35 else {}


def tolerates_silence(seconds: int) -> Json:
    brief = {"operator": "Exists", "effect": "NoExecute", "tolerationSeconds": seconds}
    return spec(tolerations=[{"key": "node.kubernetes.io/unreachable", **brief}])


def new_app(plan: Plan, kind: str, class_name: str) -> App:
    rng = plan.rng
    name = f"{kind[:3].lower()}{len(plan.apps)}"
    traits = [grace(rng.randint(1, 4)), spec(priorityClassName=class_name)]
    if kind == "DaemonSet":
        return App(kind, name, len(plan.nodes), rng.choice([100, 200, 400]), traits)
    traits += [tolerates_silence(rng.randint(1, 4)), placement_rule(rng, name)]
    return App(kind, name, rng.randint(2, 5), rng.choice([250, 500, 500, 750, 1000]), traits)


def own_fields(rng: random.Random, app: App) -> Json:
    if app.kind == "Job":
        replacement = rng.choice(["TerminatingOrFailed", "TerminatingOrFailed", "Failed"])
        return {
            "parallelism": app.replicas,
            "completions": app.replicas + rng.choice([0, 2]),
            "completionMode": rng.choice(["NonIndexed", "Indexed"]),
            "podReplacementPolicy": replacement,
        }
    fields: Json = {"minReadySeconds": rng.choice([0, 0, 0, 2])}
    limits = [
        rolling(maxSurge=1, maxUnavailable=0),
        rolling(maxSurge=0, maxUnavailable=1),
        rolling(maxSurge=0, maxUnavailable="50%"),
        rolling(maxSurge="50%", maxUnavailable=0),
    ]
    if app.kind == "DaemonSet":
        return fields | {"updateStrategy": rng.choice(limits)}
    fields["replicas"] = app.replicas
    if app.kind == "StatefulSet":
        return fields | {"podManagementPolicy": rng.choice(["OrderedReady", "Parallel"])}
    return fields | {"strategy": rng.choice([*limits, {}, {}, {"type": "Recreate"}])}


def manifest_of(plan: Plan, app: App) -> Json:
    plan.apps.append(app)
    return workload(app.kind, app.name, *app.pod_traits(), **own_fields(plan.rng, app))


def add_budget(plan: Plan, app: App) -> None:
    limits: list[Json] = [
        {"maxUnavailable": 1},
        {"maxUnavailable": "50%"},
        {"minAvailable": app.replicas - 1},
        {"minAvailable": "50%"},
        {"minAvailable": app.replicas},
    ]
    plan.objects.append(budget(app.name, app.name, **plan.rng.choice(limits)))


def add_quota(plan: Plan) -> None:
    """With little or no room to spare."""
    spare = plan.rng.randint(0, 3)
    pods = sum(app.replicas for app in plan.apps) + spare
    milli = sum(plan.nodes.values()) - plan.free_milli() + spare * 500
    hard = plan.rng.choice([{"pods": str(pods)}, {"requests.cpu": f"{milli}m"}])
    plan.objects.append(manifest("v1", "ResourceQuota", "team", spec(hard=hard)))


def build_cluster(plan: Plan) -> None:
    rng = plan.rng
    for index in range(rng.randint(3, 5)):
        name, cpus = f"n{index + 1}", rng.choice([2, 3, 4, 5])
        plan.nodes[name] = cpus * 1000
        where = labels(**{HOST: name, ZONE: "ab"[index % 2]})
        plan.objects.append(node(name, where, allocatable(cpu=str(cpus))))
    plan.objects += [priority_class(name, value) for name, value in CLASSES.items()]
    to_leave = sum(plan.nodes.values()) * rng.uniform(0.2, 0.6)
    while plan.free_milli() > to_leave and len(plan.apps) < 7:
        kind = rng.choice(KINDS) if plan.apps else "Deployment"
        app = new_app(plan, kind, "high" if kind == "DaemonSet" else rng.choice(["low", "mid"]))
        plan.objects.append(manifest_of(plan, app))
        if kind in SCALABLE and rng.random() < 0.45:
            add_budget(plan, app)
    if rng.random() < 0.25:
        add_quota(plan)


def rollout(plan: Plan) -> Json:
    app = plan.pick(*SCALABLE, "DaemonSet")
    app.cpu_milli *= plan.rng.choice([1, 1, 2])
    version = plan.rng.choice([1, 2, 2, 2])  # with the first, only the requests may change
    return patch(app.kind, app.name, template(app.name, *app.pod_traits(), image(version)))


def scaling(plan: Plan) -> Json:
    app = plan.pick(*SCALABLE)
    most = 60 if app.kind == "Deployment" and plan.rng.random() < 0.25 else 7
    app.replicas = plan.rng.choice([count for count in range(most) if count != app.replicas])
    return resize(app.kind, app.name, app.replicas)


def drain(plan: Plan) -> Json:
    timeout = {"timeout": f"{plan.rng.choice([7, 12])}s"} if plan.rng.random() < 0.3 else {}
    return {"drain": {"kind": "Node", "name": plan.take_node()}, "ignoreDaemonSets": True} | timeout


def node_failure(plan: Plan) -> Json:
    return {"failNode": {"name": plan.take_node()}}


def node_deletion(plan: Plan) -> Json:
    return delete("Node", plan.take_node())


def preemption(plan: Plan) -> Json:
    """An urgent workload that needs more than is free."""
    app = new_app(plan, plan.rng.choice(["Deployment", "Deployment", "Job"]), "high")
    app.cpu_milli = plan.rng.choice([1000, 1500, 2000])
    app.replicas = min(max(plan.free_milli(), 0) // app.cpu_milli + plan.rng.randint(1, 2), 8)
    if app.kind == "Job":
        app.traits.append(annotated(**{"schedsim/duration": "5s"}))
    return create(manifest_of(plan, app))


#: Each with its weight. A deleted node keeps its pods for a minute, which makes a run long.
TOPICS: dict[Callable[[Plan], Json], int] = {
    rollout: 6,
    scaling: 3,
    drain: 5,
    node_failure: 3,
    node_deletion: 1,
    preemption: 4,
}


def plan_run(seed: int, index: int) -> Plan:
    plan = Plan(random.Random(f"whole {seed} {index}"))
    build_cluster(plan)
    at = 1.0
    for topic in plan.rng.choices(list(TOPICS), list(TOPICS.values()), k=plan.rng.randint(1, 2)):
        plan.topics.append(topic.__name__.replace("_", " "))
        plan.events.append({"at": f"{at:g}s", **topic(plan)})
        # Grace periods are whole seconds, and an event at the end of one would race with it.
        at += plan.rng.randint(3, 7) + 0.5
    return plan
