/* A simulation with no scripts, and prefabs written in C. */
#ifndef SALVO_TESTS_BARE_WORLD_H
#define SALVO_TESTS_BARE_WORLD_H

#include "figure.h"
#include "sim/body.h"
#include "sim/projectile.h"

#define REQUIRE_OK(call) REQUIRE((call) == SALVO_OK, "%s failed", #call)

enum bare_path {
    PATH_FAST,
    PATH_PORTABLE,
    PATH_REFERENCE /* Every projectile is swept against every triangle of every body on every tick. */
};

struct bare_world {
    struct catalog catalog;
    struct world *world;
    struct prefab prefabs[32];
    struct steering steerings[32];
};

/* Its gravity is 10. `hooks` may be NULL. */
struct bare_world *bare_world_open(enum bare_path path, const struct hooks *hooks);
void bare_world_close(struct bare_world *bare);

/* A point with no steering and no life time, which explodes. Its index is its `definition`. */
struct prefab *bare_prefab(struct bare_world *bare);
/* Gives the prefab its one steering. */
struct steering *bare_steering(struct bare_world *bare, struct prefab *prefab, enum steering_kind kind);

salvo_launch_def bare_launch_def(vector position, vector velocity);
salvo_id bare_launch(struct bare_world *bare, const struct prefab *prefab, salvo_launch_def def);
salvo_body_def bare_body_def(const salvo_shape *shape, vector position);
salvo_id bare_add(struct bare_world *bare, salvo_body_def def, bool is_target);

/* Whether SALVO_FULL asks for the long form of a test. */
bool runs_in_full(void);

#endif
