#include "sim/motion/body_motion.h"

#include "sim/motion/flight_change.h"
#include "sim/motion/posing.h"
#include "sim/motion/zone_motion.h"
#include "sim/space/body_index.h"
#include "sim/space/projectile_index.h"
#include "sim/store/links.h"
#include "sim/store/past.h"

#include <stdlib.h>

/* The next link that is another projectile's, since renewing a flight remakes all of its supports. */
static uint32_t next_of_another(const struct world *world, uint32_t number) {
    uint32_t next = link_at(world, number)->next;
    while (next && next / LINK_ROLES == number / LINK_ROLES)
        next = link_at(world, next)->next;
    return next;
}

void links_body_moved(struct world *world, struct body *body) {
    for (uint32_t number = body->first_link; number;) {
        struct projectile *p = link_holder(world, number);
        bool rests = number % LINK_ROLES != LINK_AIM && p->supported;
        number = rests ? next_of_another(world, number) : link_at(world, number)->next;
        if (rests) flight_renew(world, p);
    }
}

void links_body_jumped(struct world *world, const struct body *body) {
    if (!world->state.bodies.has_had_proxies || body->load_count == 0) return;
    for (uint32_t number = body->first_link; number; number = link_at(world, number)->next)
        bodies_follow_projectile(world, link_holder(world, number));
}

static bool same_pose(const struct pose *a, const struct pose *b) {
    return vec_equal(a->position, b->position) && quat_equal(a->rotation, b->rotation);
}

/* A new motion is written in place, between this and the next. Passing it whole would stall on each copy of
 * what was only just stored. */
static inline void before_motion(struct world *world, struct body *body, const struct pose *start,
                                 bool moves) {
    moves |= body->is_swinging;
    if (world->env.settings.history > 0 &&
        (moves || !same_pose(start, &(struct pose){body->motion.arc.position, body->motion.rotation})))
        history_note_change(world, body);
    body->stirred |= moves || body->moves;
    body->since = world->state.clock.now;
    body->moves = moves;
}

static inline void after_motion(struct world *world, struct body *body) {
    if (body->load_count > 0) projectile_index_drop(world);
    if (body->moves) sets_note_motion(world, body);
    if (body->zone) zone_note_motion(world, body);
}

static void set_motion(struct world *world, struct body *body, struct motion motion) {
    before_motion(world, body, &(struct pose){motion.arc.position, motion.rotation},
                  !vec_is_zero(motion.arc.velocity) || !vec_is_zero(motion.arc.acceleration) ||
                      !vec_is_zero(motion.spin));
    body->motion = motion;
    after_motion(world, body);
}

static inline void coast_from(struct world *world, struct body *body, const struct pose *pose) {
    before_motion(world, body, pose, !vec_is_zero(body->velocity));
    body->motion.arc.position = pose->position;
    body->motion.arc.velocity = body->velocity;
    body->motion.arc.acceleration = vec_zero();
    body->motion.rotation = pose->rotation;
    body->motion.spin = vec_zero();
    after_motion(world, body);
}

/* Most requests are only goals for the next step. */
static inline bool has_change(const struct body *body) {
    const struct body_change *change = &body->change;
    return (body->life != BODY_PRESENT) | change->has_position | change->has_rotation | change->has_velocity |
           change->has_shape | change->has_stance | change->rejoins;
}

static void apply_change(struct world *world, struct body *body) {
    struct body_change *change = &body->change;
    bool jumps = body->life == BODY_ARRIVING;
    if (jumps) body->unchanged_since = world->state.clock.now;
    body->life = BODY_PRESENT;
    if (change->has_shape || change->has_stance || change->rejoins) {
        history_note_change(world, body);
        posing_jump(world, body);
        projectile_index_drop(world);
        change->rejoins = false;
        jumps = body->stirred = true;
        body->still_steps = 0;
    }
    if (change->has_position || change->has_rotation || change->has_velocity) {
        struct pose old = body_pose(body, world->state.clock.now);
        struct pose pose = {change->has_position ? body->next_pose.position : old.position,
                            change->has_rotation ? body->next_pose.rotation : old.rotation};
        if (change->has_velocity) body->velocity = body->next_velocity;
        change->has_position = change->has_rotation = change->has_velocity = false;
        if (!same_pose(&old, &pose)) {
            jumps = body->stirred = true;
            body->still_steps = 0;
        }
        coast_from(world, body, &pose);
    }
    if (jumps) sets_insert(world, body);
}

