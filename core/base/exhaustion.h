#ifndef SCHEDSIM_CORE_BASE_EXHAUSTION_H
#define SCHEDSIM_CORE_BASE_EXHAUSTION_H

/* Called when an allocation fails. It aborts, unless the program defines one that says why. */
_Noreturn void memory_exhausted(void);

#endif
