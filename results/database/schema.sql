-- The results database. This file is the one place to add a table, a column or a view: an older
-- database is given what it lacks (migration.h). A column added to a released table needs a DEFAULT
-- if it is NOT NULL. The first such change after a release raises the version in database.c.
--
-- Times are simulated nanoseconds from the start of the run. A run is inserted in one transaction,
-- so all of it is here or none. Every table but `invocations` has `run_id` as its first column:
-- storing and merging rely on that, and need no change for a new table. Fill one with RECORD_ROW.
--
-- Tables named `*_rows` are compact forms; read them through the views. "Level" is the lowest
-- recording level that fills a table: summary < pods < attempts < moves.

------------------------------------------------------------------------------------ Level summary

-- One use of `run` or `replay`, or one experiment with all its shards and restarts.
CREATE TABLE invocations (
    invocation_id INTEGER PRIMARY KEY,
    command       TEXT NOT NULL, -- as typed, quoted for a shell
    directory     TEXT NOT NULL, -- where it was typed
    started_at    TEXT NOT NULL, -- UTC, ISO 8601
    experiment    TEXT,          -- its name; NULL for other commands
    plan_digest   TEXT UNIQUE,   -- shared by an experiment's shards and restarts; otherwise random
    baseline      TEXT,          -- the variant that an experiment compares the others with
    planned_runs  INTEGER NOT NULL
);

CREATE TABLE runs (
    run_id          INTEGER PRIMARY KEY,
    invocation_id   INTEGER NOT NULL REFERENCES invocations,
    position        INTEGER NOT NULL, -- in the invocation's plan, from 0
    scenario        TEXT NOT NULL,    -- its name
    variant         TEXT NOT NULL,    -- an experiment's variant; otherwise the policy's name
    requeue         TEXT NOT NULL,    -- unconditional, events, hints or ideal
    seed            INTEGER NOT NULL,
    status          TEXT NOT NULL,    -- complete
    sim_ns          INTEGER NOT NULL,
    wall_ns         INTEGER NOT NULL, -- real time spent simulating
    level           TEXT NOT NULL,    -- summary, pods, attempts or moves
    audit           INTEGER NOT NULL, -- 1 if missed wake-ups were looked for
    window_from_ns  INTEGER NOT NULL, -- the measurement window
    window_until_ns INTEGER,          -- NULL: to the end
    scenario_path   TEXT,             -- absolute; NULL for a replay without a scenario file
    overrides       TEXT NOT NULL,    -- JSON list of KEY=VALUE, applied in order
    settings        TEXT NOT NULL,    -- JSON: the scenario with overrides, less objects and events
    version         TEXT NOT NULL,    -- of schedsim
    patience_ns     INTEGER NOT NULL DEFAULT 0, -- what has waited less at the end was cut off by it,
                                      -- and is not stuck; 0 if the run ended because all was at rest
    UNIQUE (invocation_id, position)
);

-- Every file that the run read.
CREATE TABLE inputs (
    run_id INTEGER NOT NULL,
    path   TEXT NOT NULL, -- absolute
    digest TEXT NOT NULL, -- of its bytes, in hexadecimal
    PRIMARY KEY (run_id, path)
) WITHOUT ROWID;

-- What a user should know: choices made, rows dropped, fields not modelled.
CREATE TABLE notes (
    run_id   INTEGER NOT NULL,
    category TEXT NOT NULL,
    count    INTEGER NOT NULL,
    text     TEXT NOT NULL,
    first_at TEXT -- file:line
);

-- Figures for the whole run, or for its measurement window. A name ends with its unit. A figure
-- without a value, such as a percentile of no pods, has no row. docs/results.md defines each.
CREATE TABLE totals (
    run_id INTEGER NOT NULL,
    name   TEXT NOT NULL,
    value  NUMERIC NOT NULL,
    PRIMARY KEY (run_id, name)
) WITHOUT ROWID;

-- Under trace.pack: the share of the GPUs that pods hold, as more and more of them arrive.
CREATE TABLE gpu_packing (
    run_id          INTEGER NOT NULL,
    arrived_percent INTEGER NOT NULL, -- what the pods so far ask for, of the cluster's GPUs
    allocated_ratio REAL NOT NULL,
    PRIMARY KEY (run_id, arrived_percent)
) WITHOUT ROWID;

