"""A cluster and one probe pod under construction, and the Scenario they become."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from random import Random
from typing import Any, TypeVar

from kubelab.api import Json

T = TypeVar("T")

HOST = "kubernetes.io/hostname"
ZONE = "topology.kubernetes.io/zone"
GPU = "example.com/gpu"
REQUIRED = "requiredDuringSchedulingIgnoredDuringExecution"
PREFERRED = "preferredDuringSchedulingIgnoredDuringExecution"
APPS = ("web", "db", "cache")
ZONES = ("a", "b", "c")
MAX_PODS = 30


def manifest(api_version: str, kind: str, name: str, **body: Any) -> Json:
    return {"apiVersion": api_version, "kind": kind, "metadata": {"name": name}, **body}


def container(name: str = "main", /, **resources: Json) -> Json:
    """A container; the keywords are `requests` and `limits`."""
    return {"name": name, "image": "app", **({"resources": resources} if resources else {})}


def pod(name: str, labels: Json, **resources: Json) -> Json:
    made = manifest("v1", "Pod", name, spec={"containers": [container(**resources)]})
    made["metadata"]["labels"] = labels
    return made


def dig(tree: Json, *path: str) -> Json:
    """The mapping at a path, created where missing."""
    for key in path:
        tree = tree.setdefault(key, {})
    return tree


def name_of(item: Json) -> str:
    return str(item["metadata"]["name"])


def labels_of(item: Json) -> Json:
    return dig(item, "metadata", "labels")


def allocatable_of(node: Json) -> Json:
    return dig(node, "status", "allocatable")


def resources_of(item: Json, *path: str) -> Json:
    """The resources of a pod's first container."""
    return dig(item["spec"]["containers"][0], "resources", *path)


@dataclass
class Case:
    rng: Random
    probe: Json = field(default_factory=lambda: pod("probe", {}))
    nodes: list[Json] = field(default_factory=list)
    pods: list[Json] = field(default_factory=list)
    supporting: list[Json] = field(default_factory=list)
    terminating: list[Json] = field(default_factory=list)
    #: Pods that arrive one by one before the probe.
    forerunners: list[Json] = field(default_factory=list)
    config: Json = field(default_factory=dict)
    profile: Json = field(default_factory=dict)
    feature_gates: Json = field(default_factory=dict)
    topics: list[str] = field(default_factory=list)
    #: Lean towards leaving the probe no feasible node.
    tight: bool = False

    def chance(self, probability: float) -> bool:
        return self.rng.random() < probability

    def pick(self, *options: T) -> T:
        return self.rng.choice(options)

    def pick_fields(self, *options: Json) -> Json:
        """`pick` for parts of a manifest, whose values differ in type."""
        return self.pick(*options)

    def several(self, options: Sequence[T], least: int, most: int) -> list[T]:
        return self.rng.sample(options, min(len(options), self.rng.randint(least, most)))

    def share(self, options: Sequence[T], probability: float) -> list[T]:
        return [option for option in options if self.chance(probability)]

    def hindered_nodes(self) -> list[Json]:
        """The nodes on which to put an obstacle."""
        return self.share(self.nodes, 0.75 if self.tight else 0.35)

    def cover(self, topic: Topic) -> None:
        self.topics.append(topic.__name__)
        topic(self)

    def add_node(self, cpu: object, memory: object) -> Json:
        name = f"n{len(self.nodes) + 1}"
        node = manifest(
            "v1", "Node", name, status={"allocatable": {"cpu": cpu, "memory": memory, "pods": 110}}
        )
        labels_of(node).update({HOST: name, ZONE: self.pick(*ZONES)})
        self.nodes.append(node)
        return node

    def place(self, node: Json, labels: Json, **resources: Json) -> Json:
        placed = pod(f"p{len(self.pods) + 1}", labels, **resources)
        placed["spec"]["nodeName"] = name_of(node)
        self.pods.append(placed)
        return placed

    def pods_on(self, node: Json) -> list[Json]:
        return [placed for placed in self.pods if placed["spec"]["nodeName"] == name_of(node)]

    def support(self, item: Json) -> None:
        """Add an object that is neither node nor pod, once."""
        if item not in self.supporting:
            self.supporting.append(item)

    def configure(self, plugin: str, **args: Any) -> None:
        entries = self.profile.setdefault("pluginConfig", [])
        if not any(entry["name"] == plugin for entry in entries):
            entries.append({"name": plugin, "args": {}})
        next(entry for entry in entries if entry["name"] == plugin)["args"].update(args)

    def scenario(self) -> Json:
        profiles = [{"schedulerName": "default-scheduler", **self.profile}]
        config = self.config | ({"profiles": profiles} if self.profile else {})
        deletions = [
            {
                "at": "500ms",
                "gracePeriod": "10m",
                "delete": {
                    "kind": "Pod",
                    "namespace": item["metadata"].get("namespace", "default"),
                    "name": name_of(item),
                },
            }
            for item in self.terminating
        ]
        arrivals = [
            {"at": f"{second}s", "create": item}
            for second, item in enumerate([*self.forerunners, self.probe], 1)
        ]
        # Only an object of time 0 can come with a status, such as a nomination.
        waiting = [arrivals.pop()["create"]] if "status" in self.probe else []
        settings = {"featureGates": self.feature_gates, "config": config}
        scheduler = {key: value for key, value in settings.items() if value}
        return {
            "apiVersion": "schedsim/v1",
            "kind": "Scenario",
            "name": ".".join(self.topics).replace("_", "-"),
            "until": f"{5 + len(self.forerunners)}s",
            **({"scheduler": scheduler} if scheduler else {}),
            "model": {"kubelet": False, "controllers": False},
            "objects": [*self.supporting, *self.nodes, *self.pods, *waiting],
            "events": [*deletions, *arrivals],
        }


#: Works one subject, such as taints or sidecars, into a case.
Topic = Callable[[Case], None]
