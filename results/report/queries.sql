-- The report's queries. template.h describes parts.
--
-- Each query follows the part `chosen`, and is run once for each variant. A column is named
-- "name: Label": the name is for programs, and its ending gives the unit (`_ns`, `_share`). Counts
-- are means per run. A LIMIT is appended, so the rows that matter most come first.

-- @part chosen
WITH chosen(run_id) AS (SELECT value FROM json_each(?1)),
     seeds(n) AS (SELECT 1.0 * json_array_length(?1))

-- @part latency_by_priority
SELECT priority AS "priority: Priority", sum(bound) / n AS "bound: Bound",
       sum(waiting) / n AS "waiting: Still waiting",
       sum(abandoned) / n AS "abandoned: Deleted first", avg(mean_ns) AS "mean_ns: Mean",
       avg(p50_ns) AS "p50_ns: p50", avg(p90_ns) AS "p90_ns: p90", avg(p99_ns) AS "p99_ns: p99",
       avg(max_ns) AS "max_ns: Max"
FROM priorities, seeds WHERE run_id IN chosen GROUP BY priority ORDER BY priority DESC

-- @part priority_sizes
SELECT priority, sum(bound + waiting + abandoned) AS pods
FROM priorities WHERE run_id IN chosen GROUP BY priority ORDER BY pods DESC, priority DESC

-- @part is_packed
SELECT EXISTS (SELECT * FROM gpu_packing WHERE run_id IN chosen)

-- @part gpu_packing
SELECT avg(allocated_ratio) AS allocated_ratio
FROM gpu_packing WHERE run_id IN chosen GROUP BY arrived_percent ORDER BY arrived_percent

-- @part latency_range
SELECT min(high_ns) AS low_ns, max(high_ns) AS high_ns
FROM latencies WHERE run_id IN chosen AND high_ns > 1

-- @part latency_shares
SELECT high_ns, sum(pods) AS pods,
       (SELECT sum(bound + waiting + abandoned) FROM priorities
        WHERE run_id IN chosen AND ifnull(priority = ?2, TRUE)) AS all_pods
FROM latencies WHERE run_id IN chosen AND ifnull(priority = ?2, TRUE)
GROUP BY high_ns ORDER BY high_ns

-- @part samples
SELECT start_ns, end_ns, arriving, active, backoff, pool, gated, victims, attempt, permit, binding,
       arriving + active + backoff + pool + gated + victims + attempt + permit + binding
           AS waiting,
       nodes, cpu_requested_milli / cpu_allocatable_milli AS cpu,
       memory_requested_bytes / memory_allocatable_bytes AS memory,
       gpu_requested / gpu_allocatable AS gpu
FROM samples WHERE run_id IN chosen

-- @part requeue_count
SELECT count(*) FROM requeues WHERE run_id IN chosen

-- @part requeue_outcomes
SELECT total(wasted) / n AS "wasted: wasted", total(useful) / n AS "useful: useful"
FROM seeds LEFT JOIN requeues ON run_id IN chosen

-- @part requeues_avoided
SELECT total(skipped) / n AS "avoided: avoided" FROM seeds LEFT JOIN requeues ON run_id IN chosen

-- @part requeues
SELECT event AS "event: Event", nullif(plugin, '') AS "plugin: Plugin",
       sum(moved) / n AS "moved: Requeued", sum(useful) / n AS "useful: Useful",
       sum(wasted) / n AS "wasted: Wasted",
       1.0 * sum(wasted) / sum(useful + wasted) AS "wasted_share: Share wasted",
       sum(skipped) / n AS "avoided: Avoided", sum(hint_calls) / n AS "hint_calls: Hint calls"
FROM requeues, seeds WHERE run_id IN chosen GROUP BY event, plugin
HAVING sum(moved + skipped + hint_calls + useful + wasted) > 0
ORDER BY sum(wasted) DESC, sum(useful) DESC, sum(skipped) DESC, event, plugin

-- @part missed_by_cause
SELECT event AS "event: Event", nullif(plugin, '') AS "plugin: Plugin",
       dropped_by AS "dropped_by: Dropped by", count(*) / n AS "missed: Missed",
       total(woken_by = 'UnschedulableTimeout') / n AS "until_flush: Until the flush",
       total(woken_ns IS NULL) / n AS "never_woken: Never woken",
       avg(ifnull(woken_ns, sim_ns) - placeable_ns) AS "mean_delay_ns: Mean delay",
       max(ifnull(woken_ns, sim_ns) - placeable_ns) AS "max_delay_ns: Longest"
