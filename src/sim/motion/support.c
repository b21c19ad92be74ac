#include "sim/motion/support.h"

#include "sim/motion/builtin_movement.h"
#include "sim/motion/flight_change.h"
#include "sim/motion/steering.h"
#include "sim/query/host_physics.h"
#include "sim/store/links.h"

#define SLIDE_SEGMENT (1.0 / 32)
#define SHORTEST_SLIDE (SLIDE_SEGMENT / 64)
/* A surface holds what is within this many clearances of it. */
#define HOLDING_GAP 3
/* Faster than this away from a surface is a jump. */
#define LEAVING_SPEED 1e-3

struct footing {
    struct surfaces surfaces;
    const struct surface *main; /* The one that bears the most. */
    double load;                /* The acceleration that they all resist. */
};

static void find_surfaces(struct world *world, const struct projectile *p, double time, vector position,
                          vector down, struct surfaces *surfaces) {
    const salvo_shape *shape = prefab_of(world, p)->shape;
    struct probe probe = {{.position = position},
                          shape ? 0 : flight_radius(world, p),
                          shape,
                          shape ? flight_rotation(world, p, time) : quat_identity(),
                          world->env.catalog->walker};
    struct filter filter = filter_of(world, p);
    double max_gap = HOLDING_GAP * contact_clearance(position);
    search_surfaces(world, &probe, &filter, time, max_gap, surfaces);
    if (world->env.settings.sweep && surfaces->count < MAX_SURFACES)
        surfaces->count +=
            host_surface(world, p, time, position, down, max_gap, &surfaces->items[surfaces->count]);
}

/* One that it is leaving holds nothing, and one that it is striking is the sweep's business. */
static void keep_touching(struct surfaces *surfaces, vector velocity) {
    size_t kept = 0;
    for (size_t i = 0; i < surfaces->count; i++) {
        double leaving = vec_dot(vec_sub(velocity, surfaces->items[i].velocity), surfaces->items[i].normal);
        if (leaving < LEAVING_SPEED && leaving > -SLOWEST_REBOUND)
            surfaces->items[kept++] = surfaces->items[i];
    }
    surfaces->count = kept;
}

static void resist(struct footing *footing, struct flight_segment *segment) {
    const struct surfaces *surfaces = &footing->surfaces;
    double floors[MAX_SURFACES] = {0};
    double pushes[MAX_SURFACES];
    segment->acceleration = surfaces_push(surfaces, segment->acceleration, floors, pushes);
    size_t main = 0;
    for (size_t i = 0; i < surfaces->count; i++) {
        footing->load += pushes[i];
        if (pushes[i] > pushes[main]) main = i;
        floors[i] = vec_dot(surfaces->items[i].velocity, surfaces->items[i].normal);
    }
    footing->main = &surfaces->items[main];
    if (footing->load > 0) {
        double leaving = vec_dot(segment->velocity, footing->main->normal) - floors[main];
        segment->velocity = vec_add_scaled(segment->velocity, footing->main->normal, -leaving);
    }
    segment->velocity = surfaces_push(surfaces, segment->velocity, floors, pushes);
}

/* Coulomb's law. Returns whether it is at rest on the surface. */
static bool apply_friction(const struct footing *footing, double friction, struct flight_segment *segment) {
    double grip = friction * footing->load;
    vector slip = vec_sub(segment->velocity, footing->main->velocity);
    double speed = vec_length(slip);
    vector along = vec_unit_or(slip, vec_zero());
    double slowing = grip - vec_dot(segment->acceleration, along);
    if (speed > greater(1e-6, slowing * SHORTEST_SLIDE)) {
        segment->acceleration = vec_add_scaled(segment->acceleration, along, -grip);
        if (slowing > 0 && grip > 0) segment->duration = lesser(segment->duration, speed / slowing);
        return false;
    }
    double pull = vec_length(segment->acceleration);
    bool rests = pull <= grip + 1e-6;
    segment->velocity = footing->main->velocity;
    segment->acceleration = rests ? vec_zero() : vec_scale(segment->acceleration, 1 - grip / pull);
    return rests;
}

static bool is_held_after(struct world *world, const struct projectile *p, double time,
                          const struct arc *slide, vector normal, double elapsed) {
    struct surfaces surfaces;
    find_surfaces(world, p, time + elapsed, arc_position(slide, elapsed), vec_negate(normal), &surfaces);
    for (size_t i = 0; i < surfaces.count; i++)
        if (vec_dot(surfaces.items[i].normal, normal) > 0.9) return true;
    return false;
}

/* Ends the segment where the ground does. */
static void stop_at_edge(struct world *world, const struct projectile *p, double time, vector position,
                         vector normal, struct flight_segment *segment) {
    struct arc slide = {position, segment->velocity, segment->acceleration};
    if (is_held_after(world, p, time, &slide, normal, segment->duration)) return;
    for (double held = 0; segment->duration - held > SHORTEST_SLIDE;) {
        double middle = (held + segment->duration) / 2;
        *(is_held_after(world, p, time, &slide, normal, middle) ? &held : &segment->duration) = middle;
    }
}

/* Returns whether it can trust them to say when they change. */
static bool link_supports(struct world *world, const struct projectile *p, const struct footing *footing) {
    const struct surfaces *surfaces = &footing->surfaces;
    bool steady = surfaces->count <= LINK_ROLES - LINK_SUPPORT;
    for (size_t i = 0; i < surfaces->count && LINK_SUPPORT + i < LINK_ROLES; i++) {
        struct body *body =
            surfaces->items[i].body ? bodies_at(&world->state.bodies, surfaces->items[i].body) : NULL;
        link_set(world, p, (unsigned)(LINK_SUPPORT + i), body);
        steady = steady && body && vec_is_zero(body->motion.spin) && !body->is_swinging && !p->behind &&
                 vec_equal(surfaces->items[i].velocity, footing->main->velocity);
    }
    return steady;
}

void support_roll(struct world *world, struct projectile *p, double time, vector normal, vector slip) {
    const struct prefab *prefab = prefab_of(world, p);
    if (p->state != SALVO_RIGIDBODY || !prefab->auto_rotate) return;
    /* A shape keeps its orientation, or it would turn into what it lies on. */
    double radius = greater(flight_radius(world, p), 0.05);
    flight_pose(world, p, time, flight_rotation(world, p, time),
                prefab->shape ? vec_zero() : vec_scale(vec_cross(normal, slip), 1 / radius));
}

void support_constrain(struct world *world, struct projectile *p, double time, vector position,
                       struct flight_segment *segment) {
    struct footing footing = {.load = 0};
    links_clear_supports(world, p);
    find_surfaces(world, p, time, position, segment->acceleration, &footing.surfaces);
    keep_touching(&footing.surfaces, segment->velocity);
    resist(&footing, segment);
    p->supported = footing.load > 0 && need_cold(world, p);
    if (!p->supported) return;

    const struct steering *steering = steering_of(world, p);
    double unheld_duration =
        movement_of(steering)->poses || cold_of(world, p)->zones ? segment->duration : INFINITY;
    segment->duration = lesser(segment->duration, SLIDE_SEGMENT);
    segment->velocity_excess = vec_zero();
    bool rests = apply_friction(&footing, prefab_of(world, p)->friction, segment);
    bool steady = link_supports(world, p, &footing);
    if (rests && steady) segment->duration = unheld_duration;
    if (!rests) stop_at_edge(world, p, time, position, footing.main->normal, segment);
    support_roll(world, p, time, footing.main->normal, vec_sub(segment->velocity, footing.main->velocity));
}
