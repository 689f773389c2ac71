"""Placement topics: what pods request and what nodes offer."""

from __future__ import annotations

from kubelab.api import Json
from kubelab.decisions.case import (
    GPU,
    Case,
    Topic,
    allocatable_of,
    container,
    dig,
    manifest,
    resources_of,
)


def demand(case: Case) -> Json:
    """A modest amount of CPU and memory; now and then one of them is left out."""
    amounts = {
        "cpu": case.pick("50m", "100m", "250m", "333m", "500m", "750m"),
        "memory": case.pick("64Mi", "200Mi", "512Mi", "900Mi", "1Gi", "2Gi"),
    }
    if case.chance(0.15):
        del amounts[case.pick("cpu", "memory")]
    return amounts


def subjects(case: Case) -> list[Json]:
    return [case.probe, *case.share(case.pods, 0.3)]


def no_requests(case: Case) -> None:
    for subject in subjects(case):
        subject["spec"]["containers"] = [
            container(f"c{index}") for index in range(case.pick(1, 1, 2, 3))
        ]
    if case.chance(0.3):  # an explicit zero is not the same as no request
        resources_of(case.probe)["requests"] = {"cpu": 0, "memory": 0}


def limits_only(case: Case) -> None:
    for subject in subjects(case):
        subject["spec"]["containers"] = [container(limits=demand(case))]
        if case.chance(0.4):
            subject["spec"]["containers"].append(
                container("side", requests={"cpu": "20m"}, limits={"cpu": 1, "memory": "300Mi"})
            )


def odd_quantities(case: Case) -> None:
    for node in case.share(case.nodes, 0.7):
        allocatable_of(node).update(
            cpu=case.pick("2.5", 3.5, "4e0", "0.004k", "7910m"),
            memory=case.pick("8e9", "7.5Gi", "6G", 8589934592, "16393216Ki", "0.01Ti", "12E9"),
        )
    for subject in subjects(case):
        resources_of(subject)["requests"] = {
            "cpu": case.pick(0.5, "0.5", "1500m", ".25", "1e-1", "100500u", "0.0001", "+1"),
            "memory": case.pick(
                "1e3", "1.5Gi", "129M", "129e6", 128974848, "0.3Gi", "500000k", "128974848500m"
            ),
        }
        resources_of(subject).pop("limits", None)


def large_request(case: Case) -> None:
    cpus, gibs = ((3, 4, 6, 8), (6, 12, 16)) if case.tight else ((1, 2, 3), (2, 3, 6))
    case.probe["spec"]["containers"] = [
        container(requests={"cpu": case.pick(*cpus), "memory": f"{case.pick(*gibs)}Gi"})
    ]


def exact_fit(case: Case) -> None:
    """Room for the probe to the millicore and the byte, or one short of it."""
    case.probe["spec"]["containers"] = [container(requests={"cpu": "1200m", "memory": 2**30})]
    for node in case.share(case.nodes, 0.8):
        residents = case.pods_on(node)
        for resident in residents:
            resident["spec"]["containers"] = [
                container(requests={"cpu": "300m", "memory": "256Mi"})
            ]
        slack = (-1, -1, 0) if case.tight else (-1, 0, 0, 0, 1)
        allocatable_of(node).update(
            cpu=f"{1200 + 300 * len(residents) + case.pick(*slack)}m",
            memory=2**30 + 2**28 * len(residents) + case.pick(*slack),
        )


def overcommitted_nodes(case: Case) -> None:
    """An exhausted resource only stops a pod that asks for it."""
    for node in case.hindered_nodes():
        case.place(node, {"app": "hog"}, requests=case.pick_fields({"cpu": 20}, {"memory": "40Gi"}))
    case.probe["spec"]["containers"] = [
        container(requests=case.pick_fields({"cpu": "200m"}, {"memory": "1Gi"}))
    ]


def init_containers(case: Case) -> None:
    for subject in subjects(case):
        subject["spec"]["initContainers"] = [
            container(
                f"init{index}",
                **{
                    case.pick("requests", "limits"): case.pick(
                        demand(case), {"cpu": "1500m"}, {"memory": "3Gi"}
                    )
                },
            )
            for index in range(case.pick(1, 2))
        ]


