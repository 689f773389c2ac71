#include "sim/run/fork.h"

#include <assert.h>
#include <errno.h>
#include <poll.h>
#include <sched.h>
#include <signal.h>
#include <stdio.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

enum { READ_BYTES = 1 << 16 };

void reply_write_number(struct reply *reply, int64_t number)
{
    text_append_bytes(&reply->bytes, (const char *)&number, sizeof number);
}

void reply_write_string(struct reply *reply, const char *string)
{
    text_append_bytes(&reply->bytes, string, strlen(string) + 1);
}

int64_t reply_read_number(struct reply *reply)
{
    int64_t number;

    assert(reply->position + sizeof number <= reply->bytes.count);
    memcpy(&number, reply->bytes.items + reply->position, sizeof number);
    reply->position += sizeof number;
    return number;
}

const char *reply_read_string(struct reply *reply)
{
    assert(reply->position < reply->bytes.count);

    const char *string = reply->bytes.items + reply->position;

    reply->position += strlen(string) + 1;
    return string;
}

/* A what-if's process exits with the status of its error, and then sends the message as its reply.
 */
struct child {
    pid_t process;
    struct reply reply;
    int wait_status;
};

struct children {
    struct child *by_index;
    VECTOR(struct pollfd) pipes; /* of those that run */
    VECTOR(size_t) indexes;      /* likewise */
};

static _Noreturn void play_in_copy(const struct what_ifs *what_ifs, size_t index, int descriptor)
{
    struct reply reply = {0};
    struct error error = {0};
    FILE *pipe = fdopen(descriptor, "w");

    prctl(PR_SET_PDEATHSIG, SIGKILL);
    if (!what_ifs->play(what_ifs->context, index, &reply, &error)) {
        text_clear(&reply.bytes);
        text_append(&reply.bytes, error.message);
    }
    fwrite(text_string(&reply.bytes), 1, reply.bytes.count, pipe);
    _exit(fclose(pipe) == 0 ? (int)error.status : EXIT_FAILED);
}

static bool start(struct children *children, const struct what_ifs *what_ifs, size_t index,
                  struct error *error)
{
    int ends[2];

    if (pipe(ends) != 0)
        return error_failed(error, "cannot start a what-if: %s", strerror(errno));

    pid_t process = fork();

    if (process == 0)
        play_in_copy(what_ifs, index, ends[1]);
    if (process < 0) {
        error_failed(error, "cannot start a what-if: %s", strerror(errno));
        close(ends[0]);
    } else {
        children->by_index[index].process = process;
        vector_push(&children->pipes, (struct pollfd){ends[0], POLLIN});
        vector_push(&children->indexes, index);
    }
    close(ends[1]);
    return process > 0;
}

static void read_replies(struct children *children)
{
    if (poll(children->pipes.items, children->pipes.count, -1) < 0)
        return;
    for (size_t i = children->pipes.count; i--;) {
        struct child *child = &children->by_index[children->indexes.items[i]];
        char bytes[READ_BYTES];

        if (!children->pipes.items[i].revents)
            continue;

        ssize_t count = TEMP_FAILURE_RETRY(read(children->pipes.items[i].fd, bytes, sizeof bytes));

        if (count > 0) {
            text_append_bytes(&child->reply.bytes, bytes, (size_t)count);
            continue;
        }
        close(children->pipes.items[i].fd);
        TEMP_FAILURE_RETRY(waitpid(child->process, &child->wait_status, 0));
        vector_swap_remove(&children->pipes, i);
        vector_swap_remove(&children->indexes, i);
    }
}

static void take_error(const struct child *child, struct error *error)
{
    if (error_is_set(error) || child->wait_status == 0)
        return;
    if (WIFSIGNALED(child->wait_status)) {
        error_failed(error, "a what-if was ended by a signal: %s",
                     strsignal(WTERMSIG(child->wait_status)));
        return;
    }
    error_failed(error, "%s", text_string(&child->reply.bytes));
    if (WEXITSTATUS(child->wait_status) == EXIT_BAD_INPUT)
        error->status = EXIT_BAD_INPUT;
}

static size_t count_processors(void)
{
    cpu_set_t allowed;

    return sched_getaffinity(0, sizeof allowed, &allowed) == 0 ? (size_t)CPU_COUNT(&allowed) : 1;
}

bool fork_what_ifs(const struct what_ifs *what_ifs, struct error *error)
{
    struct children children = {memory_zeroed(what_ifs->count + 1, sizeof(struct child))};
    size_t processors = count_processors();
    size_t started = 0;

    do {
        while (started < what_ifs->count && children.pipes.count < processors &&
               !error_is_set(error) && start(&children, what_ifs, started, error))
            started++;
        if (children.pipes.count)
            read_replies(&children);
    } while (children.pipes.count || (started < what_ifs->count && !error_is_set(error)));
    for (size_t i = 0; i < started; i++) {
        take_error(&children.by_index[i], error);
        if (!error_is_set(error))
            what_ifs->receive(what_ifs->context, i, &children.by_index[i].reply);
        text_free(&children.by_index[i].reply.bytes);
    }
    free(children.by_index);
    vector_free(&children.pipes);
    vector_free(&children.indexes);
    return !error_is_set(error);
}
