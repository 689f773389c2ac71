"""Write a made-up cluster as `kubectl get ... -A --show-managed-fields` prints it.

It has what makes real dumps costly: managedFields, env, tokens and labels that differ from pod to
pod, a selector for every few dozen pods, DaemonSets, and StatefulSets with zonal volumes. The nodes
are about two thirds full, and one pod of a Deployment in a hundred is pending. The same arguments
give the same bytes. A name that ends in .yaml gets YAML, and any other JSON.
"""

from __future__ import annotations

import argparse
import itertools
import json
import random
import textwrap
from collections.abc import Callable, Iterator
from pathlib import Path

from kubelab.api import Json
from kubelab.benchmarks.workloads import HOSTNAME, ZONE

#: A manifest, and what stands for its @BLANKS@ in each copy. It is rendered once for all of them.
Batch = tuple[Json, list[dict[str, str]]]

THEN = "2025-06-01T09:00:00Z"
DRIVER = "block.example.com"
ZONE_COUNT = 3
PRIORITIES = {"low": 0, "normal": 1000, "high": 100_000}
DAEMONS = ("network", "telemetry")
PODS_IN_A_NAMESPACE = 1000
STATEFUL_EVERY = 2  # apps; they are small, and so have a seventh of the pods
PENDING_SHARE = 0.01


def zone_of(node: int) -> str:
    return f"zone-{node % ZONE_COUNT}"


def owned_fields(value: object) -> Json:
    if isinstance(value, dict):
        return {f"f:{key}": owned_fields(member) for key, member in value.items()}
    items = value if isinstance(value, list) else []
    names = [item for item in items if isinstance(item, dict) and "name" in item]
    return {f'k:{{"name":"{item["name"]}"}}': owned_fields(item) for item in names}


def manifest(version: str, kind: str, metadata: Json, **sections: object) -> Json:
    managers = [
        {
            "apiVersion": version,
            "fieldsType": "FieldsV1",
            "fieldsV1": owned_fields({name: section}),
            "manager": f"{name}-writer",
            "operation": "Update",
            "time": THEN,
        }
        for name, section in sections.items()
    ]
    stamps: Json = {"creationTimestamp": THEN, "resourceVersion": "@SERIAL@", "uid": "@UID@"}
    metadata = {**metadata, **stamps, "managedFields": managers}
    return {"apiVersion": version, "kind": kind, "metadata": metadata, **sections}


def single(version: str, kind: str, metadata: Json, **sections: object) -> Batch:
    return manifest(version, kind, metadata, **sections), [{}]


def controlled_by(kind: str, name: str) -> Json:
    reference = {"apiVersion": "apps/v1", "controller": True, "kind": kind, "name": name}
    return {"ownerReferences": [reference]}


def one_of(place: str, key: str, value: str) -> Json:
    return {"nodeSelectorTerms": [{place: [{"key": key, "operator": "In", "values": [value]}]}]}


def placement_rules(app: str, number: int) -> Json:
    peers: Json = {"labelSelector": {"matchLabels": {"app": app}}}
    term: Json = {**peers, "topologyKey": HOSTNAME}
    if number % 3 == 0:
        required = {"requiredDuringSchedulingIgnoredDuringExecution": [term]}
        return {"affinity": {"podAntiAffinity": required}}
    if number % 3 == 1:
        weighted = [{"podAffinityTerm": term, "weight": 100}]
        preferred = {"preferredDuringSchedulingIgnoredDuringExecution": weighted}
        return {"affinity": {"podAntiAffinity": preferred}}
    spread = [
        {**peers, "maxSkew": 1, "topologyKey": key, "whenUnsatisfiable": otherwise}
        for key, otherwise in ((ZONE, "DoNotSchedule"), (HOSTNAME, "ScheduleAnyway"))
    ]
    return {"topologySpreadConstraints": spread}