FROM missed_wakeups JOIN runs USING (run_id), seeds WHERE run_id IN chosen
GROUP BY event, plugin, dropped_by
ORDER BY total(ifnull(woken_ns, sim_ns) - placeable_ns) DESC, event, plugin, dropped_by

-- @part missed_wakeups
SELECT (SELECT namespace || '/' || name FROM pods WHERE run_id = m.run_id AND uid = m.uid)
           AS "pod: Pod",
       run_id AS "run: Run", placeable_ns AS "placeable_ns: Placeable at",
       ifnull(woken_ns, sim_ns) - placeable_ns AS "delay_ns: Delay", event AS "event: Event",
       nullif(plugin, '') AS "plugin: Plugin", dropped_by AS "dropped_by: Dropped by",
       iif(woken_ns IS NULL, 'never', woken_by) AS "woken_by: Woken by", uid AS "uid: UID"
FROM missed_wakeups AS m JOIN runs USING (run_id) WHERE run_id IN chosen
ORDER BY ifnull(woken_ns, sim_ns) - placeable_ns DESC, run_id, uid

-- @part longest_waits
SELECT namespace || '/' || name AS "pod: Pod", run_id AS "run: Run",
       priority AS "priority: Priority", wait_ns AS "wait_ns: Wait",
       active_ns AS "active_ns: Active", backoff_ns AS "backoff_ns: Backoff",
       pool_ns AS "pool_ns: Pool", gated_ns AS "gated_ns: Gated",
       victims_ns AS "victims_ns: For victims",
       binding_ns AS "binding_ns: Binding",
       arriving_ns + attempt_ns + permit_ns AS "other_ns: Other",
       attempts AS "attempts: Attempts",
       (SELECT replace(rejectors, ',', ', ') FROM attempts AS a WHERE a.run_id = p.run_id
        AND a.uid = p.uid AND number = p.attempts - 1) AS "rejectors: Last rejected by",
       (SELECT woken_by_event FROM attempts AS a
        WHERE a.run_id = p.run_id AND a.uid = p.uid AND number = p.attempts) AS "woken_by: Woken by",
       created_ns AS "created_ns: Created", uid AS "uid: UID"
FROM pods AS p WHERE run_id IN chosen AND latency_ns > 0 ORDER BY latency_ns DESC, run_id, uid

-- @part never_bound
-- With max(), SQLite takes the other columns from the row that has it.
SELECT namespace || '/' || name AS "pod: Pod", p.run_id AS "run: Run",
       count(*) / n AS "alike: Pods like it", priority AS "priority: Priority",
       max(wait_ns) AS "wait_ns: Wait", attempts AS "attempts: Attempts", fate AS "fate: Outcome",
       replace(rejectors, ',', ', ') AS "rejectors: Last rejected by",
       created_ns AS "created_ns: Created", p.uid AS "uid: UID"
FROM seeds, pods AS p
LEFT JOIN attempt_rows AS a ON a.run_id = p.run_id AND a.uid = p.uid AND number = attempts
LEFT JOIN outcome_rows AS o ON o.run_id = a.run_id AND o.outcome_id = a.outcome_id
WHERE p.run_id IN chosen AND bound_ns IS NULL AND wait_ns > 0
GROUP BY namespace, owner_name, priority, fate, rejectors
ORDER BY fate != 'waiting', count(*) DESC, max(wait_ns) DESC, p.run_id, p.uid

-- @part devices
SELECT driver AS "driver: Driver", namespace AS "namespace: Namespace",
       count(*) / n AS "allocations: Devices given",
       sum(end_ns IS NULL) / n AS "held: Held at the end",
       total(ifnull(end_ns, sim_ns) - start_ns) / n AS "held_ns: Summed time held"
FROM device_allocations JOIN runs USING (run_id), seeds
WHERE run_id IN chosen AND NOT admin_access GROUP BY driver, namespace ORDER BY 5 DESC, 1, 2

-- @part victims
SELECT namespace || ifnull('/' || owner_name, '') AS "owner: Namespace and owner",
       owner_kind AS "owner_kind: Kind", priority AS "priority: Priority",
       sum(victims) / n AS "victims: Victims",
       sum(budgets_broken) / n AS "budgets_broken: Against a budget",
       sum(lost_cpu_seconds) / n AS "lost_cpu_seconds: CPU seconds lost",
       sum(lost_gpu_seconds) / n AS "lost_gpu_seconds: GPU seconds lost"
