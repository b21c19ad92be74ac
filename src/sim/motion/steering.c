#include "sim/motion/steering.h"

#include "sim/motion/builtin_movement.h"
#include "sim/motion/flight_change.h"
#include "sim/motion/open_air_turn.h"
#include "sim/store/deferred.h"

static bool acts_on_every_tick(const struct world *world, const struct projectile *p) {
    const struct steering *steering = steering_of(world, p);
    return p->state == SALVO_FLYING && steering &&
           (steering->kind == STEERING_SCRIPT || movement_of(steering)->tick);
}

void steering_register(struct world *world, const struct projectile *p) {
    bool acts = acts_on_every_tick(world, p);
    projectiles_set_steered(&world->state.projectiles, p, acts);
    projectiles_set_traced(&world->state.projectiles, p, acts && kernel_of(world, p));
}

static inline unsigned next_timed_steering(const struct world *world, const struct projectile *p) {
    const struct prefab *prefab = prefab_of(world, p);
    unsigned last = p->last_timed_steering;
    if (last != NO_STEERING && prefab->steering_count == 1) return NO_STEERING;
    double after = last == NO_STEERING ? -1 : prefab->steerings[last].activation_delay;
    double soonest = INFINITY;
    unsigned next = NO_STEERING;
    for (unsigned i = 0; i < prefab->steering_count; i++) {
        double delay = prefab->steerings[i].activation_delay;
        if (delay > after && delay < soonest) {
            soonest = delay;
            next = i;
        }
    }
    return p->state == SALVO_RIGIDBODY ? NO_STEERING : next;
}

double steering_next_activation(const struct world *world, const struct projectile *p) {
    unsigned next = next_timed_steering(world, p);
    return next == NO_STEERING ? INFINITY : p->birth + prefab_of(world, p)->steerings[next].activation_delay;
}

static void begin_line(struct world *world, struct projectile *p, double now) {
    struct projectile_cold *cold = cold_of(world, p);
    if (!cold) return;
    cold->steering_began = now;
    cold->lift = (struct lift){.since = now};
    cold->flying_out = false;
}

static void take_over(struct world *world, struct projectile *p) {
    const struct steering *steering = steering_of(world, p);
    double now = flight_now(world, p);
    begin_line(world, p, now);
    p->unsteered = world->frame.stepping && acts_on_every_tick(world, p);
    if (movement_of(steering)->begin && p->state == SALVO_FLYING) {
        vector velocity = movement_of(steering)->begin(world, p, now);
        flight_restart(world, p, now, flight_position(world, p, now), velocity);
    } else {
        flight_bend(world, p, now);
    }
    if (p->lost_aim) steering_lose_target(world, p);
}

void steering_activate(struct world *world, struct projectile *p, unsigned index) {
    ASSERT(index == NO_STEERING || index < prefab_of(world, p)->steering_count);
    const struct prefab *prefab = prefab_of(world, p);
    const struct steering *previous = steering_of(world, p);
    if (movement_of(previous)->poses && p->cold) {
        double now = flight_now(world, p);
        flight_pose(world, p, now, flight_rotation(world, p, now), vec_zero());
        p->posed = !prefab->auto_rotate;
    }
    projectiles_drop_tuning(&world->state.projectiles, p);
    p->steering = (uint8_t)index;
    p->falling = false;
    steering_register(world, p);
    if (index != NO_STEERING && (p->watched || prefab->steerings[index].listens) &&
        world->env.hooks.steering_activated)
        world->env.hooks.steering_activated(world->env.hooks.context, projectile_id(p), index);
    /* The hook may have handed over to yet another. */
    if (p->steering == index) take_over(world, p);
}

void steering_activate_next(struct world *world, struct projectile *p) {
    p->last_timed_steering = (uint8_t)next_timed_steering(world, p);
    steering_activate(world, p, p->last_timed_steering);
}

void steering_launch(struct world *world, struct projectile *p) {
    if (steering_next_activation(world, p) > p->birth) return;
    bool chosen_by_script = p->steering != NO_STEERING;
    p->last_timed_steering = (uint8_t)next_timed_steering(world, p);
    if (!chosen_by_script) steering_activate(world, p, p->last_timed_steering);
}

bool steering_tune(struct world *world, struct projectile *p, const struct steering *values,
                   bool is_in_force) {
    struct projectile_cold *cold = cold_of(world, p);
    if (!cold->tuning)
        cold->tuning = pool_take(world->env.allocator, &world->state.projectiles.tunings, sizeof *values);
    if (!cold->tuning) return false;
    ((struct steering *)world->state.projectiles.tunings.items)[cold->tuning] = *values;
    steering_register(world, p);
    if (!is_in_force && !acts_on_every_tick(world, p)) flight_renew(world, p);
    return true;
}

static bool is_chasing(const struct world *world, const struct projectile *p) {
    return movement_of(steering_of(world, p))->arrives && p->state == SALVO_FLYING;
}

