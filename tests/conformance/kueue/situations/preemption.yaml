# Victims under classical preemption. Each outcome is the one that Kueue v0.19.2 states in the test
# named, in pkg/scheduler/preemption. tests/support/kueue_story.h explains the form.
- source: TestPreemption, preempt lowest priority
  queues: &alone {q: {cpu: 6, within: LowerPriority}}
  running: &three_even {low: {queue: q, cpu: 2, priority: -1}, mid: {queue: q, cpu: 2}, high: {queue: q, cpu: 2, priority: 1}}
  arriving: {new: {queue: q, cpu: 2, priority: 1}}
  victims: [low]
  admitted: {new: default}
- source: TestPreemption, preempt multiple
  queues: *alone
  running: *three_even
  arriving: {new: {queue: q, cpu: 3, priority: 1}}
  victims: [low, mid]
- source: TestPreemption, no preemption for low priority
  queues: *alone
  running: &halves {low: {queue: q, cpu: 3, priority: -1}, mid: {queue: q, cpu: 3}}
  arriving: {new: {queue: q, priority: -1}}
  waiting: [new]
- source: TestPreemption, not enough low priority workloads
  queues: *alone
  running: *halves
  arriving: {new: {queue: q, cpu: 4}}
  waiting: [new]
- source: TestPreemption, minimal set excludes low priority
  queues: *alone
  running: {low: {queue: q, priority: -1}, mid: {queue: q, cpu: 2}, high: {queue: q, cpu: 3, priority: 1}}
  arriving: {new: {queue: q, cpu: 2, priority: 1}}
  victims: [mid]
- source: TestPreemption, reclaim quota from borrower
  queues: &pair
    a: {cohort: all, cpu: 6, borrow: 6, within: LowerPriority, reclaim: LowerPriority}
    b: {cohort: all, cpu: 6, borrow: 6, reclaim: Any}
  running: {a-low: {queue: a, cpu: 3, priority: -1}, b-mid: {queue: b, cpu: 3}, b-high: {queue: b, cpu: 6, priority: 1}}
  arriving: {new: {queue: a, cpu: 3, priority: 1}}
  victims: [b-mid]
  admitted: {new: default}
- source: TestPreemption, not enough workloads borrowing
  queues: *pair
  running: {a-high: {queue: a, cpu: 4, priority: 1}, b-low: {queue: b, cpu: 4, priority: -1, copies: 2}}
  arriving: {new: {queue: a, cpu: 4, priority: 1}}
  waiting: [new]
- source: TestPreemption, preempting locally and borrowing same resource in cohort
  queues: *pair
  running: {a-mid: {queue: a, cpu: 4}, a-low: {queue: a, cpu: 4, priority: -1}, b-low: {queue: b, cpu: 4, priority: -1}}
  arriving: {new: {queue: a, cpu: 4, priority: 1}}
  victims: [a-low]
- source: TestPreemption, do not reclaim borrowed quota from same priority for withinCohort=ReclaimFromLowerPriority
  queues: *pair
  running: {a: {queue: a, cpu: 2}, b: {queue: b, cpu: 4, copies: 2}}
  arriving: {new: {queue: a, cpu: 4}}
  waiting: [new]
- source: TestPreemption, reclaim borrowed quota from same priority for withinCohort=ReclaimFromAny
  queues: *pair
  running: {a-mid: {queue: a, cpu: 4}, a-high: {queue: a, cpu: 4, priority: 1}, b: {queue: b, cpu: 2}}
  arriving: {new: {queue: b, cpu: 4}}
  victims: [a-mid]
- source: TestPreemption, preempt from all ClusterQueues in cohort
  queues: *pair
  running: &four
    a-low: {queue: a, cpu: 3, priority: -1}
    a-mid: {queue: a, cpu: 2}
    b-low: {queue: b, cpu: 3, priority: -1}
    b-mid: {queue: b, cpu: 4}
  arriving: {new: {queue: a, cpu: 4}}
  victims: [a-low, b-low]
- source: TestPreemption, preempt newer workloads with the same priority
  queues: {q: {cpu: 6, within: LowerOrNewerEqualPriority}}
  arriving:
    first: {queue: q, cpu: 2, priority: 2, at: 0s}
    brief: {queue: q, cpu: 2, priority: 2, at: 0s, lasts: 1m}
    old: {queue: q, cpu: 3, priority: 1, at: 1s}
    earlier: {queue: q, priority: 1, at: 2s}
    later: {queue: q, priority: 1, at: 3s}
  victims: [later]
  admitted: {old: default, earlier: default}
- source: TestPreemption, use BorrowWithinCohort; allow preempting a lower-priority workload from another ClusterQueue while borrowing
  queues: &shared
    a: &standard {cohort: all, cpu: 1, borrow: 12, reclaim: LowerPriority, threshold: 0}
    b: {cohort: all, cpu: 1, borrow: 12, within: LowerPriority, reclaim: Any, threshold: 0}
    a-spare: *standard
    b-spare: {cohort: all, cpu: 0, borrow: 13, reclaim: LowerPriority, threshold: 0}
    pool: {cohort: all, cpu: 10}
  running: {large: {queue: a-spare, cpu: 10, priority: -1}, small: {queue: b-spare, priority: -1}}
  arriving: {new: {queue: a, cpu: 10}}
  victims: [large]
- source: TestPreemption, use BorrowWithinCohort; don't allow preempting a lower-priority workload with priority above MaxPriorityThreshold
  queues: *shared
  running: {old: {queue: b, cpu: 10, priority: 1}}
  arriving: {new: {queue: a, cpu: 10, priority: 2}}
  waiting: [new]
