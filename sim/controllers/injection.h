/*
 * Webhooks, and admission plugins that the input does not show, change pods and never templates.
 * Whatever a workload's newest pod of time 0 has beyond its template is taken to be their work, and
 * each later pod of that workload gets it too, also after a rollout, and so do a CronJob's later
 * Jobs.
 */
#ifndef SCHEDSIM_SIM_CONTROLLERS_INJECTION_H
#define SCHEDSIM_SIM_CONTROLLERS_INJECTION_H

#include "sim/controllers/family.h"

/* Whether the pod could be of this template, though webhooks add containers and move images. */
bool has_images_of(const struct world *world, const struct pod_shape *pod,
                   const struct pod_shape *template);
/* Once the pods of time 0 have their owners. */
void families_learn_injections(struct families *families);
/* For a new pod that has its `spec`. */
void family_inject(struct family *family, struct pod *pod);

#endif