void steering_resume(const struct world *world, struct projectile *p) {
    if (world->frame.stepping && is_chasing(world, p)) p->unsteered = true;
}

void steering_note_new_aim(struct world *world, struct projectile *p) {
    if (!is_chasing(world, p)) return;
    begin_line(world, p, flight_now(world, p));
    flight_renew(world, p);
}

void steering_lose_target(struct world *world, struct projectile *p) {
    const struct steering *steering = steering_of(world, p);
    if (!steering || !movement_of(steering)->follows_aim || p->state != SALVO_FLYING) return;
    p->lost_aim = false;
    double now = flight_now(world, p);
    switch (steering->when_target_lost) {
    case LOSS_DESTROY: projectile_destroy(world, projectile_id(p)); break;
    case LOSS_EXPLODE: projectile_explode(world, projectile_id(p)); break;
    case LOSS_RESUME:
        flight_restart(world, p, now, flight_position(world, p, now),
                       vec_scale(cold_of(world, p)->course, steering_speed(world, p, steering)));
        break;
    case LOSS_STRAIGHT: steering_note_new_aim(world, p); break;
    }
}

/* `air` is NULL except at the start of a step. */
static void take_velocity(struct world *world, struct projectile *p, double time, vector velocity,
                          const struct open_air *air) {
    struct flight_block *block = projectiles_block(&world->state.projectiles, p->slot);
    double speed = vec_taxicab_length(velocity);
    if (air && line_is_bare(block, p) && !p->queued && !p->unsteered && speed >= SLOWEST_BARE_SPEED)
        open_air_turn(world, air, block, p, line_position(block, p, time), velocity, speed);
    else
        flight_restart(world, p, time, flight_position(world, p, time), velocity);
}

static void ask_script(struct world *world, struct projectile *p, double time, double dt,
                       const struct open_air *air) {
    if (!world->env.hooks.steer) return;
    unsigned asked = p->steering;
    vector velocity;
    defer_begin(world);
    if (world->env.hooks.steer(world->env.hooks.context, projectile_id(p), asked, dt, &velocity) &&
        p->steering == asked && p->state == SALVO_FLYING)
        take_velocity(world, p, time, velocity, air);
    defer_end(world);
}

void steering_tick(struct world *world, struct projectile *p) {
    p->unsteered = false;
    double time = flight_now(world, p);
    double dt =
        time == world->state.clock.step_start ? world->state.clock.dt : world->state.clock.step_end - time;
    if (dt <= INSTANT || !acts_on_every_tick(world, p)) return;
    p->quick_contacts = 0;
    const struct builtin_movement *movement = movement_of(steering_of(world, p));
    if (movement->tick)
        movement->tick(world, p, time, dt);
    else if (!kernel_tick(world, p, time, dt))
        ask_script(world, p, time, dt, NULL);
}

static void tick_at_start(struct world *world, struct projectile *p, const struct open_air *air) {
    const struct flight_block *block = projectiles_block(&world->state.projectiles, p->slot);
    const struct steering *steering = line_is_bare(block, p) ? steering_of(world, p) : NULL;
    if (steering && steering->kind == STEERING_SCRIPT && world->state.clock.dt > INSTANT &&
        block->start[p->slot % LANES] <= world->state.clock.step_start) {
        p->quick_contacts = 0;
        ask_script(world, p, world->state.clock.step_start, world->state.clock.dt, air);
    } else {
        steering_tick(world, p);
        open_air_spare(world, air, p);
    }
}

void steering_tick_all(struct world *world) {
    struct projectile_store *store = &world->state.projectiles;
    struct open_air air = open_air_measure(world);
    for (size_t word = 0; store->steered_count > 0 && word < store->pages.count * PAGE_WORDS; word++) {
        struct page *page = store->pages.items[word / PAGE_WORDS];
        uint64_t bits = page->steered[word % PAGE_WORDS] & ~page->traced[word % PAGE_WORDS];
        for (; bits; bits &= bits - 1) {
            struct projectile *p = &page->projectiles[word % PAGE_WORDS * 64 + (size_t)__builtin_ctzll(bits)];
            projectiles_fetch_ahead(store, p->slot);
            const struct projectile_cold *coming =
                store->colds.count > 0 ? projectiles_cold_ahead(store, p) : NULL;
            if (coming && coming->links[LINK_AIM].body)
                memory_prefetch(bodies_at(&world->state.bodies, coming->links[LINK_AIM].body),
                                offsetof(struct body, goal));
            /* One that a script has just launched or handed over is steered from the queue instead. */
            if (p->alive && !p->unsteered) tick_at_start(world, p, &air);
        }
    }
}

void steering_end_segment(struct world *world, struct projectile *p, double time) {
    const struct steering *steering = steering_of(world, p);
    vector position = flight_position(world, p, time);
    vector velocity = flight_velocity(world, p, time);
    if (movement_of(steering)->end_segment)
        velocity = movement_of(steering)->end_segment(world, p, time, velocity);
    flight_restart(world, p, time, position, velocity);
}
