"""Random drains of several nodes at once, each by a `kubectl drain` of its own.

kubectl retries 5 s after a refusal, so it calls once in each window, well away from the edges.
"""

import random
from operator import itemgetter

from kubelab.api import Json
from kubelab.timelines.story import Story
from kubelab.timelines.vocabulary import (
    annotated,
    conditions,
    create,
    delete,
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
)

NODES = 2  # more kubectl processes at once start too late on a small machine
DRAIN_AT = 1
LATER = (4, 9)
LAST_WINDOW_SECONDS = 5
#: With the chance that a drain has each.
OPTIONS: list[tuple[Json, float]] = [
    ({"ignoreDaemonSets": True}, 0.7),
    ({"deleteEmptyDirData": True}, 0.7),
    ({"force": True}, 0.7),
    ({"disableEviction": True}, 0.1),
    ({"gracePeriod": "0s"}, 0.15),
    ({"timeout": "4s"}, 0.15),
]
AGENT = manifest(
    "apps/v1",
    "DaemonSet",
    "agent",
    spec(
        selector={"matchLabels": {"app": "agent"}},
        template=merged(labels(app="agent"), {"spec": pod("agent")["spec"]}),
    ),
)


def owned_by(kind: str, name: str) -> Json:
    owner = {"apiVersion": "apps/v1", "kind": kind, "name": name, "uid": name, "controller": True}
    return {"metadata": {"ownerReferences": [owner]}}


REPLICA = owned_by("ReplicaSet", "web")
SCRATCH = spec(volumes=[{"name": "scratch", "emptyDir": {}}])
SORTS: dict[str, Json] = {
    "replica": REPLICA,
    "bare": {},
    "scratch": merged(REPLICA, SCRATCH),
    "daemon": merged(owned_by("DaemonSet", "agent"), SCRATCH),
    "mirror": annotated(**{"kubernetes.io/config.mirror": "hash"}),
}


class DrainMix:
    def __init__(self, rng: random.Random) -> None:
        self.rng = rng
        self.objects = [AGENT]
        self.events: list[Json] = []

    def story(self, name: str) -> Story:
        for number in range(1, NODES + 1):
            self.add_node(f"n{number}")
        self.events.append({"at": LATER[-1], **create(pod("latecomer", selects(zone="n1")))})
        events = sorted(self.events, key=itemgetter("at"))
        summary = "Random nodes, each drained by a kubectl of its own."
        return Story(name, summary, self.objects, events, ["hints"], LAST_WINDOW_SECONDS)

    def add_node(self, name: str) -> None:
        options = merged(*(option for option, chance in OPTIONS if self.rng.random() < chance))
        self.objects.append(node(name))
        self.events.append({"at": DRAIN_AT, "drain": {"kind": "Node", "name": name}, **options})
        for index in range(self.rng.randint(1, 3)):
            sort = self.rng.choice(["replica", "replica", *SORTS])
            self.add_pod(f"{sort}-{name}-{index}", merged(SORTS[sort], on(name)), options)

    def add_pod(self, name: str, traits: Json, options: Json) -> None:
        phase = self.rng.choices(["Running", "Pending", "Succeeded"], [8, 1, 1])[0]
        ready = conditions(Ready=phase == "Running" and self.rng.random() < 0.85)
        lingers = phase != "Succeeded" and "gracePeriod" not in options and self.rng.random() < 0.4
        state = merged(status(phase=phase), ready, grace(600 if lingers else 0))
        self.objects.append(pod(name, traits, labels(name=name), state))
        if lingers and self.rng.random() < 0.85:
            self.events.append({"at": self.rng.choice(LATER), **delete("Pod", name)})
        for index in range(self.rng.choices([0, 1, 2], [9, 10, 1])[0]):
            self.add_budget(f"{name}-{index}", name)

    def add_budget(self, name: str, covered: str) -> None:
        allowed = self.rng.choice([0, 0, 1])
        counts = status(
            observedGeneration=1,
            expectedPods=2,
            desiredHealthy=2,
            currentHealthy=self.rng.choice([1, 2]) + allowed,
            disruptionsAllowed=allowed,
        )
        selection = spec(minAvailable=2, selector={"matchLabels": {"name": covered}})
        self.objects.append(manifest("policy/v1", "PodDisruptionBudget", name, selection, counts))
        if not allowed and self.rng.random() < 0.8:
            relief = patch(
                "PodDisruptionBudget", name, status(currentHealthy=3, disruptionsAllowed=1)
            )
            self.events.append({"at": self.rng.choice(LATER), **relief})


def drain_mixes(seed: int, count: int) -> list[Story]:
    return [
        DrainMix(random.Random(f"drains/{seed}/{number}")).story(f"drain-{number:02}")
        for number in range(1, count + 1)
    ]
