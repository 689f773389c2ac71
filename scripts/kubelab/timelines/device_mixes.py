"""Random pods that wait for devices, their remedies, and noise; the claim controller runs.

Each pod wants devices of a driver of its own, so that no two race for one.
"""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, field
from random import Random

from kubelab.api import Json
from kubelab.devices import (
    allocated_claim,
    ask,
    claim,
    claim_template,
    device_class,
    request,
    resource_slice,
)
from kubelab.timelines.story import Story
from kubelab.timelines.vocabulary import (
    allocatable,
    annotated,
    create,
    delete,
    labels,
    node,
    on,
    patch,
    pod,
    selects,
    spec,
    status,
    terminate,
)

ARRIVAL = 3


@dataclass
class Plot:
    """One waiting pod. Its class, slice, template and claim are all called `name`."""

    name: str
    objects: list[Json] = field(default_factory=list)
    remedies: list[Json] = field(default_factory=list)
    traits: list[Json] = field(default_factory=list)

    def device_class(self) -> Json:
        return device_class(self.name, f"device.driver == '{self.name}.example.com'")

    def slice(self, count: int = 1, **reach: object) -> Json:
        devices = [{"name": f"d{index}"} for index in range(count)]
        where = reach or {"nodeName": "n1"}
        return resource_slice(self.name, devices, f"{self.name}.example.com", **where)

    def template(self, count: int = 1) -> Json:
        return claim_template(self.name, request("r", ask(self.name, count=count)))

    def claim(self) -> Json:
        return claim(self.name, request("r", ask(self.name)))

    def from_template(self) -> Json:
        return spec(resourceClaims=[{"name": "dev", "resourceClaimTemplateName": self.name}])

    def by_name(self) -> Json:
        return spec(resourceClaims=[{"name": "dev", "resourceClaimName": self.name}])

    def waits_for(self, missing: Json, *present: Json) -> None:
        self.objects += present
        self.remedies.append(create(missing))


def holder_is_deleted(plot: Plot) -> None:
    holder = f"{plot.name}-holder"
    plot.objects += [plot.device_class(), plot.slice(), plot.template()]
    plot.objects.append(pod(holder, plot.from_template()))
    plot.remedies += [terminate(holder), delete("Pod", holder)]


def holder_succeeds(plot: Plot) -> None:
    holder_is_deleted(plot)
    plot.remedies = [patch("Pod", f"{plot.name}-holder", status(phase="Succeeded"))]


def claim_is_shared(plot: Plot) -> None:
    holders = [f"{plot.name}-holder{index}" for index in (0, 1)]
    plot.objects += [plot.device_class(), plot.slice(), plot.template(), plot.claim()]
    plot.objects += [pod(holder, plot.by_name()) for holder in holders]
    plot.remedies += [delete("Pod", holder) for holder in holders]


def deleted_claim_is_in_use(plot: Plot) -> None:
    holder = f"{plot.name}-holder"
    plot.objects += [plot.device_class(), plot.slice(), plot.template(), plot.claim()]
    plot.objects.append(pod(holder, plot.by_name()))
    plot.remedies += [delete("ResourceClaim", plot.name), delete("Pod", holder)]


def class_is_missing(plot: Plot) -> None:
    plot.waits_for(plot.device_class(), plot.slice(), plot.template())


def slice_is_missing(plot: Plot) -> None:
    plot.waits_for(plot.slice(), plot.device_class(), plot.template())


def template_is_missing(plot: Plot) -> None:
    plot.waits_for(plot.template(), plot.device_class(), plot.slice())


def claim_is_missing(plot: Plot) -> None:
    plot.waits_for(plot.claim(), plot.device_class(), plot.slice())
    plot.traits = [plot.by_name()]


def slice_grows(plot: Plot) -> None:
    plot.objects += [plot.device_class(), plot.slice(), plot.template(count=2)]
    plot.remedies.append(patch("ResourceSlice", plot.name, {"spec": plot.slice(2)["spec"]}))


def class_is_widened(plot: Plot) -> None:
    plot.objects += [device_class(plot.name, "false"), plot.slice(), plot.template()]
    plot.remedies.append(patch("DeviceClass", plot.name, {"spec": plot.device_class()["spec"]}))


def node_joins_the_fabric(plot: Plot) -> None:
    term = {"matchExpressions": [{"key": plot.name, "operator": "Exists"}]}
    attached = plot.slice(nodeSelector={"nodeSelectorTerms": [term]})
    plot.objects += [plot.device_class(), attached, plot.template()]
    plot.remedies.append(patch("Node", "n2", labels(**{plot.name: "yes"})))


def idle_claim_is_elsewhere(plot: Plot) -> None:
    """PostFilter frees it, and the pod then waits for devices on its own node."""
    far = plot.slice()
    driver = far["spec"]["driver"]
    near = resource_slice(f"{plot.name}-near", [{"name": "d0"}], driver, nodeName="n2")
    idle = allocated_claim(plot.name, plot.name, far, ["d0"])
    plot.waits_for(near, plot.device_class(), far, idle)
    plot.traits = [plot.by_name(), selects(zone="n2")]


def allocated_claim_is_deleted(plot: Plot) -> None:
    """Without the scheduler's finalizer it goes at once, which wakes nobody."""
    held = plot.slice()
    plot.objects += [plot.device_class(), held, plot.template()]
    plot.objects.append(allocated_claim(plot.name, plot.name, held, ["d0"]))
    plot.remedies.append(delete("ResourceClaim", plot.name))


PLOTS: list[Callable[[Plot], None]] = [
    holder_is_deleted,
    class_is_missing,
    claim_is_shared,
    template_is_missing,
    slice_grows,
    holder_succeeds,
    claim_is_missing,
    idle_claim_is_elsewhere,
    slice_is_missing,
    deleted_claim_is_in_use,
    class_is_widened,
    allocated_claim_is_deleted,
    node_joins_the_fabric,
]
NOISE = [
    create(claim("unused", request("r", ask("unused")))),
    create(claim_template("unused", request("r", ask("unused")))),
    create(device_class("unused", "false")),
    create(node("n3")),
    delete("Pod", "bystander"),
    patch("Node", "n1", annotated(note="x")),
    patch("Node", "n1", allocatable(cpu="8")),
]


def device_mix(rng: Random, name: str, serial: int) -> Story:
    designs = [PLOTS[serial % len(PLOTS)], rng.choice(PLOTS)]
    plots = [Plot(f"w{index}") for index in range(len(designs))]
    for design, plot in zip(designs, plots):
        design(plot)
    arrivals = [
        create(pod(plot.name, *(plot.traits or [plot.from_template()]))) | {"at": ARRIVAL}
        for plot in plots
    ]
    threads = [*(plot.remedies for plot in plots), rng.sample(NOISE, 2)]
    turns = [thread for thread in threads for _ in thread]
    rng.shuffle(turns)
    return Story(
        name,
        "; ".join(design.__name__.replace("_", " ") for design in designs).capitalize() + ".",
        [
            node("n1"),
            node("n2"),
            pod("bystander", on("n1")),
            *(item for plot in plots for item in plot.objects),
        ],
        arrivals + [thread.pop(0) for thread in turns],
        policies=["hints"],
        model={"kubelet": False, "controllers": True},
    )


def device_mixes(seed: int, count: int) -> list[Story]:
    return [
        device_mix(Random(f"devices/{seed}/{serial}"), f"devices-{seed}-{serial}", serial)
        for serial in range(count)
    ]