def template_of(app: str, cpu_milli: int, memory_mib: int, priority: str, rules: Json) -> Json:
    memory = {"memory": f"{memory_mib}Mi"}
    container = {
        "env": [{"name": f"OPTION_{i}", "value": f"choice-{i}-of-{app}"} for i in range(6)],
        "image": f"registry.example.com/{app}:2",
        "imagePullPolicy": "IfNotPresent",
        "name": "server",
        "ports": [{"containerPort": 8000, "name": "web", "protocol": "TCP"}],
        "resources": {"limits": memory, "requests": {"cpu": f"{cpu_milli}m", **memory}},
    }
    spec = {
        **rules,
        "containers": [container],
        "dnsPolicy": "ClusterFirst",
        "priorityClassName": priority,
        "restartPolicy": "Always",
        "schedulerName": "default-scheduler",
        "terminationGracePeriodSeconds": 30,
    }
    return {"metadata": {"labels": {"app": app}}, "spec": spec}


def pod_of(template: Json, metadata: Json, placed: bool, volumes: list[Json]) -> Json:
    """As admission and the kubelet leave it. Its blanks are NAME, NODE and TOKEN."""
    token = "kube-api-access-@TOKEN@"
    mount = {"mountPath": "/var/run/secrets/account", "name": token, "readOnly": True}
    projected = {"sources": [{"serviceAccountToken": {"path": "token"}}]}
    patient: Json = {"effect": "NoExecute", "operator": "Exists", "tolerationSeconds": 300}
    spec = {
        **template["spec"],
        "containers": [{**template["spec"]["containers"][0], "volumeMounts": [mount]}],
        "priority": PRIORITIES[template["spec"]["priorityClassName"]],
        "tolerations": [
            {**patient, "key": f"node.kubernetes.io/{why}"} for why in ("not-ready", "unreachable")
        ],
        "volumes": [*volumes, {"name": token, "projected": projected}],
    }
    status: Json = {"phase": "Pending", "qosClass": "Burstable"}
    if placed:
        spec["nodeName"] = "@NODE@"
        stages = ("Initialized", "Ready", "ContainersReady", "PodScheduled")
        conditions = [{"lastTransitionTime": THEN, "status": "True", "type": s} for s in stages]
        status |= {"conditions": conditions, "phase": "Running", "startTime": THEN}
    labels = {**template["metadata"]["labels"], "instance": "@NAME@"}
    metadata = {**metadata, "labels": labels, "name": "@NAME@"}
    return manifest("v1", "Pod", metadata, spec=spec, status=status)


def workload(kind: str, metadata: Json, template: Json, **settings: object) -> Batch:
    selector = {"matchLabels": template["metadata"]["labels"]}
    spec = dict(settings, selector=selector, template=template)
    return single("apps/v1", kind, {**metadata, "generation": 1}, spec=spec)


