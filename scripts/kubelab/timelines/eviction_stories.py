"""The Eviction API.

No controller runs, so each budget's status is written out and only evictions change it.
"""

from kubelab.api import Json
from kubelab.timelines.story import Story
from kubelab.timelines.vocabulary import (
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
    terminate,
)

BUDGET = "PodDisruptionBudget"
WEB = {"matchLabels": {"app": "web"}}
READY = status(phase="Running", conditions=[{"type": "Ready", "status": "True"}])
UNREADY = status(conditions=[{"type": "Ready", "status": "False"}])
PENDING, SUCCEEDED, FAILED = (
    merged(UNREADY, status(phase=phase)) for phase in ("Pending", "Succeeded", "Failed")
)
ALWAYS_ALLOW = spec(unhealthyPodEvictionPolicy="AlwaysAllow")
ELSEWHERE = {"metadata": {"namespace": "other"}}


def web(name: str, *traits: Json) -> Json:
    return pod(name, on("n1"), labels(app="web"), READY, *traits)


def webs(count: int) -> list[Json]:
    return [web(f"web-{number}") for number in range(1, count + 1)]


def budget(
    healthy: int, desired: int, *traits: Json, name: str = "web", selector: Json | None = WEB
) -> Json:
    return manifest(
        "policy/v1",
        BUDGET,
        name,
        {"metadata": {"generation": 1}},
        spec(minAvailable=desired, **({} if selector is None else {"selector": selector})),
        status(
            observedGeneration=1,
            disruptionsAllowed=max(healthy - desired, 0),
            currentHealthy=healthy,
            desiredHealthy=desired,
            expectedPods=healthy,
        ),
        *traits,
    )


def story(name: str, summary: str, objects: list[Json], *events: Json | str) -> Story:
    """A name among the events stands for evicting that pod."""
    return Story(
        name,
        summary,
        [node("n1"), *objects],
        [evict(event) if isinstance(event, str) else event for event in events],
        policies=["hints"],
        step=1,
        config={},
    )