-- The pods created in the window that needed scheduling, by priority.
CREATE TABLE priorities (
    run_id      INTEGER NOT NULL,
    priority    INTEGER NOT NULL,
    bound       INTEGER NOT NULL,
    waiting     INTEGER NOT NULL, -- still, at the end
    abandoned   INTEGER NOT NULL, -- deleted before they were bound
    mean_ns     INTEGER,          -- from creation to binding, of the bound ones
    p50_ns      INTEGER,
    p90_ns      INTEGER,
    p99_ns      INTEGER,
    max_ns      INTEGER,
    PRIMARY KEY (run_id, priority)
) WITHOUT ROWID;

-- The same latencies as a histogram. Buckets are under 1% wide and the same in every run, so
-- histograms merge with GROUP BY low_ns. Empty buckets have no row.
CREATE TABLE latencies (
    run_id   INTEGER NOT NULL,
    priority INTEGER NOT NULL,
    low_ns   INTEGER NOT NULL, -- inclusive
    high_ns  INTEGER NOT NULL, -- exclusive
    pods     INTEGER NOT NULL,
    PRIMARY KEY (run_id, priority, low_ns)
) WITHOUT ROWID;

-- What events did to waiting pods. A pod counts once an event, under the plugin that decided.
CREATE TABLE requeues (
    run_id       INTEGER NOT NULL,
    event        TEXT NOT NULL,    -- kube-scheduler's label, such as AssignedPodDelete
    plugin       TEXT NOT NULL,    -- empty if none decided
    moved        INTEGER NOT NULL,
    skipped      INTEGER NOT NULL, -- left in the pool, and not gated: requeues avoided
    hint_calls   INTEGER NOT NULL,
    hints_queued INTEGER NOT NULL, -- calls that answered Queue
    useful       INTEGER NOT NULL, -- the window's retries that followed and chose or nominated a node
    wasted       INTEGER NOT NULL, -- those that did neither; they add up to `wasted_retries`
    PRIMARY KEY (run_id, event, plugin)
) WITHOUT ROWID;

-- The run cut into at most 512 equal intervals, the last one shorter. Values are means over time.
CREATE TABLE samples (
    run_id                   INTEGER NOT NULL,
    start_ns                 INTEGER NOT NULL,
    end_ns                   INTEGER NOT NULL,
    waiting_peak             INTEGER NOT NULL, -- the most pods without a node at one time
    arriving                 REAL NOT NULL,    -- pods in each place; see `pod_rows`
    active                   REAL NOT NULL,
    backoff                  REAL NOT NULL,
    pool                     REAL NOT NULL,
    gated                    REAL NOT NULL,
    victims                  REAL NOT NULL,
    attempt                  REAL NOT NULL,
    permit                   REAL NOT NULL,
    binding                  REAL NOT NULL,
    placed                   REAL NOT NULL,    -- pods that hold a node
    nodes                    REAL NOT NULL,
    cpu_requested_milli      REAL NOT NULL,
    memory_requested_bytes   REAL NOT NULL,
    gpu_requested            REAL NOT NULL,    -- nvidia.com/gpu, and shares of cards
    cpu_allocatable_milli    REAL NOT NULL,
    memory_allocatable_bytes REAL NOT NULL,
    gpu_allocatable          REAL NOT NULL,
    PRIMARY KEY (run_id, start_ns)
) WITHOUT ROWID;

-- kube-scheduler's own metrics at the end of the run: a row for each line of its /metrics.
CREATE TABLE metrics (
    run_id INTEGER NOT NULL,
    family TEXT NOT NULL, -- such as scheduler_pod_scheduling_attempts
    type   TEXT NOT NULL, -- counter, gauge or histogram
    labels TEXT NOT NULL, -- a JSON object
    part   TEXT,          -- of a histogram: bucket (cumulative), sum or count
    le     REAL,          -- a bucket's upper bound; the one for +Inf is the count
    value  NUMERIC NOT NULL
);

