/* Azure's trace for packing, 2020: a SQLite database of VMs, sized against types of machine. */
#include <inttypes.h>
#include <math.h>
#include <sqlite3.h>
#include <string.h>
#include <unistd.h>

#include "core/api/resources.h"
#include "sim/traces/reading/task.h"

enum { COPY_BYTES = 64 * 1024, HIGH_PRIORITY = 1000, MOST_DAYS = 10000, DAYS_OF_REQUESTS = 14 };
enum { VM, TENANT, PRIORITY, STARTED, ENDED, CORE, MEMORY };

static const char commonest_machine_sql[] =
    "SELECT machineId FROM vmType WHERE ?1 < 0 OR machineId = ?1"
    " GROUP BY machineId ORDER BY count(*) DESC, machineId LIMIT 1";
static const char vms_sql[] =
    "SELECT vmId, tenantId, priority, starttime, endtime, core, memory FROM vm LEFT JOIN"
    " (SELECT vmTypeId, core, memory FROM vmType WHERE machineId = ?1 GROUP BY vmTypeId)"
    " USING (vmTypeId)";

static bool recognises(const struct stream *stream)
{
    return strcmp(stream_head(stream), "SQLite format 3") == 0;
}

static bool fail(struct reading *reading, sqlite3 *database, struct origin origin)
{
    return error_at(reading->error, origin, "is not Azure's packing trace: %s",
                    sqlite3_errmsg(database));
}

/* False if the value is no number or out of range. */
static bool read_real(sqlite3_stmt *row, int column, double least, double most, double *number)
{
    int type = sqlite3_column_type(row, column);

    *number = sqlite3_column_double(row, column);
    return (type == SQLITE_INTEGER || type == SQLITE_FLOAT) && *number >= least && *number <= most;
}

static void read_vm(struct reading *reading, sqlite3_stmt *row, struct origin origin)
{
    const int64_t *scale = fraction_scale(reading);
    bool ends = sqlite3_column_type(row, ENDED) != SQLITE_NULL;
    bool is_high = sqlite3_column_int64(row, PRIORITY) == 0;
    double start_days;
    double end_days = 0;
    double core;
    double memory;

    if (sqlite3_column_type(row, CORE) == SQLITE_NULL) {
        drop_row(reading, "type of VM that the chosen machine cannot host");
        return;
    }
    if (!read_real(row, STARTED, -MOST_DAYS, MOST_DAYS, &start_days) ||
        (ends && !read_real(row, ENDED, -MOST_DAYS, MOST_DAYS, &end_days)) ||
        !read_real(row, CORE, 0, 1, &core) || !read_real(row, MEMORY, 0, 1, &memory)) {
        error_at(reading->error, origin, "VM %lld has a time or size that is out of range",
                 sqlite3_column_int64(row, VM));
        return;
    }

    struct task task = task_draft();
    char name[TRACE_NAME_BYTES];
    char tenant[TRACE_NAME_BYTES];
    int64_t start_ns = llround(MAX(start_days, 0) * DAY_NS);

    snprintf(name, sizeof name, "vm-%lld", sqlite3_column_int64(row, VM));
    snprintf(tenant, sizeof tenant, "tenant-%lld", sqlite3_column_int64(row, TENANT));
    task.texts[TASK_NAME] = name;
    task.texts[TASK_JOB] = tenant;
    task.texts[TASK_PRIORITY_CLASS] = is_high ? "high" : "low";
    task.priority = is_high ? HIGH_PRIORITY : 0;
    /* Rounded down, so that VMs which fill a machine exactly still fit. */
    task.amounts[AMOUNT_CPU_MILLI] = (int64_t)(core * (double)scale[AMOUNT_CPU_MILLI]);
    task.amounts[AMOUNT_MEMORY_BYTES] = (int64_t)(memory * (double)scale[AMOUNT_MEMORY_BYTES]);
    task.running = start_days < 0;
    task_set_life(&task, start_ns, start_ns, ends ? llround(end_days * DAY_NS) : NEVER);
    task.real_wait_ns = NEVER; /* the trace has no submission times */
    add_task(reading, &task);
}

