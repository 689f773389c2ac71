#include "core/base/exhaustion.h"

#include <stdio.h>
#include <unistd.h>

#include "core/base/error.h"

/* Other threads may still run, so nothing is cleaned up: SQLite drops what was not committed. */
void memory_exhausted(void)
{
    fputs("out of memory: use fewer nodes, pods or --jobs\n", stderr);
    _exit(EXIT_FAILED);
}
