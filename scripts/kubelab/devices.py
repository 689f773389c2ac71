"""The manifests of dynamic resource allocation, and what a control plane needs to serve them."""

from __future__ import annotations

import time
from typing import Any

from kubelab.api import Json, collection
from kubelab.control_plane import ControlPlane
from kubelab.errors import LabError

API = "resource.k8s.io/v1"
FIRST_MINOR = 34
DRIVER = "gpu.example.com"
#: Alpha in 1.34. The API server drops their fields unless they are on.
GATES = ("DRAPartitionableDevices", "DRADeviceTaints", "DRAExtendedResource")
PATIENCE_SECONDS = 90


def _manifest(kind: str, name: str, spec: Json) -> Json:
    return {"apiVersion": API, "kind": kind, "metadata": {"name": name}, "spec": spec}


def selectors(*expressions: str) -> Json:
    return {"selectors": [{"cel": {"expression": text}} for text in expressions]}


def device_class(name: str, *expressions: str, **spec: Any) -> Json:
    return _manifest("DeviceClass", name, selectors(*expressions) | spec)


def resource_slice(name: str, devices: list[Json], driver: str = DRIVER, **spec: Any) -> Json:
    """The only slice of a pool of its own name. `spec` says which nodes it serves."""
    pool = {"name": name, "generation": 1, "resourceSliceCount": 1}
    return _manifest(
        "ResourceSlice", name, {"driver": driver, "pool": pool, "devices": devices, **spec}
    )


def ask(class_name: str, *expressions: str, **fields: Any) -> Json:
    """The body of `exactly`, or of an item of `firstAvailable`."""
    return {
        "deviceClassName": class_name,
        **(selectors(*expressions) if expressions else {}),
        **fields,
    }


def request(name: str, *asks: Json) -> Json:
    if len(asks) == 1:
        return {"name": name, "exactly": asks[0]}
    return {"name": name, "firstAvailable": [{"name": f"a{i}"} | a for i, a in enumerate(asks)]}


def claim(name: str, *requests: Json, **devices: Any) -> Json:
    return _manifest("ResourceClaim", name, {"devices": {"requests": list(requests), **devices}})


def claim_template(name: str, *requests: Json) -> Json:
    return _manifest("ResourceClaimTemplate", name, {"spec": claim(name, *requests)["spec"]})


def allocated_claim(name: str, class_name: str, held: Json, devices: list[str]) -> Json:
    """A claim that has these devices of the slice `held`."""
    spec = held["spec"]
    made = claim(name, request("r", ask(class_name, count=len(devices))))
    source = {"request": "r", "driver": spec["driver"], "pool": spec["pool"]["name"]}
    allocation: Json = {"devices": {"results": [source | {"device": d} for d in devices]}}
    if "nodeName" in spec:
        by_name = {"key": "metadata.name", "operator": "In", "values": [spec["nodeName"]]}
        allocation["nodeSelector"] = {"nodeSelectorTerms": [{"matchFields": [by_name]}]}
    return made | {"status": {"allocation": allocation}}


def api_flags(version: str) -> list[str]:
    if int(version.split(".")[1]) < FIRST_MINOR:
        return []
    gates = ",".join(f"{gate}=true" for gate in GATES)
    # With taints on, the scheduler waits until it can list DeviceTaintRules.
    return [f"--feature-gates={gates}", "--runtime-config=resource.k8s.io/v1alpha3=true"]


def start_claim_controller(plane: ControlPlane) -> None:
    plane.start_controllers("resourceclaim-controller")
    log = plane.dir / "kube-controller-manager.log"
    deadline = time.monotonic() + PATIENCE_SECONDS
    while "Caches are synced" not in log.read_text():
        if time.monotonic() > deadline:
            raise LabError(f"the claim controller did not start:\n{log.read_text()[-1500:]}")
        time.sleep(0.1)


def list_claims(plane: ControlPlane) -> list[Json]:
    return list(plane.request("GET", collection(API, "ResourceClaim"))["items"])


def clear_claims(plane: ControlPlane) -> None:
    """The scheduler's finalizer would keep them."""
    path = collection(API, "ResourceClaim")
    for item in list_claims(plane):
        name = item["metadata"]["name"]
        plane.request("PATCH", f"{path}/{name}", {"metadata": {"finalizers": []}})
    plane.request("DELETE", path)
