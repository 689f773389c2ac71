#include "tests/support/program.h"

#include <fcntl.h>
#include <spawn.h>
#include <stdio.h>
#include <sys/wait.h>
#include <unistd.h>

#include "tests/support/test.h"

enum { SIGNAL_STATUS_BASE = 128 };

static void read_and_close(FILE *file, struct text *text)
{
    char buffer[BUFSIZ];
    size_t length;

    rewind(file);
    while ((length = fread(buffer, 1, sizeof buffer, file)) > 0)
        text_append_bytes(text, buffer, length);
    fclose(file);
}

static pid_t spawn(const char *file, const char *const *arguments, FILE *out, FILE *err)
{
    VECTOR(char *) argv = {0};
    posix_spawn_file_actions_t actions;
    pid_t child;

    vector_push(&argv, (char *)file);
    for (; *arguments; arguments++)
        vector_push(&argv, (char *)*arguments);
    vector_push(&argv, NULL);
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
    posix_spawn_file_actions_adddup2(&actions, fileno(out), STDOUT_FILENO);
    posix_spawn_file_actions_adddup2(&actions, fileno(err), STDERR_FILENO);

    int failure = posix_spawnp(&child, file, &actions, NULL, argv.items, environ);

    posix_spawn_file_actions_destroy(&actions);
    vector_free(&argv);
    ck_assert_msg(failure == 0, "cannot start %s: is it built?", file);
    return child;
}

static struct program start(const char *file, const char *const *arguments)
{
    struct program program = {.out = tmpfile(), .err = tmpfile()};

    ck_assert_ptr_nonnull(program.out);
    ck_assert_ptr_nonnull(program.err);
    program.process = spawn(file, arguments, program.out, program.err);
    return program;
}

struct program program_start(const char *const *arguments)
{
    return start(SCHEDSIM_PROGRAM, arguments);
}

struct program shell_start(const char *script)
{
    return start("bash", (const char *[]){"-o", "pipefail", "-c", script, NULL});
}

struct program_result program_wait(struct program program)
{
    struct program_result result = {0};
    int status;

    ck_assert_int_eq(waitpid(program.process, &status, 0), program.process);
    result.status = WIFEXITED(status) ? WEXITSTATUS(status) : SIGNAL_STATUS_BASE + WTERMSIG(status);
    read_and_close(program.out, &result.out);
    read_and_close(program.err, &result.err);
    return result;
}

struct program_result program_run(const char *const *arguments)
{
    return program_wait(program_start(arguments));
}

void program_result_free(struct program_result *result)
{
    text_free(&result->out);
    text_free(&result->err);
}