void bodies_request_change(struct world *world, struct body *body) {
    ASSERT(body_is_live(body) && !is_predicting(world));
    struct body_store *bodies = &world->state.bodies;
    if (!body->active) bodies->active.items[bodies->active.count++] = bodies_slot(bodies, body);
    body->active = true;
    if (!has_change(body) && body->load_count == 0) return;
    bool was_past = present_enter(world);
    /* A zone begins and moves at an exact time, since nothing rests on one. */
    if (!world->frame.stepping || (body->zone && !body->sweeping)) {
        apply_change(world, body);
        links_body_jumped(world, body);
    }
    present_leave(world, was_past);
}

static void follow(struct world *world, struct body *proxy, const struct projectile *p) {
    double now = world->state.clock.now;
    struct arc arc = flight_arc(world, p, now);
    struct arc old = body_motion(proxy, now).arc;
    if (vec_equal(arc.position, old.position) && vec_equal(arc.velocity, old.velocity) &&
        vec_equal(arc.acceleration, old.acceleration))
        return;
    set_motion(world, proxy, (struct motion){arc, quat_identity(), vec_zero()});
    if (proxy->life == BODY_PRESENT) sets_insert(world, proxy);
}

void bodies_follow_projectile(struct world *world, const struct projectile *p) {
    struct body *proxy = bodies_find(world, projectile_id(p));
    if (proxy) follow(world, proxy, p);
}

static inline struct body *active_body(const struct body_store *bodies, size_t index) {
    return bodies_fetch_in_turn(bodies, bodies->active.items, index, bodies->active.count,
                                BODY_WALKING_BYTES);
}

static int by_slot(const void *left, const void *right) {
    uint32_t a = *(const uint32_t *)left, b = *(const uint32_t *)right;
    return (a > b) - (a < b);
}

/* The order decides how a hitbox that rides on another follows it, and is that of the history's pages. Which
 * still bodies are listed depends on the index, which a load rebuilds, so the order of joining must not
 * count. */
static void sort_active(struct world *world) {
    struct body_store *bodies = &world->state.bodies;
    if (!bodies->has_had_proxies && world->env.settings.history == 0) return;
    for (size_t i = 1; i < bodies->active.count; i++) {
        if (bodies->active.items[i - 1] < bodies->active.items[i]) continue;
        qsort(bodies->active.items, bodies->active.count, sizeof *bodies->active.items, by_slot);
        return;
    }
}

void bodies_follow_projectiles(struct world *world) {
    sort_active(world);
    for (size_t i = 0; world->state.bodies.has_had_proxies && i < world->state.bodies.active.count; i++) {
        struct body *body = active_body(&world->state.bodies, i);
        if (body->is_proxy && body_is_live(body))
            follow(world, body, projectiles_at(&world->state.projectiles, id_slot(body->id)));
    }
}

static void begin_sweep(struct world *world, struct body *body) {
    double rate = 1 / world->state.clock.dt;
    body->destination = body->goal;
    body->change.has_goal = false;
    body->sweeping = true;
    body->turning = body->change.has_goal_rotation;
    struct pose from = body_pose(body, world->state.clock.now);
    vector velocity = vec_scale(vec_sub(body->goal, from.position), rate), spin = vec_zero();
    if (body->turning) body->destination_rotation = body->goal_rotation;
    if (body->turning && !quat_equal(from.rotation, body->goal_rotation))
        spin = vec_scale(quat_to_turn(quat_multiply(body->goal_rotation, quat_inverse(from.rotation))), rate);
    before_motion(world, body, &from, !vec_is_zero(velocity) || !vec_is_zero(spin));
    body->motion.arc.position = from.position;
    body->motion.arc.velocity = velocity;
    body->motion.arc.acceleration = vec_zero();
    body->motion.rotation = from.rotation;
    body->motion.spin = spin;
    after_motion(world, body);
}

static void begin_moves(struct world *world, struct body *body) {
    bool swings = body->change.has_stance_goal;
    if (swings) {
        history_note_change(world, body);
        posing_begin_swing(world, body);
    }
    if (body->change.has_goal)
        begin_sweep(world, body);
    else if (swings)
        set_motion(world, body, body_motion(body, world->state.clock.now));
}

static void end_sweep(struct world *world, struct body *body) {
    coast_from(world, body,
               &(struct pose){body->destination,
                              body->turning ? body->destination_rotation : body->motion.rotation});
}

