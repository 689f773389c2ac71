"""Placement topics: a node's labels, taints, ports and images."""

from __future__ import annotations

from kubelab.api import Json
from kubelab.decisions.case import (
    PREFERRED,
    REQUIRED,
    ZONE,
    ZONES,
    Case,
    Topic,
    container,
    dig,
    name_of,
)

EFFECTS = ("NoSchedule", "PreferNoSchedule", "NoExecute")
IMAGE_MEGABYTES = {
    "registry.example/web:1.2": 310,
    "registry.example/ml:7": 2900,
    "registry.example:5000/tool:latest": 740,
    "nginx:latest": 190,
    "pause:3": 1,
}


def node_term(case: Case) -> Json:
    requirements = [
        ("disk", "In", [case.pick("ssd", "hdd")]),
        ("disk", "NotIn", [case.pick("ssd", "hdd")]),
        ("disk", "Exists", []),
        ("spot", "DoesNotExist", []),
        ("spot", "Exists", []),
        (ZONE, "In", case.several(ZONES, 2, 2)),
        (ZONE, "NotIn", [case.pick(*ZONES)]),
        ("generation", "Gt", [case.pick("2", "5", "9")]),
        ("generation", "Lt", [case.pick("5", "9", "11")]),
    ]
    return {
        "matchExpressions": [
            {"key": key, "operator": operator, **({"values": values} if values else {})}
            for key, operator, values in case.several(requirements, 1, 3 if case.tight else 2)
        ]
    }


def preferred_node_terms(case: Case) -> list[Json]:
    return [
        {"weight": case.rng.randint(1, 100), "preference": node_term(case)}
        for _ in range(case.pick(1, 2, 3, 4))
    ]


def _node_affinity(case: Case) -> Json:
    return dig(case.probe, "spec", "affinity", "nodeAffinity")


def _name_field(case: Case, operator: str) -> Json:
    return {
        "key": "metadata.name",
        "operator": operator,
        "values": [name_of(case.pick(*case.nodes))],
    }


def node_selector(case: Case) -> None:
    wanted = [("disk", "ssd"), ("disk", "hdd"), (ZONE, case.pick(*ZONES))]
    case.probe["spec"]["nodeSelector"] = dict(case.several(wanted, 1, 2 if case.tight else 1))


def required_node_affinity(case: Case) -> None:
    terms = [node_term(case) for _ in range(1 if case.tight else case.pick(1, 2, 2))]
    _node_affinity(case)[REQUIRED] = {
        "nodeSelectorTerms": terms + case.share([{}], 0.15)
    }  # an empty term matches nothing


def match_fields(case: Case) -> None:
    named = [{"matchFields": [_name_field(case, "In")]} for _ in range(2 if case.tight else 4)]
    excluded = [{"matchFields": [_name_field(case, "NotIn")], **node_term(case)}]
    terms = named if case.tight else case.pick(named, excluded, [named[0], node_term(case)])
    _node_affinity(case)[REQUIRED] = {"nodeSelectorTerms": terms}


def conflicting_fields(case: Case) -> None:
    fields = [
        {"key": "metadata.name", "operator": "In", "values": [name_of(node)]}
        for node in case.several(case.nodes, 2, 2)
    ]
    _node_affinity(case)[REQUIRED] = {"nodeSelectorTerms": [{"matchFields": fields}]}


def preferred_node_affinity(case: Case) -> None:
    by_name = {
        "weight": case.rng.randint(1, 100),
        "preference": {"matchFields": [_name_field(case, "In")]},
    }
    _node_affinity(case)[PREFERRED] = preferred_node_terms(case) + case.share([by_name], 0.3)


def _taint(node: Json, key: str, effect: str, value: str = "") -> None:
    dig(node, "spec").setdefault("taints", []).append(
        {"key": key, **({"value": value} if value else {}), "effect": effect}
    )


def _tolerate(case: Case, *tolerations: Json) -> None:
    if tolerations:
        case.probe["spec"].setdefault("tolerations", []).extend(tolerations)


