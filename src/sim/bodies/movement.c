/* How bodies move. A motion changes only between steps, so within one it is known from end to end. */
#include "sim/flight/flight.h"

struct arc body_center_arc(const struct body *body, double time, double duration) {
    if (!body->moves) return (struct arc){.position = body_center(body, time)};
    struct arc arc = arc_from(&body->motion.arc, time - body->since);
    if (vec_is_zero(body->center)) return arc;
    arc.position = body_center(body, time);
    if (duration > INSTANT && !vec_is_zero(body->motion.spin))
        arc.velocity = vec_scale(vec_sub(body_center(body, time + duration), arc.position), 1 / duration);
    return arc;
}

static bool same_pose(const struct pose *a, const struct pose *b) {
    return vec_equal(a->position, b->position) && a->rotation.x == b->rotation.x &&
           a->rotation.y == b->rotation.y && a->rotation.z == b->rotation.z && a->rotation.w == b->rotation.w;
}

static void set_motion(struct world *world, struct body *body, struct motion motion) {
    bool moves = !vec_is_zero(motion.arc.velocity) || !vec_is_zero(motion.arc.acceleration) ||
                 !vec_is_zero(motion.spin);
    body->stirred |= moves || body->moves;
    body->motion = motion;
    body->since = world->timeline.now;
    body->moves = moves;
    sets_note_motion(&world->bodies, body);
}

static void coast_from(struct world *world, struct body *body, struct pose pose) {
    set_motion(world, body,
               (struct motion){{pose.position, body->velocity, vec_zero()}, pose.rotation, vec_zero()});
}

static void apply_change(struct world *world, struct body *body) {
    struct body_change *change = &body->change;
    bool jumps = body->life == BODY_ARRIVING;
    body->life = BODY_PRESENT;
    if (change->has_position || change->has_rotation || change->has_velocity) {
        struct pose old = body_pose(body, world->timeline.now);
        struct pose pose = {change->has_position ? body->next_pose.position : old.position,
                            change->has_rotation ? body->next_pose.rotation : old.rotation};
        if (change->has_velocity) body->velocity = body->next_velocity;
        change->has_position = change->has_rotation = change->has_velocity = false;
        if (!same_pose(&old, &pose)) {
            jumps = body->stirred = true;
            body->still_steps = 0;
        }
        coast_from(world, body, pose);
    }
    if (jumps) sets_file(&world->bodies, body);
}

void bodies_request_change(struct world *world, struct body *body) {
    struct bodies *bodies = &world->bodies;
    if (!body->restless) bodies->restless.items[bodies->restless.count++] = bodies_slot(bodies, body);
    body->restless = true;
    if (world->timeline.stepping) return;
    apply_change(world, body);
    links_body_jumped(world, body);
}

static void follow(struct world *world, struct body *proxy, const struct projectile *p) {
    double now = world->timeline.now;
    struct arc arc = flight_arc(world, p, now);
    struct arc old = body_motion(proxy, now).arc;
    if (vec_equal(arc.position, old.position) && vec_equal(arc.velocity, old.velocity) &&
        vec_equal(arc.acceleration, old.acceleration))
        return;
    set_motion(world, proxy, (struct motion){arc, quat_identity(), vec_zero()});
    if (proxy->life == BODY_PRESENT) sets_file(&world->bodies, proxy);
}

void bodies_follow_projectile(struct world *world, const struct projectile *p) {
    struct body *proxy = bodies_find(world, projectile_id(p));
    if (proxy) follow(world, proxy, p);
}

static struct body *restless_body(const struct bodies *bodies, size_t index) {
    return bodies_fetch_in_turn(bodies, bodies->restless.items, index, bodies->restless.count,
                                offsetof(struct body, user_id));
}

static bool is_alive(const struct body *body) {
    return body->life == BODY_PRESENT || body->life == BODY_ARRIVING;
}

void bodies_follow_projectiles(struct world *world) {
    for (size_t i = 0; world->bodies.has_had_proxies && i < world->bodies.restless.count; i++) {
        struct body *body = restless_body(&world->bodies, i);
        if (body->is_proxy && is_alive(body)) follow(world, body, fleet_at(&world->fleet, id_slot(body->id)));
    }
}

static void begin_sweep(struct world *world, struct body *body) {
    struct pose from = body_pose(body, world->timeline.now);
    struct pose to = {body->goal.position,
                      body->change.has_goal_rotation ? body->goal.rotation : from.rotation};
    double rate = 1 / world->timeline.dt;
    struct motion motion = {{from.position, vec_scale(vec_sub(to.position, from.position), rate), vec_zero()},
                            from.rotation,
                            vec_zero()};
    if (body->change.has_goal_rotation && !same_pose(&(struct pose){to.position, from.rotation}, &to))
        motion.spin = vec_scale(quat_to_turn(quat_multiply(to.rotation, quat_inverse(from.rotation))), rate);
    body->change.has_goal = false;
    body->sweeping = true;
    body->destination = to;
    set_motion(world, body, motion);
}

void bodies_begin_step(struct world *world) {
    struct bodies *bodies = &world->bodies;
    bool has_riders = false;
    struct still_ones still = {0};
    bodies->until = world->timeline.step_end;
    for (size_t i = 0; i < bodies->restless.count; i++) {
        struct body *body = restless_body(bodies, i);
        if (body->change.has_goal && world->timeline.dt > INSTANT) begin_sweep(world, body);
        body->still_steps = body->moves ? 0 : body->still_steps + (body->still_steps < STEPS_BEFORE_SETTLING);
        body->stirred = body->stirred && body->load_count > 0;
        has_riders |= body->stirred;
        if (!body->moves) sets_note_still(bodies, body, &still);
    }
    sets_settle(world, still);
    /* Only now may anything look at the sets, as every motion is known. */
    for (size_t i = 0; has_riders && i < bodies->restless.count; i++) {
        struct body *body = restless_body(bodies, i);
        if (body->stirred) links_body_moved(world, body);
        body->stirred = false;
    }
}

static bool needs_attention(const struct body *body) {
    return is_alive(body) && (body->moves || body->is_proxy || body->stirred || body->change.has_goal ||
                              body->filing[SET_LOOSE] != FILED_NOWHERE);
}

void bodies_end_step(struct world *world) {
    struct bodies *bodies = &world->bodies;
    size_t kept = 0;
    bodies->from = bodies->until;
    for (size_t i = 0; i < bodies->restless.count; i++) {
        struct body *body = restless_body(bodies, i);
        if (is_alive(body)) {
            if (body->sweeping) coast_from(world, body, body->destination);
            apply_change(world, body);
        }
        body->sweeping = body->sweeping && !is_alive(body);
        body->restless = needs_attention(body);
        if (body->restless) bodies->restless.items[kept++] = bodies->restless.items[i];
    }
    bodies->restless.count = kept;
    bodies_follow_projectiles(world);
}