/* The statement, with its one parameter bound; or NULL. */
static sqlite3_stmt *query(sqlite3 *database, const char *sql, int64_t parameter)
{
    sqlite3_stmt *statement = NULL;

    if (sqlite3_prepare_v2(database, sql, -1, &statement, NULL) == SQLITE_OK)
        sqlite3_bind_int64(statement, 1, parameter);
    return statement;
}

static bool choose_machine(struct reading *reading, sqlite3 *database, struct origin origin,
                           int64_t *id)
{
    const struct value *wanted = value_get(reading->section, "machineId");

    *id = -1;
    if (!value_read_integer(wanted, 0, INT64_MAX, id, reading->error))
        return false;

    sqlite3_stmt *row = query(database, commonest_machine_sql, *id);
    int status = row ? sqlite3_step(row) : SQLITE_ERROR;

    if (status == SQLITE_ROW)
        *id = sqlite3_column_int64(row, 0);
    else if (status == SQLITE_DONE)
        error_at(reading->error, wanted ? value_origin(wanted) : origin,
                 "the table vmType has no row for such a machine");
    else
        fail(reading, database, origin);
    sqlite3_finalize(row);
    return status == SQLITE_ROW;
}

static void read_vms(struct reading *reading, sqlite3 *database, struct origin origin)
{
    int64_t machine;

    if (!choose_machine(reading, database, origin, &machine))
        return;
    notes_add(reading->notes, NOTE_INFO, origin, 1,
              "VMs are sized against machine type %" PRId64 " (trace.machineId)", machine);
    notes_add(reading->notes, NOTE_NOT_MODELLED, origin, 1, "the disks and network cards of VMs");
    replay_defaults(reading)->requests_end_ns = DAYS_OF_REQUESTS * DAY_NS;
    memcpy(replay_defaults(reading)->node_size, fraction_scale(reading),
           sizeof replay_defaults(reading)->node_size);

    sqlite3_stmt *row = query(database, vms_sql, machine);
    int status = SQLITE_ERROR;

    while (row && (status = sqlite3_step(row)) == SQLITE_ROW) {
        begin_row(reading, origin);
        read_vm(reading, row, origin);
        if (!end_row(reading))
            break;
    }
    if (status != SQLITE_DONE)
        fail(reading, database, origin);
    sqlite3_finalize(row);
}

/* SQLite seeks, so it cannot read a stream in place. */
static bool copy_stream(struct stream *stream, FILE *file, struct error *error)
{
    char bytes[COPY_BYTES];

    for (size_t count; !ferror(file) && (count = stream_read(stream, bytes, sizeof bytes, error));)
        fwrite(bytes, 1, count, file);
    return !error_is_set(error) && flush_temporary_file(file, error);
}

static bool read_database(struct reading *reading, struct stream *stream)
{
    struct text path = {0};
    FILE *file = create_temporary_file(&path, reading->error);
    sqlite3 *database = NULL;

    if (file && copy_stream(stream, file, reading->error)) {
        if (sqlite3_open_v2(path.items, &database, SQLITE_OPEN_READONLY, NULL) == SQLITE_OK) {
            /* A view or a computed column in someone's file could run without end. */
            sqlite3_db_config(database, SQLITE_DBCONFIG_ENABLE_VIEW, 0, NULL);
            sqlite3_db_config(database, SQLITE_DBCONFIG_TRUSTED_SCHEMA, 0, NULL);
            read_vms(reading, database, stream_origin(stream));
        } else {
            fail(reading, database, stream_origin(stream));
        }
        sqlite3_close(database);
    }
    if (file) {
        fclose(file);
        unlink(path.items);
    }
    text_free(&path);
    return !error_is_set(reading->error);
}

const struct trace_format azure_packing_format = {
    .name = "azure-packing",
    .title = "Azure trace for packing, 2020",
    .keys = NAMES("machineId"),
    .recognises = recognises,
    .read = read_database,
};
