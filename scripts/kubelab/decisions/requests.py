"""Request cases: the defaults of pod-level resources, and pods in the middle of a resize."""

from __future__ import annotations

from random import Random

from kubelab.api import Json
from kubelab.decisions import topics_resources
from kubelab.decisions.case import Case, allocatable_of, container, dig
from kubelab.decisions.placement import populate
from kubelab.decisions.topics_resources import demand

HUGE_PAGES = "hugepages-2Mi"


def _some_of(case: Case, **amounts: str) -> Json:
    return dict(case.share(list(amounts.items()), 0.55))


def _small_container(case: Case, name: str) -> Json:
    resources = {
        "requests": _some_of(case, cpu=case.pick("0", "50m", "150m"), memory="100Mi"),
        "limits": _some_of(case, cpu="200m", memory="250Mi") if case.chance(0.4) else {},
    }
    return container(name, **{key: amounts for key, amounts in resources.items() if amounts})


def _rebuild(case: Case, subject: Json) -> None:
    """Containers of every sort, which together stay below any pod-level amount."""
    spec = subject["spec"]
    spec["containers"] = [_small_container(case, f"c{index}") for index in range(case.pick(1, 2))]
    sidecar = _small_container(case, "sidecar") | {"restartPolicy": "Always"}
    if inits := case.share([sidecar, _small_container(case, "setup")], 0.3):
        spec["initContainers"] = inits


def pod_level_defaults(case: Case) -> None:
    with_huge_pages = case.chance(0.3)
    if with_huge_pages:
        for node in case.nodes:
            allocatable_of(node)[HUGE_PAGES] = case.pick("128Mi", "256Mi", "512Mi")
    for subject in [case.probe, *case.share(case.pods, 0.5)]:
        _rebuild(case, subject)
        resources = {
            "requests": _some_of(case, cpu="700m", memory="900Mi") if case.chance(0.5) else {},
            "limits": _some_of(case, cpu="1100m", memory="1500Mi"),
        }
        if with_huge_pages and case.chance(0.6):
            first = dig(subject["spec"]["containers"][0], "resources")
            for holder, amount in case.several([(resources, "128Mi"), (first, "64Mi")], 1, 2):
                dig(holder, "limits").update({HUGE_PAGES: amount, "cpu": "200m"})
            resources["limits"]["cpu"] = "1100m"
        subject["spec"]["resources"] = {key: value for key, value in resources.items() if value}


def _container_status(case: Case, name: str) -> Json:
    reports = [
        ("resources", case.pick_fields({"requests": demand(case)}, {"requests": demand(case)}, {})),
        ("allocatedResources", demand(case)),
    ]
    return {"name": name, "image": "app", "imageID": "", **dict(case.share(reports, 0.75))}


def resizes(case: Case) -> None:
    for subject in case.share(case.pods, 0.7):
        spec, status = subject["spec"], dig(subject, "status")
        if "resources" not in spec and case.chance(0.4):
            _rebuild(case, subject)
        for containers, statuses in [
            ("containers", "containerStatuses"),
            ("initContainers", "initContainerStatuses"),
        ]:
            if containers in spec:
                status[statuses] = [
                    _container_status(case, one["name"]) for one in spec[containers]
                ]
        status["phase"] = "Running"
        if reason := case.pick("", "Deferred", "Infeasible"):
            status["conditions"] = [
                {"type": "PodResizePending", "status": "True", "reason": reason}
            ]


def requests_case(rng: Random, serial: int) -> Case:
    case = Case(rng)
    populate(case, rng.randint(5, 8))
    turns = [[pod_level_defaults], [resizes], [pod_level_defaults, resizes]]
    for topic in turns[serial % len(turns)] + case.share([topics_resources.overhead], 0.25):
        case.cover(topic)
    return case
