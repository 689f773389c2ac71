"""The queue as a whole: noise, preCheck, several rejectors, preemption, backoff and the flush."""

from kubelab.api import Json
from kubelab.timelines.story import Story
from kubelab.timelines.vocabulary import (
    allocatable,
    annotated,
    apart_from,
    conditions,
    create,
    delete,
    grace,
    host_port,
    labels,
    near,
    node,
    on,
    patch,
    pod,
    priority_class,
    requests,
    selects,
    service,
    spec,
    spread,
    status,
    taints,
    terminate,
)

NOT_READY = "node.kubernetes.io/not-ready"
URGENT = spec(priorityClassName="urgent")

#: A node on which each of four pods is rejected by a different plugin.
FOUR_WAITERS = [
    node("n1", conditions(Ready=True)),
    pod("resident", on("n1"), requests(cpu="2"), host_port(8080)),
    pod("needs-cpu", requests(cpu="3")),
    pod("needs-port", host_port(8080)),
    pod("needs-ssd", selects(disk="ssd")),
    pod("needs-db", near(app="db")),
]

NOISE = [
    Story(
        "noise-services",
        "A Service comes, changes and goes, which helps none of four waiting pods.",
        FOUR_WAITERS,
        [
            create(service("front")),
            patch("Service", "front", spec(selector={"app": "db"})),
            delete("Service", "front"),
            delete("Pod", "resident"),
        ],
    ),
    Story(
        "noise-node-updates",
        "A heartbeat, an annotation, a label, a new condition and a changed one.",
        FOUR_WAITERS,
        [
            patch("Node", "n1", conditions(1, Ready=True)),
            patch("Node", "n1", annotated(note="hello")),
            patch("Node", "n1", labels(rack="r1")),
            patch("Node", "n1", conditions(2, Ready=True, DiskPressure=False)),
            patch("Node", "n1", conditions(3, Ready=True, DiskPressure=True)),
        ],
    ),
    Story(
        "noise-placed-pod-updates",
        "A placed pod is labelled, annotated, starts, terminates and succeeds, which "
        "frees its room.",
        FOUR_WAITERS,
        [
            patch("Pod", "resident", labels(version="v2")),
            patch("Pod", "resident", annotated(note="hello")),
            patch("Pod", "resident", status(phase="Running")),
            terminate("resident"),
            patch("Pod", "resident", status(phase="Succeeded")),
        ],
    ),
]

PRECHECK = [
    Story(
        "precheck-tainted-then-untainted",
        "A node arrives not ready, so preCheck hides its arrival; later it is untainted.",
        FOUR_WAITERS,
        [
            create(node("n2", labels(disk="ssd"), taints(NOT_READY), conditions(Ready=False))),
            patch("Node", "n2", conditions(1, Ready=True)),
            patch("Node", "n2", taints()),
            patch("Node", "n2", conditions(2, Ready=True)),
        ],
    ),
    Story(
        "precheck-small-then-grown",
        "preCheck hides the arrival of a small node, and InterPodAffinity does not "
        "listen for its growth.",
        [
            node("n1"),
            pod("cache", on("n1"), labels(app="cache")),
            pod("waiter", apart_from(app="cache"), requests(cpu="3")),
        ],
        [
            create(node("n2", allocatable(cpu="2"))),
            patch("Node", "n2", allocatable(cpu="4")),
            create(service("front")),
            patch("Node", "n2", labels(rack="r1")),
        ],
    ),
]

REJECTORS = [
    Story(
        "rejected-by-several",
        "One pod meets a different plugin on each of four nodes; any of them may wake it.",
        [
            node("n1", labels(disk="ssd")),
            node("n2", labels(disk="ssd"), allocatable(cpu="2")),
            node("n3", labels(disk="ssd"), taints("a")),
            node("n4"),
            pod("holder", on("n1"), host_port(8080)),
            pod("stranger", on("n4")),
            pod("waiter", selects(disk="ssd"), requests(cpu="3"), host_port(8080)),
        ],
        [
            patch("Node", "n4", labels(rack="r1")),
            delete("Pod", "stranger"),
            patch("Node", "n2", allocatable(cpu="2500m")),
            patch("Node", "n3", taints("b")),
            create(pod("newcomer", on("n4"))),
            patch("Node", "n4", labels(disk="ssd")),
        ],
    ),
    Story(
        "rejected-in-turn",
        "Four plugins would reject a pod on its one node; only the first in filter order listens.",
        [
            node("n1", taints("a")),
            pod("holder", on("n1"), host_port(8080)),
            pod("hog", on("n1"), requests(cpu="2")),
            pod("stranger", on("n1")),
            pod("waiter", selects(disk="ssd"), requests(cpu="3"), host_port(8080)),
        ],
        [
            patch("Node", "n1", labels(disk="ssd")),
            delete("Pod", "stranger"),
            patch("Node", "n1", taints()),
            delete("Pod", "hog"),
            delete("Pod", "holder"),
        ],
    ),
    Story(
        "rejected-by-nobody",
        "In a cluster without nodes no plugin rejects the pod, so none can say when to retry.",
        [pod("waiter")],
        [
            create(priority_class("unused", 1)),
            create(node("n1", taints("a"))),
            patch("Node", "n1", annotated(note="hello")),
            patch("Node", "n1", taints()),
        ],
    ),
]


