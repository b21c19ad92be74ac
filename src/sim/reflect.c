#include "sim/reflect.h"

#include "sim/motion/aim.h"
#include "sim/projectile.h"
#include "sim/store/check.h"
#include "sim/store/deferred.h"
#include "sim/store/flight.h"

/* Checks the def, and replaces each of its defaults with what it stands for. */
static salvo_status complete(struct world *world, const struct projectile *p, salvo_reflect_def *def) {
    struct error *error = error_of(world);
    salvo_projectile_info info;
    projectile_read(world, projectile_id(p), &info);
    if (vec_is_zero(def->direction))
        def->direction = vec_negate(vec_unit_or(info.velocity, quat_forward(info.rotation)));
    TRY(check_direction(error, "direction", def->direction, &def->direction));
    if (def->speed == -1) def->speed = vec_length(info.velocity);
    TRY(check_range(error, "speed", def->speed, 0, MAX_MAGNITUDE));
    TRY(life_check_weapon(world, def->weapon));
    if (def->aim || def->has_aim_point) {
        TRY(aim_check(world, def->aim, def->has_aim_point ? &def->aim_point : NULL));
    } else if (!def->drops_aim && (info.aim || info.has_aim_point) && p->owner != def->owner) {
        const struct body *shooter = bodies_find(world, p->owner);
        def->aim = shooter && shooter->is_target ? shooter->id : 0;
    }
    const struct body *owner = bodies_find_readable(world, def->owner);
    if (!def->team && owner) def->team = text_of(world, owner->team);
    return catalog_keep_text(world->env.catalog, def->team, &def->team);
}

static salvo_status turn(struct world *world, struct projectile *p, const salvo_reflect_def *def) {
    const struct hooks *hooks = &world->env.hooks;
    salvo_id id = projectile_id(p);
    TRY(projectile_set_owner(world, id, def->owner));
    TRY(projectile_set_team(world, id, def->team));
    if (hooks->give_weapon && !hooks->give_weapon(hooks->context, id, def->weapon))
        return error_out_of_memory(error_of(world));
    TRY(projectile_clear_hits(world, id));
    if (p->cold) cold_of(world, p)->course = def->direction;
    TRY(projectile_set_velocity(world, id, vec_scale(def->direction, def->speed)));
    TRY(aim_change(world, p, def->aim, def->has_aim_point ? &def->aim_point : NULL));
    send_message(world, p, MESSAGE_REFLECT, NO_ARGUMENT);
    return SALVO_OK;
}

salvo_status projectile_reflect(struct world *world, salvo_id projectile, const salvo_reflect_def *def) {
    struct projectile *p = projectiles_find(&world->state.projectiles, projectile);
    if (!p) return report_gone(world, "projectile");
    salvo_reflect_def whole = *def;
    TRY(complete(world, p, &whole));
    if (!may_change(world, p)) return SALVO_OK;
    defer_begin(world);
    salvo_status status = turn(world, p, &whole);
    defer_end(world);
    return status;
}
