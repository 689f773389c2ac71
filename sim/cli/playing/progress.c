#include "sim/cli/playing/progress.h"

#include <time.h>
#include <unistd.h>

#include "results/text/figures.h"
#include "sim/cli/output.h"

#define CLEAR_LINE "\r\033[K"
#define REDRAW_NS (250 * MILLISECOND_NS)

int64_t wall_clock_ns(void)
{
    struct timespec now;

    clock_gettime(CLOCK_MONOTONIC, &now);
    return now.tv_sec * SECOND_NS + now.tv_nsec;
}

static void postpone(struct progress *progress)
{
    progress->next_ns = wall_clock_ns() + (progress->on_terminal ? REDRAW_NS : MINUTE_NS);
}

struct progress progress_start(void)
{
    struct progress progress = {.on_terminal = isatty(STDERR_FILENO),
                                .started_ns = wall_clock_ns()};

    postpone(&progress);
    return progress;
}

bool progress_is_due(const struct progress *progress)
{
    return wall_clock_ns() >= progress->next_ns;
}

void progress_show(struct progress *progress, const struct progress_report *report)
{
    double elapsed_ns = (double)(wall_clock_ns() - progress->started_ns);
    struct text line = {0};

    text_printf(&line, "%s%zu of %zu runs done", progress->on_terminal ? CLEAR_LINE : "",
                report->runs_done, report->runs);
    if (report->simulated_ns != NEVER) {
        text_append(&line, ", simulated time ");
        format_value(&line, UNIT_NANOSECONDS, (double)report->simulated_ns);
    }
    if (report->share_done > 0) {
        text_printf(&line, ", %.0f%%, about ", 100 * report->share_done);
        format_value(&line, UNIT_NANOSECONDS, elapsed_ns / report->share_done - elapsed_ns);
        text_append(&line, " left");
    }
    text_append(&line, progress->on_terminal ? "" : "\n");
    print_text(&line, stderr);
    progress->drawn = progress->on_terminal;
    postpone(progress);
}

void progress_clear(struct progress *progress)
{
    if (progress->drawn)
        fputs(CLEAR_LINE, stderr);
    progress->drawn = false;
}
