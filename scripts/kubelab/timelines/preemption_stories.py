"""Preemptions with several victims. With no kubelet, an event ends each grace period."""

import dataclasses

from kubelab.api import Json
from kubelab.timelines.queue_stories import PREEMPTOR, URGENT
from kubelab.timelines.story import Story
from kubelab.timelines.vocabulary import (
    create,
    delete,
    grace,
    host_port,
    labels,
    node,
    on,
    patch,
    pod,
    priority_class,
    requests,
    selects,
    spec,
    terminate,
)

LONG = 600
CLASSES = [priority_class("urgent", 1000), priority_class("dire", 2000)]


def occupied(name: str, *graces: int) -> list[Json]:
    """A node with a one-CPU pod for each grace period."""
    return [
        node(name),
        *(
            pod(f"victim-{name}-{index}", on(name), requests(cpu="1"), grace(seconds))
            for index, seconds in enumerate(graces, 1)
        ),
    ]


AS_RELEASED = [
    Story(
        "victims-leave-one-by-one",
        "Each victim that goes wakes the preemptor, whose nomination keeps a smaller pod out.",
        [*CLASSES, *occupied("n1", LONG, LONG, LONG), pod("modest", requests(cpu="2"))],
        [
            create(PREEMPTOR),
            delete("Pod", "victim-n1-2"),
            delete("Pod", "victim-n1-1"),
            delete("Pod", "victim-n1-3"),
        ],
    ),
    Story(
        "victims-of-mixed-grace",
        "On one node all victims go at once. On the other one lingers, and one is terminating "
        "beforehand.",
        [
            *CLASSES,
            *occupied("n1", 0, 0, 0),
            *occupied("n2", 0, LONG, LONG, 0),
            pod("giant", requests(cpu="64")),
        ],
        [
            create(pod("first", URGENT, requests(cpu="4"), selects(zone="n1"))),
            {"at": 3, **terminate("victim-n2-3")},
            create(pod("second", URGENT, requests(cpu="4"), selects(zone="n2"))),
            delete("Pod", "victim-n2-2"),
            delete("Pod", "victim-n2-3"),
        ],
    ),
    Story(
        "nomination-taken-over",
        "A pod of higher priority chooses the same victims, and the first preemptor loses the "
        "node to it.",
        [
            *CLASSES,
            *occupied("n1", LONG, LONG),
            PREEMPTOR,
            pod("needs-ssd", selects(disk="ssd"), host_port(8080)),
        ],
        [
            create(pod("usurper", spec(priorityClassName="dire"), requests(cpu="3"))),
            create(pod("modest", requests(cpu="1"))),
            patch("Node", "n1", labels(disk="ssd")),
            delete("Pod", "victim-n1-1"),
        ],
    ),
]

#: 1.20 and 1.31 know only the synchronous way.
STORIES = AS_RELEASED + [
    dataclasses.replace(
        story,
        name=f"{story.name}-sync",
        policies=["hints"],
        feature_gates={"SchedulerAsyncPreemption": False},
    )
    for story in AS_RELEASED
]
