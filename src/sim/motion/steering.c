#include "sim/motion/steering.h"

#include "base/compiler.h"
#include "sim/motion/builtin_movement.h"
#include "sim/motion/flight_change.h"
#include "sim/motion/homing_batch.h"
#include "sim/motion/layers.h"
#include "sim/motion/open_air_turn.h"
#include "sim/motion/page_tasks.h"
#include "sim/store/deferred.h"

enum {
    FEWEST_FOR_THREADS = 2048
};

static bool reacts(const struct steering *steering) {
    return steering && (steering->kind == STEERING_SCRIPT || movement_of(steering)->tick);
}

static steering_set reacting_layers(const struct world *world, const struct projectile *p) {
    steering_set found = 0;
    for (steering_set left = layers_acting(world, p); left; left &= left - 1)
        if (reacts(&prefab_of(world, p)->steerings[first_steering(left)])) found |= left & -left;
    return found;
}

static bool acts_on_every_tick(const struct world *world, const struct projectile *p) {
    return p->state == SALVO_FLYING && (reacts(steering_of(world, p)) || reacting_layers(world, p));
}

void steering_register(struct world *world, const struct projectile *p) {
    bool acts = acts_on_every_tick(world, p);
    projectiles_set_steered(&world->state.projectiles, p, acts);
    projectiles_set_traced(&world->state.projectiles, p,
                           acts && kernel_of(world, p) && !reacting_layers(world, p));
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
        /* Of those that are due together, the one that takes over stands for the layers too. */
        bool outranks = next != NO_STEERING && delay == soonest && prefab->steerings[next].layered;
        if (delay > after && (delay < soonest || outranks)) {
            soonest = delay;
            next = i;
        }
    }
    return p->state == SALVO_RIGIDBODY ? NO_STEERING : next;
}

