"""Storage events. No volume controller runs, so claims are bound by hand."""

from kubelab.api import Json
from kubelab.timelines.story import Story
from kubelab.timelines.vocabulary import (
    annotated,
    create,
    delete,
    labels,
    manifest,
    merged,
    node,
    patch,
    pod,
    requests,
    spec,
)

ZONE_LABEL = "topology.kubernetes.io/zone"
USES_DATA = spec(volumes=[{"name": "data", "persistentVolumeClaim": {"claimName": "data"}}])
#: A retry on a claim's event may outrun VolumeBinding's own cache, so a pod woken that way must
#: fail whichever comes first.
TOO_LARGE = requests(cpu="64")


def volume(name: str, *traits: Json) -> Json:
    return manifest(
        "v1",
        "PersistentVolume",
        name,
        spec(
            capacity={"storage": "1Gi"},
            accessModes=["ReadWriteOnce"],
            hostPath={"path": f"/{name}"},
        ),
        *traits,
    )


def claim(name: str, *traits: Json) -> Json:
    return manifest(
        "v1",
        "PersistentVolumeClaim",
        name,
        spec(accessModes=["ReadWriteOnce"], resources={"requests": {"storage": "1Gi"}}),
        *traits,
    )


def bound_to(volume_name: str) -> Json:
    return merged(
        annotated(**{"pv.kubernetes.io/bind-completed": "yes"}), spec(volumeName=volume_name)
    )


def storage_class(name: str, mode: str) -> Json:
    return manifest(
        "storage.k8s.io/v1",
        "StorageClass",
        name,
        {"provisioner": "kubernetes.io/no-provisioner", "volumeBindingMode": mode},
    )


STORIES = [
    Story(
        "storage-noise",
        "Volumes, claims and classes come, change and go, which is nothing to a pod short of CPU.",
        [node("n1"), pod("giant", TOO_LARGE)],
        [
            create(volume("pv")),
            patch("PersistentVolume", "pv", labels(version="v2")),
            create(claim("other")),
            patch("PersistentVolumeClaim", "other", labels(version="v2")),
            create(storage_class("eager", "Immediate")),
            create(storage_class("lazy", "WaitForFirstConsumer")),
            delete("PersistentVolumeClaim", "other"),
            delete("PersistentVolume", "pv"),
        ],
    ),
    Story(
        "claim-missing",
        "A pod names a claim that does not exist yet. It is too large as well, so only "
        "its retries show.",
        [node("n1"), pod("waiter", USES_DATA, TOO_LARGE)],
        [
            create(claim("other")),
            create(volume("pv")),
            patch("Node", "n1", labels(rack="r1")),
            create(claim("data", bound_to("pv"))),
        ],
    ),
    Story(
        "claim-unbound",
        "A pod waits for its claim to be bound, while another changes. It is too large as well.",
        [node("n1"), claim("data"), pod("waiter", USES_DATA, TOO_LARGE)],
        [
            create(claim("other")),
            patch("PersistentVolumeClaim", "other", labels(version="v2")),
            create(volume("pv")),
            patch("PersistentVolumeClaim", "data", labels(version="v2")),
            patch("PersistentVolumeClaim", "data", bound_to("pv")),
        ],
    ),
    Story(
        "volume-node-affinity",
        "A bound volume asks for a label that the node gains last.",
        [
            node("n1"),
            claim("data", bound_to("pv")),
            pod("waiter", USES_DATA),
            volume(
                "pv",
                spec(
                    nodeAffinity={
                        "required": {
                            "nodeSelectorTerms": [
                                {
                                    "matchExpressions": [
                                        {"key": "disk", "operator": "In", "values": ["ssd"]}
                                    ]
                                }
                            ]
                        }
                    }
                ),
            ),
        ],
        [
            create(storage_class("eager", "Immediate")),
            create(storage_class("lazy", "WaitForFirstConsumer")),
            patch("StorageClass", "lazy", labels(version="v2")),
            patch("Node", "n1", labels(rack="r1")),
            patch("Node", "n1", labels(disk="ssd")),
        ],
    ),
    Story(
        "volume-zone",
        "A bound volume lies in another zone than the node, until a node arrives there.",
        [
            node("n1", labels(**{ZONE_LABEL: "east"})),
            volume("pv", labels(**{ZONE_LABEL: "west"})),
            claim("data", bound_to("pv")),
            pod("waiter", USES_DATA),
        ],
        [
            patch("PersistentVolume", "pv", labels(version="v2")),
            create(claim("other")),
            create(volume("spare")),
            patch("PersistentVolume", "pv", labels(**{ZONE_LABEL: "north"})),
            create(node("n2", labels(**{ZONE_LABEL: "north"}))),
        ],
    ),
]
