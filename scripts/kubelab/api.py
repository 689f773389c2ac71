"""The Kubernetes REST API: its documents, paths and errors."""

from typing import Any

Json = dict[str, Any]

CLUSTER_SCOPED = {
    "Node",
    "Namespace",
    "PriorityClass",
    "RuntimeClass",
    "PersistentVolume",
    "StorageClass",
    "CSINode",
    "CSIDriver",
    "DeviceClass",
    "ResourceSlice",
}


def collection(api_version: str, kind: str, namespace: str | None = "default") -> str:
    """The REST path of a kind; namespace None lists across namespaces."""
    root = "/api/v1" if api_version == "v1" else f"/apis/{api_version}"
    plural = kind.lower() + ("es" if kind.endswith("s") else "s")
    if kind in CLUSTER_SCOPED or namespace is None:
        return f"{root}/{plural}"
    return f"{root}/namespaces/{namespace}/{plural}"


class ApiError(Exception):
    def __init__(self, status: int, body: str) -> None:
        super().__init__(f"HTTP {status}: {body[:400]}")
        self.status = status
