"""Random mixes of stuck pods, remedies and noise.

No two stuck pods share a need, so they never compete and their attempts may come in any order.
Each event opens at most one node, so a pod that is woken in time has no choice of node.
"""

import itertools
import random
from collections.abc import Callable

from kubelab.api import Json
from kubelab.timelines.story import Story
from kubelab.timelines.vocabulary import (
    GPU,
    allocatable,
    annotated,
    apart_from,
    conditions,
    cordoned,
    create,
    delete,
    gpus,
    host_port,
    labels,
    merged,
    near,
    node,
    on,
    patch,
    pod,
    requests,
    selects,
    service,
    spread,
    taints,
    terminate,
    tolerates,
)

NEEDS = {
    "cpu": requests(cpu="3"),
    "gpu": gpus(1),
    "port": host_port(8080),
    "ssd": selects(disk="ssd"),
    "db": near(app="db"),
    "solo": apart_from(app="cache"),
    "spread": spread(app="web"),
    "shunned": labels(tier="batch"),
}
#: What a placed pod does to stand in the way of a need, and whether relabelling it ends that.
OBSTRUCTIONS = {
    "cpu": (requests(cpu="2"), False),
    "port": (host_port(8080), False),
    "solo": (labels(app="cache"), True),
    "spread": (labels(app="web"), True),
    "shunned": (apart_from(tier="batch"), False),
}
#: What a node must have to meet a need.
PROVISIONS = {"gpu": allocatable(**{GPU: "1"}), "ssd": labels(disk="ssd")}
REMEDY_SHARE = 0.45
MAX_NODES = 4


