"""Late binding cases: claims whose class waits for the first consumer."""

from __future__ import annotations

from random import Random

from kubelab.api import Json
from kubelab.decisions import volumes
from kubelab.decisions.case import (
    HOST,
    ZONE,
    ZONES,
    Case,
    Topic,
    dig,
    labels_of,
    manifest,
    name_of,
    pod,
)
from kubelab.decisions.placement import populate
from kubelab.decisions.volumes import DRIVER, bind, mount, new_claim

NO_PROVISIONER = "kubernetes.io/no-provisioner"


def _add_class(case: Case, name: str, provisioner: str, **fields: object) -> None:
    case.support(
        manifest(
            "storage.k8s.io/v1",
            "StorageClass",
            name,
            provisioner=provisioner,
            volumeBindingMode="WaitForFirstConsumer",
            **fields,
        )
    )


def _add_claim(case: Case, user: Json, storage_class: str, gibs: int) -> Json:
    name = f"claim{len(case.supporting)}"
    claim = new_claim(name, "ReadWriteOnce", storageClassName=storage_class)
    claim["spec"]["resources"]["requests"]["storage"] = f"{gibs}Gi"
    case.support(claim)
    mount(user, name)
    return claim


def _on_host(node: Json) -> Json:
    return {"matchExpressions": [{"key": HOST, "operator": "In", "values": [name_of(node)]}]}


def _add_volume(case: Case, storage_class: str, gibs: int, *terms: Json) -> Json:
    name = f"pv{len(case.supporting)}"
    spec = {
        "storageClassName": storage_class,
        "accessModes": ["ReadWriteOnce"],
        "capacity": {"storage": f"{gibs}Gi"},
        "csi": {"driver": DRIVER, "volumeHandle": name},
        "nodeAffinity": {"required": {"nodeSelectorTerms": list(terms)}},
    }
    volume = manifest("v1", "PersistentVolume", name, spec=spec, status={"phase": "Available"})
    case.support(volume)
    return volume


def _local_disks(case: Case, most: int) -> list[Json]:
    """Up to `most` on each node, of different sizes, so that the smallest fit is never a tie."""
    _add_class(case, "local", NO_PROVISIONER)
    return [
        _add_volume(case, "local", gibs, _on_host(node))
        for node in case.nodes
        for gibs in case.several((2, 4, 6, 8, 10), most - 1, most)
    ]


def static_sizes(case: Case) -> None:
    _local_disks(case, 3)
    for _ in range(case.pick(1, 2, 2, 3)):
        _add_claim(case, case.probe, "local", case.pick(1, 3, 5, 8))


def unsuitable_volumes(case: Case) -> None:
    flaws: list[tuple[str, Json]] = [
        ("spec", {"accessModes": ["ReadOnlyMany"]}),
        ("spec", {"accessModes": ["ReadWriteMany", "ReadWriteOnce"]}),  # only seemingly
        ("spec", {"volumeMode": "Block"}),
        ("spec", {"storageClassName": "other"}),
        ("spec", {"volumeAttributesClassName": "gold"}),
        ("spec", {"claimRef": {"namespace": "default", "name": "stranger"}}),
        ("status", {"phase": "Released"}),
        ("metadata", {"labels": {"tier": "slow"}}),
    ]
    for volume in _local_disks(case, 2):
        labels_of(volume)["tier"] = "fast"
        if case.chance(0.6):
            part, flaw = case.pick(*flaws)
            volume[part].update(flaw)
    claim = _add_claim(case, case.probe, "local", 2)
    if case.chance(0.7):
        claim["spec"]["selector"] = case.pick_fields({"matchLabels": {"tier": "fast"}}, {})


def reserved_volume(case: Case) -> None:
    """A volume that names the claim wins over all others, unless it is too small."""
    disks = _local_disks(case, 2)
    claim = _add_claim(case, case.probe, "local", case.pick(2, 5))
    case.pick(*disks)["spec"]["claimRef"] = {"namespace": "default", "name": name_of(claim)}


def volumes_taken(case: Case) -> None:
    """Earlier pods each take the smallest volume that fits, or share their claim with the probe."""
    _local_disks(case, 2)
    for index, node in enumerate(case.several(case.nodes, 2, 3)):
        forerunner = pod(f"early{index}", {})
        forerunner["spec"]["nodeSelector"] = {HOST: name_of(node)}
        claim = _add_claim(case, forerunner, "local", case.pick(1, 3, 5))
        case.forerunners.append(forerunner)
    _add_claim(case, case.probe, "local", case.pick(1, 3, 5))
    if case.chance(0.2):
        mount(case.probe, name_of(claim))


def provisioning(case: Case) -> None:
    zones: Json = {"key": ZONE, "values": case.several(ZONES, 1, 2)}
    disk: Json = {"key": "disk", "values": ["ssd"]}
    choices: list[list[list[Json]]] = [[], [[zones]], [[zones]], [[zones, disk]], [[zones], [disk]]]
    terms = case.pick(*choices)
    allowed = [{"matchLabelExpressions": term} for term in terms]
    _add_class(case, "dynamic", DRIVER, **({"allowedTopologies": allowed} if allowed else {}))
    for node in case.share(case.nodes, 0.25):  # of use where nothing can be provisioned
        _add_volume(case, "dynamic", case.pick(1, 4), _on_host(node))
    for _ in range(case.pick(1, 2)):
        claim = _add_claim(case, case.probe, "dynamic", 2)
    if case.chance(0.25):
        selected = name_of(case.pick(*case.nodes))
        dig(claim, "metadata", "annotations")["volume.kubernetes.io/selected-node"] = selected


def attach_limits_of_new_volumes(case: Case) -> None:
    provisioning(case)
    volumes.attach_limits(case)


def volume_match_fields(case: Case) -> None:
    terms = []
    for node in case.several(case.nodes, 1, 2):
        operator = case.pick("In", "In", "NotIn")
        term = {
            "matchFields": [
                {"key": "metadata.name", "operator": operator, "values": [name_of(node)]}
            ]
        }
        if case.chance(0.5):
            zones = case.several(ZONES, 1, 2)
            term["matchExpressions"] = [{"key": ZONE, "operator": "In", "values": zones}]
        terms.append(term)
    if case.chance(0.5):
        bind(case, "named")["spec"]["nodeAffinity"] = {"required": {"nodeSelectorTerms": terms}}
        mount(case.probe, "named")
    else:
        _add_class(case, "local", NO_PROVISIONER)
        _add_volume(case, "local", 4, *terms)
        _add_claim(case, case.probe, "local", 1)


TOPICS: list[Topic] = [
    static_sizes,
    unsuitable_volumes,
    provisioning,
    volumes_taken,
    volume_match_fields,
    reserved_volume,
    attach_limits_of_new_volumes,
]


def late_binding_case(rng: Random, serial: int) -> Case:
    case = Case(rng)
    populate(case, rng.randint(4, 7))
    case.cover(TOPICS[serial % len(TOPICS)])
    for topic in case.share([volumes.volume_node_affinity, volumes.volume_zone_labels], 0.12):
        case.cover(topic)
    return case
