"""One plugin at a time: for each queueing hint, events it should skip and events it queues on."""

from kubelab.api import Json
from kubelab.timelines.story import Story
from kubelab.timelines.vocabulary import (
    allocatable,
    annotated,
    apart_from,
    cordoned,
    create,
    delete,
    gates,
    host_port,
    labels,
    manifest,
    near,
    node,
    node_affinity,
    on,
    patch,
    pod,
    requests,
    selects,
    spread,
    taints,
    terminate,
    tolerates,
)

NOWHERE = selects(planet="mars")


def zoneless(name: str) -> Json:
    return manifest("v1", "Node", name, allocatable(cpu="4", memory="8Gi", pods="110"))


NODE_RESOURCES_FIT = [
    Story(
        "fit-pod-delete",
        "A pod short of CPU sees an unscheduled pod go, then placed pods of growing size.",
        [
            node("n1"),
            pod("empty", on("n1")),
            pod("small", on("n1"), requests(cpu="100m")),
            pod("hog", on("n1"), requests(cpu="2")),
            pod("unplaced", requests(cpu="1"), NOWHERE),
            pod("waiter", requests(cpu="3")),
        ],
        [
            delete("Pod", "unplaced"),
            delete("Pod", "empty"),
            delete("Pod", "small"),
            terminate("hog"),
            delete("Pod", "hog"),
        ],
    ),
    Story(
        "fit-node-add",
        "Nodes arrive short of CPU, short of memory, and large enough for one of two pods.",
        [
            node("n1", allocatable(cpu="2")),
            pod("waiter", requests(cpu="3", memory="4Gi")),
            pod("giant", requests(cpu="64")),
        ],
        [
            create(node("n2", allocatable(cpu="2"))),
            create(node("n3", allocatable(memory="2Gi"))),
            delete("Node", "n2"),
            create(node("n4")),
        ],
    ),
    Story(
        "fit-allocatable",
        "Allocatable moves: an unrequested resource, down, the pod count, up too "
        "little, up enough.",
        [
            node("n1"),
            pod("hog", on("n1"), requests(cpu="3")),
            pod("waiter", requests(cpu="3")),
            pod("giant", requests(cpu="64")),
        ],
        [
            patch("Node", "n1", allocatable(memory="16Gi")),
            patch("Node", "n1", allocatable(cpu="3500m")),
            patch("Node", "n1", allocatable(pods="120")),
            patch("Node", "n1", allocatable(cpu="5")),
            patch("Node", "n1", allocatable(cpu="6")),
        ],
    ),
    Story(
        "fit-pod-count",
        "A pod that requests nothing waits for a pod slot.",
        [node("n1", allocatable(pods="1")), pod("resident", on("n1")), pod("waiter")],
        [
            patch("Node", "n1", allocatable(cpu="8")),
            create(node("n2", allocatable(pods="0"))),
            patch("Pod", "resident", labels(version="v2")),
            patch("Node", "n1", allocatable(pods="2")),
        ],
    ),
]

NODE_PORTS = [
    Story(
        "ports-pod-delete",
        "Pods go that hold no port, another port, the port over UDP, the port but no "
        "node, and the port.",
        [
            node("n1"),
            pod("no-port", on("n1")),
            pod("other-port", on("n1"), host_port(9090)),
            pod("udp", on("n1"), host_port(8080, protocol="UDP")),
            pod("holder", on("n1"), host_port(8080)),
            pod("unplaced", host_port(8080), NOWHERE),
            pod("waiter", host_port(8080)),
        ],
        [
            delete("Pod", "no-port"),
            delete("Pod", "other-port"),
            delete("Pod", "udp"),
            delete("Pod", "unplaced"),
            delete("Pod", "holder"),
        ],
    ),
    Story(
        "ports-host-ip",
        "One pod wants a port on every address, another on one address; the holders go one by one.",
        [
            node("n1"),
            *(
                pod(f"holds-{port}-{host}", on("n1"), host_port(port, hostIP=f"192.0.2.{host}"))
                for port in (8080, 9090)
                for host in (1, 2)
            ),
            pod("any-address", host_port(8080)),
            pod("one-address", host_port(9090, hostIP="192.0.2.1")),
        ],
        [
            delete("Pod", "holds-9090-2"),
            delete("Pod", "holds-8080-1"),
            delete("Pod", "holds-9090-1"),
            delete("Pod", "holds-8080-2"),
        ],
    ),
    Story(
        "ports-node-add",
        "A node update frees no port; a new node does, once one is large enough and open.",
        [
            node("n1"),
            pod("holder", on("n1"), host_port(8080)),
            pod("waiter", host_port(8080), requests(cpu="3")),
        ],
        [
            patch("Node", "n1", labels(rack="r1")),
            patch("Node", "n1", taints("slow", effect="PreferNoSchedule")),
            create(node("n2", allocatable(cpu="2"))),
            create(node("n3", cordoned())),
            create(node("n4")),
        ],
    ),
]

