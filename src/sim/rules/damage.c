#include "sim/rules/damage.h"

#include "sim/rules/body_removal.h"
#include "sim/store/deferred.h"
#include "sim/store/host_events.h"

void damage_announce(struct world *world, const struct body *target, bool died,
                     const salvo_damage_def *damage) {
    salvo_event *event = events_add(world, died ? SALVO_EVENT_DEATH : SALVO_EVENT_DAMAGE);
    if (event) {
        const struct projectile *p = projectiles_find(&world->state.projectiles, damage->projectile);
        event->projectile = damage->projectile;
        event->prefab = p ? prefab_of(world, p)->definition : 0;
        event->projectile_user_id = p ? p->user_id : 0;
        event->body = target->id;
        event->body_user_id = target->user_id;
        event->body_is_target = true;
        event->source = damage->source;
        event->position = event->point = damage->point;
        event->vector = damage->impulse;
        event->amount = damage->amount;
        event->name = died ? text_of(world, target->ragdoll) : damage->kind;
        event->part = damage->part;
    }
    struct frame *frame = &world->frame;
    if (target->watched &&
        remember_failure(world, array_push(world->env.allocator, &frame->damages, *damage)))
        defer_action(world, (struct action){died ? ACTION_DIED : ACTION_DAMAGED,
                                            (uint32_t)frame->damages.count - 1, target->id});
}

void damage_kill(struct world *world, struct body *target, const salvo_damage_def *damage) {
    ASSERT(world->frame.defer_depth > 0);
    target->health = 0;
    damage_announce(world, target, true, damage);
    if (target->is_proxy) projectile_explode(world, target->id);
    bodies_retire(world, target);
}
