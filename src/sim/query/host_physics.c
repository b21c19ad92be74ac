#include "sim/query/host_physics.h"

#include "sim/query/first_contact.h"
#include "sim/store/check.h"
#include "sim/store/flight.h"
#include "sim/store/past.h"

/* An arc is asked about as chords that stray from it by no more than this. */
#define CHORD_SAG 5e-4
/* A probe for the ground starts this far above it, as physics engines are vague about shorter sweeps. */
#define RUN_UP 0.01

enum {
    MAX_CHORDS = 1024,
    MAX_PASSES = 32
};

bool host_sweep(struct world *world, const salvo_host_sweep *sweep, salvo_host_hit *hit) {
    if (!world->env.settings.sweep || !sweep->mask) return false;
    *hit = (salvo_host_hit){0};
    world->env.catalog->asking_host = true;
    bool found = world->env.settings.sweep(world->env.settings.context, sweep, hit);
    world->env.catalog->asking_host = false;
    if (!found) return false;

    struct error *error = error_of(world);
    if (vec_is_zero(hit->normal)) hit->normal = vec_negate(vec_unit_or(sweep->translation, vec(0, -1, 0)));
    if (check_range(error, "the host's hit fraction", hit->fraction, 0, 1) == SALVO_OK &&
        check_coordinates(error, "the host's hit point", hit->point) == SALVO_OK &&
        check_coordinates(error, "the host's hit velocity", hit->velocity) == SALVO_OK &&
        check_direction(error, "the host's hit normal", hit->normal, &hit->normal) == SALVO_OK)
        return true;
    if (!world->env.host_erred) world->env.host_fault = *error;
    world->env.host_erred = true;
    return false;
}

salvo_status hit_from_host(struct world *world, const salvo_host_hit *theirs, salvo_hit *hit) {
    struct contact contact = {
        .point = theirs->point, .normal = theirs->normal, .started_inside = theirs->started_inside};
    TRY(catalog_name(world->env.catalog, theirs->part, &contact.part));
    TRY(catalog_name(world->env.catalog, theirs->material, &contact.material));
    *hit = hit_from_contact(world, bodies_find(world, theirs->target), &contact);
    hit->fraction = theirs->fraction;
    if (theirs->user_id) hit->user_id = theirs->user_id;
    return SALVO_OK;
}

static salvo_host_sweep sweep_for(const struct world *world, const struct projectile *p) {
    struct filter filter = filter_of(world, p);
    const struct body *owner = bodies_find(world, filter.ignored[1]);
    const salvo_shape *shape = prefab_of(world, p)->shape;
    return (salvo_host_sweep){.radius = shape ? shape->reach : flight_radius(world, p),
                              .mask = filter.mask,
                              .ignore = filter.ignored[1],
                              .ignore_user_id = owner ? owner->user_id : 0};
}

static bool is_passed_over(const struct world *world, const struct projectile *p,
                           const salvo_host_sweep *sweep, const salvo_host_hit *hit) {
    struct filter filter = filter_of(world, p);
    const struct body *target = bodies_seen(world, hit->target);
    const struct projectile_cold *cold = cold_of(world, p);
    if (hit->target && (!target || !filter_allows(world, &filter, target))) return true;
    if (hit->user_id && hit->user_id == sweep_for(world, p).ignore_user_id) return true;
    bool at_once = hit->started_inside || hit->fraction * vec_length(sweep->translation) < 2 * CHORD_SAG;
    if (cold && cold->passes_host_surface && cold->passing_user_id == hit->user_id && at_once) return true;
    vector travel = vec_add_scaled(sweep->translation, hit->velocity, -sweep->duration);
    return !hit->started_inside && vec_dot(travel, hit->normal) >= 0;
}

