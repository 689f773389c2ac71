-- The queries behind findings. As in queries.sql, each follows the part `chosen`.
--
-- A query that lists findings covers all runs, and gives a row for each subject, worst first. With
-- one min() or max(), SQLite takes the other columns from the row that has it: that of the worst
-- run. `runs` lists the runs in which it happened, and `varies` says if they differ in degree.

-- @part waiters
-- Kept as a temporary table: pods that never got a node, in groups of those alike. Their workload is
-- their owner, or the Deployment whose name their ReplicaSet's extends by a hash.
, gated AS MATERIALIZED (
    SELECT run_id, value AS uid, cause FROM holds, json_each(gated_uids)
    WHERE run_id IN chosen AND outcome = 'waiting')
SELECT g.*, w.kind AS workload_kind, w.name AS workload, gated.cause AS hold,
       ifnull(w.ready < w.desired AND w.short_since_ns <= sim_ns - patience_ns, 0) AS leaves_it_short
FROM (
    SELECT p.run_id, namespace, owner_kind, owner_name, rejectors, p.uid, created_ns,
           namespace || '/' || name AS pod, count(*) AS pods, max(wait_ns) AS wait_ns,
           rtrim(substr(message, 1, instr(message || ' preemption: ', ' preemption: ') - 1), ',')
               AS message,
           CASE WHEN fate != 'waiting' THEN 'gone' WHEN wait_ns < patience_ns THEN 'new'
                ELSE 'stuck' END AS state,
           CASE max(pool_ns + backoff_ns, gated_ns, victims_ns, permit_ns, arriving_ns, active_ns,
                    binding_ns, attempt_ns)
               WHEN pool_ns + backoff_ns THEN 'pool' WHEN gated_ns THEN 'gated'
               WHEN victims_ns THEN 'victims' WHEN permit_ns THEN 'permit'
               WHEN arriving_ns THEN 'arriving' WHEN active_ns THEN 'active'
               WHEN binding_ns THEN 'binding' ELSE 'attempt' END AS place,
           gated_ns > 0 AND attempts = 0 AND pod_group IS NULL AS is_gated, pod_group,
           sim_ns, patience_ns
    FROM runs AS r CROSS JOIN pods AS p ON p.run_id = r.run_id
    LEFT JOIN attempt_rows AS a ON a.run_id = p.run_id AND a.uid = p.uid AND number = attempts
    LEFT JOIN outcome_rows AS o ON o.run_id = a.run_id AND o.outcome_id = a.outcome_id
    WHERE r.run_id IN chosen AND bound_ns IS NULL AND (fate = 'waiting' OR wait_ns >= ?2)
      AND fate != 'preempted'
      AND (window_from_ns OR window_until_ns OR (
          SELECT total(value) FROM totals AS t
          WHERE t.run_id = r.run_id AND t.name IN ('pods_waiting', 'pods_abandoned')))
    GROUP BY p.run_id, namespace, owner_kind, owner_name, rejectors, state, is_gated,
             iif(rejectors IS NULL, place, '')) AS g
LEFT JOIN gated ON gated.run_id = g.run_id AND gated.uid = g.uid
LEFT JOIN workloads AS w ON w.rowid = ifnull(
    (SELECT max(rowid) FROM workloads WHERE run_id = g.run_id AND namespace = g.namespace
     AND name = g.owner_name AND kind = g.owner_kind),
    (SELECT max(rowid) FROM workloads WHERE run_id = g.run_id AND namespace = g.namespace
     AND g.owner_kind = 'ReplicaSet' AND kind = 'Deployment'
     AND name = rtrim(rtrim(g.owner_name, replace(g.owner_name, '-', '')), '-')))

-- @part pending
SELECT *, max(pods) AS most, group_concat(run_id) AS runs, count(DISTINCT pods) > 1 AS varies,
       ifnull(workload_kind, owner_kind) AS kind, ifnull(workload, owner_name) AS name,
       ifnull(namespace || '/' || ifnull(workload, owner_name), pod) AS label
FROM temp.waiters WHERE state = 'stuck' AND NOT leaves_it_short AND is_gated = ?2 AND hold IS NULL
GROUP BY namespace, kind, name, rejectors, iif(rejectors IS NULL, place, '')
ORDER BY most DESC, wait_ns DESC, label

