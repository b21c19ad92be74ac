/* Reads and writes the records round homing_lanes.h. */
#include "sim/motion/homing_batch.h"

#include "base/compiler.h"
#include "geometry/math/elementary.h"
#include "sim/motion/open_air_turn.h"
#include "sim/space/projectile_index.h"

/* What follows from a steering's values, which neighbours usually share. */
struct rates {
    const struct steering *steering;
    double half_chord, speed_change;
};

static struct rates rates_of(const struct steering *steering, double dt) {
    double turn = steering->turn_rate * RADIANS_PER_DEGREE * dt;
    return (struct rates){steering, turn < PI ? elementary_sin(turn / 2) : 1, steering->acceleration * dt};
}

static void set_lane(double values[3][HOMING_LANES], unsigned lane, vector value) {
    values[0][lane] = value.x;
    values[1][lane] = value.y;
    values[2][lane] = value.z;
}

/* As aim_path. */
static void read_aim(const struct world *world, struct homing_batch *batch, unsigned lane,
                     const struct projectile_cold *cold, double radius) {
    uint32_t slot = cold ? cold->links[LINK_AIM].body : 0;
    const struct body *target = slot ? bodies_at(&world->state.bodies, slot) : NULL;
    struct arc aim;
    if (cold && cold->has_aim_point) {
        aim = (struct arc){.position = cold->aim_point};
    } else if (!target) {
        aim = (struct arc){0};
        batch->half_chord[lane] = 0;
    } else if (target->moves && target->is_centered) {
        aim = arc_from(&target->motion.arc, batch->time - target->since);
    } else {
        aim = body_center_arc(target, batch->time, batch->dt);
    }
    set_lane(batch->aim, lane, aim.position);
    set_lane(batch->aim_velocity, lane, aim.velocity);
    batch->size[lane] = radius + (target ? target->reach : 0);
}

static void enter(const struct world *world, struct homing_batch *batch, unsigned lane, struct projectile *p,
                  const struct rates *rates) {
    const struct steering *steering = rates->steering;
    const struct prefab *prefab = prefab_of(world, p);
    const struct projectile_cold *cold = cold_of(world, p);
    uint64_t bit = (uint64_t)1 << lane;
    double until = batch->time + batch->air->span;
    p->quick_contacts = 0;
    batch->members |= bit;
    if (steering->guidance == GUIDANCE_LEAD) batch->leading |= bit;
    if (steering->guidance == GUIDANCE_PROPORTIONAL) batch->navigating |= bit;
    batch->flying_out |= (uint64_t)(cold && cold->flying_out) << lane;
    if (p->birth + prefab->max_life_time > until && !must_stay_awake(world, prefab, p, until))
        batch->may_sleep |= bit;
    batch->speed[lane] = isnan(steering->speed) ? prefab->start_speed : steering->speed;
    batch->speed_change[lane] = rates->speed_change;
    batch->navigation_seconds[lane] = steering->navigation_constant * batch->dt;
    batch->half_chord[lane] = rates->half_chord;
    read_aim(world, batch, lane, cold, cold && cold->has_radius ? cold->radius : prefab->radius);
}

static bool can_enter(const struct world *world, const struct homing_batch *batch,
                      const struct projectile *p) {
    return batch->dt > INSTANT && record_is_line(world, p) && !p->queued &&
           flight_start(world, p) <= batch->time;
}

/* NULL if there is no such slot, or it has no cold record. */
static const struct projectile_cold *cold_in(const struct projectile_store *store, uint32_t slot) {
    return slot / PAGE_SLOTS < store->pages.count ? projectiles_cold(store, projectiles_at(store, slot)->cold)
                                                  : NULL;
}

/* Each record leads to a cold record, and that to a body, so each is asked for a few turns before the next.
 */
static void fetch_ahead(const struct world *world, const struct projectile *p) {
    const struct projectile_store *store = &world->state.projectiles;
    projectiles_fetch_ahead(store, p->slot + LANES);
    const struct projectile_cold *later = cold_in(store, p->slot + 14), *soon = cold_in(store, p->slot + 4);
    if (later) memory_prefetch(later, COLD_STEERING_BYTES);
    if (soon && soon->links[LINK_AIM].body)
        body_prefetch_path(bodies_at(&world->state.bodies, soon->links[LINK_AIM].body));
}

static void write_records(struct world *world, const struct homing_batch *batch, struct projectile *records,
                          uint64_t were_flying_out) {
    for (uint64_t bits = were_flying_out ^ batch->flying_out; bits; bits &= bits - 1)
        cold_of(world, &records[lowest_bit(bits)])->flying_out ^= true;
    for (uint64_t bits = batch->turned; bits && world->cache.projectile_index.is_built; bits &= bits - 1)
        projectile_index_note_change(world, &records[lowest_bit(bits)]);
}

/* A lane that is no member is still worked out, so it must hold numbers. */
static void fill_gaps(struct homing_batch *batch) {
    uint64_t groups = batch->members | batch->members >> 1;
    groups = ((groups | groups >> 2) & 0x1111111111111111U) * 0xf;
    for (uint64_t bits = groups & ~batch->members; bits; bits &= bits - 1) {
        unsigned lane = lowest_bit(bits);
        set_lane(batch->aim, lane, vec_zero());
        set_lane(batch->aim_velocity, lane, vec_zero());
        batch->speed[lane] = batch->speed_change[lane] = batch->navigation_seconds[lane] = 0;
        batch->half_chord[lane] = batch->size[lane] = 0;
    }
}

static void steer(const struct world *world, struct homing_batch *batch) {
#if !HAS_EXTENSIONS
    (void)world;
    batch->declined = batch->members;
#elif defined(SALVO_HAVE_AVX2)
    (world->env.catalog->uses_avx2 ? homing_steer_avx2 : homing_steer_portable)(batch);
#else
    (void)world;
    homing_steer_portable(batch);
#endif
}

uint64_t homing_tick_run(struct world *world, const struct open_air *air, size_t word, uint64_t *waiting) {
    struct page *page = world->state.projectiles.pages.items[word / PAGE_WORDS];
    struct projectile *records = &page->projectiles[word % PAGE_WORDS * HOMING_LANES];
    struct homing_batch batch;
    memset(&batch, 0, offsetof(struct homing_batch, aim));
    batch.page = page;
    batch.first_slot = word % PAGE_WORDS * HOMING_LANES;
    batch.air = air;
    batch.time = world->state.clock.step_start;
    batch.dt = world->state.clock.dt;

    struct rates rates = {0};
    uint64_t left_over = 0, bits = *waiting;
    for (; bits; bits &= bits - 1) {
        unsigned lane = lowest_bit(bits);
        struct projectile *p = &records[lane];
        if (!p->alive || p->unsteered) continue;
        fetch_ahead(world, p);
        const struct steering *steering = steering_of(world, p);
        if (!only_homes(world, p, steering)) break;
        if (steering != rates.steering) rates = rates_of(steering, batch.dt);
        if (can_enter(world, &batch, p))
            enter(world, &batch, lane, p, &rates);
        else
            left_over |= (uint64_t)1 << lane;
    }
    *waiting = bits;
    uint64_t were_flying_out = batch.flying_out;
    fill_gaps(&batch);
    steer(world, &batch);
    write_records(world, &batch, records, were_flying_out);
    return left_over | batch.declined;
}
