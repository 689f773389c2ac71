"""DRA cases. A node sees one pool of each driver, since 1.34 tries pools in random order."""

from __future__ import annotations

from random import Random

from kubelab.api import Json
from kubelab.decisions.case import (
    GPU,
    HOST,
    ZONE,
    Case,
    Topic,
    allocatable_of,
    dig,
    name_of,
    pod,
    resources_of,
)
from kubelab.devices import (
    DRIVER,
    allocated_claim,
    ask,
    claim,
    device_class,
    request,
    resource_slice,
)

ATTRIBUTES = f"device.attributes['{DRIVER}']"
MEMORY = f"device.capacity['{DRIVER}'].memory"
MODELS = ("A100", "H100-SXM", "L4")
VERSIONS = ("1.2.0", "1.10.0", "1.10.0-rc.2", "2.0.0+build5")


def new_device(case: Case, index: int) -> Json:
    attributes = {
        "model": {"string": case.pick(*MODELS)},
        "index": {"int": index},
        "healthy": {"bool": case.chance(0.8)},
        "firmware": {"version": case.pick(*VERSIONS)},
        **({"topology.example.com/numa": {"int": case.pick(0, 1, 2)}} if case.chance(0.9) else {}),
    }
    memory = case.pick("24Gi", "40Gi", "80G", "81920Mi")
    return {
        "name": f"gpu-{index}",
        "attributes": attributes,
        "capacity": {"memory": {"value": memory}},
    }


def slices_of(case: Case) -> list[Json]:
    return [item for item in case.supporting if item["kind"] == "ResourceSlice"]


def device_names(held: Json) -> list[str]:
    return [device["name"] for device in held["spec"]["devices"]]


def use(case: Case, user: Json, made: Json) -> None:
    case.support(made)
    entry = {"name": name_of(made), "resourceClaimName": name_of(made)}
    user["spec"].setdefault("resourceClaims", []).append(entry)


def expression(case: Case, depth: int = 0) -> str:
    if depth < 2 and case.chance(0.3):
        a, b = expression(case, depth + 1), expression(case, depth + 1)
        return case.pick(f"({a} || {b})", f"({a} || {b})", f"{a} && {b}", f"!({a})")
    model, amount = case.pick(*MODELS), case.pick("24Gi", "40Gi", "80Gi", "8e10")
    version = case.pick(*VERSIONS)
    return case.pick(
        f"{ATTRIBUTES}.model {case.pick('==', '!=', '>=', '<')} '{model}'",
        f'{ATTRIBUTES}["model"] in ["{model}", "L4"]',
        f"{ATTRIBUTES}.model.lowerAscii().matches('^.*{model[1:].lower()}.*$')",
        f"{ATTRIBUTES}.model.matches(r'(?i)^[ah]\\d{{3}}(-\\w+)?$')",
        f"{ATTRIBUTES}.model.{case.pick('startsWith', 'endsWith', 'contains')}('{model[:2]}')",
        f"{ATTRIBUTES}.index {case.pick('<', '<=', '>', '>=', '!=')} {case.pick(0, 1, 2)}",
        f"{ATTRIBUTES}.healthy",
        f"{ATTRIBUTES}.index != 'one'",
        f"{MEMORY}.compareTo(quantity('{amount}')) {case.pick('>=', '==', '<=')} 0",
        f"{MEMORY}.{case.pick('isGreaterThan', 'isLessThan')}(quantity('{amount}'))",
        f"{MEMORY} != quantity('{amount}')",
        f"{ATTRIBUTES}.firmware.compareTo(semver('{version}')) {case.pick('>=', '==', '<=')} 0",
        f"{ATTRIBUTES}.firmware.minor() == 10",
        "has(device.attributes['topology.example.com'].numa)",
        "!('other.example.com' in device.attributes)",
        f"cel.bind(gpu, {ATTRIBUTES}, gpu.healthy ? gpu.index < 4 : gpu.model == '{model}')",
        f"({ATTRIBUTES}.absent == 1 || 'index' in {ATTRIBUTES})",
    )


def some_ask(case: Case, most: int = 3) -> Json:
    wanted = [expression(case) for _ in range(case.pick(0, 0, 1, 1, 2))]
    return ask("gpu", *wanted, count=case.rng.randint(1, most))


