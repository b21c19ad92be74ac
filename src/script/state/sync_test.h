/* The sync test: before each step a world goes back some ticks and plays them again, and must arrive where it
 * was. What the host did between two ticks cannot be played again, so there the replay is compared, and then
 * takes up the recorded state. */
#ifndef SALVO_SCRIPT_STATE_SYNC_TEST_H
#define SALVO_SCRIPT_STATE_SYNC_TEST_H

#include "script/world/script_world.h"

#define MAX_SYNC_TEST_TICKS 600

/* Neither raises. A difference is SALVO_ERROR_STATE, and leaves the world as it was, unstepped. */
salvo_status sync_test_step(salvo_world *world, double dt);
/* It first checks the ticks that are recorded. 0 switches the test off. */
salvo_status sync_test_set(salvo_world *world, uint32_t ticks);

static inline salvo_status step_as_configured(salvo_world *world, double dt) {
    return world->sync_test_ticks ? sync_test_step(world, dt) : script_world_step(world, dt);
}

#endif
