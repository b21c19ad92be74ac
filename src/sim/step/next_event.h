/* A projectile's next event. The exact sweep always covers the same span of the tick, whatever the cull and
 * the look ahead have ruled out, so neither can change a result. */
#ifndef SALVO_SIM_STEP_NEXT_EVENT_H
#define SALVO_SIM_STEP_NEXT_EVENT_H

#include "sim/store/world_data.h"

/* Whether scheduling it may call the host, call scripts or allocate. */
bool next_event_needs_caller(const struct world *world, const struct projectile *p);
/* Works out its next event in this step, and when it must next be woken. Unless next_event_needs_caller, it
 * writes only to that projectile. `near_moving` is false if the cull has ruled out the moving bodies. */
void next_event_find(struct world *world, struct projectile *p, double from, bool near_moving,
                     struct next_event *event);

#endif