FROM victims, seeds WHERE run_id IN chosen GROUP BY priority, namespace, owner_kind, owner_name
ORDER BY sum(victims) DESC, priority, namespace, owner_kind, owner_name

-- @part preemptions
SELECT (SELECT namespace || '/' || name FROM pods WHERE run_id = p.run_id AND uid = preemptor_uid)
           AS "preemptor: Preemptor",
       run_id AS "run: Run", at_ns AS "at_ns: At", min(node) AS "node: Node",
       count(*) AS "victims: Victims", sum(in_vain) AS "in_vain: In vain",
       sum(lost_cpu_seconds) AS "lost_cpu_seconds: CPU seconds lost",
       max(preemptor_wait_ns) AS "preemptor_wait_ns: Bound after", preemptor_uid AS "uid: UID"
FROM preemption_rows AS p WHERE run_id IN chosen GROUP BY run_id, preemptor_uid, at_ns
ORDER BY sum(lost_cpu_seconds) DESC, count(*) DESC, run_id, at_ns, preemptor_uid

-- @part preemption_loops
SELECT preemptor AS "preemptor: Preemptor", run_id AS "run: Run", rounds AS "rounds: Rounds",
       victims AS "victims: Victims", last_victim AS "last_victim: Last victim",
       first_ns AS "first_ns: From", last_ns AS "last_ns: Until",
       iif(bound, 'bound', 'never bound') AS "outcome: Outcome"
FROM preemption_loops WHERE run_id IN chosen ORDER BY rounds DESC, run_id, preemptor_uid

-- @part drains
SELECT node AS "node: Node", run_id AS "run: Run", tool AS "tool: Tool",
       cause AS "cause: Cause",
       outcome AS "outcome: Outcome", start_ns AS "start_ns: Start",
       duration_ns AS "duration_ns: Duration", blocked_ns AS "blocked_ns: Blocked",
       status_201 AS "evicted: Evicted",
       status_403 + status_429 + status_500 AS "refused: Refused", reason AS "reason: Reason"
FROM drains WHERE run_id IN chosen
ORDER BY outcome = 'drained', start_ns IS NULL, duration_ns DESC, blocked_ns DESC, run_id, drain_id

-- @part drain_blockers
SELECT namespace || '/' || name AS "blocker: Budget or pod", kind AS "kind: Kind",
       count(*) / n AS "drains: Drains held", total(blocked_ns) / n AS "blocked_ns: Time, summed",
       sum(refusals) / n AS "refusals: Refusals"
FROM drain_blockers, seeds WHERE run_id IN chosen GROUP BY kind, namespace, name
ORDER BY total(blocked_ns) DESC, namespace, name, kind

-- @part workloads
SELECT namespace || '/' || name AS "workload: Workload", kind AS "kind: Kind",
       avg(desired) AS "desired: Desired", avg(ready) AS "ready: Ready at the end",
       min(1.0 * lowest_ready / lowest_desired) AS "lowest_ready_share: Lowest share Ready",
       avg(degraded_ns) AS "degraded_ns: Time degraded",
       sum(pods_disrupted) / n AS "pods_disrupted: Pods disrupted",
       avg(down_ns) AS "down_ns: Time with none Ready"
FROM workloads, seeds WHERE run_id IN chosen GROUP BY namespace, name, kind
ORDER BY min(iif(ready < desired AND short_since_ns NOT NULL, 1.0 * ready / desired, 1)),
         min(1.0 * lowest_ready / lowest_desired) NULLS LAST, avg(degraded_ns) DESC,
         namespace, name, kind

-- @part least_available
SELECT kind || ' ' || namespace || '/' || name AS "workload: Workload",
       desired AS "desired: Desired", ready AS "ready: Ready at the end",
       lowest_ready AS "lowest_ready: Fewest Ready", lowest_desired AS "lowest_desired: Of",
       lowest_at_ns AS "lowest_at_ns: At",
       degraded_ns AS "degraded_ns: Degraded for"
FROM workloads WHERE run_id IN chosen AND lowest_ready < lowest_desired
  AND (lowest_at_ns > 0 OR pods_disrupted OR ready < desired)