NODE_AFFINITY = [
    Story(
        "node-affinity-labels",
        "Labels change until they match a nodeSelector, a required affinity and a negative one.",
        [
            node("n1", labels(legacy="yes")),
            pod("by-selector", selects(disk="ssd")),
            pod("by-affinity", node_affinity("generation", "In", "g2", "g3")),
            pod("by-absence", node_affinity("legacy", "DoesNotExist")),
        ],
        [
            patch("Node", "n1", labels(rack="r1")),
            patch("Node", "n1", labels(disk="hdd", generation="g1")),
            patch("Node", "n1", labels(generation="g2")),
            patch("Node", "n1", labels(legacy=None)),
            patch("Node", "n1", labels(disk="ssd")),
        ],
    ),
    Story(
        "node-affinity-node-add",
        "Nodes arrive that do not match, match but are too small, and fit; a matching "
        "node is relabelled.",
        [node("n1"), pod("waiter", selects(disk="ssd"), requests(cpu="3"))],
        [
            create(node("n2", labels(disk="hdd"))),
            patch("Node", "n1", taints("slow", effect="PreferNoSchedule")),
            create(node("n3", labels(disk="ssd"), allocatable(cpu="2"))),
            patch("Node", "n3", labels(rack="r1")),
            create(node("n4", labels(disk="ssd"))),
        ],
    ),
]

TAINT_TOLERATION = [
    Story(
        "taint-removal",
        "Taints go one by one; the last lingers as NoExecute, which preCheck overlooks.",
        [
            node("n1", taints("a", "b", "c")),
            pod("tolerates-none"),
            pod("tolerates-c", tolerates("c")),
        ],
        [
            patch("Node", "n1", taints("b", "c")),
            patch("Node", "n1", labels(rack="r1")),
            patch("Node", "n1", taints("c")),
            patch("Node", "n1", taints("c", effect="NoExecute")),
            patch("Node", "n1", taints("c", effect="PreferNoSchedule")),
        ],
    ),
    Story(
        "taint-node-add",
        "Nodes arrive with a taint that neither pod tolerates, that one does, and with none.",
        [node("n1", taints("a")), pod("tolerates-none"), pod("tolerates-c", tolerates("c"))],
        [
            create(node("n2", taints("b"))),
            create(node("n3", taints("c"))),
            delete("Node", "n2"),
            create(node("n4")),
        ],
    ),
    Story(
        "taint-own-update",
        "A waiting pod gains a label, an annotation, a useless toleration and the right "
        "one. Another looks on.",
        [node("n1", taints("a")), pod("waiter"), pod("onlooker")],
        [
            patch("Pod", "waiter", labels(version="v2")),
            patch("Pod", "waiter", annotated(note="hello")),
            patch("Pod", "waiter", tolerates("b")),
            patch("Pod", "waiter", tolerates("b", "a")),
        ],
    ),
]

NODE_UNSCHEDULABLE = [
    Story(
        "cordon-lifted",
        "A cordoned node is labelled, tainted and at last uncordoned; one pod gets in "
        "early by a toleration.",
        [node("n1", cordoned()), pod("waiter"), pod("insider")],
        [
            patch("Node", "n1", labels(rack="r1")),
            patch("Node", "n1", taints("slow", effect="PreferNoSchedule")),
            patch("Pod", "insider", tolerates("other")),
            patch("Pod", "insider", tolerates("other", "node.kubernetes.io/unschedulable")),
            patch("Node", "n1", cordoned(False)),
        ],
    ),
    Story(
        "cordon-node-add",
        "Nodes arrive cordoned, open but tainted (and are then cordoned), and open.",
        [node("n1", cordoned()), pod("waiter")],
        [
            create(node("n2", cordoned())),
            create(node("n3", taints("a"))),
            patch("Node", "n3", cordoned()),
            create(node("n4")),
        ],
    ),
]

