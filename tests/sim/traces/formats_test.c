/* Each public format, on rows made up after its schema. */
#include <sqlite3.h>

#include "tests/support/transcript.h"

#define OPENB_NODES "sn,cpu_milli,memory_mib,gpu,model\nn0,32000,1024,0,\nn1,96000,2048,8,T4\n"
#define OPENB_NODE_LINES                    \
    "0 load node n0 cpu=32 memory=1024Mi\n" \
    "0 load node n1 cpu=96 memory=2048Mi nvidia.com/gpu=8 nvidia.com/gpu.product=T4\n"
#define OPENB_HEADER                                                                    \
    "name,cpu_milli,memory_mib,num_gpu,gpu_milli,gpu_spec,qos,pod_phase,creation_time," \
    "deletion_time,scheduled_time\n"
#define BORG_SCALE "scale: {cpu: 10, memory: 1000Mi}, overcommit: 1"

static const struct trace_case cases[] = {
    {"openb: whole and shared cards, models, and a pod that was never scheduled",
     {OPENB_HEADER "late,1000,64,1,460,,BE,Pending,50,80,\n"
                   "early,12000,512,2,1000,T4|V100|T4,LS,Running,10,100,15\n",
      OPENB_NODES},
     .operations = OPENB_NODE_LINES
     "10 create pod early cpu=12 memory=512Mi nvidia.com/gpu=2 class=ls:1000 model=T4 model=V100 "
     "runs=85 waited=5\n"
     "50 create pod late cpu=1 memory=64Mi share=0.46 class=be:0 runs=30\n"
     "100 end\n",
     .note = "rows repaired: never scheduled: runs as long as it existed (1)"},
    {"openb: a list without times",
     {OPENB_NODES, "name,cpu_milli,memory_mib,num_gpu,gpu_milli\np,1000,0,0,0\nq,2000,0,0,0\n"},
     .operations = OPENB_NODE_LINES "0 create pod p cpu=1\n1 create pod q cpu=2\n2 end\n"},
    {"openb: an unknown class",
     {OPENB_HEADER "p,1,1,0,0,,Gold,Running,0,1,0\n"},
     .error = "a:2: qos \"Gold\" is none of be, burstable, guaranteed, ls"},

    {"Borg 2011: a running task stays in place, and attempts are joined",
     {"0,5,0,plat=,0.5,0.25\n"
      "610000000,5,1,plat=,0.5,0.25\n"
      "620000000,5,0,plat=,,\n"
      "630000000,5,2,plat=,1,0.5\n"
      "999000000,5,1,plat=,1,0.5\n",
      "0,,1,0,,0,user=,3,9,0.1,0.01,0,1\n"
      "0,,1,0,5,1,user=,3,9,0.1,0.01,0,1\n"
      "605000000,,2,7,,0,user=,0,1,0.2,2e-02,0,0\n"
      "606000000,,2,7,5,1,user=,0,1,0.2,2e-02,0,0\n"
      "610000000,,2,7,5,2,user=,0,1,0.2,2e-02,0,0\n"
      "610000000,,2,7,,0,user=,0,1,0.2,2e-02,0,0\n"
      "630000000,,2,7,5,1,user=,0,1,0.2,2e-02,0,0\n"
      "640000000,,2,7,5,4,user=,0,1,0.2,2e-02,0,0\n"
      "9223372036854775807,,1,0,5,5,user=,3,9,0.1,0.01,0,1\n"},
     BORG_SCALE,
     "0 load node machine-5 cpu=5 memory=250Mi\n"
     "10 delete node machine-5\n"
     "20 create node machine-5 cpu=5 memory=250Mi\n"
     "30 update node machine-5 cpu=10 memory=500Mi\n"
     "0 load pod job-1-0 cpu=1 memory=10Mi class=production:9 app=job-1 apart on=machine-5\n"
     "5 create pod job-2-7 cpu=2 memory=20Mi class=free:1 app=job-2 runs=14 waited=1 "
     "ran-on=machine-5\n"
     "40 end\n",
     "rows dropped: machine event after the end of the run (1)"},
    {"Borg 2011: nodes are overcommitted unless told otherwise",
     {"0,5,0,plat=,0.5,0.25\n"},
     .operations = "0 load node machine-5 cpu=48 memory=98304Mi\n1 end\n",
     .note = "nodes offer 1.5 times"},
    {"Borg 2011: saved with a title, and a delimiter after each row",
     {"Machines;;;;;;\n0;5;0;plat=;0,5;0,25;\n"},
     BORG_SCALE,
     "0 load node machine-5 cpu=5 memory=250Mi\n1 end\n"},
    {"Borg 2011: the end of a task that was never seen to start",
     {"700000000,,2,7,5,4,user=,0,1,0.2,0.02,0,0\n"},
     .note = "rows dropped: end of a task whose start is missing (1)"},
    {"Borg 2019: unsorted events, a queued task, and one inside an alloc",
     {"{\"time\":\"0\",\"machine_id\":\"8\",\"type\":\"1\",\"switch_id\":\"s\","
      "\"capacity\":{\"cpus\":1,\"memory\":0.5}}\n",
      "{\"time\":\"650000000\",\"type\":\"6\",\"collection_id\":\"3\",\"instance_index\":\"0\"}\n"
      "{\"time\":\"601000000\",\"type\":\"0\",\"collection_id\":\"3\",\"priority\":\"110\","
      "\"resource_request\":{\"cpus\":0.1,\"memory\":0.1}}\n"
      "{\"time\":\"602000000\",\"type\":\"1\",\"collection_id\":\"3\"}\n"
      "{\"time\":\"620000000\",\"type\":\"2\",\"collection_id\":\"3\"}\n"
      "{\"time\":\"622000000\",\"type\":\"3\",\"collection_id\":\"3\",\"machine_id\":\"8\"}\n"
      "{\"time\":\"622000000\",\"type\":\"0\",\"collection_id\":\"4\",\"alloc_collection_id\":3}"
      "\n"},
     BORG_SCALE,
     "0 load node machine-8 cpu=10 memory=500Mi topology.kubernetes.io/rack=s\n"
     "20 create pod job-3-0 cpu=1 memory=100Mi class=best-effort-batch:110 app=job-3 runs=28 "
     "waited=2 ran-on=machine-8\n"
     "50 end\n",
     "rows dropped: task inside an alloc, which holds its resources (1)"},

    {"Alibaba 2018: repeated rows, a placed container, and instances",
     {"m_1,5,7,9,96,100,USING\nm_1,0,7,9,96,100,USING\n",
      "c_1,m_1,0,app_2,started,400,400,1.5\nc_1,m_1,90,app_2,started,400,400,1.5\n",
      "M2_1,2,j_1,1,Terminated,100,130,50,101\nR3,1,j_1,1,Waiting,0,0,50,0.2\n"},
     "scale: {memory: 1000Mi}",
     "0 load node m_1 cpu=96 memory=1000Mi topology.kubernetes.io/zone=7 "
     "topology.kubernetes.io/rack=9\n"
     "0 load pod c_1 cpu=4 memory=15Mi class=online:1000 app=app_2 on=m_1\n"
     "100 create pod j_1-M2_1-0 cpu=0.5 class=batch:0 app=j_1 runs=30\n"
     "100 create pod j_1-M2_1-1 cpu=0.5 class=batch:0 app=j_1 runs=30\n"
     "130 end\n",
     "rows repaired: request missing or not valid: taken as 0 (1)"},
    {"Alibaba 2020: a job's tasks are one gang that arrives as the job does",
     {"jx,ps,1.0,Terminated,120.0,200.0,600.0,1.0,,\n"
      "jx,worker,2.0,Terminated,130.0,,100.0,2.0,50.0,T4\n",
      "jx,ix,ux,Terminated,100.0,210.0\njy,iy,ux,Waiting,100.0,\n", "mx,T4,96,512,2\n"},
     .operations =
         "0 load node mx cpu=96 memory=524288Mi nvidia.com/gpu=2 nvidia.com/gpu.product=T4\n"
         "100 create group jx of=3\n"
         "100 create pod jx-ps in=ux cpu=6 memory=1024Mi class=batch:0 app=jx group=jx runs=80 "
         "waited=20\n"
         "100 create pod jx-worker-0 in=ux cpu=1 memory=2048Mi share=0.5 class=batch:0 app=jx "
         "group=jx runs=80 waited=30\n"
         "100 create pod jx-worker-1 in=ux cpu=1 memory=2048Mi share=0.5 class=batch:0 app=jx "
         "group=jx runs=80 waited=30\n"
         "210 end\n",
     .note = "rows dropped: job without a task that started (1)"},
    {"Alibaba 2025: instances that began before the trace, or outlive it",
     {"instance_sn,role,app_name,cpu_request,cpu_limit,gpu_request,gpu_limit,rdma_request,"
      "rdma_limit,memory_request,memory_limit,disk_request,disk_limit,max_instance_per_node,"
      "creation_time,scheduled_time,deletion_time\n"
      "i1,HN,app_0,12,12,1,1,25,25,1.0000000000000002,1,0,0,1,5.5,6.0,\n"
      "i0,CN,app_1,48,48,0,0,0,0,2.0,2.0,1.0,1.0,4,,,70.0\n"},
     "nodes: 0",
     "0 create pod i0 cpu=48 memory=2048Mi ephemeral-storage=1073741824 class=cn:0 app=app_1 "
     "runs=70\n"
     "5.5 create pod i1 cpu=12 memory=1024Mi nvidia.com/gpu=1 schedsim/rdma=25 class=hn:0 "
     "app=app_0 apart waited=0.5\n"
     "70 end\n",
     "not modelled: max_instance_per_node above 1"},
    {"Alibaba spot: workers are a gang on one model",
     {"gpu_model,gpu_capacity_num,cpu_num,node_name\nA10,4,128,17\n",
      "job_name,organization,gpu_model,cpu_request,gpu_request,worker_num,submit_time,duration,"
      "job_type\n9,3,A10,8.0,1.0,2,4.0,60.0,HP\n10,3,A10,1,1,0,5,1,Spot\n"},
     .operations =
         "0 load node node-17 cpu=128 nvidia.com/gpu=4 nvidia.com/gpu.product=A10\n"
         "4 create group job-9 of=2\n"
         "4 create pod job-9-0 in=org-3 cpu=8 nvidia.com/gpu=1 class=hp:1000 app=job-9 model=A10 "
         "group=job-9 runs=60\n"
         "4 create pod job-9-1 in=org-3 cpu=8 nvidia.com/gpu=1 class=hp:1000 app=job-9 model=A10 "
         "group=job-9 runs=60\n"
         "64 end\n",
     .note = "rows dropped: task with no instances (1)"},

    {"Alibaba spot: a list that lacks a column is not taken for a plain CSV",
     {"job_name,organization,gpu_model,cpu_request,gpu_request,submit_time,duration,job_type\n"},
     .error = "job list of format alibaba-spot, but has no column worker_num"},

    {"SWF: the header gives the nodes, and a job is spread over as few as it needs",
     {"; MaxNodes: 2\n; MaxProcs: 8\n"
      "  1  0  3 10  4 -1 -1  6 -1 1024  1 1 1 -1  2 -1 -1 -1\n"
      "  2  5 -1  0  1 -1 -1 -1 -1   -1 -1 1 1 -1 -1 -1 -1 -1 77\n"
      "  3  6 -1 -1  1 -1 -1 -1 -1   -1  5 1 1 -1 -1 -1 -1 -1\n"},
     .operations = "0 load node node-0000 cpu=4 memory=262144Mi\n"
                   "0 load node node-0001 cpu=4 memory=262144Mi\n"
                   "0 create group job-1 of=2\n"
                   "0 create pod job-1-0 cpu=3 memory=3Mi class=queue-2:0 app=job-1 group=job-1 "
                   "runs=10 waited=3\n"
                   "0 create pod job-1-1 cpu=3 memory=3Mi class=queue-2:0 app=job-1 group=job-1 "
                   "runs=10 waited=3\n"
                   "5 create pod job-2 cpu=1 class=batch:0 app=job-2 runs=0\n"
                   "13 end\n",
     .note = "rows dropped: job without a submit time, a run time or a size (1)"},
    {"SWF: a row that is cut short",
     {"1 0 0 1 1 -1 -1 1 -1 -1 1 1 1 -1 -1 -1 -1 -1\n2 0 0 1\n"},
     .error = "a:2: a job needs 18 numbers"},
};

