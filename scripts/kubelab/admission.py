"""Record what the real API server makes of random pods and claims under quotas and limit ranges.

The result is one scenario with a namespace for each case. Each object that it creates carries the
real verdict as an annotation. The test sim_cluster_quota checks every such scenario in
tests/conformance/admission.
"""

from __future__ import annotations

import argparse
import time
from pathlib import Path
from random import Random

from kubelab.api import ApiError, Json, collection
from kubelab.control_plane import ControlPlane
from kubelab.errors import LabError
from kubelab.flow_yaml import one_line

GPU = "nvidia.com/gpu"
UNITS = {"cpu": "m", "memory": "Mi"}
SUFFIXES = {"m": 1, "Mi": 1, "Gi": 1024}
OBJECTS_PER_CASE = 7
REFUSALS = (403, 422)

SHARED: list[Json] = [
    *(
        {
            "apiVersion": "scheduling.k8s.io/v1",
            "kind": "PriorityClass",
            "metadata": {"name": name},
            "value": value,
        }
        for name, value in [("low", 1), ("high", 2)]
    ),
    {
        "apiVersion": "node.k8s.io/v1",
        "kind": "RuntimeClass",
        "metadata": {"name": "vm"},
        "handler": "vm",
        "overhead": {"podFixed": {"cpu": "250m", "memory": "100Mi"}},
    },
]

COMPUTE_LIMITS = {
    "pods": "3",
    "cpu": "2",
    "requests.cpu": "2500m",
    "limits.cpu": "4",
    "memory": "2Gi",
    "requests.memory": "3Gi",
    "limits.memory": "4Gi",
}
OTHER_LIMITS = {
    "count/pods": "4",
    f"requests.{GPU}": "2",
    "requests.storage": "5Gi",
    "persistentvolumeclaims": "1",
    "fast.storageclass.storage.k8s.io/requests.storage": "2Gi",
}


def amounts(rng: Random, choices: list[int], chance: float) -> Json:
    return {
        name: f"{rng.choice(choices)}{unit}"
        for name, unit in UNITS.items()
        if rng.random() < chance
    }


def quota_spec(rng: Random) -> Json:
    scope = rng.choice(
        [None] * 5
        + ["BestEffort", "NotBestEffort", "Terminating", "NotTerminating"]
        + ["CrossNamespacePodAffinity", "In", "NotIn", "Exists", "DoesNotExist"]
    )
    limits = COMPUTE_LIMITS if scope else COMPUTE_LIMITS | OTHER_LIMITS
    spec: Json = {"hard": dict(rng.sample(sorted(limits.items()), rng.randint(1, 3)))}
    if scope in ("BestEffort", "CrossNamespacePodAffinity"):
        spec["hard"] = {"pods": rng.choice("01")}
    if scope in ("In", "NotIn", "Exists", "DoesNotExist"):
        values: Json = {"values": ["high"]} if scope.endswith("In") else {}
        term: Json = {"scopeName": "PriorityClass", "operator": scope, **values}
        spec["scopeSelector"] = {"matchExpressions": [term]}
    elif scope:
        spec["scopes"] = [scope]
    return spec


def limit_range_spec(rng: Random) -> Json:
    container = {
        "type": "Container",
        "min": amounts(rng, [100, 200], 0.3),
        "defaultRequest": amounts(rng, [300, 400], 0.5),
        "default": amounts(rng, [500, 900], 0.6),
        "max": amounts(rng, [900, 1500], 0.3),
        "maxLimitRequestRatio": {"cpu": "2"} if rng.random() < 0.2 else {},
    }
    pod = {"type": "Pod", "min": amounts(rng, [400], 0.3), "max": amounts(rng, [2000], 0.5)}
    claim = {"type": "PersistentVolumeClaim", "min": {"storage": "2Gi"}, "max": {"storage": "3Gi"}}
    return {"limits": [container, *(item for item in (pod, claim) if rng.random() < 0.3)]}


def container(rng: Random, name: str, chance: float) -> Json:
    limits = amounts(rng, [800, 1000, 1600], chance) | ({GPU: "1"} if rng.random() < 0.2 else {})
    resources = {"requests": amounts(rng, [100, 300, 500, 800], chance), "limits": limits}
    return {"name": name, "image": "i", "resources": resources}


def pod_spec(rng: Random) -> Json:
    chance = rng.choice([0, 0.6, 1, 1])
    spec: Json = {"containers": [container(rng, f"c{i}", chance) for i in range(rng.randint(1, 2))]}
    term = {"topologyKey": "zone", "namespaces": ["other"], "labelSelector": {}}
    sidecar = {"restartPolicy": "Always"} if rng.random() < 0.5 else {}
    extras: Json = {
        "initContainers": [container(rng, "init", chance) | sidecar],
        "priorityClassName": rng.choice(["low", "high", "high"]),
        "runtimeClassName": "vm",
        "activeDeadlineSeconds": 600,
        "affinity": {"podAntiAffinity": {"requiredDuringSchedulingIgnoredDuringExecution": [term]}},
    }
    return spec | {key: value for key, value in extras.items() if rng.random() < 0.25}


