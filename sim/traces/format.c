#include "sim/traces/format.h"

#include "core/base/clock.h"

/* The formats that recognise least go first. */
#define FORMATS(X) X(alibaba_gpu_2023)

#define DECLARE_FORMAT(name) extern const struct trace_format name##_format;
FORMATS(DECLARE_FORMAT)

#define FORMAT_ADDRESS(name) &name##_format,
const struct trace_format *const trace_formats[] = {FORMATS(FORMAT_ADDRESS) NULL};

int64_t trace_window_time_ns(const struct trace_window *window, int64_t trace_ns)
{
    long double scaled_ns = (long double)MAX(trace_ns - window->from_ns, 0) / window->speedup;

    return (int64_t)MIN(scaled_ns, (long double)LONGEST_NS);
}