INTER_POD_AFFINITY = [
    Story(
        "pod-affinity-pod-events",
        "Two pods wait for company: one gets it by a new pod, the other by a relabelled one.",
        [
            node("n1"),
            pod("resident", on("n1")),
            pod("near-db", near(app="db")),
            pod("near-queue", near(app="queue")),
        ],
        [
            create(pod("stranger", on("n1"), labels(app="misc"))),
            create(pod("unplaced-db", labels(app="db"), NOWHERE)),
            patch("Pod", "resident", labels(app="misc")),
            delete("Pod", "stranger"),
            create(pod("db", on("n1"), labels(app="db"))),
            patch("Pod", "resident", labels(app="queue")),
        ],
    ),
    Story(
        "pod-affinity-node-events",
        "The wanted pod runs on a node without a zone; nodes arrive and are labelled.",
        [zoneless("n1"), pod("db", on("n1"), labels(app="db")), pod("waiter", near(app="db"))],
        [
            create(zoneless("n2")),
            create(node("n3")),
            patch("Node", "n1", labels(rack="r1")),
            patch("Node", "n3", labels(zone="east")),
            patch("Pod", "db", annotated(note="hello")),
            patch("Node", "n1", labels(zone="west")),
        ],
    ),
    Story(
        "pod-affinity-chain",
        "A pod waits for another that is itself waiting; one bind brings on the next.",
        [
            node("n1"),
            node("n2"),
            pod("db", labels(app="db"), selects(disk="ssd")),
            pod("follower", near(app="db")),
            pod("onlooker", near(app="queue")),
        ],
        [
            patch("Pod", "db", labels(version="v2")),
            patch("Node", "n1", labels(disk="hdd")),
            patch("Node", "n2", labels(disk="ssd")),
            delete("Pod", "db"),
        ],
    ),
    Story(
        "anti-affinity-pod-events",
        "Pods that the waiter avoids come, change, go, and stop matching.",
        [
            node("n1"),
            pod("stranger", on("n1")),
            pod("cache-1", on("n1"), labels(app="cache")),
            pod("waiter", apart_from(app="cache")),
        ],
        [
            create(pod("cache-2", on("n1"), labels(app="cache"))),
            delete("Pod", "stranger"),
            patch("Pod", "cache-1", labels(version="v2")),
            delete("Pod", "cache-1"),
            patch("Pod", "cache-2", labels(app="retired")),
        ],
    ),
    Story(
        "anti-affinity-node-events",
        "Nodes arrive in the zone that the waiter avoids, until one moves out of it.",
        [
            node("n1"),
            pod("cache", on("n1"), labels(app="cache")),
            pod("waiter", apart_from(app="cache")),
        ],
        [
            create(node("n2", labels(zone="n1"))),
            patch("Node", "n2", labels(rack="r1")),
            patch("Node", "n2", allocatable(cpu="8")),
            patch("Node", "n2", labels(zone="n2")),
        ],
    ),
    Story(
        "anti-affinity-of-placed-pod",
        "It is a placed pod that shuns the waiters. One waiter sheds its label; then "
        "that pod goes.",
        [
            node("n1"),
            pod("stranger", on("n1")),
            pod("recluse", on("n1"), apart_from(tier="batch")),
            pod("waiter", labels(tier="batch")),
            pod("convert", labels(tier="batch")),
        ],
        [
            delete("Pod", "stranger"),
            patch("Pod", "convert", labels(tier="web")),
            delete("Pod", "recluse"),
            patch("Node", "n1", labels(rack="r1")),
        ],
    ),
]

POD_TOPOLOGY_SPREAD = [
    Story(
        "spread-pod-events",
        "The open zone is ahead of a tainted one; pods come, change and go until the "
        "skew allows one more.",
        [
            node("n1"),
            node("n2", taints("a")),
            *(pod(f"web-{number}", on("n1"), labels(app="web")) for number in (1, 2, 3)),
            pod("waiter", spread(app="web")),
        ],
        [
            create(pod("stranger", on("n1"), labels(app="misc"))),
            patch("Pod", "web-1", labels(version="v2")),
            delete("Pod", "stranger"),
            delete("Pod", "web-1"),
            patch("Pod", "web-2", labels(app="retired")),
            create(pod("web-4", on("n2"), labels(app="web"))),
        ],
    ),
    Story(
        "spread-node-add",
        "Nodes arrive without a zone, in the full zone, and one of them moves to a new zone.",
        [
            node("n1"),
            node("n2", cordoned()),
            pod("web", on("n1"), labels(app="web")),
            pod("waiter", spread(app="web")),
        ],
        [
            create(zoneless("n3")),
            patch("Node", "n1", labels(rack="r1")),
            create(node("n4", labels(zone="n1"))),
            patch("Node", "n1", taints("slow", effect="PreferNoSchedule")),
            patch("Node", "n3", labels(zone="n3")),
        ],
    ),
    Story(
        "spread-node-delete",
        "Deleting the empty zone ends the skew. Only a scheduler that hears of node "
        "deletions notices at once.",
        [
            node("n1"),
            node("n2", taints("a")),
            zoneless("n3"),
            pod("web", on("n1"), labels(app="web")),
            pod("waiter", spread(app="web")),
        ],
        [
            delete("Node", "n3"),
            delete("Node", "n2"),
            patch("Node", "n1", annotated(note="hello")),
            patch("Node", "n1", labels(rack="r1")),
        ],
    ),
]

SCHEDULING_GATES = [
    Story(
        "gates-lifted",
        "Gated pods ignore the cluster and each other; one loses its gates one by one, "
        "one then lacks a port.",
        [
            node("n1"),
            pod("holder", on("n1"), host_port(8080)),
            pod("twice-gated", gates("a", "b")),
            pod("gated-port", gates("a"), host_port(8080)),
        ],
        [
            patch("Node", "n1", labels(rack="r1")),
            patch("Pod", "twice-gated", gates("b")),
            patch("Pod", "gated-port", gates()),
            delete("Pod", "holder"),
            patch("Pod", "twice-gated", labels(version="v2")),
            patch("Pod", "twice-gated", gates()),
        ],
        policies=["events", "hints"],
    )
]

STORIES = [
    *NODE_RESOURCES_FIT,
    *NODE_PORTS,
    *NODE_AFFINITY,
    *TAINT_TOLERATION,
    *NODE_UNSCHEDULABLE,
    *INTER_POD_AFFINITY,
    *POD_TOPOLOGY_SPREAD,
    *SCHEDULING_GATES,
]
