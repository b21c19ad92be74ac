#include "sim/query/blade_sweep.h"

#include "sim/query/body_geometry.h"
#include "sim/query/first_contact.h"
#include "sim/query/sweeps.h"
#include "sim/space/body_index.h"
#include "sim/space/body_walk.h"
#include "sim/store/check.h"
#include "sim/store/past.h"

/* A host can only sweep a sphere along a line, so it is asked along the blade, at poses this far apart. */
#define HOST_POSE_SPACING 0.05
#define MAX_HOST_POSES 128

struct blade_search {
    struct world *world;
    const struct blade_sweep *sweep;
    struct swing swing;
    double reach; /* From the middle of the hilt's travel. */
    bool skips_static;
    hit_list *hits;
    salvo_status status;
};

static uint64_t serial_of(const struct world *world, salvo_id id) {
    const struct body *body = bodies_seen(world, id);
    return body ? body->serial : 0;
}

static bool comes_before(const struct world *world, const salvo_hit *a, const salvo_hit *b) {
    if (a->fraction != b->fraction) return a->fraction < b->fraction;
    return serial_of(world, a->body) < serial_of(world, b->body);
}

static salvo_status add_hit(struct world *world, hit_list *hits, salvo_hit hit) {
    if (!array_push(world->env.allocator, hits, hit)) return error_out_of_memory(error_of(world));
    size_t place = hits->count - 1;
    for (; place > 0 && comes_before(world, &hit, &hits->items[place - 1]); place--)
        hits->items[place] = hits->items[place - 1];
    hits->items[place] = hit;
    return SALVO_OK;
}

static double cut_body(void *context, const struct body *body) {
    struct blade_search *search = context;
    struct world *world = search->world;
    struct filter filter = {.mask = search->sweep->mask, .ignored = {search->sweep->ignore, 0}};
    world->env.work += WORK_PER_VISIT;
    bool seen = search->skips_static && body->membership[SET_STATIC] != NOT_IN_SET;
    if (seen || search->status != SALVO_OK || !filter_allows(world, &filter, body)) return search->reach;
    world->env.work += WORK_PER_BLADE_CUT;
    struct body_span span = {body, world->state.clock.shown, search->sweep->duration, false};
    struct contact contact;
    if (body_blade_contact(world->env.catalog->walker, &search->swing, &span, &contact)) {
        salvo_hit hit = hit_from_contact(world, body, &contact);
        hit.fraction = contact.time;
        search->status = add_hit(world, search->hits, hit);
    }
    return search->reach;
}

static bool is_listed(const hit_list *hits, const salvo_hit *hit) {
    for (size_t i = 0; i < hits->count; i++)
        if (hits->items[i].body == hit->body && (hit->body || hits->items[i].user_id == hit->user_id))
            return true;
    return false;
}

static salvo_status cut_host(const struct blade_search *search) {
    const struct swing *swing = &search->swing;
    double travel = vec_length(swing->hilt_travel) + (swing->length + fabs(swing->growth)) * swing->angle;
    int count = (int)lesser(travel / HOST_POSE_SPACING + 1, MAX_HOST_POSES);
    for (int pose = 0; pose <= count; pose++) {
        double fraction = (double)pose / count;
        vector hilt = swing_hilt(swing, fraction);
        salvo_sweep_def def = {.size = sizeof def,
                               .origin = hilt,
                               .translation = vec_sub(swing_tip(swing, fraction), hilt),
                               .radius = swing->radius,
                               .mask = search->sweep->mask,
                               .ignore = search->sweep->ignore};
        salvo_hit hit;
        bool found;
        TRY(world_sweep(search->world, &def, &hit, &found));
        if (!found) continue;
        /* Bodies with a shape have had the exact sweep. */
        const struct body *body = bodies_find_readable(search->world, hit.body);
        if ((body && body->shape) || is_listed(search->hits, &hit)) continue;
        hit.fraction = fraction;
        hit.started_inside &= pose == 0;
        TRY(add_hit(search->world, search->hits, hit));
    }
    return SALVO_OK;
}

static salvo_status check_sweep(struct error *error, const struct blade_sweep *sweep) {
    TRY(check_coordinates(error, "the first hilt", sweep->from.hilt));
    TRY(check_coordinates(error, "the first tip", sweep->from.tip));
    TRY(check_coordinates(error, "the second hilt", sweep->to.hilt));
    TRY(check_coordinates(error, "the second tip", sweep->to.tip));
    TRY(check_range(error, "radius", sweep->radius, 0, MAX_MAGNITUDE));
    return check_range(error, "duration", sweep->duration, 0, MAX_MAGNITUDE);
}

static salvo_status sweep_now(struct world *world, const struct blade_sweep *sweep, hit_list *hits) {
    struct swing swing =
        swing_between(sweep->from.hilt, sweep->from.tip, sweep->to.hilt, sweep->to.tip, sweep->radius);
    double reach = vec_length(swing.hilt_travel) / 2 + swing.length + greater(swing.growth, 0) + swing.radius;
    struct blade_search search = {world, sweep, swing, reach, false, hits, SALVO_OK};
    vector middle = swing_hilt(&swing, 0.5);
    double until = world->state.clock.shown + sweep->duration;
    sets_prepare(world, SET_MOVING);
    set_walk_near(world, SET_STATIC, middle, reach, until,
                  &(struct visitor){cut_body, &search, sweep->mask, 0});
    search.skips_static = true;
    set_walk_near(world, SET_MOVING, middle, reach, until,
                  &(struct visitor){cut_body, &search, sweep->mask, 0});
    TRY(search.status);
    return world->env.settings.sweep ? cut_host(&search) : SALVO_OK;
}

salvo_status world_sweep_blade(struct world *world, const struct blade_sweep *sweep, hit_list *hits) {
    struct glance glance;
    hits->count = 0;
    TRY(check_sweep(error_of(world), sweep));
    TRY(glance_begin(world, sweep->at, NULL, &glance));
    salvo_status status = sweep_now(world, sweep, hits);
    glance_end(world, &glance);
    return status;
}