-- @part abandoned
SELECT *, max(all_pods) AS most, group_concat(run_id) AS runs,
       count(DISTINCT all_pods) > 1 AS varies
FROM (SELECT *, sum(pods) AS all_pods, max(wait_ns) FROM temp.waiters WHERE state = 'gone'
      GROUP BY run_id)
HAVING most

-- @part short_workloads
-- With ?2, those that are down.
, short AS (
    SELECT w.*, sim_ns, min(1.0 * ready / desired) AS share, group_concat(run_id) AS runs,
           count(DISTINCT ready) > 1 AS varies
    FROM workloads AS w JOIN runs USING (run_id)
    WHERE run_id IN chosen AND ready < desired AND short_since_ns <= sim_ns - patience_ns
      AND (ready = 0 AND lowest_ready NOT NULL) = ?2
    GROUP BY namespace, kind, name)
SELECT *, namespace || '/' || name AS label FROM short ORDER BY share, desired - ready DESC, label

-- @part waiters_of_workload
SELECT * FROM temp.waiters
WHERE run_id IN chosen AND state != 'gone' AND workload_kind || '/' || namespace || '/' || workload = ?2
ORDER BY pods DESC, wait_ns DESC

-- @part lingering_of_workload
-- A StatefulSet replaces no pod that still exists, and by default makes none after it either.
SELECT *, namespace || '/' || name AS pod, count(*) AS pods FROM pods
WHERE run_id IN chosen AND ended_ns IS NULL AND fate NOT IN ('waiting', 'running')
  AND owner_kind = 'StatefulSet' AND owner_kind || '/' || namespace || '/' || owner_name = ?2
HAVING pods

-- @part placed_of_workload
SELECT *, namespace || '/' || name AS pod FROM pods
WHERE run_id IN chosen AND fate = 'running'
  AND ?2 IN (owner_kind || '/' || namespace || '/' || owner_name,
             'Deployment/' || namespace || '/'
                 || rtrim(rtrim(owner_name, replace(owner_name, '-', '')), '-'))

-- @part hold_of_workload
SELECT cause FROM holds WHERE run_id IN chosen AND outcome IN ('waiting', 'refused')
AND kind || '/' || namespace || '/' || name = ?2

-- @part held_workloads
-- Those that no finding on a short workload covers: Jobs, and pods without an owner.
SELECT *, max(pods) AS most, group_concat(run_id) AS runs, count(DISTINCT pods) > 1 AS varies,
       namespace || '/' || name AS label
FROM holds AS h JOIN runs USING (run_id)
WHERE run_id IN chosen
  AND (outcome = 'refused' OR outcome = 'waiting' AND from_ns <= sim_ns - patience_ns)
  AND barrier_kind != 'ClusterQueue'
  AND namespace || '/' || h.name NOT IN (SELECT namespace || '/' || name FROM admissions
                                         WHERE run_id IN chosen AND outcome = 'timeout')
  AND NOT EXISTS (SELECT 1 FROM workloads AS w WHERE w.run_id = h.run_id
                  AND w.namespace = h.namespace AND w.name = h.name AND w.kind = h.kind
                  AND ready < desired AND short_since_ns <= sim_ns - patience_ns)
GROUP BY namespace, kind, name ORDER BY most DESC, from_ns, label

-- @part lines_for_quota
SELECT *, max(jobs) AS most, group_concat(run_id) AS runs, count(DISTINCT jobs) > 1 AS varies
FROM (SELECT run_id, barrier_name AS label, count(*) AS jobs, max(sim_ns - from_ns) AS wait_ns, kind,
             namespace || '/' || name AS job, cause
      FROM holds JOIN runs USING (run_id)
      WHERE run_id IN chosen AND outcome = 'waiting' AND barrier_kind = 'ClusterQueue'
        AND from_ns <= sim_ns - patience_ns
      GROUP BY run_id, barrier_name)
GROUP BY label ORDER BY most DESC, label

-- @part queue_timeouts
SELECT *, max(jobs) AS most, group_concat(run_id) AS runs, count(DISTINCT jobs) > 1 AS varies
FROM (SELECT run_id, queue AS label, count(*) AS jobs, max(times) AS times, kind, job
      FROM (SELECT run_id, queue, kind, namespace || '/' || name AS job, count(*) AS times
            FROM admissions WHERE run_id IN chosen AND outcome = 'timeout' GROUP BY 1, 2, 3, 4)
      GROUP BY run_id, queue)