class Mix:
    def __init__(self, rng: random.Random) -> None:
        self.rng = rng
        self.serial = itertools.count(1)
        self.nodes: dict[str, Json] = {}
        self.placed: list[Json] = []
        self.events: list[Json] = []
        self.remedies: list[list[Json]] = []  # per obstacle, the ways to lift it
        self.bystanders: list[str] = []
        self.services: list[str] = []
        self.pressure: dict[str, bool] = {}
        self.tolerated: dict[str, list[str]] = {}
        unclaimed = rng.sample(list(NEEDS), len(NEEDS))
        groups = [
            [unclaimed.pop() for _ in range(rng.choice([1, 1, 2]))]
            for _ in range(rng.randint(2, 4))
        ]
        self.stuck = {"-".join(["needs", *needs]): needs for needs in groups}
        self.needs = [need for needs in groups for need in needs]

    def story(self, name: str) -> Story:
        for _ in range(self.rng.choice([1, 1, 2, 2, 3])):
            self.add_initial_node(closed=False)
        if (
            "spread" in self.needs or self.rng.random() < 0.5
        ):  # a closed, empty zone keeps the skew up
            self.add_initial_node(closed=True)
        for _ in range(self.rng.randint(1, 2)):
            self.placed.append(self.bystander())
        if self.rng.random() < 0.3:
            self.services.append("front")
        objects = [
            *self.nodes.values(),
            *map(service, self.services),
            *self.placed,
            *(pod(stuck, *(NEEDS[need] for need in needs)) for stuck, needs in self.stuck.items()),
        ]
        for _ in range(self.rng.randint(4, 8)):
            self.events.append(self.event())
        return Story(name, "A random mix of stuck pods, remedies and noise.", objects, self.events)

    # The cluster at the start.

    def add_initial_node(self, closed: bool) -> None:
        name = f"n{len(self.nodes) + 1}"
        self.nodes[name] = node(name, conditions(Ready=True), self.closure(name) if closed else {})
        for needs in self.stuck.values():
            unmet = self.rng.choice(needs)
            if closed and (unmet == "spread" or self.rng.random() < 0.6):
                unmet = ""
            for need in needs:
                (self.obstruct if need == unmet else self.provide)(need, name)

    def closure(self, name: str) -> Json:
        if self.rng.random() < 0.4:
            self.remedies.append([patch("Node", name, cordoned(False))])
            return cordoned()
        self.remedies.append([patch("Node", name, taints())])
        return taints(f"reserved-{name}")

    def provide(self, need: str, name: str) -> None:
        if need in PROVISIONS:
            self.nodes[name] = merged(self.nodes[name], PROVISIONS[need])
        elif need == "db":
            self.placed.append(pod(f"db-{name}", on(name), labels(app="db")))

    def obstruct(self, need: str, name: str) -> None:
        if need in PROVISIONS:
            self.remedies.append([patch("Node", name, PROVISIONS[need])])
        elif need == "db":
            self.remedies.append([create(pod(f"db-{name}", on(name), labels(app="db")))])
        else:
            trait, by_label = OBSTRUCTIONS[need]
            blocker = f"blocks-{need}-{name}"
            self.placed.append(pod(blocker, on(name), trait))
            self.remedies.append(
                [
                    delete("Pod", blocker),
                    *([patch("Pod", blocker, labels(app="retired"))] if by_label else []),
                    *([patch("Node", name, allocatable(cpu="6"))] if need == "cpu" else []),
                ]
            )

    def bystander(self) -> Json:
        number = next(self.serial)
        self.bystanders.append(f"bystander-{number}")
        traits: list[Json] = [
            {},
            labels(app="misc"),
            host_port(9000 + number),
            requests(cpu="100m"),
        ]
        trait = self.rng.choice(traits)
        return pod(self.bystanders[-1], on(self.any_node()), trait)

    # Events. A maker returns None when it has nothing to act on.

    def event(self) -> Json:
        if self.remedies and self.rng.random() < REMEDY_SHARE:
            return self.rng.choice(self.remedies.pop(self.rng.randrange(len(self.remedies))))
        makers: list[Callable[[], Json | None]] = [
            self.add_node,
            self.add_node,
            self.touch_node,
            self.touch_node,
            self.report_conditions,
            self.add_bystander,
            self.touch_bystander,
            self.remove_bystander,
            self.remove_bystander,
            self.change_service,
            self.touch_stuck_pod,
        ]
        return self.rng.choice(makers)() or self.event()

    def any_node(self) -> str:
        return self.rng.choice(list(self.nodes))

    def add_node(self) -> Json | None:
        if len(self.nodes) == MAX_NODES:
            return None
        name = f"n{len(self.nodes) + 1}"
        provisions = [
            trait
            for need, trait in PROVISIONS.items()
            if need in self.needs and self.rng.random() < 0.4
        ]
        size = allocatable(cpu=self.rng.choice(["2", "4"]))
        closed = (
            self.rng.random() < 0.6 or len(self.events) < 2
        )  # an open node so early would leave nobody waiting
        self.nodes[name] = node(
            name, size, conditions(Ready=True), *provisions, self.closure(name) if closed else {}
        )
        return create(self.nodes[name])

    def touch_node(self) -> Json:
        number = next(self.serial)
        return patch(
            "Node",
            self.any_node(),
            self.rng.choice(
                [
                    labels(rack=f"r{number}"),
                    labels(rack=f"r{number}"),
                    annotated(note=f"v{number}"),
                    allocatable(memory=f"{8192 + number}Mi"),
                    allocatable(memory=f"{8192 - number}Mi"),
                ]
            ),
        )

    def report_conditions(self) -> Json:
        name = self.any_node()
        if self.rng.random() < 0.6:
            self.pressure[name] = not self.pressure.get(name, False)
        pressure = {"MemoryPressure": self.pressure[name]} if name in self.pressure else {}
        return patch("Node", name, conditions(next(self.serial), Ready=True, **pressure))

    def add_bystander(self) -> Json:
        return create(self.bystander())

    def touch_bystander(self) -> Json | None:
        if not self.bystanders:
            return None
        name, value = self.rng.choice(self.bystanders), f"v{next(self.serial)}"
        return self.rng.choice(
            [
                patch("Pod", name, labels(version=value)),
                patch("Pod", name, annotated(note=value)),
                terminate(name),
            ]
        )

    def remove_bystander(self) -> Json | None:
        return (
            delete("Pod", self.bystanders.pop(self.rng.randrange(len(self.bystanders))))
            if self.bystanders
            else None
        )

    def change_service(self) -> Json:
        if not self.services:
            self.services.append(f"service-{next(self.serial)}")
            return create(service(self.services[-1]))
        if self.rng.random() < 0.5:
            return patch("Service", self.services[-1], labels(version=f"v{next(self.serial)}"))
        return delete("Service", self.services.pop())

    def touch_stuck_pod(self) -> Json:
        name, value = self.rng.choice(list(self.stuck)), f"v{next(self.serial)}"
        if self.rng.random() < 0.5:
            return patch(
                "Pod", name, self.rng.choice([labels(version=value), annotated(version=value)])
            )
        tolerated = self.tolerated.setdefault(name, [])
        key = f"reserved-{list(self.nodes)[-1]}"
        tolerated.append(value if key in tolerated else key)
        return patch("Pod", name, tolerates(*tolerated))


def mixes(seed: int, count: int) -> list[Story]:
    return [
        Mix(random.Random(f"{seed}/{number}")).story(f"mix-{number:02}")
        for number in range(1, count + 1)
    ]