STORIES = [
    story("no-budget", "Without a budget anything goes.", webs(2), "web-1", "web-2"),
    story(
        "allowed-then-exhausted",
        "A budget of two pays for two evictions.",
        [*webs(4), budget(4, 2)],
        "web-1",
        "web-2",
        "web-3",
        "web-4",
    ),
    story(
        "budget-replenished",
        "A refused eviction goes through once the status allows it.",
        [*webs(2), budget(2, 2)],
        "web-1",
        patch(BUDGET, "web", status(disruptionsAllowed=1)),
        "web-1",
        "web-2",
    ),
    story(
        "budget-comes-and-goes",
        "A budget binds only while it exists.",
        webs(3),
        "web-1",
        create(budget(2, 2)),
        "web-2",
        delete(BUDGET, "web"),
        "web-2",
    ),
    story(
        "status-beats-spec",
        "Only disruptionsAllowed counts, whatever the spec and the pods say.",
        [
            *webs(2),
            budget(2, 2, status(disruptionsAllowed=1)),
            web("api", labels(app="api")),
            budget(
                1,
                0,
                status(disruptionsAllowed=0),
                name="api",
                selector={"matchLabels": {"app": "api"}},
            ),
        ],
        "web-1",
        "web-2",
        "api",
    ),
    story(
        "stale-status",
        "A status older than its spec refuses, until it catches up.",
        [*webs(2), budget(2, 0, status(observedGeneration=0))],
        "web-1",
        patch(BUDGET, "web", status(observedGeneration=1)),
        "web-1",
    ),
    story(
        "spec-change-makes-stale",
        "A change to the spec raises the generation; a change to the labels does not.",
        [*webs(3), budget(3, 0)],
        patch(BUDGET, "web", labels(team="a")),
        "web-1",
        patch(BUDGET, "web", spec(minAvailable=1)),
        "web-2",
        patch(BUDGET, "web", status(observedGeneration=2)),
        "web-2",
    ),
    story(
        "several-budgets",
        "A pod under two budgets cannot be evicted, however generous they are.",
        [
            web("once"),
            web("twice", labels(tier="front")),
            budget(2, 0),
            budget(1, 0, name="front", selector={"matchLabels": {"tier": "front"}}),
        ],
        "twice",
        "once",
        delete(BUDGET, "front"),
        "twice",
    ),
    story(
        "several-budgets-exempt-pods",
        "Two budgets stop an unready pod, but not a pending or a finished one.",
        [
            web("unready", UNREADY),
            web("starting", PENDING),
            web("done", SUCCEEDED),
            budget(0, 0, ALWAYS_ALLOW),
            budget(0, 0, name="again"),
        ],
        "unready",
        "starting",
        "done",
    ),
    story(
        "pending-pods",
        "Pending pods, placed or not, pass an exhausted budget; the unplaced one is gone at once.",
        [
            *webs(1),
            web("starting", PENDING),
            pod("unplaced", labels(app="web"), selects(planet="mars")),
            budget(1, 1),
        ],
        "starting",
        "unplaced",
        "web-1",
        "starting",
        "unplaced",
    ),
    story(
        "finished-pods",
        "Finished pods cost nothing, and are gone at once.",
        [*webs(2), web("done", SUCCEEDED), web("failed", FAILED), budget(2, 1)],
        "done",
        "failed",
        "web-1",
        "web-2",
        "done",
    ),
    story(
        "terminating-pod",
        "A terminating pod passes an exhausted budget.",
        [*webs(2), budget(2, 2)],
        "web-1",
        terminate("web-1"),
        "web-1",
        "web-2",
    ),
    story(
        "evicted-twice",
        "Evicting a pod again costs nothing.",
        [*webs(3), budget(3, 1)],
        "web-1",
        "web-1",
        "web-2",
        "web-3",
    ),
    story(
        "missing-pod",
        "A pod that never was, one deleted, and one evicted without grace.",
        [*webs(1), web("hasty", grace(0)), budget(2, 0)],
        "nobody",
        delete("Pod", "web-1"),
        "web-1",
        "hasty",
        "hasty",
    ),
    story(
        "unready-healthy-budget",
        "By default an unready pod goes for free while the budget is met.",
        [*webs(2), web("unready-1", UNREADY), web("unready-2", UNREADY), budget(2, 1)],
        "unready-1",
        "web-1",
        "web-2",
        "unready-2",
    ),
    story(
        "unready-unhealthy-budget",
        "Under IfHealthyBudget an unready pod stays while the budget is not met.",
        [
            *webs(1),
            web("unready", UNREADY),
            budget(1, 2, spec(unhealthyPodEvictionPolicy="IfHealthyBudget")),
        ],
        "unready",
        "web-1",
        patch(BUDGET, "web", status(currentHealthy=2)),
        "unready",
        "web-1",
    ),
    story(
        "unready-always-allow",
        "Under AlwaysAllow an unready pod goes, even past a stale status; a ready one does not.",
        [
            *webs(1),
            web("unready", UNREADY),
            budget(1, 2, ALWAYS_ALLOW, status(observedGeneration=0)),
        ],
        "unready",
        "web-1",
    ),
    story(
        "unready-nothing-desired",
        "With desiredHealthy 0 an unready pod pays like any other.",
        [*webs(1), web("unready-1", UNREADY), web("unready-2", UNREADY), budget(1, 0)],
        "unready-1",
        "unready-2",
        "web-1",
    ),
    story(
        "running-without-conditions",
        "A running pod with no Ready condition is unready.",
        [
            *webs(1),
            pod("silent", on("n1"), labels(app="web"), status(phase="Running")),
            budget(1, 1),
        ],
        "silent",
        "web-1",
    ),
    story(
        "empty-selector",
        "An empty selector covers every pod, labelled or not.",
        [*webs(1), pod("bare", on("n1"), READY), budget(2, 2, selector={})],
        "web-1",
        "bare",
    ),
    story(
        "absent-selector",
        "A budget without a selector covers no pod.",
        [*webs(1), budget(0, 1, selector=None)],
        "web-1",
    ),
    story(
        "selector-expressions",
        "A budget covers pods by expression, as they are labelled at the time.",
        [
            *webs(1),
            web("api", labels(app="api")),
            web("job", labels(app="job")),
            budget(
                2,
                2,
                selector={
                    "matchExpressions": [{"key": "app", "operator": "NotIn", "values": ["job"]}]
                },
            ),
        ],
        "web-1",
        "api",
        "job",
        patch("Pod", "api", labels(app="job")),
        "api",
    ),
    story(
        "other-namespace",
        "A budget covers its own namespace only.",
        [
            manifest("v1", "Namespace", "other"),
            web("web"),
            web("web", ELSEWHERE),
            merged(budget(1, 1), ELSEWHERE),
        ],
        "web",
        evict("web", namespace="other"),
    ),
]