GROUP BY label ORDER BY most DESC, label

-- @part wait_in_queues
-- ?2 is one queue; without it, those in which jobs wait at all.
SELECT queue, avg(admitted_ns - queued_ns) AS mean_ns FROM admissions
WHERE run_id IN chosen AND ifnull(queue = ?2, TRUE)
GROUP BY queue HAVING mean_ns >= iif(?2 IS NULL, 1e9, 0) ORDER BY mean_ns DESC, queue

-- @part outages
-- That passed. With ?2, of workloads with pods enough to expect none.
SELECT *, max(ifnull(down_ns, 0)) AS longest_ns, group_concat(run_id) AS runs,
       count(DISTINCT down_ns) > 1 AS varies, namespace || '/' || name AS label
FROM workloads JOIN runs USING (run_id)
WHERE run_id IN chosen AND lowest_ready = 0 AND lowest_desired > 0 AND (lowest_desired > 1) = ?2
  AND NOT ifnull(ready = 0 AND desired > 0 AND short_since_ns <= sim_ns - patience_ns, 0)
GROUP BY namespace, kind, name ORDER BY longest_ns DESC, lowest_desired DESC, label

-- @part most_degraded
SELECT *, namespace || '/' || name AS label FROM workloads
WHERE run_id IN chosen AND pods_disrupted AND lowest_ready > 0 AND lowest_ready < lowest_desired
  AND ready >= desired
ORDER BY degraded_ns DESC, label

-- @part stuck_drains
-- With ?2, those that will never end.
, unstarted AS (
    SELECT run_id, requested_ns, count(*) AS behind FROM drains
    WHERE run_id IN chosen AND outcome = 'not-started' GROUP BY run_id, requested_ns)
SELECT *, max(blocked_ns) AS longest_ns, group_concat(run_id) AS runs, 0 AS varies, node AS label,
       (SELECT namespace || '/' || name FROM pods WHERE run_id = d.run_id AND uid = pending_uid)
           AS pod,
       pending_uid AS uid
FROM drains AS d LEFT JOIN unstarted USING (run_id, requested_ns)
WHERE run_id IN chosen
  AND iif(?2, outcome IN ('blocked', 'failed'), outcome = 'unfinished' AND cause = 'event')
GROUP BY node, outcome ORDER BY longest_ns DESC, drain_id

-- @part last_refusal
SELECT created_ns,
       rtrim(substr(message, 1, instr(message || ' preemption: ', ' preemption: ') - 1), ',')
           AS message
FROM pods AS p JOIN attempts AS a USING (run_id, uid)
WHERE run_id IN chosen AND uid = ?2 AND message NOT NULL ORDER BY number DESC

-- @part slowest_drain
SELECT *, (SELECT kind || ' ' || namespace || '/' || name FROM drain_blockers AS b
           WHERE b.run_id = d.run_id AND b.drain_id = d.drain_id ORDER BY blocked_ns DESC) AS blocker
FROM (SELECT * FROM drains WHERE run_id IN chosen AND outcome = 'drained' AND cause = 'event'
      ORDER BY duration_ns DESC, run_id, drain_id LIMIT 1) AS d

-- @part loops
SELECT *, max(rounds) AS most, group_concat(run_id) AS runs, count(DISTINCT rounds) > 1 AS varies,
       preemptor AS label, preemptor AS pod, preemptor_uid AS uid
FROM preemption_loops WHERE run_id IN chosen GROUP BY preemptor ORDER BY bound, most DESC, label

-- @part starved
-- The bound pod that waited longest, in the run where that is over ?2 and far above the median.
, worst AS (
    SELECT run_id, high.value AS latency_ns, median.value AS median_ns
    FROM totals AS high JOIN totals AS median USING (run_id)
    WHERE run_id IN chosen AND high.name = 'latency_max_ns' AND median.name = 'latency_p50_ns'
      AND high.value >= max(?2, 100 * median.value)
    ORDER BY high.value DESC, run_id LIMIT 1),
  longest AS (
    SELECT run_id, median_ns, uid, namespace || '/' || name AS pod, attempts, max(p.latency_ns)
               AS wait_ns,
           count(*) AS pods
    FROM worst CROSS JOIN pods AS p USING (run_id)
    WHERE p.latency_ns - gated_ns >= max(?2, 100 * median_ns)
      AND uid NOT IN (SELECT uid FROM missed_wakeups WHERE run_id = (SELECT run_id FROM worst))
    HAVING pods)
