#include "sim/traces/reading/format.h"

#include "core/base/clock.h"

/* The formats that recognise least go first. */
// clang-format off
#define FORMATS(X) \
    X(azure_packing) \
    X(scheduler_perf) \
    X(kubernetes) \
    X(borg_2019) \
    X(swf) \
    X(alibaba_gpu_2023) \
    X(alibaba_gpu_2025) \
    X(alibaba_spot) \
    X(alibaba_gpu_2020) \
    X(alibaba_2018) \
    X(borg_2011) \
    X(csv) \
    /* end of the list */
// clang-format on

#define DECLARE_FORMAT(name) extern const struct trace_format name##_format;
FORMATS(DECLARE_FORMAT)

#define FORMAT_ADDRESS(name) &name##_format,
const struct trace_format *const trace_formats[] = {FORMATS(FORMAT_ADDRESS) NULL};

int64_t trace_window_time_ns(const struct trace_window *window, int64_t trace_ns)
{
    int64_t elapsed_ns = trace_ns > window->from_ns ? trace_ns - window->from_ns : 0;

    if (window->speedup == 1)
        return MIN(elapsed_ns, LONGEST_NS);
    return (int64_t)MIN((long double)elapsed_ns / window->speedup, (long double)LONGEST_NS);
}