def sidecars(case: Case) -> None:
    for subject in subjects(case):
        inits = subject["spec"].setdefault("initContainers", [])
        inits += [
            {
                **container(
                    f"sidecar{index}",
                    **case.pick_fields({"requests": demand(case)}, {"requests": demand(case)}, {}),
                ),
                "restartPolicy": "Always",
            }
            for index in range(case.pick(1, 2))
        ]
        if case.chance(0.7):
            inits.append(
                container(
                    "setup",
                    requests={
                        "cpu": case.pick("600m", "1200m"),
                        "memory": case.pick("1Gi", "2500Mi"),
                    },
                )
            )
        case.rng.shuffle(inits)


def pod_level_resources(case: Case) -> None:
    for subject in subjects(case):
        subject["spec"].pop("initContainers", None)
        subject["spec"]["containers"] = [
            container(**case.pick_fields({}, {"requests": {"cpu": "200m", "memory": "300Mi"}})),
            container("side", **case.pick_fields({}, {"requests": {"cpu": "100m"}})),
        ]
        whole = {"cpu": case.pick("800m", "1500m", 2), "memory": case.pick("1Gi", "3Gi")}
        subject["spec"]["resources"] = case.pick_fields(
            {"requests": whole},
            {"requests": whole},
            {"limits": whole},
            {"requests": {"cpu": whole["cpu"]}},
            {"requests": {"memory": whole["memory"]}},
        )


def overhead(case: Case) -> None:
    """The API server accepts an overhead only when it equals the RuntimeClass's."""
    fixed = {"cpu": "250m", "memory": "120Mi"}
    case.support(
        manifest(
            "node.k8s.io/v1",
            "RuntimeClass",
            "sandbox",
            handler="sandbox",
            overhead={"podFixed": fixed},
        )
    )
    for subject in subjects(case):
        subject["spec"].update(runtimeClassName="sandbox", overhead=fixed)


def extended_resources(case: Case) -> None:
    resource, offered, wanted = case.pick(
        (GPU, (2, 4, 8), (1, 2)),
        (GPU, (1, 2, 4), (1, 2, 4)),
        ("hugepages-2Mi", ("512Mi", "1Gi"), ("256Mi", "512Mi")),
    )
    lacking = case.hindered_nodes()
    for node in (node for node in case.nodes if node not in lacking):
        allocatable_of(node)[resource] = case.pick(*offered)
        for resident in case.share(case.pods_on(node), 0.4):
            resident["spec"]["containers"].append(
                container("device", limits={resource: wanted[0], "cpu": "10m"})
            )
    case.probe["spec"]["containers"].append(
        container("device", limits={resource: case.pick(*wanted), "cpu": "10m"})
    )
    if resource == GPU and case.chance(0.15):
        case.configure(
            "NodeResourcesFit",
            **case.pick_fields(
                {"ignoredResources": [GPU]}, {"ignoredResourceGroups": ["example.com"]}
            ),
        )


def ephemeral_storage(case: Case) -> None:
    small = case.hindered_nodes()
    for node in case.share(case.nodes, 0.9):
        allocatable_of(node)["ephemeral-storage"] = (
            "10Gi" if node in small else case.pick("50Gi", "100G")
        )
    for subject in subjects(case):
        resources_of(subject, "requests")["ephemeral-storage"] = case.pick("4Gi", "8Gi", "12Gi")


def pod_count(case: Case) -> None:
    for node in case.hindered_nodes():
        allocatable_of(node)["pods"] = len(case.pods_on(node)) + case.pick(0, 0, 1)


def finished_pods(case: Case) -> None:
    """Succeeded and Failed pods hold nothing."""
    for finished in case.share(case.pods, 0.4):
        dig(finished, "status")["phase"] = case.pick("Succeeded", "Failed")


#: In the order in which they combine: those that replace containers come first.
TOPICS: list[Topic] = [
    no_requests,
    limits_only,
    odd_quantities,
    large_request,
    exact_fit,
    overcommitted_nodes,
    init_containers,
    sidecars,
    pod_level_resources,
    overhead,
    extended_resources,
    ephemeral_storage,
    pod_count,
    finished_pods,
]
