#include "sim/query/many_rays.h"

#include "geometry/sweep/mesh_rays.h"
#include "sim/query/first_contact.h"
#include "sim/space/body_index.h"
#include "sim/space/body_walk.h"
#include "sim/store/check.h"

struct ray {
    struct probe probe;
    struct filter filter;
    struct first_contact search;
};

struct volley {
    const struct world *world;
    struct tree_ray paths[MOST_RAYS];
    struct ray rays[MOST_RAYS];
};

static void sweep_mesh(struct volley *volley, const struct body *body, const uint32_t *numbers,
                       size_t count) {
    struct mesh_ray rays[MOST_RAYS];
    for (size_t i = 0; i < count; i++) {
        rays[i].line = &volley->rays[numbers[i]].probe.arc;
        rays[i].limit = volley->paths[numbers[i]].limit;
    }
    struct pose pose = body_pose(body, volley->world->state.clock.shown);
    sweep_mesh_rays(volley->world->env.catalog->walker, body->shape, &pose, rays, count);
    for (size_t i = 0; i < count; i++)
        if (rays[i].found)
            volley->paths[numbers[i]].limit =
                search_offer(&volley->rays[numbers[i]].search, body, &rays[i].contact);
}

static void sweep_bodies(void *context, struct body_find *finds, size_t count) {
    struct volley *volley = context;
    for (struct body_find *find = finds; find < finds + count; find++) {
        const struct body *body = find->body;
        if (!body) continue;
        if (body->shape->kind != SHAPE_MESH) {
            volley->paths[find->ray].limit = search_body(&volley->rays[find->ray].search, body);
            continue;
        }
        uint32_t numbers[MOST_RAYS];
        size_t together = 0;
        for (struct body_find *other = find; other < finds + count; other++) {
            if (other->body != body) continue;
            other->body = NULL;
            if (filter_allows(volley->world, &volley->rays[other->ray].filter, body))
                numbers[together++] = other->ray;
        }
        sweep_mesh(volley, body, numbers, together);
    }
}

static bool is_plain_ray(const salvo_sweep_def *def) {
    return def->size == sizeof *def && def->radius == 0 && !def->has_at && !def->clamped &&
           is_within_limits(def->origin) && is_within_limits(def->translation);
}

static void aim(struct volley *volley, size_t number, const salvo_sweep_def *def) {
    const struct world *world = volley->world;
    struct ray *ray = &volley->rays[number];
    ray->probe = (struct probe){{def->origin, def->translation, vec_zero()},
                                def->radius,
                                NULL,
                                quat_identity(),
                                world->env.catalog->walker};
    ray->filter =
        (struct filter){.mask = def->mask, .ignored = {def->ignore, 0}, .only_cover = def->only_cover};
    ray->search = (struct first_contact){.world = world,
                                         .probe = &ray->probe,
                                         .filter = &ray->filter,
                                         .time = world->state.clock.shown,
                                         .duration = 1,
                                         .frozen = true};
    volley->paths[number] = (struct tree_ray){def->origin, def->translation, 0, 1};
}

static void search_together(struct volley *volley, size_t count) {
    struct many_visitor visitor = {sweep_bodies, volley, 0};
    for (size_t i = 0; i < count; i++)
        visitor.layers |= volley->rays[i].filter.mask;
    set_walk_rays(volley->world, SET_STATIC, volley->paths, count, &visitor);
    set_walk_rays(volley->world, SET_MOVING, volley->paths, count, &visitor);
}

size_t world_sweep_rays(struct world *world, const salvo_sweep_def *defs, size_t count,
                        const salvo_hit **hits, salvo_hit **room) {
    if (!world->env.catalog->walker->rays || world->env.settings.sweep || world->frame.past.is_active)
        return 0;
    size_t taken = 0;
    while (taken < count && taken < MOST_RAYS && is_plain_ray(&defs[taken]))
        taken++;
    if (taken < FEWEST_RAYS) return 0;
    struct volley volley;
    volley.world = world;
    for (size_t i = 0; i < taken; i++)
        aim(&volley, i, &defs[i]);
    sets_prepare(world, SET_MOVING);
    search_together(&volley, taken);
    for (size_t i = 0; i < taken; i++) {
        const struct first_contact *search = &volley.rays[i].search;
        hits[i] = search->body ? *room : NULL;
        if (search->body) search_describe(search, (*room)++);
    }
    return taken;
}
