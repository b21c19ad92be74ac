/* What waits for a message to end, and the cap on chains of events. */
#include "sim/flight/flight.h"
#include "sim/step/step.h"

#include <stdio.h>

bool chain_extend(struct world *world, salvo_id projectile, salvo_id timer) {
    if (chain_is_cut(world)) return false;
    if (++world->timeline.chain_length <= world->settings.max_event_chain) return true;
    char message[200];
    (void)snprintf(
        message, sizeof message,
        "one event led to more than %u others in a step (maxEventChain), so the rest were dropped; "
        "does something repeat or relaunch itself with no delay?",
        world->settings.max_event_chain);
    if (!world->hooks.failed) return false;
    defer_begin(world);
    world->hooks.failed(world->hooks.context, projectile, timer, message);
    defer_end(world);
    return false;
}

uint32_t chain_share(struct world *world) {
    struct timeline *timeline = &world->timeline;
    if (!timeline->chain && timeline->in_event &&
        remember_failure(world, array_push(world->allocator, &timeline->chain_lengths, 0)))
        timeline->chain = (uint32_t)timeline->chain_lengths.count;
    return timeline->chain;
}

static void tell_target(struct world *world, struct action action) {
    const struct body *target = bodies_find_readable(world, action.subject);
    salvo_damage_def damage = world->timeline.damages.items[action.index];
    void (*hook)(void *, salvo_id, const salvo_damage_def *) =
        action.kind == ACTION_DIED ? world->hooks.died : world->hooks.damaged;
    if (target && hook) hook(world->hooks.context, action.subject, &damage);
}

static void perform(struct world *world, struct action action, bool descends) {
    if (action.kind == ACTION_RELEASE_BODY) {
        bodies_release(world, action.index);
        return;
    }
    bool is_projectile = id_kind(action.subject) == ID_PROJECTILE;
    bool allowed = !descends || chain_extend(world, is_projectile ? action.subject : 0, 0);
    if (action.kind == ACTION_DAMAGED || action.kind == ACTION_DIED) {
        if (allowed || action.kind == ACTION_DIED) tell_target(world, action);
        return;
    }
    struct projectile *p = fleet_find(&world->fleet, action.subject);
    if (!p || p->ending) return;
    if (action.kind == ACTION_LOSE_AIM) {
        aim_announce_loss(world, p);
    } else if (action.kind == ACTION_EXPLODE && allowed) {
        life_explode(world, p);
    } else {
        life_end(world, p, "destroyed");
    }
}

void defer_begin(struct world *world) {
    world->timeline.message_depth++;
}

void defer_end(struct world *world) {
    struct timeline *timeline = &world->timeline;
    if (timeline->message_depth == 1 && timeline->actions.count > 0) {
        size_t direct = timeline->actions.count;
        for (size_t i = 0; i < timeline->actions.count; i++)
            perform(world, timeline->actions.items[i], i >= direct);
        timeline->actions.count = timeline->damages.count = 0;
    }
    if (--timeline->message_depth == 0 && !timeline->in_event) timeline->chain_length = 0;
}

void message_defer(struct world *world, struct action action) {
    defer_begin(world);
    remember_failure(world, array_push(world->allocator, &world->timeline.actions, action));
    defer_end(world);
}
