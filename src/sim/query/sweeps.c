#include "sim/query/sweeps.h"

#include "sim/query/body_geometry.h"
#include "sim/query/first_contact.h"
#include "sim/query/host_physics.h"
#include "sim/space/body_index.h"
#include "sim/store/check.h"
#include "sim/store/past.h"

static salvo_status sweep_host(struct world *world, const salvo_sweep_def *def, double time, salvo_hit *hit,
                               bool *found) {
    const struct body *ignored = bodies_find(world, def->ignore);
    salvo_host_sweep sweep = {def->origin, def->translation,
                              def->radius, def->mask,
                              def->ignore, ignored ? ignored->user_id : 0,
                              time,        0};
    salvo_host_hit theirs;
    if (!host_sweep(world, &sweep, &theirs) || (*found && hit->fraction <= theirs.fraction)) return SALVO_OK;
    TRY(hit_from_host(world, &theirs, hit));
    *found = true;
    return SALVO_OK;
}

salvo_status world_sweep_in_step(struct world *world, const salvo_sweep_def *def, double time, salvo_hit *hit,
                                 bool *found) {
    *found = false;
    TRY(check_coordinates(error_of(world), "origin", def->origin));
    TRY(check_coordinates(error_of(world), "translation", def->translation));
    TRY(check_range(error_of(world), "radius", def->radius, 0, MAX_MAGNITUDE));
    struct probe probe = {{def->origin, def->translation, vec_zero()},
                          def->radius,
                          NULL,
                          quat_identity(),
                          world->env.catalog->walker};
    struct filter filter = {.mask = def->mask, .ignored = {def->ignore, 0}, .only_cover = def->only_cover};
    struct first_contact search = {
        .world = world, .probe = &probe, .filter = &filter, .time = time, .duration = 1, .frozen = true};
    sets_prepare(world, SET_MOVING);
    search_first_contact(&search, SET_STATIC);
    search_first_contact(&search, SET_MOVING);
    world->env.work += WORK_PER_QUERY + 2 * WORK_PER_VISIT * (uint64_t)search.visits +
                       WORK_PER_TRIANGLE * (uint64_t)search.triangles;
    if (search.body) {
        search_describe(&search, hit);
        *found = true;
    }
    return world->env.settings.sweep ? sweep_host(world, def, time, hit, found) : SALVO_OK;
}

salvo_status world_sweep(struct world *world, const salvo_sweep_def *def, salvo_hit *hit, bool *found) {
    *found = false;
    if (!def->has_at && !def->clamped)
        return world_sweep_in_step(world, def, world->state.clock.shown, hit, found);
    struct glance glance;
    TRY(glance_begin(world, def->has_at ? &def->at : NULL, def->clamped, &glance));
    salvo_status status = world_sweep_in_step(world, def, world->state.clock.shown, hit, found);
    glance_end(world, &glance);
    return status;
}

static salvo_status find_body(const struct world *world, salvo_id id, vector point,
                              const struct body **body) {
    TRY(check_coordinates(error_of(world), "point", point));
    *body = body_as_seen(world, bodies_find_readable(world, id));
    if (*body) return SALVO_OK;
    return report_gone(world, "collider or target");
}

salvo_status body_closest_point(struct world *world, salvo_id body, vector point, vector *closest) {
    const struct body *found = NULL;
    TRY(find_body(world, body, point, &found));
    *closest = found->shape
                   ? body_nearest_point(world->env.catalog->walker, found, world->state.clock.shown, point)
                   : body_center(found, world->state.clock.shown);
    return SALVO_OK;
}

salvo_status body_thickness(struct world *world, salvo_id body, vector point, vector direction, double limit,
                            double *thickness) {
    const struct body *found = NULL;
    TRY(check_direction(error_of(world), "direction", direction, &direction));
    TRY(check_range(error_of(world), "limit", limit, 0, INFINITY));
    TRY(find_body(world, body, point, &found));
    *thickness = found->shape ? body_depth(world->env.catalog->walker, found, world->state.clock.now, point,
                                           direction, lesser(limit, MAX_MAGNITUDE))
                              : 0;
    return SALVO_OK;
}
