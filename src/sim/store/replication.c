#include "sim/store/replication.h"

#include "sim/store/deferred.h"
#include "sim/store/random_streams.h"
#include "sim/store/world_data.h"

/* A script may also launch through the world, from inside one of a projectile's callbacks. */
static struct projectile *find_parent(const struct world *world, salvo_id launcher) {
    const struct hooks *hooks = &world->env.hooks;
    if (id_kind(launcher) != ID_PROJECTILE && world->frame.defer_depth > 0 && hooks->actor)
        launcher = hooks->actor(hooks->context);
    return projectiles_find(&world->state.projectiles, launcher);
}

struct shot_tag replication_take_tag(struct world *world, salvo_id launcher) {
    struct shot_tag tag = world->frame.next_tag;
    world->frame.next_tag = (struct shot_tag){0};
    struct projectile *parent = tag.shot ? NULL : find_parent(world, launcher);
    if (!parent || !parent->cold || !cold_of(world, parent)->tag.shot) return tag;
    return (struct shot_tag){cold_of(world, parent)->tag.shot, projectile_random(world, parent)};
}

void replication_withdraw(struct world *world, uint64_t shot) {
    const struct projectile_store *store = &world->state.projectiles;
    defer_begin(world);
    for (const struct projectile *p = projectiles_next(store, NULL); p; p = projectiles_next(store, p)) {
        if (!p->cold || cold_of(world, p)->tag.shot != shot) continue;
        cold_of(world, p)->tag.shot = NO_LAUNCH;
        projectile_destroy(world, projectile_id(p));
    }
    defer_end(world);
}

void replication_drop_whole_flights(struct world *world, size_t first) {
    event_list *raised = &world->state.raised;
    size_t kept = first;
    /* Such a projectile is gone, and its launch comes first. Each pair is marked by losing its id. */
    for (size_t i = first; i < raised->count; i++) {
        salvo_event event = raised->items[i];
        bool is_over = event.type == SALVO_EVENT_LAUNCH &&
                       !projectiles_find(&world->state.projectiles, event.projectile);
        for (size_t end = i + 1; is_over && end < raised->count; end++) {
            salvo_event *later = &raised->items[end];
            if (later->type != SALVO_EVENT_DESTROY || later->projectile != event.projectile) continue;
            later->projectile = 0;
            break;
        }
        if (!is_over && (event.type != SALVO_EVENT_DESTROY || event.projectile))
            raised->items[kept++] = event;
    }
    raised->count = kept;
}

bool replication_is_cosmetic(const struct world *world) {
    return world->state.replication.is_cosmetic;
}

void replication_set_cosmetic(struct world *world, bool is_cosmetic) {
    if (!is_predicting(world)) world->state.replication.is_cosmetic = is_cosmetic;
}

salvo_id replication_find_body(struct world *world, uint64_t user_id) {
    const struct body_store *bodies = &world->state.bodies;
    const struct body *found = NULL;
    for (uint32_t slot = 1; slot < bodies->pool.count; slot++) {
        const struct body *body = bodies_at(bodies, slot);
        if (body->user_id == user_id && body_is_live(body) && !body->is_proxy &&
            (!found || body->serial > found->serial))
            found = body;
    }
    world->env.work += bodies->pool.count;
    return found ? found->id : 0;
}

bool keeps_health(const struct world *world, const struct body *target) {
    return world->state.replication.is_cosmetic && !target->is_proxy;
}