-- The window's victims by priority and owner. Past 1,000 rows, further owners are '(others)'.
CREATE TABLE victims (
    run_id                  INTEGER NOT NULL,
    priority                INTEGER NOT NULL,
    namespace               TEXT NOT NULL,
    owner_kind              TEXT,
    owner_name              TEXT,
    victims                 INTEGER NOT NULL,
    budgets_broken          INTEGER NOT NULL,
    lost_cpu_seconds        REAL NOT NULL, -- requests times the time since the victim started
    lost_memory_gib_seconds REAL NOT NULL,
    lost_gpu_seconds        REAL NOT NULL
);

-- Pods that preempted in three or more attempts: the first 1,000 of them.
CREATE TABLE preemption_loops (
    run_id        INTEGER NOT NULL,
    preemptor_uid INTEGER NOT NULL,
    preemptor     TEXT NOT NULL, -- namespace/name
    last_victim   TEXT NOT NULL, -- namespace/name
    rounds        INTEGER NOT NULL,
    victims       INTEGER NOT NULL,
    first_ns      INTEGER NOT NULL,
    last_ns       INTEGER NOT NULL,
    bound         INTEGER NOT NULL -- 1 if it got a node in the end
);

-- A row for each device that a ResourceClaim had, each time that it was allocated.
CREATE TABLE device_allocations (
    run_id       INTEGER NOT NULL,
    namespace    TEXT NOT NULL,
    claim        TEXT NOT NULL,    -- POD-ENTRY-xxxxx, if it was made from a template
    request      TEXT NOT NULL,    -- REQUEST, or REQUEST/ALTERNATIVE
    driver       TEXT NOT NULL,
    pool         TEXT NOT NULL,
    device       TEXT NOT NULL,
    admin_access INTEGER NOT NULL, -- 1 if the device stayed free for others
    start_ns     INTEGER NOT NULL,
    end_ns       INTEGER           -- NULL if it was still allocated when the run ended
);

-- A row for each node of each `drain` event, and for each that an autoscaler removes.
CREATE TABLE drains (
    run_id              INTEGER NOT NULL,
    drain_id            INTEGER NOT NULL,
    node                TEXT NOT NULL,
    tool                TEXT NOT NULL,    -- kubectl or karpenter
    cause               TEXT NOT NULL DEFAULT 'event', -- or empty, underutilized, drifted, expired,
                                          -- interrupted, deleted (or its NodePool was), scale-down
    outcome             TEXT NOT NULL,    -- drained, failed, blocked, unfinished, not-started,
                                          -- node-gone or superseded
    reason              TEXT,             -- what made it fail, or still held it at the end
    pending_uid         INTEGER,          -- a pod without a node that has spent the budget there
    replacement         TEXT,             -- the node launched in its place
    requested_ns        INTEGER NOT NULL, -- the event's time
    start_ns            INTEGER,          -- the node's turn came
    evicting_ns         INTEGER,          -- its replacement, if any, was ready
    end_ns              INTEGER,
    duration_ns         INTEGER,          -- from start to end
    blocked_ns          INTEGER NOT NULL, -- with at least one pod held by a blocker
    worker_wait_ns      INTEGER NOT NULL, -- in line for a worker, summed over attempts
    client_wait_ns      INTEGER NOT NULL, -- held by the client's rate limit, summed over calls
    status_201          INTEGER NOT NULL, -- Eviction calls, by status
    status_403          INTEGER NOT NULL,
    status_404          INTEGER NOT NULL,
    status_409          INTEGER NOT NULL,
    status_429          INTEGER NOT NULL,
    status_500          INTEGER NOT NULL,
    deletes             INTEGER NOT NULL, -- pods deleted past budgets: deadline or disableEviction
    wrong_pod_evictions INTEGER NOT NULL, -- of a later pod with the name of the one meant
    PRIMARY KEY (run_id, drain_id)
) WITHOUT ROWID;

-- What held up a drain. Its time runs while it holds at least one of the node's pods.
CREATE TABLE drain_blockers (
    run_id     INTEGER NOT NULL,
    drain_id   INTEGER NOT NULL,
    kind       TEXT NOT NULL,    -- budget, several-budgets or do-not-disrupt
    namespace  TEXT NOT NULL,
    name       TEXT NOT NULL,    -- of the budget; for the other kinds, of the pod
    blocked_ns INTEGER NOT NULL,
    refusals   INTEGER NOT NULL
);