ORDER BY iif(ready < desired AND short_since_ns NOT NULL, 1.0 * ready / desired, 1),
         1.0 * lowest_ready / lowest_desired, degraded_ns DESC, namespace, name, kind

-- @part slowest_drains
SELECT node AS "node: Node", outcome AS "outcome: Outcome", duration_ns AS "duration_ns: Took",
       status_201 AS "evicted: Evicted", status_403 + status_429 + status_500 AS "refused: Refused",
       blocked_ns AS "blocked_ns: Blocked",
       (SELECT kind || ' ' || namespace || '/' || name FROM drain_blockers AS b
        WHERE b.run_id = d.run_id AND b.drain_id = d.drain_id ORDER BY blocked_ns DESC)
           AS "blocker: Mostly by"
FROM drains AS d WHERE run_id IN chosen AND (cause = 'event' OR outcome IN ('blocked', 'failed'))
ORDER BY start_ns IS NULL, outcome = 'drained', duration_ns DESC, drain_id

-- @part node_pools
SELECT name AS "pool: Pool", sum(launched) / n AS "launched: Launched",
       sum(replacements) / n AS "replacements: Replacements",
       avg(peak_nodes) AS "peak_nodes: Peak", avg(final_nodes) AS "final_nodes: At the end",
       avg(node_hours) AS "node_hours: Node-hours"
FROM node_pools, seeds WHERE run_id IN chosen GROUP BY name ORDER BY avg(node_hours) DESC, name

-- @part notes
SELECT category AS "category: Kind", text AS "text: Note", max(count) AS "count: Count",
       nullif(first_at, '') AS "first_at: First at", count(DISTINCT run_id) AS "runs: Runs"
FROM notes WHERE run_id IN chosen GROUP BY category, text
ORDER BY category != 'not modelled', category != 'warning', min(notes.rowid)

-- @part unmodelled_count
SELECT count(DISTINCT text) FROM notes WHERE run_id IN chosen AND category = 'not modelled'

-- @part summary_run_count
SELECT count(*) FROM runs WHERE run_id IN chosen AND level = 'summary'

-- @part commands
SELECT command, directory, started_at FROM invocations
WHERE invocation_id IN (SELECT invocation_id FROM runs WHERE run_id IN chosen)
ORDER BY invocation_id

-- @part runs
SELECT scenario AS "scenario: Scenario", requeue AS "requeue: Policy",
       iif(count(*) = 1, format('%u', min(seed)),
           format('%d, from %u to %u', count(*), min(seed), max(seed))) AS "seeds: Seeds",
       min(run_id) AS "run: First run", level AS "level: Recorded",
       iif(min(audit), 'yes', 'no') AS "audit: Audited",
       (SELECT group_concat(value, ' ') FROM json_each(overrides)) AS "overrides: Overrides",
       version AS "version: Version", avg(wall_ns) AS "wall_ns: Real time"
FROM runs WHERE run_id IN chosen GROUP BY variant

-- @part inputs
SELECT DISTINCT path AS "path: File", digest AS "digest: Digest"
FROM inputs WHERE run_id IN chosen ORDER BY path, digest

-- @part settings
SELECT replace(substr(fullkey, 3), '"', '') AS "setting: Setting",
       iif(type IN ('true', 'false', 'null'), type, CAST(atom AS TEXT)) AS "value: Value"
FROM json_tree((SELECT settings FROM runs WHERE run_id = json_extract(?1, '$[0]')))
WHERE type NOT IN ('object', 'array')

-- @part cluster_queues
, of_resources AS (
    SELECT queue, sum(used * (end_ns - start_ns)) / sum(quota * (end_ns - start_ns)) AS use,
           sum(waiting * (end_ns - start_ns)) / sum(end_ns - start_ns) AS line
    FROM queue_samples WHERE run_id IN chosen GROUP BY queue, resource),
of_queues AS (SELECT queue, max(use) AS use, max(line) AS line FROM of_resources GROUP BY queue),
of_jobs AS (
    SELECT queue, count(*) AS admitted, avg(borrowed) AS borrowed,
           avg(admitted_ns - queued_ns) AS mean_ns, max(admitted_ns - queued_ns) AS max_ns,
           sum(outcome = 'preempted') AS preempted, sum(outcome = 'timeout') AS timed_out,
           total(lost_gpu_seconds) FILTER (WHERE outcome = 'preempted') / 3600 AS lost
    FROM admissions WHERE run_id IN chosen GROUP BY queue)