def manifest(kind: str, namespace: str, name: str, spec: Json) -> Json:
    metadata = {"name": name, "namespace": namespace}
    return {"apiVersion": "v1", "kind": kind, "metadata": metadata, "spec": spec}


def submission(rng: Random, namespace: str, name: str) -> Json:
    if rng.random() < 0.8:
        return manifest("Pod", namespace, name, pod_spec(rng))
    spec = {
        "accessModes": ["ReadWriteOnce"],
        "storageClassName": rng.choice(["fast", "slow"]),
        "resources": {"requests": {"storage": f"{rng.randint(1, 4)}Gi"}},
    }
    return manifest("PersistentVolumeClaim", namespace, name, spec)


def number(quantity: str) -> int:
    """Millicores, or mebibytes."""
    digits = quantity.rstrip("mMiG")
    return int(digits) * SUFFIXES.get(quantity.removeprefix(digits), 1000)


def requested(spec: Json, resource: str) -> int:
    running = peak = 0
    for item in spec.get("initContainers", []):
        amount = number(item["resources"].get("requests", {}).get(resource, "0"))
        peak = max(peak, running + amount)
        running += amount if "restartPolicy" in item else 0
    for item in spec["containers"]:
        running += number(item["resources"].get("requests", {}).get(resource, "0"))
    return max(running, peak) + number(spec.get("overhead", {}).get(resource, "0"))


def verdict(plane: ControlPlane, submitted: Json) -> str:
    try:
        spec = plane.create(submitted)["spec"]
    except ApiError as error:
        if error.status not in REFUSALS:
            raise
        return "refused"
    if submitted["kind"] != "Pod":
        return "taken"
    tolerations = len(spec["tolerations"])
    return f"{requested(spec, 'cpu')}m {requested(spec, 'memory')}Mi {tolerations} tolerations"


def set_up(plane: ControlPlane, rng: Random, namespace: str) -> list[Json]:
    """The policies that the API server accepts."""
    plane.create({"apiVersion": "v1", "kind": "Namespace", "metadata": {"name": namespace}})
    policies = [
        manifest("ResourceQuota", namespace, f"q{i}", quota_spec(rng))
        for i in range(rng.randint(0, 2))
    ]
    if not policies or rng.random() < 0.5:
        policies.append(manifest("LimitRange", namespace, "range", limit_range_spec(rng)))
    return [policy for policy in policies if is_accepted(plane, policy)]


def is_accepted(plane: ControlPlane, policy: Json) -> bool:
    try:
        plane.create(policy)
    except ApiError as error:
        if error.status not in REFUSALS:
            raise
        return False
    return True


def await_quotas(plane: ControlPlane) -> None:
    for _ in range(600):
        quotas = plane.request("GET", collection("v1", "ResourceQuota", None))["items"]
        if all(len(q["status"].get("used", {})) == len(q["spec"]["hard"]) for q in quotas):
            time.sleep(1)  # for the admission plugin's own caches
            return
        time.sleep(0.1)
    raise LabError("the quota controller did not count every quota")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("out", type=Path, help="the scenario to write")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--count", type=int, default=30, help="namespaces")


def run(args: argparse.Namespace) -> int:
    rng = Random(args.seed)
    namespaces = [f"case-{i}" for i in range(args.count)]
    events = []
    with ControlPlane(api_flags=["--enable-admission-plugins=ExtendedResourceToleration"]) as plane:
        plane.start_controllers("resourcequota")
        objects = [item for item in SHARED if plane.create(item)]
        objects += [policy for name in namespaces for policy in set_up(plane, rng, name)]
        await_quotas(plane)
        for namespace in namespaces:
            for serial in range(OBJECTS_PER_CASE):
                item = submission(rng, namespace, f"o{serial}")
                item["metadata"]["annotations"] = {"verdict": verdict(plane, item)}
                events.append({"at": "1s", "create": item})
    lines = [
        f"# Recorded on {plane.version} by: kubelab record-admission"
        f" --seed {args.seed} --count {args.count}",
        "apiVersion: schedsim/v1",
        "kind: Scenario",
        "until: 1s",
        "model: {extendedResourceToleration: true}",
        "objects:",
        *(f"- {one_line(item)}" for item in objects),
        "events:",
        *(f"- {one_line(event)}" for event in events),
    ]
    args.out.write_text("\n".join(lines) + "\n")
    return 0