START_TEST(a_format_is_detected_and_read)
{
    check_trace_case(&cases[_i]);
}
END_TEST

static void write_azure_database(void)
{
    static const char sql[] =
        "CREATE TABLE vmType(id, vmTypeId, machineId, core, memory, hdd, ssd, nic);"
        "INSERT INTO vmType VALUES (1, 1, 7, 0.25, 0.5, 0, 0, 0), (2, 2, 7, 0.5, 0.1, 0, 0, 0),"
        " (3, 1, 8, 0.1, 0.1, 0, 0, 0);"
        "CREATE TABLE vm(vmId, tenantId, vmTypeId, priority, starttime, endtime);"
        "INSERT INTO vm VALUES (1, 4, 2, 1, 0.5, NULL), (2, 4, 1, 0, -3, 1);";
    sqlite3 *database;

    ck_assert_int_eq(sqlite3_open("packing.sqlite", &database), SQLITE_OK);
    ck_assert_int_eq(sqlite3_exec(database, sql, NULL, NULL, NULL), SQLITE_OK);
    sqlite3_close(database);
}

START_TEST(azure_vms_are_sized_against_one_type_of_machine)
{
    write_azure_database();
    ck_assert_str_eq(
        transcribe("files: packing.sqlite, nodes: 1, " BORG_SCALE).operations,
        "0 load node node-0000 cpu=10 memory=1000Mi\n"
        "0 create pod vm-2 cpu=2.5 memory=500Mi class=high:1000 app=tenant-4 runs=86400\n"
        "43200 create pod vm-1 cpu=5 memory=100Mi class=low:0 app=tenant-4\n"
        "86400 end\n");
    assert_contains(transcribe("files: packing.sqlite, machineId: 8").notes,
                    "rows dropped: type of VM that the chosen machine cannot host (1)");
    assert_contains(transcribe("files: packing.sqlite, machineId: 9").error.message,
                    "no row for such a machine");
}
END_TEST

void add_tests(TCase *tests)
{
    use_scratch_directory(tests);
    tcase_add_loop_test(tests, a_format_is_detected_and_read, 0, COUNT_OF(cases));
    tcase_add_test(tests, azure_vms_are_sized_against_one_type_of_machine);
}
