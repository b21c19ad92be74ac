#include "sim/store/random_streams.h"

#include "base/random.h"
#include "sim/store/world_data.h"

static uint64_t stream_seed(const struct world *world, enum id_kind kind, uint64_t serial) {
    return random_nth(random_nth(world->env.settings.seed, kind), serial);
}

uint64_t projectile_random(const struct world *world, struct projectile *p) {
    const struct projectile_cold *cold = world->state.replication.replicator ? cold_of(world, p) : NULL;
    uint64_t seed = cold && cold->tag.shot ? cold->tag.stream : stream_seed(world, ID_PROJECTILE, p->serial);
    return random_nth(seed, p->random_count++);
}

uint64_t world_random(struct world *world, salvo_id object) {
    /* A prediction draws on no stream but its ghost's. */
    struct projectile *p = is_predicting(world) ? projectiles_at(&world->state.projectiles, GHOST_SLOT)
                                                : projectiles_find(&world->state.projectiles, object);
    if (p) return projectile_random(world, p);
    struct body *body = bodies_find_readable(world, object);
    if (body) return random_nth(stream_seed(world, ID_BODY, body->serial), body->random_count++);
    return random_nth(stream_seed(world, ID_NONE, 0), world->state.random_count++);
}