static void end_moves(struct world *world, struct body *body) {
    bool swung = body->is_posed && body->posture.destination;
    if (swung) posing_end_swing(world, body);
    if (body->sweeping)
        end_sweep(world, body);
    else if (swung)
        set_motion(world, body, body_motion(body, world->state.clock.now));
}

/* Most of a crowd are moved without turning, have no velocity of their own, and carry nothing. These two do
 * for such a body all that the step's passes would, within BODY_WALKING_BYTES. False for any other. */
static inline bool begin_walk(struct world *world, struct body *body, double rate) {
    const struct body_change *change = &body->change;
    if (!change->has_goal || change->has_goal_rotation || change->has_stance_goal || body->moves ||
        body->is_swinging || (body->load_count | body->zone))
        return false;
    vector velocity = vec_scale(vec_sub(body->goal, body->motion.arc.position), rate);
    if (vec_taxicab_length(velocity) == 0) return false;
    body->change.has_goal = body->turning = body->stirred = false;
    body->sweeping = body->moves = body->was_stirred = true;
    body->still_steps = 0;
    body->since = world->state.clock.now;
    body->destination = body->goal;
    body->motion.arc.velocity = velocity;
    sets_note_velocity(world, body);
    return true;
}

static inline bool end_walk(struct world *world, struct body *body) {
    if (!body->sweeping || !body->moves || body->turning || body->is_posed ||
        (body->load_count | body->zone) || has_change(body) || vec_taxicab_length(body->velocity) != 0)
        return false;
    body->sweeping = body->moves = body->was_stirred = false;
    body->stirred = true;
    body->since = world->state.clock.now;
    body->motion.arc.position = body->destination;
    body->motion.arc.velocity = body->velocity;
    return true;
}

void bodies_begin_step(struct world *world) {
    struct body_store *bodies = &world->state.bodies;
    bool has_riders = false;
    struct still_ones still = {0};
    world->cache.index.until = world->state.clock.step_end;
    sort_active(world);
    bool may_walk = world->env.settings.history == 0 && world->state.clock.dt > INSTANT;
    double rate = may_walk ? 1 / world->state.clock.dt : 0;
    for (size_t i = 0; i < bodies->active.count; i++) {
        struct body *body = active_body(bodies, i);
        if (may_walk && begin_walk(world, body, rate)) continue;
        if (world->state.clock.dt > INSTANT) begin_moves(world, body);
        body->still_steps = body->moves ? 0 : body->still_steps + (body->still_steps < STEPS_BEFORE_SETTLING);
        body->was_stirred = body->stirred;
        body->stirred = body->stirred && body->load_count > 0;
        has_riders |= body->stirred;
        if (!body->moves) sets_note_still(world, body, &still);
    }
    sets_settle(world, still);
    /* Only now may anything look at the sets, as every motion is known. */
    for (size_t i = 0; has_riders && i < bodies->active.count; i++) {
        struct body *body = active_body(bodies, i);
        if (body->stirred) links_body_moved(world, body);
        body->stirred = false;
    }
}

static bool needs_attention(const struct body *body) {
    return body_is_live(body) && (body->moves || body->is_proxy || body->stirred || body->change.has_goal ||
                                  body->change.has_stance_goal || body->membership[SET_MOVING] != NOT_IN_SET);
}

void bodies_end_step(struct world *world) {
    struct body_store *bodies = &world->state.bodies;
    size_t kept = 0;
    world->cache.index.from = world->cache.index.until;
    for (size_t i = 0; i < bodies->active.count; i++) {
        struct body *body = active_body(bodies, i);
        if (world->env.settings.history == 0 && end_walk(world, body)) {
            bodies->active.items[kept++] = bodies->active.items[i];
            continue;
        }
        if (body_is_live(body)) {
            end_moves(world, body);
            if (has_change(body)) apply_change(world, body);
        }
        body->sweeping = body->sweeping && !body_is_live(body);
        body->was_stirred = false;
        body->active = needs_attention(body);
        if (body->active) bodies->active.items[kept++] = bodies->active.items[i];
    }
    bodies->active.count = kept;
    bodies_follow_projectiles(world);
}

void bodies_enter(struct world *world, struct body *body) {
    body->change.has_velocity = !body->is_proxy;
    body->next_velocity = body->velocity;
    bodies_request_change(world, body);
}
