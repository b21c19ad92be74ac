#include "sim/rules/damage.h"

#include "sim/rules/body_removal.h"
#include "sim/store/check.h"
#include "sim/store/deferred.h"
#include "sim/store/host_events.h"
#include "sim/store/multipliers.h"
#include "sim/store/past.h"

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
        event->weapon = damage->weapon;
        event->weapon_name = damage->weapon_name;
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

static salvo_status find_target(const struct world *world, salvo_id id, struct body **target) {
    *target = bodies_find(world, id);
    if (!*target) return report_gone(world, "collider or target");
    if ((*target)->is_target) return SALVO_OK;
    return error_set(error_of(world), SALVO_ERROR_ARGUMENT, "this is a collider, not a target");
}

static salvo_status check_damage(struct error *error, const salvo_damage_def *def) {
    TRY(check_range(error, "amount", def->amount, 0, MAX_DAMAGE));
    TRY(check_range(error, "damageScale", def->damage_scale, 0, MAX_DAMAGE_FACTOR));
    TRY(check_coordinates(error, "impulse", def->impulse));
    if (def->weapon && id_kind(def->weapon) != ID_SCRIPTED)
        return error_set(error, SALVO_ERROR_ARGUMENT, "weapon is not the id of a weapon");
    return def->has_point ? check_coordinates(error, "point", def->point) : SALVO_OK;
}

/* Fills in what the def leaves to its projectile and its target. */
static void complete(struct world *world, const struct body *target, salvo_damage_def *damage) {
    const struct projectile *p = projectiles_find(&world->state.projectiles, damage->projectile);
    if (!damage->has_point) damage->point = body_center(target, world->state.clock.shown);
    if (!damage->has_damage_scale && damage->damage_scale == 0)
        damage->damage_scale = p ? damage_scale_of(world, p) : 1;
    damage->has_point = damage->has_damage_scale = true;
    if (p && !damage->source) damage->source = p->owner;
    if (!damage->weapon_name && (damage->projectile || damage->weapon) && world->env.hooks.name_weapon)
        world->env.hooks.name_weapon(world->env.hooks.context, damage);
}

static void take_health(struct world *world, struct body *target, const salvo_damage_def *damage) {
    size_t first_event = world->state.raised.count;
    if (!keeps_health(world, target)) target->health -= damage->amount;
    damage_announce(world, target, false, damage);
    if (target->health <= 0) damage_kill(world, target, damage);
    events_give_keys(world, first_event);
}

salvo_status damage_deal(struct world *world, salvo_id target, const salvo_damage_def *def, double *dealt) {
    struct body *found = NULL;
    salvo_damage_def damage = *def;
    name_id kind = 0;
    if (dealt) *dealt = 0;
    TRY(check_damage(error_of(world), def));
    TRY(find_target(world, target, &found));
    TRY(catalog_keep_text(world->env.catalog, def->part, &damage.part));
    TRY(catalog_keep_text(world->env.catalog, def->weapon_name, &damage.weapon_name));
    TRY(catalog_name(world->env.catalog, def->kind, &kind));
    if (found->is_dead || is_predicting(world) || chain_is_cut(world)) return SALVO_OK;
    bool was_past = present_enter(world);
    damage.kind = text_of(world, kind);
    complete(world, found, &damage);
    damage.amount = lesser(
        damage.amount * damage.damage_scale * multipliers_get(world, found->multipliers, kind), MAX_DAMAGE);

    defer_begin(world);
    if (found->watched && world->env.hooks.before_damage) {
        world->env.hooks.before_damage(world->env.hooks.context, target, &damage);
        /* Its scripts may have killed it, or moved it in memory by adding bodies. */
        found = bodies_find(world, target);
        if (found && found->is_dead) found = NULL;
    }
    if (found) take_health(world, found, &damage);
    if (found && dealt) *dealt = damage.amount;
    defer_end(world);
    present_leave(world, was_past);
    return SALVO_OK;
}

/* ---- What scales it ---- */

static salvo_status put_multiplier(struct world *world, uint32_t *list, struct kind_factor multiplier) {
    name_id kind = 0;
    TRY(check_range(error_of(world), "a damage multiplier", multiplier.factor, 0, MAX_DAMAGE_FACTOR));
    TRY(catalog_name(world->env.catalog, multiplier.kind, &kind));
    if (!kind) return error_set(error_of(world), SALVO_ERROR_ARGUMENT, "a damage multiplier needs a kind");
    return is_predicting(world) ? SALVO_OK : multipliers_set(world, list, kind, multiplier.factor);
}

salvo_status target_set_multiplier(struct world *world, salvo_id target, struct kind_factor multiplier) {
    struct body *found = NULL;
    TRY(find_target(world, target, &found));
    return put_multiplier(world, &found->multipliers, multiplier);
}

salvo_status target_set_multipliers(struct world *world, salvo_id target,
                                    const struct kind_factor *multipliers, size_t count) {
    struct body *found = NULL;
    uint32_t list = 0;
    salvo_status status = find_target(world, target, &found);
    for (size_t i = 0; i < count && status == SALVO_OK; i++)
        status = put_multiplier(world, &list, multipliers[i]);
    if (status == SALVO_OK && !is_predicting(world)) {
        uint32_t old = found->multipliers;
        found->multipliers = list;
        list = old;
    }
    multipliers_clear(&world->state.bodies, &list);
    return status;
}

bool target_next_multiplier(const struct world *world, salvo_id target, uint32_t *cursor,
                            struct kind_factor *multiplier) {
    const struct body *found = bodies_find_readable(world, target);
    if (!found) return false;
    *cursor = *cursor ? multipliers_at(&world->state.bodies, *cursor)->next : found->multipliers;
    const struct multiplier *entry = multipliers_at(&world->state.bodies, *cursor);
    if (entry) *multiplier = (struct kind_factor){text_of(world, entry->kind), entry->factor};
    return entry != NULL;
}

salvo_status projectile_set_damage_scale(struct world *world, salvo_id projectile, double scale) {
    TRY(check_range(error_of(world), "damageScale", scale, 0, MAX_DAMAGE_FACTOR));
    struct projectile *p = projectiles_find(&world->state.projectiles, projectile);
    if (!p) return report_gone(world, "projectile");
    if (!may_change(world, p) || scale == damage_scale_of(world, p)) return SALVO_OK;
    struct projectile_cold *cold = projectiles_need_cold(world->env.allocator, &world->state.projectiles, p);
    if (!cold) return error_out_of_memory(error_of(world));
    cold->has_damage_scale = scale != 1;
    cold->damage_scale = scale;
    return SALVO_OK;
}
