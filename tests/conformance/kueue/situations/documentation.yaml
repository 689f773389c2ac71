# What the documentation of Kueue v0.19.2 says, by page and section of site/content/en/docs/concepts.
# tests/support/kueue_story.h explains the form.
- source: cluster_queue.md, Borrowing example, a queue of 9 beside one of 12 reaches 21
  queues: &nine_and_twelve {a: {cohort: ab, cpu: 9}, b: {cohort: ab, cpu: 12}}
  arriving: {most: {queue: a, cpu: 21}, more: {queue: a, at: 2s}}
  admitted: {most: default}
  waiting: [more]
- source: cluster_queue.md, Borrowing example, the lender's own workloads go first
  queues: *nine_and_twelve
  running: {own: {queue: a, cpu: 9}}
  arriving: {borrower: {queue: a, cpu: 12, priority: 5}, lender: {queue: b, cpu: 12}}
  admitted: {lender: default}
  waiting: [borrower]
- source: cluster_queue.md, BorrowingLimit, a limit of 1 stops it at 10
  queues: &limited {a: {cohort: ab, cpu: 9, borrow: 1}, b: {cohort: ab, cpu: 12}}
  arriving: &ten_and_one {most: {queue: a, cpu: 10}, more: {queue: a, at: 2s}}
  admitted: {most: default}
  waiting: [more]
- source: cluster_queue.md, BorrowingLimit, the other queue still reaches 21
  queues: *limited
  arriving: {most: {queue: b, cpu: 21}}
  admitted: {most: default}
- source: cluster_queue.md, LendingLimit, a lender's limit of 1 stops it at 10
  queues: {a: {cohort: ab, cpu: 9}, b: {cohort: ab, cpu: 12, lend: 1}}
  arriving: *ten_and_one
  admitted: {most: default}
  waiting: [more]
- source: cluster_queue.md, Cohort, a queue without one cannot borrow
  queues: {a: {cpu: 9}, b: {cpu: 12}}
  arriving: {new: {queue: a, cpu: 10}}
  waiting: [new]
- source: cluster_queue.md, Flavors and borrowing semantics, of two borrowers the higher priority goes first
  queues: {a: {cohort: all, cpu: 0}, b: {cohort: all, cpu: 0}, pool: {cohort: all, cpu: 4}}
  arriving: {low: {queue: a, cpu: 3}, high: {queue: b, cpu: 3, priority: 1}}
  admitted: {high: default}
  waiting: [low]
- source: cluster_queue.md, Flavors and borrowing semantics, only of flavors that the queue defines
  queues: {a: {cohort: ab, flavors: {spot: 1}}, b: {cohort: ab, flavors: {reserved: 9}}}
  arriving: {new: {queue: a, cpu: 2}}
  waiting: [new]
- source: cluster_queue.md, Queueing strategy, StrictFIFO
  queues: {q: {cpu: 4, spec: {queueingStrategy: StrictFIFO}}}
  running: &half {old: {queue: q, cpu: 2}}
  arriving: &large_then_small {large: {queue: q, cpu: 3}, small: {queue: q, at: 2s}}
  waiting: [large, small]
- source: cluster_queue.md, Queueing strategy, BestEffortFIFO
  queues: {q: {cpu: 4}}
  running: *half
  arriving: *large_then_small
  admitted: {small: default}
  waiting: [large]
- source: cluster_queue.md, Queueing strategy, priority sorts before age
  queues: {q: {cpu: 1, spec: {queueingStrategy: StrictFIFO}}}
  arriving: {first: {queue: q, lasts: 1m}, old: {queue: q, at: 2s}, urgent: {queue: q, at: 3s, priority: 1}}
  admitted: {urgent: default}
  waiting: [old]
- source: cluster_queue.md, Flavors and Resources, the first flavor with enough unused quota
  queues: {q: {flavors: {spot: 2, reserved: 4}}}
  arriving: {first: {queue: q, cpu: 2}, second: {queue: q, cpu: 2, at: 2s}}
  admitted: {first: spot, second: reserved}
- source: cluster_queue.md, Flavors and Resources, a quota of pods
  queues:
    q: {spec: {resourceGroups: [{coveredResources: [cpu, pods], flavors: [{name: default, resources: [{name: cpu, nominalQuota: 9}, {name: pods, nominalQuota: 3}]}]}]}}
  arriving: {first: {queue: q, pods: 2}, second: {queue: q, pods: 2}}
  admitted: {first: default}
  waiting: [second]