def selected(case: Case) -> None:
    wanted = ask("gpu", expression(case), count=case.pick(1, 1, 2))
    use(case, case.probe, claim("gpus", request("r", wanted)))


def several_requests(case: Case) -> None:
    """The first request takes what a later one needs, unless the search goes back."""
    for name in ("first", "second")[: case.pick(1, 2)]:
        requests = [request(f"r{index}", some_ask(case, 2)) for index in range(case.pick(1, 2))]
        use(case, case.probe, claim(name, request("any", ask("gpu")), *requests))


def constrained(case: Case) -> None:
    names = (f"{DRIVER}/model", f"{DRIVER}/firmware", "topology.example.com/numa")
    constraints = [
        {"matchAttribute": name, **case.pick_fields({}, {"requests": ["b"]})}
        for name in case.several(names, 1, 2)
    ]
    requests = request("a", some_ask(case, 1)), request("b", ask("gpu", count=case.pick(1, 2, 2)))
    use(case, case.probe, claim("alike", *requests, constraints=constraints))


def prioritized(case: Case) -> None:
    asks = [some_ask(case, 5), some_ask(case), some_ask(case, 1)]
    if case.chance(0.3):
        asks[case.pick(0, 1)] = ask("gpu", expression(case), allocationMode="All")
    constraint = {"matchAttribute": f"{DRIVER}/model", "requests": [case.pick("r", "r/a0")]}
    made = claim("ranked", request("r", *asks), request("rest", some_ask(case, 1)))
    if case.chance(0.4) and all("count" in each for each in asks):
        made["spec"]["devices"]["constraints"] = [constraint]
    use(case, case.probe, made)


def all_devices(case: Case) -> None:
    wanted = ask("gpu", *case.share([expression(case)], 0.5), allocationMode="All")
    use(case, case.probe, claim("all", request("r", wanted)))


def admin_access(case: Case) -> None:
    allowed = {"name": "default", "labels": {"resource.kubernetes.io/admin-access": "true"}}
    case.supporting.insert(0, {"apiVersion": "v1", "kind": "Namespace", "metadata": allowed})
    amount = case.pick_fields({"allocationMode": "All"}, {"count": 3})
    use(case, case.probe, claim("admin", request("r", ask("gpu", adminAccess=True, **amount))))
    if case.chance(0.4):
        selected(case)


def allocated_already(case: Case) -> None:
    """The claim confines the pod to one node, where it may not fit; it is then freed if idle."""
    held = case.pick(*slices_of(case))
    held["spec"]["devices"].append(new_device(case, 9))
    made = allocated_claim("mine", "gpu", held, ["gpu-9"])
    if case.chance(0.5):
        user = {"resource": "pods", "name": "other", "uid": "0"}
        made["status"]["reservedFor"] = [user]
    if case.chance(0.5):
        other = case.pick(*case.nodes)
        case.probe["spec"]["nodeSelector"] = {HOST: name_of(other)}
    use(case, case.probe, made)


def after_others(case: Case) -> None:
    """Earlier pods take devices through the scheduler; the probe may share a claim with one."""
    for index, held in enumerate(case.several(slices_of(case), 1, 3)):
        other = pod(f"early{index}", {})
        other["spec"]["nodeSelector"] = {HOST: held["spec"]["nodeName"]}
        use(case, other, claim(f"of-early{index}", request("r", ask("gpu", count=case.pick(1, 2)))))
        case.forerunners.append(other)
    selected(case)


def network_attached(case: Case) -> None:
    zone = {"matchExpressions": [{"key": ZONE, "operator": "In", "values": ["a", "b"]}]}
    reach = case.pick_fields({"allNodes": True}, {"nodeSelector": {"nodeSelectorTerms": [zone]}})
    devices = [{"name": f"nic-{index}"} for index in range(case.pick(1, 3))]
    case.support(device_class("nic", "device.driver == 'nic.example.com'"))
    case.support(resource_slice("fabric", devices, "nic.example.com", **reach))
    requests = request("nic", ask("nic", count=case.pick(1, 2))), request("gpu", some_ask(case, 1))
    use(case, case.probe, claim("both", *requests[: case.pick(1, 2)]))


