#include "sim/hit_list.h"

#include "sim/body.h"
#include "sim/motion/flight_change.h"
#include "sim/store/check.h"
#include "sim/store/marks.h"

static struct mark *find_mark(const struct world *world, const struct projectile *p, salvo_id target) {
    const struct projectile_store *store = &world->state.projectiles;
    struct mark *mark = p->cold ? projectiles_mark(store, cold_of(world, p)->passing) : NULL;
    while (mark && mark->body != target)
        mark = projectiles_mark(store, mark->next);
    return mark;
}

bool projectile_has_hit(const struct world *world, salvo_id projectile, salvo_id target) {
    const struct projectile *p = projectiles_find(&world->state.projectiles, projectile);
    const struct mark *mark = p ? find_mark(world, p, target) : NULL;
    return mark && !mark->until_left;
}

salvo_status projectile_mark_hit(struct world *world, salvo_id projectile, salvo_id target) {
    struct projectile_store *store = &world->state.projectiles;
    struct projectile *p = projectiles_find(store, projectile);
    if (!p) return report_gone(world, "projectile");
    if (!may_change(world, p) || !body_is_alive(world, target)) return SALVO_OK;
    struct mark *mark = find_mark(world, p, target);
    if (mark) {
        mark->until_left = false;
    } else {
        struct projectile_cold *cold = projectiles_need_cold(world->env.allocator, store, p);
        if (!cold || !marks_add(world->env.allocator, store, &cold->passing, target, false))
            return error_out_of_memory(error_of(world));
        mark = projectiles_mark(store, cold->passing);
    }
    mark->expiry = rehit_time(world, p);
    flight_look_again(world, p);
    return SALVO_OK;
}