SELECT queue AS "queue: Queue", use AS "use_share: Use of quota",
       ifnull(admitted, 0) / n AS "admitted: Admitted", borrowed AS "borrowed_share: By borrowing",
       line AS "waiting: Mean line", mean_ns AS "wait_mean_ns: Mean wait",
       max_ns AS "wait_max_ns: Longest wait", preempted / n AS "preempted: Preempted",
       lost / n AS "lost_gpu_hours: GPU-hours lost", timed_out / n AS "timed_out: Not ready in time"
FROM of_queues LEFT JOIN of_jobs USING (queue), seeds ORDER BY line DESC, queue

-- @part queue_fairness
SELECT avg(value) AS "fairness_share: Fairness" FROM totals
WHERE run_id IN chosen AND name = 'queue_fairness_ratio' GROUP BY name

-- @part busiest_queues
-- Each with its GPUs if it uses any, and otherwise with the resource that it uses most of.
SELECT queue, resource AS label, json_array(queue, resource) AS key, end_ns, max(rank)
FROM (SELECT queue, resource, max(end_ns) AS end_ns, avg(waiting) AS line,
             iif(resource = 'nvidia.com/gpu' AND total(used) > 0, 1e99,
                 total(used) / max(total(quota), 1e-9)) AS rank
      FROM queue_samples WHERE run_id IN chosen GROUP BY queue, resource)
GROUP BY queue ORDER BY line DESC, queue

-- @part queue_use
SELECT start_ns, end_ns, used, quota FROM queue_samples
WHERE run_id IN chosen AND queue = json_extract(?2, '$[0]') AND resource = json_extract(?2, '$[1]')

-- @part idle_costs
SELECT CASE cause WHEN 'fixed' THEN 'not managed by Karpenter'
                  WHEN 'pod-budget' THEN 'a PodDisruptionBudget'
                  WHEN 'node-budget' THEN 'the NodePool''s budgets'
                  WHEN 'policy' THEN 'the consolidation policy'
                  WHEN 'unsettled' THEN 'consolidateAfter, or just launched'
                  WHEN 'no-price' THEN 'no price'
                  WHEN 'needed' THEN 'no cheaper place for its pods' ELSE cause END AS "cause: Cause",
       total(cost) / n AS "cost: Cost",
       total(cost) / (SELECT total(cost) FROM node_costs WHERE run_id IN chosen)
           AS "cost_share: Of all cost"
FROM idle_costs, seeds WHERE run_id IN chosen GROUP BY cause ORDER BY total(cost) DESC, cause

-- @part removals
, pods AS (SELECT cause, total(evictions) AS evictions, total(unready_ns) AS unready_ns
           FROM disturbances WHERE run_id IN chosen GROUP BY cause)
SELECT cause AS "cause: Reason", count(*) / n AS "nodes: Nodes",
       ifnull(evictions, 0) / n AS "evictions: Pods evicted",
       ifnull(unready_ns, 0) / 60e9 / n AS "pod_minutes: Pod-minutes lost"
FROM drains LEFT JOIN pods USING (cause), seeds WHERE run_id IN chosen AND start_ns NOT NULL
GROUP BY cause ORDER BY evictions DESC, cause

-- @part disturbances
SELECT iif(name = '', 'no owner in ' || namespace, kind || ' ' || namespace || '/' || name)
           AS "workload: Workload",
       sum(evictions) / n AS "evictions: Pods evicted",
       total(unready_ns) / 60e9 / n AS "pod_minutes: Pod-minutes lost",
       max(most_moves) AS "most_moves: Most moves of one"
FROM disturbances, seeds WHERE run_id IN chosen GROUP BY namespace, kind, name
ORDER BY sum(evictions) DESC, namespace, name, kind

-- @part kept_nodes
SELECT k.node AS "node: Node", price * idle_ratio AS "idle_cost: Idle cost an hour",
       ifnull(holder || ' ', '') || reason AS "reason: Why it stays"
FROM kept_nodes AS k
LEFT JOIN node_costs AS c ON c.run_id = k.run_id AND c.node = k.node AND end_ns IS NULL
WHERE k.run_id = (SELECT min(run_id) FROM chosen) ORDER BY price * idle_ratio DESC, k.node