-- Karpenter's FailedDraining events for refused evictions: one per object in 2 minutes.
CREATE TABLE drain_events (
    run_id   INTEGER NOT NULL,
    drain_id INTEGER NOT NULL, -- its row has the pod's real node
    at_ns    INTEGER NOT NULL,
    object   TEXT NOT NULL,    -- the Node that it names: with preset singleWorker, the pod's name
    uid      INTEGER NOT NULL, -- of the pod
    status   INTEGER NOT NULL
);

CREATE TABLE node_pools (
    run_id       INTEGER NOT NULL,
    name         TEXT NOT NULL,
    launched     INTEGER NOT NULL,
    replacements INTEGER NOT NULL, -- of those, launched ahead of a drain
    peak_nodes   INTEGER NOT NULL,
    final_nodes  INTEGER NOT NULL,
    node_hours   REAL NOT NULL     -- a node counts from its launch, so also while it boots
);

-- Where there are prices: each node, from its launch or from time 0.
CREATE TABLE node_costs (
    run_id        INTEGER NOT NULL,
    node          TEXT NOT NULL,
    pool          TEXT,             -- its NodePool
    instance_type TEXT,
    zone          TEXT,
    spot          INTEGER NOT NULL,
    price         REAL,             -- for an hour; NULL if its type is not known
    start_ns      INTEGER NOT NULL,
    end_ns        INTEGER,          -- NULL if it is there at the end
    cost          REAL NOT NULL,
    idle_cost     REAL NOT NULL,
    idle_ratio    REAL NOT NULL     -- at its end: what is left of its most requested resource
);

-- The cost of room that no pod requested, by why the node was there at the time:
--   fixed           Karpenter does not manage it
--   booting, draining
--   do-not-disrupt  it or one of its pods has the annotation
--   pod-budget      a PodDisruptionBudget allows no eviction of one of its pods
--   node-budget     its NodePool's budgets allow no further disruption
--   policy          its NodePool's consolidationPolicy, or consolidateAfter: Never
--   unsettled       consolidateAfter has not passed, or a pending pod is meant for it
--   no-price        its type is not known, so nothing is cheaper
--   needed          Karpenter has found no cheaper place for its pods
CREATE TABLE idle_costs (
    run_id INTEGER NOT NULL,
    cause  TEXT NOT NULL,
    cost   REAL NOT NULL
);

-- Each node of a NodePool at the end of the run, and what keeps it from being consolidated.
CREATE TABLE kept_nodes (
    run_id INTEGER NOT NULL,
    node   TEXT NOT NULL,
    cause  TEXT NOT NULL, -- as in idle_costs
    holder TEXT,          -- such as Pod shop/web-1, PodDisruptionBudget shop/web, NodePool general
    reason TEXT NOT NULL
);

-- The pods that drains removed, by workload and by the drain's cause. DaemonSets are left out. A
-- pod that takes the place of another goes on with its count of moves.
CREATE TABLE disturbances (
    run_id     INTEGER NOT NULL,
    namespace  TEXT NOT NULL,
    kind       TEXT NOT NULL,    -- Pod for those without an owner, which share one row
    name       TEXT NOT NULL,
    cause      TEXT NOT NULL,
    evictions  INTEGER NOT NULL, -- and deletions at a deadline
    replaced   INTEGER NOT NULL, -- those for which another pod was made
    unready_ns INTEGER NOT NULL, -- summed over those that were Ready, until that pod was
    most_moves INTEGER NOT NULL
);