- source: cluster_queue.md, Resource Groups, each group has a flavor of its own
  queues:
    q:
      spec:
        resourceGroups:
        - {coveredResources: [cpu], flavors: [{name: spot, resources: [{name: cpu, nominalQuota: 9}]}]}
        - {coveredResources: [memory], flavors: [{name: default, resources: [{name: memory, nominalQuota: 9Gi}]}]}
  arriving: {new: {queue: q, memory: 1Gi}}
  admitted: {new: "spot,default"}
- source: cluster_queue.md, Namespace selector
  queues: {q: {cpu: 4, spec: {namespaceSelector: {matchLabels: {kubernetes.io/metadata.name: other}}}}}
  arriving: {new: {queue: q}}
  waiting: [new]
- source: cluster_queue.md, FlavorFungibility, by default borrowing ends the search
  queues: {a: {cohort: ab, flavors: {spot: 1, reserved: 4}}, b: &spot_lender {cohort: ab, flavors: {spot: 4}}}
  arriving: &two {new: {queue: a, cpu: 2}}
  admitted: {new: spot}
- source: cluster_queue.md, FlavorFungibility, whenCanBorrow TryNextFlavor
  queues: {a: {cohort: ab, flavors: {spot: 1, reserved: 4}, spec: {flavorFungibility: {whenCanBorrow: TryNextFlavor}}}, b: *spot_lender}
  arriving: *two
  admitted: {new: reserved}
- source: cluster_queue.md, FlavorFungibility, by default a need to preempt does not
  queues: {a: {flavors: {spot: 2, reserved: 2}, within: LowerPriority}}
  running: &low_on_spot {low: {queue: a, cpu: 2, priority: -1}}
  arriving: *two
  admitted: {new: reserved}
- source: cluster_queue.md, FlavorFungibility, whenCanPreempt MayStopSearch
  queues: {a: {flavors: {spot: 2, reserved: 2}, within: LowerPriority, spec: {flavorFungibility: {whenCanPreempt: MayStopSearch}}}}
  running: *low_on_spot
  arriving: *two
  victims: [low]
  admitted: {new: spot, low: reserved}
- source: cluster_queue.md, FlavorFungibility, borrowing is preferred to preempting
  queues:
    a: {cohort: ab, flavors: {spot: 2, reserved: 0}, within: LowerPriority, spec: {flavorFungibility: {whenCanBorrow: TryNextFlavor}}}
    b: &reserved_lender {cohort: ab, flavors: {reserved: 4}}
  running: *low_on_spot
  arriving: *two
  admitted: {new: reserved}
- source: cluster_queue.md, FlavorFungibility, PreemptionOverBorrowing
  queues:
    a: {cohort: ab, flavors: {spot: 2, reserved: 0}, within: LowerPriority, spec: {flavorFungibility: {whenCanBorrow: TryNextFlavor, preference: PreemptionOverBorrowing}}}
    b: *reserved_lender
  running: *low_on_spot
  arriving: *two
  victims: [low]
  admitted: {new: spot}
- source: cluster_queue.md, StopPolicy, Hold
  queues: {q: {cpu: 4, spec: {stopPolicy: Hold}}}
  running: *half
  arriving: {new: {queue: q}}
  admitted: {old: default}
  waiting: [new]
- source: cluster_queue.md, StopPolicy, HoldAndDrain
  queues: {q: {cpu: 4, spec: {stopPolicy: HoldAndDrain}}}
  running: *half
  waiting: [old]
- source: resource_flavor.md, a pod's selector rules out flavors whose labels differ
  queues: {q: {flavors: {spot: 4, reserved: 4}}}
  arriving: {new: {queue: q, spec: {nodeSelector: {pool: reserved, other: label}}}}
  admitted: {new: reserved}
- source: resource_flavor.md, a flavor's taint needs a toleration
  queues: {q: {flavors: {tainted: 4, reserved: 4}}}
  arriving: {plain: {queue: q}, tolerant: {queue: q, spec: {tolerations: [{key: special, operator: Exists}]}}}
  admitted: {plain: reserved, tolerant: tainted}
- source: cohort.md, a cohort's own quota is shared by its queues
  cohorts: {all: {cpu: 12}}
  queues: {q: {cohort: all, cpu: 0}}
  arriving: {most: {queue: q, cpu: 12}, more: {queue: q, at: 2s}}
  admitted: {most: default}
  waiting: [more]
- source: workload.md, Dynamic reclaim, quota returns as fewer completions remain
  queues: {q: {cpu: 4}}
  arriving: {wide: {queue: q, pods: 4, completions: 5, lasts: 3m}, next: {queue: q, cpu: 3, at: 2s}}
  admitted: {wide: default, next: default}
