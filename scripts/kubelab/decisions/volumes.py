"""Volume cases: claims that are bound already, or that cannot be used at all."""

from __future__ import annotations

from random import Random

from kubelab.api import Json
from kubelab.decisions.case import HOST, ZONE, ZONES, Case, Topic, dig, labels_of, manifest, name_of
from kubelab.decisions.placement import populate

DRIVER = "disk.example.com"


def new_claim(name: str, mode: str, **spec: str) -> Json:
    return manifest(
        "v1",
        "PersistentVolumeClaim",
        name,
        spec={"accessModes": [mode], "resources": {"requests": {"storage": "1Gi"}}, **spec},
    )


def bind(case: Case, name: str, mode: str = "ReadWriteOnce", driver: str = DRIVER) -> Json:
    """Add a claim bound to a new volume, and return the volume."""
    volume = manifest(
        "v1",
        "PersistentVolume",
        f"pv-{name}",
        status={"phase": "Bound"},
        spec={
            "accessModes": [mode],
            "capacity": {"storage": "1Gi"},
            "csi": {"driver": driver, "volumeHandle": name},
            "claimRef": {"namespace": "default", "name": name},
        },
    )
    claim = new_claim(name, mode, volumeName=name_of(volume)) | {"status": {"phase": "Bound"}}
    dig(claim, "metadata", "annotations")["pv.kubernetes.io/bind-completed"] = "yes"
    case.supporting += [volume, claim]
    return volume


def mount(user: Json, claim: str) -> None:
    user["spec"].setdefault("volumes", []).append(
        {"name": claim, "persistentVolumeClaim": {"claimName": claim}}
    )


def volume_node_affinity(case: Case) -> None:
    for index in range(2 if case.tight else 1):
        hosts = [name_of(node) for node in case.several(case.nodes, 1, 4)]
        key, values = case.pick((HOST, hosts), (ZONE, case.several(ZONES, 1, 2)), ("disk", ["ssd"]))
        term = {"matchExpressions": [{"key": key, "operator": "In", "values": values}]}
        bind(case, f"pinned{index}")["spec"]["nodeAffinity"] = {
            "required": {"nodeSelectorTerms": [term]}
        }
        mount(case.probe, f"pinned{index}")


def volume_zone_labels(case: Case) -> None:
    key = case.pick(ZONE, ZONE, "failure-domain.beta.kubernetes.io/zone")
    labels_of(bind(case, "zonal"))[key] = (
        "d" if case.tight else "__".join(case.several(ZONES, 1, 2))
    )
    mount(case.probe, "zonal")


def attach_limits(case: Case) -> None:
    mounted = [f"data{index}" for index in range(case.pick(1, 2))]
    for claim in mounted:
        bind(case, claim, "ReadWriteMany")
        mount(case.probe, claim)
    for node in case.share(case.nodes, 1 if case.tight else 0.85):
        residents = case.pods_on(node)[:2]
        for resident in residents:
            if case.chance(0.2):  # a volume that is attached already counts once
                mount(resident, mounted[0])
            else:
                bind(
                    case,
                    f"of-{name_of(resident)}",
                    driver=case.pick(DRIVER, DRIVER, DRIVER, "nfs.example.com"),
                )
                mount(resident, f"of-{name_of(resident)}")
        limit = max(
            1,
            len(residents) + len(mounted) - (case.pick(1, 2) if case.tight else case.pick(0, 1, 1)),
        )
        case.support(
            manifest(
                "storage.k8s.io/v1",
                "CSINode",
                name_of(node),
                spec={
                    "drivers": [
                        {"name": DRIVER, "nodeID": name_of(node), "allocatable": {"count": limit}}
                    ]
                },
            )
        )


def read_write_once_pod(case: Case) -> None:
    bind(case, "exclusive", "ReadWriteOncePod")
    mount(case.probe, "exclusive")
    if case.chance(0.7):
        mount(case.pick(*case.pods), "exclusive")


def missing_claim(case: Case) -> None:
    mount(case.probe, "missing")


def unbound_claim(case: Case) -> None:
    case.support(
        manifest(
            "storage.k8s.io/v1",
            "StorageClass",
            "immediate",
            provisioner=DRIVER,
            volumeBindingMode="Immediate",
        )
    )
    case.support(
        new_claim(
            "unbound", "ReadWriteOnce", **case.pick_fields({}, {"storageClassName": "immediate"})
        )
    )
    mount(case.probe, "unbound")


PER_NODE: list[Topic] = [volume_node_affinity, volume_zone_labels, attach_limits]
TOPICS: list[Topic] = [
    *PER_NODE,
    read_write_once_pod,
    missing_claim,
    *PER_NODE,
    read_write_once_pod,
    unbound_claim,
    *PER_NODE,
]


def volumes_case(rng: Random, serial: int) -> Case:
    case = Case(rng, tight=rng.random() < 0.25)
    populate(case, rng.randint(3, 5) if case.tight else rng.randint(5, 8))
    for topic in dict.fromkeys(
        [TOPICS[serial % len(TOPICS)], *case.several(PER_NODE, 0, 2 if case.tight else 1)]
    ):
        case.cover(topic)
    return case