-- Each Deployment, StatefulSet, DaemonSet, Job and free-standing ReplicaSet, and each other owner
-- of pods at time 0, at the end of the run or at its deletion. Availability counts from time 0 if
-- it had Ready pods then, and otherwise from when all were first Ready; it is NULL if they never
-- were, and for a Job.
CREATE TABLE workloads (
    run_id         INTEGER NOT NULL,
    namespace      TEXT NOT NULL,
    kind           TEXT NOT NULL,
    name           TEXT NOT NULL,
    desired        INTEGER,
    ready          INTEGER NOT NULL,
    lowest_ready   INTEGER,          -- when a loss left the least share of its pods Ready
    lowest_desired INTEGER,          -- the pods wanted at that time
    lowest_at_ns   INTEGER,
    degraded_ns    INTEGER,          -- the time with fewer Ready pods than desired
    down_ns        INTEGER,          -- the time with none
    short_since_ns INTEGER DEFAULT 0, -- if it is still short at the end of the run; otherwise NULL
    pods_created   INTEGER NOT NULL, -- by its controller
    pods_disrupted INTEGER NOT NULL  -- preempted, evicted, or lost with a node
);

CREATE INDEX workloads_by_name ON workloads (run_id, namespace, name);

-- Each wait for admission, which the scheduler never sees: a workload whose pods the API server
-- refuses, a suspended Job, a job in a Kueue queue. The barrier is the last that it met.
CREATE TABLE holds (
    run_id        INTEGER NOT NULL,
    namespace     TEXT NOT NULL,
    kind          TEXT NOT NULL,
    name          TEXT NOT NULL,
    from_ns       INTEGER NOT NULL,
    until_ns      INTEGER,          -- NULL if it outlived the run
    outcome       TEXT NOT NULL,    -- admitted, withdrawn, waiting, or refused: never tried again
    pods          INTEGER NOT NULL, -- that it lacked: at the end if waiting, and otherwise at most
    refusals      INTEGER NOT NULL, -- calls answered with 403
    barrier_kind  TEXT NOT NULL,    -- ResourceQuota, LimitRange, PriorityClass, ClusterQueue...
    barrier_name  TEXT NOT NULL,
    resource      TEXT,             -- what ran out; NULL, like the next three, if no amount did
    asked         INTEGER,          -- in millicores for CPU, and otherwise in whole units
    used          INTEGER,
    allowed       INTEGER,
    cause         TEXT NOT NULL,    -- in words, with who holds what is used
    gated_uids    TEXT              -- a JSON list of its pods, if they exist behind a gate
);

-- Each time that a Job, pod, group of pods or Workload held quota in one of Kueue's ClusterQueues.
CREATE TABLE admissions (
    run_id           INTEGER NOT NULL,
    namespace        TEXT NOT NULL,
    kind             TEXT NOT NULL,
    name             TEXT NOT NULL,
    queue            TEXT NOT NULL,
    flavors          TEXT NOT NULL,    -- joined by commas
    priority         INTEGER NOT NULL,
    borrowed         INTEGER NOT NULL, -- 1 if it took the queue past its nominal quota
    queued_ns        INTEGER,          -- NULL if it was admitted before the run
    admitted_ns      INTEGER NOT NULL,
    evicted_ns       INTEGER,
    released_ns      INTEGER,          -- NULL if it held its quota to the end
    outcome          TEXT NOT NULL,    -- running, finished, preempted, timeout, deactivated, changed, drained
    preempted_by     TEXT,
    lost_gpu_seconds REAL NOT NULL     -- that its pods had run when it was evicted
);

-- Means over up to 128 intervals, for each ClusterQueue and resource, summed over flavours.
CREATE TABLE queue_samples (
    run_id   INTEGER NOT NULL,
    queue    TEXT NOT NULL,
    resource TEXT NOT NULL,
    start_ns INTEGER NOT NULL,
    end_ns   INTEGER NOT NULL,
    used     REAL NOT NULL, -- in CPUs, GPUs or bytes, like the next
    quota    REAL NOT NULL, -- nominal
    waiting  REAL NOT NULL  -- workloads
);

--------------------------------------------------------------------------------------- Level pods

-- What pods that are alike have in common.
CREATE TABLE template_rows (
    run_id         INTEGER NOT NULL,
    template_id    INTEGER NOT NULL,
    namespace      TEXT NOT NULL,
    priority       INTEGER NOT NULL,
    priority_class TEXT,
    owner_kind     TEXT,
    owner_name     TEXT,
    pod_group      TEXT,
    cpu_milli      INTEGER NOT NULL, -- requests
    memory_bytes   INTEGER NOT NULL,
    gpus           INTEGER NOT NULL, -- whole cards
    gpu_share      REAL NOT NULL DEFAULT 0, -- of one card
    PRIMARY KEY (run_id, template_id)
) WITHOUT ROWID;