SELECT *, (SELECT replace(rejectors, ',', ', ') FROM attempts AS a WHERE a.run_id = l.run_id
           AND a.uid = l.uid AND number = l.attempts - 1) AS rejectors,
       (SELECT woken_by_event FROM attempts AS a WHERE a.run_id = l.run_id AND a.uid = l.uid
        AND number = l.attempts) AS woken_by
FROM longest AS l

-- @part main_miss
-- The cause of most delay, and the pod that it delayed longest.
SELECT event, plugin, dropped_by, run_id, uid,
       (SELECT namespace || '/' || name FROM pods WHERE run_id = m.run_id AND uid = m.uid) AS pod,
       max(ifnull(woken_ns, sim_ns) - placeable_ns) AS delay_ns
FROM missed_wakeups AS m JOIN runs USING (run_id) WHERE run_id IN chosen
GROUP BY event, plugin, dropped_by
ORDER BY total(ifnull(woken_ns, sim_ns) - placeable_ns) DESC, event, plugin, dropped_by

-- @part most_wasteful
-- A hint, if any wastes a retry.
SELECT event, plugin, requeue = 'hints' AND sum(hint_calls) AS is_hint,
       sum(wasted) / n AS wasted, sum(useful) / n AS useful, sum(skipped) / n AS avoided
FROM requeues JOIN runs USING (run_id), seeds WHERE run_id IN chosen GROUP BY event, plugin
HAVING sum(wasted) ORDER BY is_hint DESC, sum(wasted) DESC, event, plugin

-- @part wait_by_place
, sample AS (SELECT *, end_ns - start_ns AS ns FROM samples WHERE run_id IN chosen)
SELECT total(ns * arriving) AS arriving, total(ns * active) AS active,
       total(ns * backoff) AS backoff, total(ns * pool) AS pool, total(ns * gated) AS gated,
       total(ns * victims) AS victims, total(ns * attempt) AS attempt, total(ns * permit) AS permit,
       total(ns * binding) AS binding
FROM sample

-- @part unmodelled_count
SELECT count(DISTINCT text) FROM notes WHERE run_id IN chosen AND category = 'not modelled'

-- @part summary_run_count
SELECT count(*) FROM runs WHERE run_id IN chosen AND level = 'summary'

-- @part packed_percent
-- How far the runs were packed, if all were packed equally far.
SELECT iif(min(percent) = max(percent), max(percent), 0)
FROM (SELECT (SELECT ifnull(max(arrived_percent), 0) FROM gpu_packing AS p
              WHERE p.run_id = chosen.run_id) AS percent FROM chosen)

-- @part node_holders
-- The pods, nodes and PodDisruptionBudgets that keep nodes of which half or more is idle.
, held AS (
    SELECT run_id, holder, min(reason) AS reason, min(node) AS node, count(*) AS nodes,
           total(price * idle_ratio) AS idle_cost
    FROM kept_nodes JOIN node_costs USING (run_id, node)
    WHERE run_id IN chosen AND end_ns IS NULL AND idle_ratio >= 0.5
      AND cause IN ('do-not-disrupt', 'pod-budget')
    GROUP BY run_id, holder)
SELECT *, max(idle_cost) AS most, group_concat(run_id) AS runs, 0 AS varies, holder AS label
FROM held GROUP BY holder ORDER BY most DESC, holder

-- @part most_disturbed
SELECT iif(name = '', 'pods without an owner in ' || namespace,
           kind || ' ' || namespace || '/' || name) AS workload,
       sum(evictions) / n AS evictions
FROM disturbances, seeds WHERE run_id IN chosen GROUP BY namespace, kind, name
ORDER BY evictions DESC, namespace, name, kind

-- @part most_moved
SELECT iif(name = '', 'A pod without an owner in ' || namespace,
           'One pod of ' || kind || ' ' || namespace || '/' || name) AS pod, *
FROM disturbances WHERE run_id IN chosen AND cause IN ('underutilized', 'scale-down')
ORDER BY most_moves DESC, run_id, namespace, name, kind