def changing_pools(case: Case) -> None:
    for held in case.share(slices_of(case), 0.6):
        newer = resource_slice(f"{name_of(held)}-b", [new_device(case, 8)])
        newer["spec"] |= {"nodeName": held["spec"]["nodeName"], "pool": dict(held["spec"]["pool"])}
        newer["spec"]["pool"] |= {"generation": 2, "resourceSliceCount": case.pick(1, 2)}
        case.support(newer)
    use(case, case.probe, claim("gpus", request("r", some_ask(case, 2))))


def mistaken(case: Case) -> None:
    wanted = case.pick(
        ask("absent"),
        ask("gpu", f"{ATTRIBUTES}.absent == 'x'"),
        ask("gpu", "device.attributes['other.example.com'].model == 'x'"),
        ask("gpu", f"{ATTRIBUTES}.model > 1"),
        ask("gpu", count=33),
    )
    use(case, case.probe, claim("mistaken", request("r", wanted)))


def no_preemption(case: Case) -> None:
    """Victims make room for the pod's CPUs, but never give up a device."""
    urgent = {"apiVersion": "scheduling.k8s.io/v1", "kind": "PriorityClass", "value": 1000}
    case.support(urgent | {"metadata": {"name": "needs-devices"}})
    case.probe["spec"]["priorityClassName"] = "needs-devices"
    for rank, node in enumerate(case.nodes):
        victim = case.place(node, {}, requests={"cpu": allocatable_of(node)["cpu"]})
        victim["status"] = {"startTime": f"2025-01-01T00:00:0{rank}Z"}
    use(case, case.probe, claim("gpus", request("r", some_ask(case, 5))))


def tainted(case: Case) -> None:
    case.feature_gates["DRADeviceTaints"] = True
    for held in slices_of(case):
        for device in case.share(held["spec"]["devices"], 0.6):
            device["taints"] = [{"key": case.pick("hot", "old"), "effect": "NoSchedule"}]
    tolerations = [{"key": key, "operator": "Exists"} for key in case.several(("hot", "old"), 0, 1)]
    wanted = some_ask(case) | {"tolerations": tolerations}
    use(case, case.probe, claim("gpus", request("r", wanted)))


def partitioned(case: Case) -> None:
    case.feature_gates["DRAPartitionableDevices"] = True
    for held in slices_of(case):
        sets = [{"name": f"card{i}", "counters": {"memory": {"value": "8Gi"}}} for i in (0, 1)]
        held["spec"]["sharedCounters"] = sets
        for device in held["spec"]["devices"]:
            share = {"memory": {"value": case.pick("2Gi", "2Gi", "4Gi", "6Gi")}}
            card = f"card{case.pick(0, 1)}"
            device["consumesCounters"] = [{"counterSet": card, "counters": share}]
    use(case, case.probe, claim("parts", request("r", some_ask(case, 4))))


def extended_resource(case: Case) -> None:
    case.feature_gates["DRAExtendedResource"] = True
    case.support(device_class("any-gpu", f"device.driver == '{DRIVER}'", extendedResourceName=GPU))
    for node in case.share(case.nodes, 0.3):
        allocatable_of(node)[GPU] = case.pick(1, 4)
    count = case.rng.randint(1, 5)
    resources_of(case.probe, "requests")[GPU] = resources_of(case.probe, "limits")[GPU] = count


TOPICS: list[Topic] = [
    selected,
    several_requests,
    constrained,
    prioritized,
    all_devices,
    allocated_already,
    after_others,
    network_attached,
    selected,
    changing_pools,
    admin_access,
    mistaken,
    no_preemption,
    tainted,
    partitioned,
    extended_resource,
]


def devices_case(rng: Random, serial: int) -> Case:
    """The nodes differ in size, so that one of them has the top score."""
    case = Case(rng, tight=rng.random() < 0.25)
    case.support(device_class("gpu", f"device.driver == '{DRIVER}'"))
    dig(resources_of(case.probe), "requests").update(cpu="1", memory="4Gi")
    for index, size in enumerate(case.several((2, 3, 4, 6, 10), 2, 4)):
        name = name_of(case.add_node(size, f"{size * 4}Gi"))
        if index and case.chance(0.15):
            continue
        devices = [new_device(case, i) for i in range(case.rng.randint(2, 4 if case.tight else 7))]
        held = resource_slice(name, devices, nodeName=name)
        case.support(held)
        if taken := case.several(device_names(held), 0, 2):
            case.support(allocated_claim(f"on-{name}", "gpu", held, taken))
    case.cover(TOPICS[serial % len(TOPICS)])
    return case
