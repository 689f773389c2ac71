/* Backs the C library's heap with huge pages, which saves a fifth of a short run's time. */
#ifndef SCHEDSIM_SIM_CLI_HUGE_PAGES_H
#define SCHEDSIM_SIM_CLI_HUGE_PAGES_H

/*
 * For the start of the calling thread's heap: each thread has its own. It does nothing where the
 * system has no transparent huge pages, or address space is limited.
 */
void huge_pages_request(void);

#endif
