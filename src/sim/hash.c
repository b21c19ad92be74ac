#include "sim/hash.h"

#include "base/random.h"
#include "sim/store/flight.h"

#include <string.h>

static void add_bits(uint64_t *hash, uint64_t bits) {
    *hash = random_mix(*hash + RANDOM_INCREMENT) ^ bits;
}

static void add_number(uint64_t *hash, double number) {
    uint64_t bits;
    number += 0.0; /* Makes -0 and 0 alike. */
    memcpy(&bits, &number, sizeof bits);
    add_bits(hash, bits);
}

static void add_vector(uint64_t *hash, vector value) {
    add_number(hash, value.x);
    add_number(hash, value.y);
    add_number(hash, value.z);
}

static void add_rotation(uint64_t *hash, quaternion value) {
    add_vector(hash, vec(value.x, value.y, value.z));
    add_number(hash, value.w);
}

static void add_arc(uint64_t *hash, struct arc arc) {
    add_vector(hash, arc.position);
    add_vector(hash, arc.velocity);
    add_vector(hash, arc.acceleration);
}

static void add_projectile(uint64_t *hash, const struct world *world, const struct projectile *p) {
    double now = flight_now(world, p);
    struct arc aim = {0};
    add_bits(hash, p->serial);
    add_bits(hash, names_hash(prefab_of(world, p)->name));
    add_bits(hash, names_hash(text_of(world, p->team)));
    add_bits(hash, p->owner);
    add_bits(hash, (uint64_t)p->random_count << 32 | (uint64_t)p->lineage << 16 | (uint64_t)p->steering << 8 |
                       p->state);
    add_number(hash, p->birth);
    add_number(hash, flight_life_time(world, p));
    add_number(hash, flight_radius(world, p));
    add_arc(hash, flight_arc(world, p, now));
    if (p->posed) add_rotation(hash, flight_rotation(world, p, now));
    if (aim_path(world, p, now, 0, &aim)) add_vector(hash, aim.position);
}

static void add_body(uint64_t *hash, const struct world *world, const struct body *body) {
    struct motion motion = body_motion(body, world->state.clock.shown);
    add_bits(hash, body->serial);
    add_bits(hash, names_hash(text_of(world, body->team)));
    add_bits(hash, names_hash(text_of(world, world->env.catalog->layers[body->layer])));
    add_bits(hash, body->random_count);
    add_number(hash, body->health);
    add_arc(hash, motion.arc);
    add_rotation(hash, motion.rotation);
    if (body->zone) {
        const struct zone_effects *effects = &zones_at(&world->state.zones, body)->effects;
        add_vector(hash, effects->acceleration);
        add_number(hash, effects->pull);
        add_number(hash, effects->time_scale);
    }
    if (body->change.has_goal) add_vector(hash, body->goal);
    if (body->is_disabled) add_bits(hash, 1);
    const struct stance *stance = body->posture.stance;
    for (size_t i = 0; stance && i < stance->count; i++) {
        add_vector(hash, stance->parts[i].pose.position);
        add_rotation(hash, stance->parts[i].pose.rotation);
    }
}

/* A sum, so that it does not depend on their slots. */
static uint64_t hash_timers(const struct world *world) {
    uint64_t sum = 0;
    for (uint32_t slot = 1; slot < world->state.timers.pool.count; slot++) {
        const struct timer *timer = timer_at(world, slot);
        if (!timer->live) continue;
        uint64_t hash = timer->owner;
        add_number(&hash, timer_due(timer));
        add_number(&hash, timer->period);
        add_number(&hash, timer->radius);
        sum += random_mix(hash);
    }
    return sum;
}

uint64_t world_hash(const struct world *world) {
    uint64_t hash = world->env.settings.seed;
    add_number(&hash, world->state.clock.shown);
    add_bits(&hash, world->state.projectiles.launches);
    add_bits(&hash, world->state.random_count);
    for (const struct projectile *p = projectiles_next(&world->state.projectiles, NULL); p;
         p = projectiles_next(&world->state.projectiles, p))
        add_projectile(&hash, world, p);
    for (uint32_t slot = 1; slot < world->state.bodies.pool.count; slot++) {
        const struct body *body = bodies_at(&world->state.bodies, slot);
        if (body->life == BODY_PRESENT || body->life == BODY_ARRIVING) add_body(&hash, world, body);
    }
    add_bits(&hash, hash_timers(world));
    return random_mix(hash);
}
