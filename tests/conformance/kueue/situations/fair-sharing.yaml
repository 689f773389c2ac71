# Fair sharing. Each outcome is the one that Kueue v0.19.2 states in the test named, under
# pkg/scheduler. tests/support/kueue_story.h explains the form.
- source: TestFairPreemptions, reclaim nominal from user using the most
  kueue: &fair {fairSharing: true}
  queues: &three
    a: &member {cohort: all, cpu: 3, within: LowerPriority, reclaim: Any, threshold: -3}
    b: *member
    c: *member
    none: {cohort: all, cpu: 0}
  running: &uneven {a: {queue: a, copies: 3}, b: {queue: b, copies: 5}, c: {queue: c}}
  arriving: {new: {queue: c}}
  victims: [b1]
- source: TestFairPreemptions, can reclaim from queue using less, if taking the latest workload from user using the most isn't enough
  kueue: *fair
  queues: *three
  running: {a1: {queue: a, cpu: 3}, a2: {queue: a}, b1: {queue: b, cpu: 2}, b2: {queue: b, cpu: 3}}
  arriving: {new: {queue: c, cpu: 3}}
  victims: [a1]
- source: TestFairPreemptions, reclaim borrowable quota from user using the most
  kueue: *fair
  queues: *three
  running: *uneven
  arriving: {new: {queue: a}}
  victims: [b1]
- source: TestFairPreemptions, preempt one from each CQ borrowing
  kueue: *fair
  queues: *three
  running: {a: {queue: a, cpu: 500m, copies: 2}, a3: {queue: a, cpu: 3}, b: {queue: b, cpu: 500m, copies: 2}, b3: {queue: b, cpu: 3}}
  arriving: {new: {queue: c, cpu: 2}}
  victims: [a1, b1]
- source: TestFairPreemptions, can't preempt when it would switch the imbalance
  kueue: *fair
  queues: *three
  running: {a: {queue: a, copies: 3}, b: {queue: b, copies: 5}}
  arriving: {new: {queue: a, cpu: 2}}
  waiting: [new]
- source: TestFairPreemptions, can preempt a combination of same CQ and highest user
  kueue: *fair
  queues: *three
  running: {low: {queue: a, priority: -1}, a: {queue: a, copies: 2}, b: {queue: b, copies: 6}}
  arriving: {new: {queue: a, cpu: 2}}
  victims: [low, b1]
- source: TestFairPreemptions, can't preempt huge workload if the incoming is also huge
  kueue: *fair
  queues: *three
  running: {a: {queue: a, cpu: 2}, b: {queue: b, cpu: 7}}
  arriving: {new: {queue: a, cpu: 5}}
  waiting: [new]
- source: TestFairPreemptions, preempt from target and others even if over nominal
  kueue: *fair
  queues: *three
  running: {a1: {queue: a, cpu: 2, priority: -1}, a2: {queue: a, priority: -1}, b: {queue: b, cpu: 3, copies: 2}}
  arriving: {new: {queue: a, cpu: 4}}
  victims: [a1, b1]
- source: TestFairPreemptions, prefer to preempt workloads that don't make the target CQ have the biggest share
  kueue: *fair
  queues: *three
  running: {b1: {queue: b, cpu: 2}, b2: {queue: b}, b3: {queue: b, cpu: 2}, c: {queue: c}}
  arriving: {new: {queue: a, cpu: 3500m}}
  victims: [b2]
- source: TestFairPreemptions, preempt from different cluster queues if the end result has a smaller max share
  kueue: *fair
  queues: *three
  running: {b1: {queue: b, cpu: 2}, b2: {queue: b, cpu: 2500m}, c1: {queue: c, cpu: 2}, c2: {queue: c, cpu: 2500m}}
  arriving: {new: {queue: a, cpu: 3500m}}
  victims: [b1, c1]
  admitted: {new: default}
- source: TestFairPreemptions, workloads under priority threshold not capriciously preempted
  kueue: *fair
  queues: *three
  running: {a: {queue: a, copies: 3}, b: {queue: b, copies: 3}, low: {queue: none, priority: -3, copies: 3}}
  arriving: {new: {queue: a, cpu: 2}}
  waiting: [new]
- source: TestFairPreemptions, preempt lower priority first, even if big
  kueue: {fairSharing: {preemptionStrategies: [LessThanInitialShare]}}
  queues: *three
  running: &big_and_small {a: {queue: a, cpu: 3}, low: {queue: b, cpu: 5}, high: {queue: b, priority: 1}}
  arriving: {new: {queue: a}}
  victims: [low]
- source: TestFairPreemptions, preempt workload that doesn't transfer the imbalance, even if high priority
  kueue: {fairSharing: {preemptionStrategies: [LessThanOrEqualToFinalShare]}}
  queues: *three
  running: *big_and_small
  arriving: {new: {queue: a}}
  victims: [high]