-- This and `attempt_rows` are the longest tables, and save the time of NOT NULL checks. A column
-- is NULL only where a comment says so.
CREATE TABLE pod_rows (
    run_id       INTEGER,
    uid          INTEGER,
    name         TEXT,
    template_id  INTEGER,
    created_ns   INTEGER,
    bound_ns     INTEGER, -- NULL if never; created_ns for a pod that came with a node
    node         TEXT,    -- NULL if never bound
    attempts     INTEGER,
    started_ns   INTEGER, -- negative if before the run; NULL if never
    ended_ns     INTEGER, -- when it finished or was removed; NULL if it outlived the run
    fate         INTEGER, -- see `pods`
    preplaced    INTEGER, -- 1 if it came with a node
    real_node    TEXT,    -- where a recorded cluster placed it, or NULL
    real_wait_ns INTEGER, -- how long that took, or NULL
    -- The parts of its wait, from creation until it was bound or gone, or the run ended.
    arriving_ns  INTEGER, -- not yet seen by the scheduler
    active_ns    INTEGER,
    backoff_ns   INTEGER,
    pool_ns      INTEGER,
    gated_ns     INTEGER,
    victims_ns   INTEGER, -- nominated, while its victims leave
    attempt_ns   INTEGER,
    permit_ns    INTEGER,
    binding_ns   INTEGER,
    PRIMARY KEY (run_id, uid)
) WITHOUT ROWID;

CREATE VIEW pods AS
SELECT run_id, uid, namespace, name, priority, created_ns, bound_ns, node, attempts,
       CASE WHEN NOT preplaced THEN bound_ns - created_ns END AS latency_ns,
       CASE fate WHEN 0 THEN 'waiting' WHEN 1 THEN 'running' WHEN 2 THEN 'succeeded'
                 WHEN 3 THEN 'failed' WHEN 4 THEN 'deleted' WHEN 5 THEN 'preempted'
                 WHEN 6 THEN 'evicted' WHEN 7 THEN 'node lost' END AS fate,
       started_ns, ended_ns, preplaced, priority_class, owner_kind, owner_name, pod_group,
       cpu_milli, memory_bytes, gpus, real_node, real_wait_ns,
       arriving_ns + active_ns + backoff_ns + pool_ns + gated_ns + victims_ns + attempt_ns
           + permit_ns + binding_ns AS wait_ns,
       arriving_ns, active_ns, backoff_ns, pool_ns, gated_ns, victims_ns, attempt_ns, permit_ns,
       binding_ns, gpu_share
FROM pod_rows LEFT JOIN template_rows USING (run_id, template_id);

CREATE TABLE preemption_rows (
    run_id                  INTEGER NOT NULL,
    at_ns                   INTEGER NOT NULL,
    preemptor_uid           INTEGER NOT NULL,
    victim_uid              INTEGER NOT NULL,
    node                    TEXT,
    breaks_budget           INTEGER NOT NULL,
    lost_ns                 INTEGER NOT NULL, -- how long the victim had run
    lost_cpu_seconds        REAL NOT NULL,
    lost_memory_gib_seconds REAL NOT NULL,
    lost_gpu_seconds        REAL NOT NULL,
    preemptor_wait_ns       INTEGER,          -- from here to its binding; NULL if it never bound
    in_vain                 INTEGER NOT NULL  -- 1 if it never bound or, but for gangs and Kueue, elsewhere
);

-- A row for each victim.
CREATE VIEW preemptions AS
SELECT r.*, victim.priority AS victim_priority, victim.namespace AS victim_namespace,
       victim.owner_kind AS victim_owner_kind, victim.owner_name AS victim_owner_name
FROM preemption_rows AS r
LEFT JOIN pod_rows AS p ON p.run_id = r.run_id AND p.uid = r.victim_uid
LEFT JOIN template_rows AS victim ON victim.run_id = p.run_id AND victim.template_id = p.template_id;