- source: TestPreemption, use BorrowWithinCohort; allow preempting a lower-priority workload with priority above MaxPriorityThreshold
  queues: *shared
  running: {old: {queue: b, cpu: 13, priority: 1}}
  arriving: {new: {queue: a, priority: 2}}
  victims: [old]
- source: TestPreemption, use BorrowWithinCohort; don't allow for preemption of lower-priority workload from the same ClusterQueue
  queues: *shared
  running: {old: {queue: a, cpu: 13, priority: 1}}
  arriving: {new: {queue: a, priority: 2}}
  waiting: [new]
- source: TestPreemption, use BorrowWithinCohort; preempt from CQ and from other CQs with workloads below threshold
  queues: *shared
  running:
    high: {queue: b, cpu: 10, priority: 2}
    mid: {queue: b, priority: 1}
    low: {queue: a-spare, priority: -1}
    lower: {queue: a-spare, priority: -2}
  arriving: {new: {queue: b, cpu: 2, priority: 2}}
  victims: [mid, lower]
- source: TestPreemption, reclaim quota from lender
  queues: &lenders
    a: {cohort: all, cpu: 6, lend: 4, within: LowerPriority, reclaim: LowerPriority}
    b: {cohort: all, cpu: 6, lend: 2, within: LowerPriority, reclaim: LowerPriority}
  running: {a-low: {queue: a, cpu: 3, priority: -1}, b-mid: {queue: b, cpu: 3}, b-high: {queue: b, cpu: 4, priority: 1}}
  arriving: {new: {queue: a, cpu: 3, priority: 1}}
  victims: [b-mid]
- source: TestPreemption, preempt from all ClusterQueues in cohort-lend
  queues: *lenders
  running: *four
  arriving: {new: {queue: a, cpu: 4}}
  victims: [a-low, b-low]
- source: TestPreemption, cannot preempt from other ClusterQueues if exceeds requestable quota including lending limit
  queues: *lenders
  running: {old: {queue: b, cpu: 10, priority: -1}}
  arriving: {new: {queue: a, cpu: 9}}
  waiting: [new]
- source: TestPreemption, preemptions from cq when target queue is exhausted for the single requested resource
  queues: &trio {a: {cohort: all, cpu: 2, within: LowerPriority, reclaim: Any}, b: {cohort: all, cpu: 2}, c: {cohort: all, cpu: 2}}
  running: {lowest: {queue: a, priority: -2, copies: 2}, low: {queue: a, priority: -1}, b: {queue: b, copies: 3}}
  arriving: {new: {queue: a, cpu: 2}}
  victims: [lowest1, lowest2]
- source: TestPreemption, allow preemption from other cluster queues if target cq is not exhausted for the requested resource
  queues: *trio
  running: {a-low: {queue: a, priority: -1}, b: {queue: b, copies: 4}, b-low: {queue: b, priority: -1}}
  arriving: {new: {queue: a, cpu: 2}}
  victims: [a-low, b-low]
- source: TestPreemption, long range preemption
  cohorts: {left: {cohort: root}, right: {cohort: root}}
  queues: {a: {cohort: left, cpu: 10, reclaim: Any}, b: {cohort: right, cpu: 0}}
  running: {old: {queue: b, cpu: 5}}
  arriving: {new: {queue: a, cpu: 8}}
  victims: [old]
- source: TestHierarchicalPreemptions, avoid queues within nominal quota
  cohorts: &branch {near: {cohort: root, cpu: 2}}
  queues:
    q: &reclaimer {cohort: near, cpu: 0, within: LowerPriority, reclaim: Any}
    owner: {cohort: root, cpu: 2}
    borrower: &far {cohort: root, cpu: 0}
  running: {owned: {queue: owner, cpu: 2, priority: -10}, borrowed: {queue: borrower, cpu: 2}}
  arriving: {new: {queue: q, cpu: 2}}
  victims: [borrowed]
- source: TestHierarchicalPreemptions, prefer to preempt hierarchical candidate
  cohorts: *branch
  queues: {q: *reclaimer, borrower: *far}
  running: {borrowed: {queue: borrower, priority: 1}, own: {queue: q, priority: -2}}
  arriving: {new: {queue: q}}
  victims: [borrowed]
- source: TestHierarchicalPreemptions, incoming workload fits in CQ nominal quota
  cohorts: *branch
  queues: {q: {cohort: near, cpu: 4, reclaim: Any}, borrower: *far, sibling: *reclaimer}
  running: {far: {queue: borrower, cpu: 3, priority: 10}, near: {queue: sibling, cpu: 3, priority: 10}}
  arriving: {new: {queue: q, cpu: 4}}
  victims: [far, near]
- source: TestHierarchicalPreemptions, preempt hierarchical and priority candidates
  cohorts: {root: {cpu: 1}, near: {cohort: root, cpu: 4}}
  queues: {q: {cohort: near, cpu: 0, within: LowerPriority, reclaim: LowerPriority, threshold: 0}, borrower: *far, sibling: *reclaimer}
  running: {far: {queue: borrower, cpu: 2, priority: -1}, near: {queue: sibling, priority: -1}, safe: {queue: borrower, cpu: 2, priority: 1}}
  arriving: {new: {queue: q, cpu: 3}}
  victims: [far, near]
- source: TestHierarchicalPreemptions, infeasible preemption all available workloads in pruned subtrees
  cohorts: {near: {cohort: root, cpu: 2}, other: {cohort: root, cpu: 2}}
  queues: {q: *reclaimer, sibling: *reclaimer, cousin: {cohort: other, cpu: 0}}
  running: {far: {queue: cousin, priority: -10, copies: 2}, near: {queue: sibling, cpu: 2}}
  arriving: {new: {queue: q, cpu: 2}}
  waiting: [new]
