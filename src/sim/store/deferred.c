#include "sim/store/deferred.h"

#include "sim/store/past.h"

void defer_begin(struct world *world) {
    world->frame.defer_depth++;
}

void defer_end(struct world *world) {
    ASSERT(world->frame.defer_depth > 0);
    struct frame *frame = &world->frame;
    if (frame->defer_depth == 1 && frame->actions.count > 0) world->env.perform_actions(world);
    if (--frame->defer_depth > 0 || frame->in_event) return;
    frame->chain_length = 0;
    while (frame->chain_launches.count > 0 &&
           frame->chain_launches.items[frame->chain_launches.count - 1].chain == 0)
        frame->chain_launches.count--;
}

/* A projectile acts in its own moment. The one that is not in force is always in the middle of a call. */
static struct moment *moment_elsewhere(const struct world *world, const struct action *action) {
    if (!world->frame.other || action->kind == ACTION_DAMAGED || action->kind == ACTION_DIED) return NULL;
    const struct projectile *p = projectiles_find(&world->state.projectiles, action->subject);
    return p ? other_moment(world, p) : NULL;
}

void defer_action(struct world *world, struct action action) {
    struct moment *other = moment_elsewhere(world, &action);
    if (other) {
        remember_failure(world, array_push(world->env.allocator, &other->frame.actions, action));
        return;
    }
    defer_begin(world);
    remember_failure(world, array_push(world->env.allocator, &world->frame.actions, action));
    defer_end(world);
}

static void request(struct world *world, enum action_kind kind, salvo_id projectile) {
    const struct projectile *p = projectiles_find(&world->state.projectiles, projectile);
    if (p && !p->ending && may_change(world, p)) defer_action(world, (struct action){kind, 0, projectile});
}

void projectile_explode(struct world *world, salvo_id projectile) {
    request(world, ACTION_EXPLODE, projectile);
}

void projectile_destroy(struct world *world, salvo_id projectile) {
    request(world, ACTION_DESTROY, projectile);
}