- source: TestFairPreemptions, CQ with higher weight can preempt more
  kueue: *fair
  queues: {a: {cohort: all, cpu: 3, reclaim: Any, weight: 2}, b: *member, c: *member}
  running: &three_and_six {a: {queue: a, copies: 3}, b: {queue: b, copies: 6}}
  arriving: {new: {queue: a, cpu: 2}}
  victims: [b1, b2]
- source: TestFairPreemptions, can preempt anything borrowing from CQ with 0 weight
  kueue: *fair
  queues: {a: *member, b: {cohort: all, cpu: 3, weight: 0}, c: *member}
  running: *three_and_six
  arriving: {new: {queue: a, cpu: 3}}
  victims: [b1, b2, b3]
- source: TestFairPreemptions, can't preempt nominal from Cohort with 0 weight
  kueue: *fair
  cohorts: {right: {cohort: root, cpu: 1, weight: 0}}
  queues: {a: {cohort: root, cpu: 0, reclaim: Any}, b: {cohort: right, cpu: 0, weight: 0}}
  running: {old: {queue: b}}
  arriving: {new: {queue: a}}
  waiting: [new]
- source: TestFairPreemptions, hierarchical preemption
  kueue: *fair
  cohorts: {root: {cpu: 5}, left: {cohort: root, cpu: 5, weight: 2}, right: {cohort: root, cpu: 5}}
  queues:
    a: {cohort: left, cpu: 1, weight: 2, reclaim: Any}
    b: {cohort: left, cpu: 1}
    c: {cohort: root, cpu: 1}
    d: {cohort: right, cpu: 1}
    e: {cohort: right, cpu: 1, weight: 0.99}
  running: {b: {queue: b, copies: 5}, c: {queue: c, copies: 5}, d: {queue: d, copies: 5}, e: {queue: e, copies: 5}}
  arriving: {new: {queue: a, cpu: 5}}
  victims: [b1, b2, c1, c2, e1]
- source: TestFairPreemptions, borrowing cq in non-borrowing cohort is protected
  kueue: *fair
  cohorts: {right: {cohort: root, cpu: 1, weight: 0.1}}
  queues: {a: {cohort: root, cpu: 5, weight: 10, within: LowerPriority, reclaim: Any}, b: {cohort: right, cpu: 0, weight: 0.1}}
  running: {a: {queue: a, priority: -1, copies: 3}, b: {queue: b, priority: -1}}
  arriving: {new: {queue: a, cpu: 5}}
  victims: [a1, a2, a3]
- source: TestFairPreemptions, candidates skipped by the first strategy are still available to the second strategy
  kueue: *fair
  cohorts: {near: {cohort: root, cpu: 1, weight: 0}}
  queues: {p: {cohort: near, cpu: 2, reclaim: Any}, q: {cohort: near, cpu: 2}, x: {cohort: root, cpu: 1}}
  running: {p: {queue: p, cpu: 2}, q: {queue: q, cpu: 2, copies: 2}, x: {queue: x, copies: 2}}
  arriving: {new: {queue: p}}
  victims: [q1, x1]
- source: TestScheduleForFairSharing, hierarchical fair sharing schedule workload which wins tournament
  kueue: *fair
  cohorts: {root: {cpu: 200}, left: {cohort: root}, right: {cohort: root}}
  queues: {d: {cohort: left}, e: {cohort: left}, f: {cohort: right}, g: {cohort: right}}
  running: {d0: {queue: d, cpu: 10}, e0: {queue: e, cpu: 20}, g0: {queue: g, cpu: 100}}
  arriving: {f1: {queue: f}, g1: {queue: g}, e1: {queue: e, cpu: 61}, d1: {queue: d, cpu: 70}}
  admitted: {d1: default}
  waiting: [e1, f1, g1]
- source: TestScheduleForFairSharing, fair sharing schedule workload with lowest drf after admission
  kueue: *fair
  cohorts: {root: {cpu: 100}}
  queues: {b: {cohort: root}, c: {cohort: root}}
  running: {b0: {queue: b, cpu: 10}}
  arriving: {c1: {queue: c, cpu: 75}, b1: {queue: b, cpu: 50}}
  admitted: {b1: default}
  waiting: [c1]
- source: TestScheduleForFairSharing, fair sharing two queues with weight 0 schedules workload which borrows less
  kueue: *fair
  cohorts: {root: {cpu: 8}}
  queues: {b: &weightless {cohort: root, weight: 0, reclaim: Any}, c: *weightless}
  running: {b0: {queue: b, cpu: 4}}
  arriving: {b1: {queue: b, cpu: 4, priority: 9001}, c1: {queue: c, cpu: 4}}
  admitted: {c1: default}
  waiting: [b1]