class Cluster:
    def __init__(self, node_count: int, pod_count: int) -> None:
        self.node_count = node_count
        self.pod_count = pod_count
        self.random = random.Random(1)
        # Taking turns keeps to every app's anti-affinity and spread.
        self.turns = itertools.cycle(range(node_count))

    def blanks(self, name: str, node: int) -> dict[str, str]:
        token = f"{self.random.getrandbits(20):05x}"
        return {"NAME": name, "NODE": f"node-{node}", "ZONE": zone_of(node), "TOKEN": token}

    def nodes(self) -> Iterator[Batch]:
        pods = -(-self.pod_count // self.node_count)
        room = str(max(110, 2 * pods))
        size = {"cpu": str(pods + 2), "memory": f"{4 * pods + 8}Gi", "pods": room}
        labels = {HOSTNAME: "@NODE@", ZONE: "@ZONE@", "kubernetes.io/os": "linux"}
        status = {
            "allocatable": size,
            "capacity": size,
            "conditions": [{"lastTransitionTime": THEN, "status": "True", "type": "Ready"}],
            "images": [
                {"names": [f"registry.example.com/app-@IMAGE{i}@:2"], "sizeBytes": 200_000_000}
                for i in range(20)
            ],
        }
        copies = [
            self.blanks("", node)
            | {f"IMAGE{i}": str(self.random.randrange(3000)) for i in range(20)}
            for node in range(self.node_count)
        ]
        metadata = {"labels": labels, "name": "@NODE@"}
        yield manifest("v1", "Node", metadata, spec={"providerID": "@NODE@"}, status=status), copies
        driver = {"allocatable": {"count": 64}, "name": DRIVER, "nodeID": "@NODE@"}
        spec = {"drivers": [driver]}
        yield manifest("storage.k8s.io/v1", "CSINode", {"name": "@NODE@"}, spec=spec), copies

    def daemon_set(self, name: str) -> Iterator[Batch]:
        home: Json = {"namespace": "kube-system"}
        yield workload("DaemonSet", {**home, "name": name}, template_of(name, 100, 128, "high", {}))
        own_node = one_of("matchFields", "metadata.name", "@NODE@")
        rules = {"nodeAffinity": {"requiredDuringSchedulingIgnoredDuringExecution": own_node}}
        template = template_of(name, 100, 128, "high", {"affinity": rules})
        pod = pod_of(template, {**home, **controlled_by("DaemonSet", name)}, True, [])
        yield pod, [self.blanks(f"{name}-{node}", node) for node in range(self.node_count)]

    def deployment(self, metadata: Json, template: Json, replicas: int) -> Iterator[Batch]:
        app = metadata["name"]
        yield workload("Deployment", metadata, template, replicas=replicas)
        for revision, count in (("1", 0), ("2", replicas)):
            name = f"{app}-r{revision}"
            current = json.loads(json.dumps(template).replace(f"{app}:2", f"{app}:{revision}"))
            current["metadata"]["labels"]["pod-template-hash"] = f"r{revision}"
            owned = {**metadata, **controlled_by("Deployment", app), "name": name}
            yield workload("ReplicaSet", owned, current, replicas=count)
        metadata = {**metadata, **controlled_by("ReplicaSet", name)}
        pending = sum(self.random.random() < PENDING_SHARE for _ in range(replicas))
        placed = [self.blanks(f"{name}-{i}", next(self.turns)) for i in range(pending, replicas)]
        yield pod_of(current, metadata, True, []), placed
        if pending:
            waiting = [self.blanks(f"{name}-{i}", 0) for i in range(pending)]
            yield pod_of(current, metadata, False, []), waiting

    def stateful_set(self, metadata: Json, template: Json, replicas: int) -> Iterator[Batch]:
        app, namespace = metadata["name"], metadata["namespace"]
        sort: Json = {"accessModes": ["ReadWriteOnce"], "storageClassName": "block"}
        request: Json = {**sort, "resources": {"requests": {"storage": "20Gi"}}}
        claims = [{"metadata": {"name": "state"}, "spec": request}]
        yield workload(
            "StatefulSet", metadata, template, replicas=replicas, volumeClaimTemplates=claims
        )
        copies = [self.blanks(f"{app}-{i}", next(self.turns)) for i in range(replicas)]
        claim: Json = {"name": "state-@NAME@", "namespace": namespace}
        bound = {"phase": "Bound"}
        disk = {
            **sort,
            "capacity": {"storage": "20Gi"},
            "claimRef": claim,
            "csi": {"driver": DRIVER, "volumeHandle": "disk-@NAME@"},
            "nodeAffinity": {"required": one_of("matchExpressions", ZONE, "@ZONE@")},
        }
        volume = {"name": "disk-@NAME@"}
        yield manifest("v1", "PersistentVolume", volume, spec=disk, status=bound), copies
        claim = {**claim, "annotations": {"pv.kubernetes.io/bind-completed": "yes"}}
        request = dict(request, volumeName="disk-@NAME@")
        yield manifest("v1", "PersistentVolumeClaim", claim, spec=request, status=bound), copies
        mounted = [{"name": "state", "persistentVolumeClaim": {"claimName": "state-@NAME@"}}]
        owned = {**metadata, **controlled_by("StatefulSet", app)}
        yield pod_of(template, owned, True, mounted), copies

    def app(self, number: int, namespace: str, most_replicas: int) -> tuple[int, list[Batch]]:
        pick, name = self.random.choice, f"app-{number}"
        stateful = number % STATEFUL_EVERY == 1
        replicas = min(pick((3, 5, 11) if stateful else (2, 12, 30, 115)), most_replicas)
        size = pick((100, 300, 500, 800, 1000, 1400)), pick((256, 512, 1024, 2048, 4096))
        template = template_of(name, *size, pick(list(PRIORITIES)), placement_rules(name, number))
        metadata = {"name": name, "namespace": namespace}
        service = {"ports": [{"port": 80}], "selector": {"app": name}}
        budget = {"maxUnavailable": "25%", "selector": {"matchLabels": {"app": name}}}
        return replicas, [
            *(self.stateful_set if stateful else self.deployment)(metadata, template, replicas),
            single("v1", "Service", metadata, spec=service),
            single("policy/v1", "PodDisruptionBudget", metadata, spec=budget),
        ]

    def batches(self) -> Iterator[Batch]:
        teams = [f"team-{i}" for i in range(self.pod_count // PODS_IN_A_NAMESPACE + 1)]
        for name in ("kube-system", *teams):
            yield single("v1", "Namespace", {"name": name})
        for name, value in PRIORITIES.items():
            yield single("scheduling.k8s.io/v1", "PriorityClass", {"name": name}, value=value)
        settings = {"provisioner": DRIVER, "volumeBindingMode": "WaitForFirstConsumer"}
        yield single("storage.k8s.io/v1", "StorageClass", {"name": "block"}, **settings)
        yield from self.nodes()
        left = self.pod_count
        for name in DAEMONS[: left // (2 * self.node_count)]:
            yield from self.daemon_set(name)
            left -= self.node_count
        for number in itertools.count():
            if not left:
                return
            made, batches = self.app(number, self.random.choice(teams), min(left, self.node_count))
            yield from batches
            left -= made


def json_item(item: Json) -> str:
    return textwrap.indent(json.dumps(item, indent=4, sort_keys=True), 8 * " ")


def yaml_block(value: object) -> str:
    """What follows a colon or a dash. Only what might be taken for another type is quoted."""
    if isinstance(value, dict) and value:
        members = (f"{key}:{yaml_block(value[key])}" for key in sorted(value))
        return "\n" + textwrap.indent("\n".join(members), "  ")
    if isinstance(value, list) and value:
        return "".join(f"\n- {yaml_block(item).lstrip()}" for item in value)
    is_plain = isinstance(value, str) and value[0].islower() and value != "yes"
    return f" {value if is_plain else json.dumps(value)}"


def yaml_item(item: Json) -> str:
    return f"- {yaml_block(item).lstrip()}"


def texts(batches: Iterator[Batch], render: Callable[[Json], str]) -> Iterator[str]:
    serials = itertools.count(1)
    for item, copies in batches:
        parts = render(item).split("@")
        names = parts[1::2]
        for blanks, serial in zip(copies, serials):
            stamps = {"SERIAL": str(serial), "UID": f"{serial:08x}-7a00-4000-9000-{serial:012x}"}
            parts[1::2] = [stamps.get(name) or blanks[name] for name in names]
            yield "".join(parts)


def write(nodes: int, pods: int, path: Path) -> None:
    if path.suffix == ".yaml":
        render, opening, comma = yaml_item, "apiVersion: v1\nitems:", ""
        closing = '\nkind: List\nmetadata:\n  resourceVersion: ""\n'
    else:
        render, opening, comma = json_item, '{\n    "apiVersion": "v1",\n    "items": [', ","
        closing = '\n    ],\n    "kind": "List",\n    "metadata": {}\n}\n'
    with path.open("w") as file:
        file.write(opening)
        for number, text in enumerate(texts(Cluster(nodes, pods).batches(), render)):
            file.write(f"{comma if number else ''}\n{text}")
        file.write(closing)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("nodes", type=int)
    parser.add_argument("pods", type=int)
    parser.add_argument("file", type=Path)


def run(args: argparse.Namespace) -> int:
    write(max(args.nodes, 1), max(args.pods, 0), args.file)
    return 0