-- A row for each call of the Eviction API, in call order.
CREATE TABLE evictions (
    run_id INTEGER NOT NULL,
    at_ns  INTEGER NOT NULL,
    uid    INTEGER, -- NULL if no pod had the name
    node   TEXT,
    status INTEGER NOT NULL
);

-- With --audit: a row each time a pod is left in the pool although it can be placed.
CREATE TABLE missed_wakeups (
    run_id       INTEGER NOT NULL,
    uid          INTEGER NOT NULL,
    placeable_ns INTEGER NOT NULL,
    woken_ns     INTEGER,       -- NULL if never
    event        TEXT NOT NULL, -- that made it placeable
    plugin       TEXT NOT NULL, -- that let the event pass; may be empty
    dropped_by   TEXT,          -- hint, registration, preCheck or gate
    woken_by     TEXT           -- the event that woke it; UnschedulableTimeout is the flush
);

----------------------------------------------------------------------------------- Level attempts

-- What attempts that ended alike have in common.
CREATE TABLE outcome_rows (
    run_id          INTEGER NOT NULL,
    outcome_id      INTEGER NOT NULL,
    result          TEXT NOT NULL, -- scheduled, unschedulable or error
    rejectors       TEXT,          -- plugin names joined by commas
    message         TEXT,          -- the FailedScheduling text
    woken_by_event  TEXT,          -- what last took the pod from the pool; NULL if never there
    woken_by_plugin TEXT,
    PRIMARY KEY (run_id, outcome_id)
) WITHOUT ROWID;

CREATE TABLE attempt_rows (
    run_id         INTEGER,
    uid            INTEGER,
    number         INTEGER, -- among the pod's attempts, from 1
    start_ns       INTEGER,
    duration_ns    INTEGER, -- binding included
    algorithm_ns   INTEGER, -- in filters, scores and dry runs
    outcome_id     INTEGER,
    node           TEXT,    -- chosen or nominated, or NULL
    nodes_filtered INTEGER,
    nodes_scored   INTEGER,
    nodes_dry_run  INTEGER,
    PRIMARY KEY (run_id, uid, number)
) WITHOUT ROWID;

CREATE VIEW attempts AS
SELECT run_id, uid, start_ns, result,
       CASE WHEN result != 'unschedulable' THEN node END AS node,
       CASE WHEN result = 'unschedulable' THEN node END AS nominated_node,
       number, start_ns + duration_ns AS end_ns, algorithm_ns, rejectors, message,
       woken_by_event, woken_by_plugin, nodes_filtered, nodes_scored, nodes_dry_run
FROM attempt_rows LEFT JOIN outcome_rows USING (run_id, outcome_id);

-------------------------------------------------------------------------------------- Level moves

-- What moves and skips that are alike have in common.
CREATE TABLE cause_rows (
    run_id     INTEGER NOT NULL,
    cause_id   INTEGER NOT NULL,
    event      TEXT,
    plugin     TEXT,
    place      TEXT, -- of a move: where the pod went, named as the parts of a wait are
    dropped_by TEXT, -- of a skip: hint, registration, preCheck or gate
    PRIMARY KEY (run_id, cause_id)
) WITHOUT ROWID;

CREATE TABLE step_rows (
    run_id   INTEGER NOT NULL,
    step     INTEGER NOT NULL, -- orders the moves and skips of a run
    at_ns    INTEGER NOT NULL,
    uid      INTEGER NOT NULL,
    cause_id INTEGER NOT NULL,
    PRIMARY KEY (run_id, step)
) WITHOUT ROWID;

-- Each time a waiting pod changed its place.
CREATE VIEW moves AS
SELECT run_id, step, at_ns, uid, place, event, plugin
FROM step_rows JOIN cause_rows USING (run_id, cause_id) WHERE place IS NOT NULL;

-- Each time an event left a pod in the pool.
CREATE VIEW skips AS
SELECT run_id, step, at_ns, uid, dropped_by, event, plugin
FROM step_rows JOIN cause_rows USING (run_id, cause_id) WHERE place IS NULL;
