"""The not-ready taint comes and goes, while pods wait on TaintToleration or on NodeAffinity."""

from kubelab.timelines.queue_stories import NOT_READY
from kubelab.timelines.story import Story
from kubelab.timelines.vocabulary import labels, node, patch, pod, selects, taints, tolerates

STORIES = [
    Story(
        "not-ready-hides-a-remedy",
        "Each of two nodes turns not ready, gets what a pod waits for, and turns ready again.",
        [
            node("n1"),
            node("n2", labels(disk="ssd"), taints("a")),
            pod("needs-nvme", selects(disk="nvme"), tolerates("a")),
            pod("needs-nvme-ready-or-not", selects(disk="nvme"), tolerates("a", NOT_READY)),
            pod("needs-ssd", selects(disk="ssd")),
            pod("needs-ssd-ready-or-not", selects(disk="ssd"), tolerates(NOT_READY)),
            pod("needs-tape", selects(disk="tape"), tolerates("a")),
            pod("needs-tape-untainted", selects(disk="tape")),
        ],
        [
            patch("Node", "n1", taints(NOT_READY)),
            patch("Node", "n1", labels(disk="nvme")),
            patch("Node", "n1", taints()),
            patch("Node", "n2", taints("a", NOT_READY)),
            patch("Node", "n2", taints(NOT_READY)),
            patch("Node", "n2", taints()),
        ],
    ),
]