/* The host can ignore only one body, so the sweep goes on from each one that does not count. */
static bool sweep_chord(struct world *world, const struct projectile *p, salvo_host_sweep *sweep,
                        salvo_host_hit *hit) {
    for (int pass = 0; pass < MAX_PASSES && host_sweep(world, sweep, hit); pass++) {
        if (!is_passed_over(world, p, sweep, hit)) return true;
        bool was_ignored = hit->user_id == sweep->ignore_user_id && hit->target == sweep->ignore;
        double skipped = lesser(1, hit->fraction + (was_ignored ? 1.0 / (MAX_PASSES - pass) : 0));
        sweep->origin = vec_add_scaled(sweep->origin, sweep->translation, skipped);
        sweep->translation = vec_scale(sweep->translation, 1 - skipped);
        sweep->time += sweep->duration * skipped;
        sweep->duration *= 1 - skipped;
        sweep->ignore = hit->target;
        sweep->ignore_user_id = hit->user_id;
    }
    return false;
}

static void find_contact(struct world *world, const struct projectile *p, const salvo_host_sweep *sweep,
                         const salvo_host_hit *hit, struct next_event *event) {
    event->kind = EVENT_CONTACT;
    event->time = sweep->time + sweep->duration * hit->fraction;
    event->body = hit->target;
    event->foreign = true;
    event->user_id = hit->user_id;
    event->surface_velocity = hit->velocity;
    vector on_chord = vec_add_scaled(sweep->origin, sweep->translation, hit->fraction);
    double gap = hit->started_inside
                     ? vec_dot(vec_sub(on_chord, hit->point), hit->normal) - sweep->radius
                     : vec_dot(vec_sub(flight_position(world, p, event->time), on_chord), hit->normal);
    event->contact = (struct contact){
        .point = hit->point, .normal = hit->normal, .gap = gap, .started_inside = hit->started_inside};
    remember_failure(world, catalog_name(world->env.catalog, hit->part, &event->contact.part) == SALVO_OK &&
                                catalog_name(world->env.catalog, hit->material, &event->contact.material) ==
                                    SALVO_OK);
}

bool host_first_contact(struct world *world, const struct projectile *p, double time, double duration,
                        struct next_event *event) {
    struct arc arc = flight_arc(world, p, time);
    int chords =
        (int)clamp(ceil(duration * sqrt(vec_length(arc.acceleration) / (8 * CHORD_SAG))), 1, MAX_CHORDS);
    for (int i = 0; i < chords; i++) {
        salvo_host_sweep sweep = sweep_for(world, p);
        sweep.duration = duration / chords;
        sweep.time = time + i * sweep.duration;
        sweep.origin = arc_position(&arc, i * sweep.duration);
        sweep.translation = vec_sub(arc_position(&arc, (i + 1) * sweep.duration), sweep.origin);
        salvo_host_hit hit;
        if (vec_is_zero(sweep.translation) || !sweep_chord(world, p, &sweep, &hit)) continue;
        find_contact(world, p, &sweep, &hit, event);
        return true;
    }
    return false;
}

double host_contact_along(struct world *world, const struct projectile *p, vector translation,
                          struct next_event *event) {
    salvo_host_sweep sweep = sweep_for(world, p);
    vector origin = flight_position(world, p, event->time);
    sweep.time = event->time;
    sweep.origin = origin;
    sweep.translation = translation;
    salvo_host_hit hit;
    if (vec_is_zero(translation) || !sweep_chord(world, p, &sweep, &hit)) return 1;
    find_contact(world, p, &sweep, &hit, event);
    event->surface_velocity = vec_zero();
    if (!hit.started_inside) event->contact.gap = 0;
    return vec_distance(origin, vec_add_scaled(sweep.origin, sweep.translation, hit.fraction)) /
           vec_length(translation);
}

bool host_surface(struct world *world, const struct projectile *p, double time, vector position, vector down,
                  double max_gap, struct surface *surface) {
    if (vec_is_zero(down)) return false;
    down = vec_unit_or(down, down);
    salvo_host_sweep sweep = sweep_for(world, p);
    sweep.time = time;
    sweep.origin = vec_add_scaled(position, down, -RUN_UP);
    sweep.translation = vec_scale(down, 2 * RUN_UP);
    salvo_host_hit hit;
    if (!sweep_chord(world, p, &sweep, &hit) || hit.started_inside) return false;
    vector touching = vec_add_scaled(sweep.origin, sweep.translation, hit.fraction);
    *surface =
        (struct surface){hit.normal, hit.velocity, vec_dot(vec_sub(position, touching), hit.normal), 0, 0};
    return surface->gap <= max_gap + CHORD_SAG;
}