double steering_next_activation(const struct world *world, const struct projectile *p) {
    unsigned next = next_timed_steering(world, p);
    return next == NO_STEERING ? INFINITY
                               : time_at_age(world, p, prefab_of(world, p)->steerings[next].activation_delay);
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

static void begin_layers(struct world *world, struct projectile *p, steering_set layers) {
    /* The short cuts for bare lines know nothing of layers. */
    need_cold(world, p);
    steering_register(world, p);
    for (; layers && world->env.hooks.steering_activated; layers &= layers - 1)
        if (prefab_of(world, p)->steerings[first_steering(layers)].listens)
            world->env.hooks.steering_activated(world->env.hooks.context, projectile_id(p),
                                                first_steering(layers));
    double now = flight_now(world, p);
    /* An active steering that reacts has had its turn for this step, so the layers wait for the next. */
    if (!reacts(steering_of(world, p))) p->unsteered = world->frame.stepping && acts_on_every_tick(world, p);
    steering_resume(world, p);
    flight_bend(world, p, now);
    if (p->lost_aim) steering_lose_target(world, p);
}

static void activate_next(struct world *world, struct projectile *p, bool may_take_over) {
    unsigned next = p->last_timed_steering = (uint8_t)next_timed_steering(world, p);
    if (may_take_over && (next == NO_STEERING || !prefab_of(world, p)->steerings[next].layered))
        steering_activate(world, p, next);
    steering_set layers = prefab_of(world, p)->layers ? layers_just_due(world, p) : 0;
    if (layers) begin_layers(world, p, layers);
}

void steering_activate_next(struct world *world, struct projectile *p) {
    activate_next(world, p, true);
}

/* All that activate_next does for the usual shot, which only falls and has no script that hears of it. */
static bool begin_lone_fall(struct world *world, struct projectile *p) {
    const struct prefab *prefab = prefab_of(world, p);
    const struct steering *steering = prefab->steerings;
    if (prefab->steering_count != 1 || steering->kind != STEERING_GRAVITY ||
        steering->activation_delay != 0 || steering->layered || steering->listens || p->watched ||
        !record_is_bare(p) || p->steering != NO_STEERING || p->falling || p->lost_aim)
        return false;
    p->last_timed_steering = p->steering = 0;
    flight_bend(world, p, flight_now(world, p));
    return true;
}

void steering_launch(struct world *world, struct projectile *p) {
    if (begin_lone_fall(world, p)) return;
    if (steering_next_activation(world, p) > p->birth) return;
    bool chosen_by_script = p->steering != NO_STEERING;
    activate_next(world, p, !chosen_by_script);
}

static bool tune_active(struct world *world, const struct projectile *p, const struct steering *values) {
    struct projectile_cold *cold = cold_of(world, p);
    if (!cold->tuning)
        cold->tuning = pool_take(world->env.allocator, &world->state.projectiles.tunings, sizeof *values);
    if (!cold->tuning) return false;
    ((struct steering *)world->state.projectiles.tunings.items)[cold->tuning] = *values;
    return true;
}

bool steering_tune(struct world *world, struct projectile *p, const struct steering *values,
                   bool is_in_force) {
    if (!(values->layered ? layer_tune(world, p, values) : tune_active(world, p, values))) return false;
    steering_register(world, p);
    if (!is_in_force && !(reacts(values) && acts_on_every_tick(world, p))) flight_renew(world, p);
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

static void react_to_loss(struct world *world, struct projectile *p, const struct steering *steering) {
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

void steering_lose_target(struct world *world, struct projectile *p) {
    defer_begin(world);
    react_to_loss(world, p, steering_of(world, p));
    for (steering_set layers = layers_acting(world, p); layers; layers &= layers - 1)
        react_to_loss(world, p, layer_values(world, p, first_steering(layers)));
    defer_end(world);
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

static void ask_script(struct world *world, struct projectile *p, unsigned asked, double time, double dt,
                       const struct open_air *air) {
    if (!world->env.hooks.steer) return;
    unsigned active = p->steering;
    double scale = time_scale_of(world, p);
    vector velocity;
    defer_begin(world);
    if (world->env.hooks.steer(world->env.hooks.context, projectile_id(p), asked, dt * scale, &velocity) &&
        p->steering == active && p->state == SALVO_FLYING)
        take_velocity(world, p, time, vec_scale(velocity, scale), air);
    defer_end(world);
}

static void react(struct world *world, struct projectile *p, const struct steering *steering, unsigned index,
                  double time, double dt) {
    if (movement_of(steering)->tick)
        movement_of(steering)->tick(world, p, steering, time, dt);
    else if (!kernel_tick(world, p, steering->kernel, time, dt))
        ask_script(world, p, index, time, dt, NULL);
}

/* Each takes the velocity that the one before has left. Part of the way through a step, those that began
 * earlier have had their turn for all of it. */
static void react_in_layers(struct world *world, struct projectile *p, double time, double dt,
                            bool is_again) {
    steering_set layers = reacting_layers(world, p);
    defer_begin(world);
    if (reacts(steering_of(world, p))) react(world, p, steering_of(world, p), p->steering, time, dt);
    for (; layers; layers &= layers - 1) {
        unsigned index = first_steering(layers);
        const struct steering *layer = layer_values(world, p, index);
        bool has_had_turn = is_again && time_at_age(world, p, layer->activation_delay) < time - INSTANT;
        if (!has_had_turn && p->state == SALVO_FLYING && layers_acting(world, p) >> index & 1)
            react(world, p, layer, index, time, dt);
    }
    defer_end(world);
}

void steering_tick(struct world *world, struct projectile *p) {
    bool was_unsteered = p->unsteered;
    p->unsteered = false;
    double time = flight_now(world, p);
    double dt =
        time == world->state.clock.step_start ? world->state.clock.dt : world->state.clock.step_end - time;
    if (dt <= INSTANT || !acts_on_every_tick(world, p)) return;
    p->quick_contacts = 0;
    if (prefab_of(world, p)->layers)
        react_in_layers(world, p, time, dt, was_unsteered && time > world->state.clock.step_start);
    else
        react(world, p, steering_of(world, p), p->steering, time, dt);
}

static void tick_alone(struct world *world, struct projectile *p, const struct open_air *air) {
    steering_tick(world, p);
    open_air_spare(world, air, p);
}

static void tick_each_alone(struct world *world, const struct open_air *air, size_t word, uint64_t bits) {
    for (; bits; bits &= bits - 1)
        tick_alone(world, projectiles_at(&world->state.projectiles, (uint32_t)word * 64 + lowest_bit(bits)),
                   air);
}

static void tick_at_start(struct world *world, struct projectile *p, const struct steering *steering,
                          const struct open_air *air) {
    const struct flight_block *block = projectiles_block(&world->state.projectiles, p->slot);
    if (steering && steering->kind == STEERING_SCRIPT && line_is_bare(block, p) &&
        world->state.clock.dt > INSTANT && block->start[p->slot % LANES] <= world->state.clock.step_start) {
        p->quick_contacts = 0;
        ask_script(world, p, p->steering, world->state.clock.step_start, world->state.clock.dt, air);
    } else {
        tick_alone(world, p, air);
    }
}

/* Those that are steered on every tick, but not by a kernel. */
static uint64_t untraced_bits(const struct projectile_store *store, size_t word) {
    const struct page *page = store->pages.items[word / PAGE_WORDS];
    return page->steered[word % PAGE_WORDS] & ~page->traced[word % PAGE_WORDS];
}

static void tick_word(struct world *world, const struct open_air *air, size_t word) {
    struct projectile_store *store = &world->state.projectiles;
    struct projectile *records = projectiles_at(store, (uint32_t)word * 64);
    for (uint64_t bits = untraced_bits(store, word); bits;) {
        struct projectile *p = &records[lowest_bit(bits)];
        /* One that a script has just launched or handed over is steered from the queue instead. */
        bool is_due = p->alive && !p->unsteered;
        const struct steering *steering = is_due ? steering_of(world, p) : NULL;
        if (only_homes(world, p, steering)) {
            tick_each_alone(world, air, word, homing_tick_run(world, air, word, &bits));
            continue;
        }
        bits &= bits - 1;
        projectiles_fetch_ahead(store, p->slot);
        const struct projectile_cold *coming =
            store->colds.count > 0 ? projectiles_cold_ahead(store, p) : NULL;
        if (coming && coming->links[LINK_AIM].body)
            body_prefetch_path(bodies_at(&world->state.bodies, coming->links[LINK_AIM].body));
        if (is_due) tick_at_start(world, p, steering, air);
    }
}

struct homing_pass {
    struct world *world;
    const struct open_air *air;
    size_t first_scripted[MOST_PAGE_TASKS]; /* Each task's first page where a script may run, or SIZE_MAX. */
};

static void find_scripted(void *data, struct page_range range) {
    struct homing_pass *pass = data;
    const struct projectile_store *store = &pass->world->state.projectiles;
    pass->first_scripted[range.task] = SIZE_MAX;
    for (size_t word = range.first * PAGE_WORDS; word < range.end * PAGE_WORDS; word++) {
        for (uint64_t bits = untraced_bits(store, word); bits; bits &= bits - 1) {
            const struct projectile *p = projectiles_at(store, (uint32_t)word * 64 + lowest_bit(bits));
            const struct prefab *prefab = prefab_of(pass->world, p);
            if (p->steering != NO_STEERING && !prefab->layers &&
                prefab->steerings[p->steering].kind == STEERING_HOMING)
                continue;
            pass->first_scripted[range.task] = word / PAGE_WORDS;
            return;
        }
    }
}

static void home_pages(void *data, struct page_range range) {
    const struct homing_pass *pass = data;
    const struct projectile_store *store = &pass->world->state.projectiles;
    for (size_t word = range.first * PAGE_WORDS; word < range.end * PAGE_WORDS; word++) {
        uint64_t bits = untraced_bits(store, word);
        uint64_t left_over = bits ? homing_tick_run(pass->world, pass->air, word, &bits) : 0;
        store->pages.items[word / PAGE_WORDS]->left_over[word % PAGE_WORDS] = left_over | bits;
    }
}

/* A script can change any projectile, so threads take only the pages before the first in which anything but
 * homing is steered. Returns how many that is. */
static size_t home_on_threads(struct world *world, const struct open_air *air) {
    const struct projectile_store *store = &world->state.projectiles;
    size_t page_count = store->pages.count, task_count = page_tasks_count(world, page_count);
    if (task_count == 1 || store->steered_count - store->traced_count < FEWEST_FOR_THREADS) return 0;
    struct homing_pass pass = {world, air, {0}};
    page_tasks_run(world, page_count, find_scripted, &pass);
    for (size_t task = 0; task < task_count; task++)
        if (pass.first_scripted[task] < page_count) page_count = pass.first_scripted[task];
    page_tasks_run(world, page_count, home_pages, &pass);
    for (size_t word = 0; word < page_count * PAGE_WORDS; word++) {
        uint64_t *left_over = &store->pages.items[word / PAGE_WORDS]->left_over[word % PAGE_WORDS];
        tick_each_alone(world, air, word, *left_over);
        *left_over = 0;
    }
    return page_count;
}

void steering_tick_all(struct world *world) {
    const struct projectile_store *store = &world->state.projectiles;
    if (store->steered_count == store->traced_count) return;
    struct open_air air = open_air_measure(world);
    for (size_t word = home_on_threads(world, &air) * PAGE_WORDS; word < store->pages.count * PAGE_WORDS;
         word++)
        tick_word(world, &air, word);
}

void steering_end_segment(struct world *world, struct projectile *p, double time) {
    const struct steering *steering = steering_of(world, p);
    vector position = flight_position(world, p, time);
    vector velocity = flight_velocity(world, p, time);
    if (movement_of(steering)->end_segment)
        velocity = movement_of(steering)->end_segment(world, p, time, velocity);
    flight_restart(world, p, time, position, velocity);
}