def contested(victim_grace: int) -> list[Json]:
    return [
        priority_class("urgent", 1000),
        node("n1"),
        pod("victim", on("n1"), requests(cpu="3"), grace(victim_grace)),
        pod("keeper", on("n1"), URGENT, host_port(8080)),
        pod("needs-port", host_port(8080)),
        pod("giant", requests(cpu="64")),
    ]


PREEMPTOR = pod("preemptor", URGENT, requests(cpu="4"))
PREEMPTION = [
    Story(
        "preemption-without-grace",
        "The victim goes at once, which wakes its preemptor and perhaps two others.",
        contested(0),
        [
            create(PREEMPTOR),
            patch("Node", "n1", annotated(note="hello")),
            delete("Pod", "preemptor"),
            delete("Pod", "keeper"),
        ],
    ),
    Story(
        "preemption-with-long-grace",
        "A nominated preemptor sits through other events until its victim is gone.",
        contested(600),
        [
            create(PREEMPTOR),
            create(service("front")),
            patch("Node", "n1", labels(rack="r1")),
            delete("Pod", "keeper"),
            delete("Pod", "victim"),
        ],
    ),
    Story(
        "preemption-nominee-deleted",
        "A nomination keeps a latecomer out, until the nominated pod is deleted.",
        [
            priority_class("urgent", 1000),
            node("n1"),
            pod("victim", on("n1"), requests(cpu="3"), grace(600)),
            PREEMPTOR,
        ],
        [
            create(pod("latecomer", requests(cpu="1"))),
            delete("Pod", "preemptor"),
            create(service("front")),
            delete("Pod", "victim"),
        ],
    ),
]


def teased(times: list[int]) -> tuple[list[Json], list[Json]]:
    """A pod that never fits, and at each time a deletion that makes every policy retry it."""
    return (
        [
            node("n1"),
            *(pod(f"teaser-{time}", on("n1")) for time in times),
            pod("giant", requests(cpu="64")),
        ],
        [{"at": time, **delete("Pod", f"teaser-{time}")} for time in times],
    )


# The windows are wide where a retry may land anywhere in a second or two.
TIMERS = [
    # Left out for 1.20, whose backoff starts a step ahead, after a retry caused by the pod's own
    # status update.
    Story(
        "backoff-growth",
        "The default backoff doubles from 1 s up to 10 s, unless an idle scheduler may "
        "cut it short.",
        *teased([3, 6, 9, 13, 16, 22, 26, 33]),
        policies=["events", "hints"],
        config={},
    ),
    Story(
        "backoff-fixed",
        "A backoff of 10 s holds retries back, unless an idle scheduler may cut it short.",
        *teased([3, 6, 9, 14, 18, 25]),
        config={"podInitialBackoffSeconds": 10, "podMaxBackoffSeconds": 10},
    ),
    Story(
        "flush-after-a-minute",
        "Every 30 s from the start, a flush retries pods that have waited 1 min (1.20) or 5 min.",
        [node("n1"), node("n2", taints("a")), pod("web", on("n1"), labels(app="web"))],
        [
            {"at": 10, **create(pod("waiter", spread(app="web")))},
            {"at": 10, **create(pod("giant", requests(cpu="64")))},
            delete("Node", "n2"),
            *(
                {"at": time, **patch("Node", "n1", annotated(note=f"at-{time}"))}
                for time in (50, 80, 95)
            ),
        ],
    ),
]

STORIES = [*NOISE, *PRECHECK, *REJECTORS, *PREEMPTION, *TIMERS]
