"""Short words for the manifests and events that cases are written in."""

from typing import Any

from kubelab.api import Json

ZONE = "zone"
GPU = "example.com/gpu"


def merged(*parts: Json) -> Json:
    """Merge mappings deeply, later values winning; the result shares no mapping with its parts."""
    result: Json = {}
    for part in parts:
        for key, value in part.items():
            result[key] = merged(result.get(key) or {}, value) if isinstance(value, dict) else value
    return result


def manifest(api_version: str, kind: str, name: str, *traits: Json) -> Json:
    return merged({"apiVersion": api_version, "kind": kind, "metadata": {"name": name}}, *traits)


# Objects. A trait is a fragment of a manifest, and so also serves as a merge patch.


def node(name: str, *traits: Json) -> Json:
    """A node with 4 CPUs, alone in a zone of its own name."""
    return manifest(
        "v1",
        "Node",
        name,
        labels(zone=name),
        allocatable(cpu="4", memory="8Gi", pods="110"),
        *traits,
    )


def pod(name: str, *traits: Json) -> Json:
    """A pod with one container, which traits describe under the key `container`."""
    result = manifest(
        "v1", "Pod", name, {"spec": {}, "container": {"name": "c", "image": "app"}}, *traits
    )
    result["spec"]["containers"] = [result.pop("container")]
    return result


def service(name: str) -> Json:
    return manifest("v1", "Service", name, spec(selector={"service": name}, ports=[{"port": 80}]))


def priority_class(name: str, value: int, *traits: Json) -> Json:
    return manifest("scheduling.k8s.io/v1", "PriorityClass", name, {"value": value}, *traits)


# Traits of any object.


def spec(**fields: Any) -> Json:
    return {"spec": fields}


def status(**fields: Any) -> Json:
    return {"status": fields}


def labels(**pairs: str | None) -> Json:
    return {"metadata": {"labels": pairs}}


def annotated(**pairs: str) -> Json:
    return {"metadata": {"annotations": pairs}}


# Traits of nodes.


def allocatable(**amounts: str) -> Json:
    return status(allocatable=amounts)


def taints(*keys: str, effect: str = "NoSchedule") -> Json:
    return spec(taints=[{"key": key, "effect": effect} for key in keys] or None)


def cordoned(state: bool = True) -> Json:
    return spec(unschedulable=state)


def conditions(heartbeat: int = 0, **states: bool) -> Json:
    stamp = {"lastHeartbeatTime": f"2025-01-01T00:00:{heartbeat:02}Z"} if heartbeat else {}
    return status(
        conditions=[{"type": kind, "status": str(state), **stamp} for kind, state in states.items()]
    )


# Traits of pods.


def on(node_name: str) -> Json:
    return spec(nodeName=node_name)


def requests(**amounts: str) -> Json:
    return {"container": {"resources": {"requests": amounts}}}


def gpus(count: int) -> Json:
    return {
        "container": {"resources": {"requests": {GPU: str(count)}, "limits": {GPU: str(count)}}}
    }


def host_port(port: int, **fields: str) -> Json:
    return {"container": {"ports": [{"containerPort": port, "hostPort": port, **fields}]}}


def selects(**pairs: str) -> Json:
    return spec(nodeSelector=pairs)


def node_affinity(key: str, operator: str, *values: str) -> Json:
    expression: Json = {"key": key, "operator": operator}
    if values:
        expression["values"] = list(values)
    required = {"nodeSelectorTerms": [{"matchExpressions": [expression]}]}
    return spec(
        affinity={"nodeAffinity": {"requiredDuringSchedulingIgnoredDuringExecution": required}}
    )


def tolerates(*keys: str) -> Json:
    return spec(tolerations=[{"key": key, "operator": "Exists"} for key in keys])


def near(**pairs: str) -> Json:
    return spec(affinity={"podAffinity": required_pods(pairs)})


def apart_from(**pairs: str) -> Json:
    return spec(affinity={"podAntiAffinity": required_pods(pairs)})


def required_pods(pairs: dict[str, str]) -> Json:
    return {
        "requiredDuringSchedulingIgnoredDuringExecution": [
            {"labelSelector": {"matchLabels": pairs}, "topologyKey": ZONE}
        ]
    }


def spread(**pairs: str) -> Json:
    """Carry these labels, and spread over zones with the other pods that do."""
    constraint = {
        "maxSkew": 1,
        "topologyKey": ZONE,
        "whenUnsatisfiable": "DoNotSchedule",
        "labelSelector": {"matchLabels": pairs},
    }
    return merged(labels(**pairs), spec(topologySpreadConstraints=[constraint]))


def gates(*names: str) -> Json:
    return spec(schedulingGates=[{"name": name} for name in names] or None)


def grace(seconds: int) -> Json:
    return spec(terminationGracePeriodSeconds=seconds)


# Events, without their time.


def create(obj: Json) -> Json:
    return {"create": obj}


def patch(kind: str, name: str, *traits: Json) -> Json:
    return {"patch": {"kind": kind, "name": name}, "with": merged(*traits)}


def delete(kind: str, name: str) -> Json:
    """Remove an object at once."""
    return {
        "delete": {"kind": kind, "name": name},
        **({"gracePeriod": "0s"} if kind == "Pod" else {}),
    }


def terminate(pod_name: str) -> Json:
    """Delete a pod gracefully: with no kubelet, it stays."""
    return {"delete": {"kind": "Pod", "name": pod_name}}


def evict(pod_name: str, **fields: str) -> Json:
    return {"evict": {"kind": "Pod", **fields, "name": pod_name}}