def taints(case: Case) -> None:
    keys = ("dedicated", "maintenance", "arch")
    for node in case.hindered_nodes():
        for key in case.several(keys, 1, 3):
            _taint(node, key, case.pick(*EFFECTS), case.pick("red", "red", "blue", ""))
    for key in case.several(keys, 0, 2):
        match = case.pick_fields(
            {"operator": "Exists"}, {"operator": "Equal", "value": "red"}, {"value": "red"}, {}
        )
        _tolerate(
            case, {"key": key, **match, **case.pick_fields({}, {}, {"effect": case.pick(*EFFECTS)})}
        )
    if case.chance(0.15):
        _tolerate(
            case, {"operator": "Exists", **case.pick_fields({}, {"effect": case.pick(*EFFECTS)})}
        )


def soft_taints(case: Case) -> None:
    keys = ("noisy", "old", "costly", "remote")
    for node in case.nodes:
        for key in case.several(keys, 0, 3):
            _taint(node, key, "PreferNoSchedule")
    for key in case.several(keys, 0, 2):
        _tolerate(
            case,
            {
                "key": key,
                "operator": "Exists",
                **case.pick_fields({}, {"effect": "PreferNoSchedule"}, {"effect": "NoSchedule"}),
            },
        )


def unready_nodes(case: Case) -> None:
    """Admission makes every pod tolerate these taints, but only with effect NoExecute."""
    for node in case.share(case.nodes, 0.6):
        key = case.pick("node.kubernetes.io/not-ready", "node.kubernetes.io/unreachable")
        for effect in case.several(("NoSchedule", "NoExecute"), 1, 2 if case.tight else 1):
            _taint(node, key, effect)


def cordoned_nodes(case: Case) -> None:
    key = "node.kubernetes.io/unschedulable"
    for node in case.hindered_nodes():
        dig(node, "spec")["unschedulable"] = True
        if case.chance(0.5):
            _taint(node, key, "NoSchedule")
    if case.chance(0.25):
        _tolerate(case, {"key": key, "operator": "Exists", "effect": "NoSchedule"})


def ten_and_two(case: Case) -> None:
    """The message sorts its counts as text, so ten nodes come before two."""
    while len(case.nodes) < 12:
        case.add_node(4, "8Gi")
    cordoned = case.several(case.nodes, *case.pick((2, 2), (10, 10)))
    for node in case.nodes:
        node["spec"] = (
            {"unschedulable": True}
            if node in cordoned
            else {"taints": [{"key": "sealed", "effect": "NoSchedule"}]}
        )


def host_ports(case: Case) -> None:
    def port() -> Json:
        return {
            "containerPort": 80,
            "hostPort": case.pick(8080, 8080, 8080, 8080, 9090),
            **case.pick_fields(
                {}, {}, {}, {"protocol": "TCP"}, {"protocol": case.pick("UDP", "SCTP")}
            ),
            **case.pick_fields(
                {}, {}, {"hostIP": "0.0.0.0"}, {"hostIP": "192.0.2.1"}, {"hostIP": "192.0.2.2"}
            ),
        }

    listeners = [
        case.place(node, {"app": "proxy"})
        for node in case.share(case.nodes, 1 if case.tight else 0.7)
    ]
    for listener in [*listeners, case.probe]:
        spec = listener["spec"]
        if case.chance(0.15):  # the host port defaults to the container port
            spec["hostNetwork"] = True
            spec["containers"][0]["ports"] = [{"containerPort": 8080}]
        elif case.chance(0.2):  # a sidecar holds its port, a plain init container does not
            spec.setdefault("initContainers", []).append(
                {
                    **container("listener"),
                    "ports": [port()],
                    **case.pick_fields({}, {"restartPolicy": "Always"}),
                }
            )
        else:
            spec["containers"][0]["ports"] = [port()]


def image_locality(case: Case) -> None:
    for node in case.nodes:
        node["status"]["images"] = [
            {"names": [image], "sizeBytes": IMAGE_MEGABYTES[image] * 10**6}
            for image in case.share(list(IMAGE_MEGABYTES), 0.55)
        ]
    spec = case.probe["spec"]
    spec["containers"] += case.share([container("extra")], 0.4)
    for member in spec["containers"] + spec.get("initContainers", []):
        member["image"] = case.pick(*IMAGE_MEGABYTES).removesuffix(
            case.pick(":latest", ":latest", "")
        )


TOPICS: list[Topic] = [
    node_selector,
    required_node_affinity,
    match_fields,
    preferred_node_affinity,
    taints,
    soft_taints,
    unready_nodes,
    cordoned_nodes,
    host_ports,
    image_locality,
]

#: These leave no node whatever else a case holds, so they stand alone.
DEAD_ENDS: list[Topic] = [conflicting_fields, ten_and_two]
