#include "sim/rules/actions.h"

#include "sim/motion/aim.h"
#include "sim/rules/body_removal.h"
#include "sim/rules/chain.h"
#include "sim/rules/life.h"
#include "sim/rules/zone_rules.h"
#include "sim/store/past.h"

static void tell_target(struct world *world, struct action action) {
    const struct body *target = bodies_find_readable(world, action.subject);
    salvo_damage_def damage = world->frame.damages.items[action.index];
    void (*hook)(void *, salvo_id, const salvo_damage_def *) =
        action.kind == ACTION_DIED ? world->env.hooks.died : world->env.hooks.damaged;
    bool was_past = present_enter(world);
    if (target && hook) hook(world->env.hooks.context, action.subject, &damage);
    present_leave(world, was_past);
}

static void tell_revived(struct world *world, salvo_id target) {
    bool was_past = present_enter(world);
    if (bodies_find(world, target) && world->env.hooks.message)
        world->env.hooks.message(world->env.hooks.context, target, MESSAGE_REVIVE, NO_ARGUMENT);
    present_leave(world, was_past);
}

static void perform(struct world *world, struct action action, bool descends) {
    if (action.kind == ACTION_RELEASE_BODY) {
        if (bodies_at(&world->state.bodies, action.index)->zone) zone_empty(world, action.subject);
        bodies_release(world, action.index);
        return;
    }
    bool is_projectile = id_kind(action.subject) == ID_PROJECTILE;
    bool allowed = !descends || chain_extend(world, is_projectile ? action.subject : 0, 0);
    if (action.kind == ACTION_REVIVED && allowed) tell_revived(world, action.subject);
    if (action.kind == ACTION_DAMAGED || action.kind == ACTION_DIED) {
        if (allowed || action.kind == ACTION_DIED) tell_target(world, action);
        return;
    }
    struct projectile *p = projectiles_find(&world->state.projectiles, action.subject);
    if (!p || p->ending) return;
    if (action.kind == ACTION_LOSE_AIM) {
        aim_announce_loss(world, p);
    } else if (action.kind == ACTION_CHANGE_SIDES) {
        if (allowed) send_message(world, p, MESSAGE_SIDES_CHANGE, NO_ARGUMENT);
    } else if (action.kind == ACTION_EXPLODE && allowed) {
        life_explode(world, p);
    } else {
        life_end(world, p, action.kind == ACTION_CANCEL ? "cancelled" : "destroyed");
    }
}

void actions_perform(struct world *world) {
    struct frame *frame = &world->frame;
    size_t direct = frame->actions.count;
    for (size_t i = 0; i < frame->actions.count; i++)
        perform(world, frame->actions.items[i], i >= direct);
    frame->actions.count = frame->damages.count = 0;
}
