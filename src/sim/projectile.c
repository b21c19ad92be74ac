#include "sim/projectile.h"

#include "sim/motion/aim.h"
#include "sim/motion/bare_line.h"
#include "sim/motion/flight_change.h"
#include "sim/motion/riding.h"
#include "sim/motion/steering.h"
#include "sim/rules/sides.h"
#include "sim/space/body_index.h"
#include "sim/store/check.h"
#include "sim/store/links.h"
#include "sim/store/marks.h"
#include "sim/store/past.h"

static struct projectile *at(const struct world *world, salvo_id projectile) {
    ASSERT(projectiles_find(&world->state.projectiles, projectile));
    return projectiles_at(&world->state.projectiles, id_slot(projectile));
}

bool projectile_is_alive(const struct world *world, salvo_id projectile) {
    return projectiles_find(&world->state.projectiles, projectile) != NULL;
}

uint32_t projectile_prefab(const struct world *world, salvo_id projectile) {
    return at(world, projectile)->prefab;
}

vector projectile_position(const struct world *world, salvo_id projectile) {
    const struct projectile *p = at(world, projectile);
    return flight_position(world, p, flight_now(world, p));
}

vector projectile_velocity(const struct world *world, salvo_id projectile) {
    const struct projectile *p = at(world, projectile);
    const struct flight_block *block = projectiles_block(&world->state.projectiles, p->slot);
    if (line_is_bare(block, p)) return line_velocity(block, p);
    return vec_scale(flight_velocity(world, p, flight_now(world, p)), 1 / time_scale_of(world, p));
}

vector projectile_forward(const struct world *world, salvo_id projectile) {
    const struct projectile *p = at(world, projectile);
    return flight_forward(world, p, flight_now(world, p));
}

double projectile_age(const struct world *world, salvo_id projectile) {
    const struct projectile *p = at(world, projectile);
    const struct moment *other = other_moment(world, p);
    return greater(0, age_at(world, p, other ? other->clock.shown : world->state.clock.shown));
}

unsigned projectile_generation(const struct world *world, salvo_id projectile) {
    return at(world, projectile)->lineage;
}

uint64_t projectile_serial(const struct world *world, salvo_id projectile) {
    return at(world, projectile)->serial;
}

unsigned projectile_steering(const struct world *world, salvo_id projectile) {
    const struct projectile *p = at(world, projectile);
    return p->state == SALVO_RIGIDBODY || p->falling ? NO_STEERING : p->steering;
}

salvo_id projectile_aim_target(const struct world *world, salvo_id projectile) {
    const struct body *aim = link_body(world, at(world, projectile), LINK_AIM);
    return aim ? aim->id : 0;
}

salvo_id projectile_carrier(const struct world *world, salvo_id projectile) {
    const struct projectile *p = at(world, projectile);
    return p->state == SALVO_ATTACHED ? link_body(world, p, LINK_SUPPORT)->id : 0;
}

void projectile_read(const struct world *world, salvo_id projectile, salvo_projectile_info *info) {
    const struct projectile *p = at(world, projectile);
    const struct body *aim = link_body(world, p, LINK_AIM);
    double now = flight_now(world, p);
    struct arc path = {0};
    bool has_aim = aim_path(world, p, now, 0, &path);
    *info = (salvo_projectile_info){
        .prefab = prefab_of(world, p)->definition,
        .state = (salvo_projectile_state)p->state,
        .position = flight_position(world, p, now),
        .velocity = vec_scale(flight_velocity(world, p, now), 1 / time_scale_of(world, p)),
        .time_scale = time_scale_of(world, p),
        .rotation = flight_rotation(world, p, now),
        .age = projectile_age(world, projectile),
        .collision_radius = flight_radius(world, p),
        .max_life_time = flight_life_time(world, p),
        .owner = p->owner,
        .aim = aim ? aim->id : 0,
        .aim_point = path.position,
        .has_aim_point = has_aim,
        .team = text_of(world, p->team),
        .user_id = p->user_id,
        .damage_scale = damage_scale_of(world, p)};
}

static salvo_status find(struct world *world, salvo_id projectile, struct projectile **p) {
    *p = projectiles_find(&world->state.projectiles, projectile);
    if (*p) return SALVO_OK;
    return report_gone(world, "projectile");
}

static salvo_status give_cold(struct world *world, struct projectile *p) {
    if (projectiles_need_cold(world->env.allocator, &world->state.projectiles, p)) return SALVO_OK;
    return error_out_of_memory(error_of(world));
}

/* Declares `p`, and returns unless it may be changed. */
#define FIND_TO_CHANGE(p)                                                                                    \
    struct projectile *p = NULL;                                                                             \
    TRY(find(world, projectile, &(p)));                                                                      \
    if (!may_change(world, p)) return SALVO_OK

static void note_teleport(struct projectile_cold *cold, vector from, vector to) {
    if (cold->has_teleported)
        cold->range_between_teleports += vec_distance(cold->last_teleport_to, from);
    else
        cold->first_teleport_from = from;
    cold->last_teleport_to = to;
    cold->has_teleported = true;
}

double projectile_range(const struct world *world, salvo_id projectile, vector launch_point, vector point) {
    const struct projectile_cold *cold = cold_of(world, at(world, projectile));
    if (!cold || !cold->has_teleported) return vec_distance(launch_point, point);
    return vec_distance(launch_point, cold->first_teleport_from) + cold->range_between_teleports +
           vec_distance(cold->last_teleport_to, point);
}

salvo_status projectile_set_position(struct world *world, salvo_id projectile, vector position) {
    TRY(check_coordinates(error_of(world), "position", position));
    FIND_TO_CHANGE(p);
    TRY(give_cold(world, p));
    double now = flight_now(world, p);
    note_teleport(cold_of(world, p), flight_position(world, p, now), position);
    if (p->state == SALVO_ATTACHED) {
        struct motion seat = flight_seat(world, p, now);
        cold_of(world, p)->attached_at =
            pose_to_local(&(struct pose){seat.arc.position, seat.rotation}, position);
    }
    struct encounter *encounter = frame_encounter(&world->frame, p);
    if (encounter) encounter->position_set = true;
    flight_restart(world, p, now, position, flight_velocity(world, p, now));
    return SALVO_OK;
}

static void change_velocity(struct world *world, struct projectile *p, vector velocity) {
    if (p->state == SALVO_ATTACHED) flight_let_go(world, p);
    if (p->state == SALVO_STOPPED) flight_set_state(world, p, SALVO_FLYING);
    struct encounter *encounter = frame_encounter(&world->frame, p);
    if (encounter) encounter->velocity_set = true;
    double now = flight_now(world, p);
    flight_restart(world, p, now, flight_position(world, p, now), velocity);
}

salvo_status projectile_set_velocity(struct world *world, salvo_id projectile, vector velocity) {
    TRY(check_coordinates(error_of(world), "velocity", velocity));
    FIND_TO_CHANGE(p);
    change_velocity(world, p, vec_scale(velocity, time_scale_of(world, p)));
    return SALVO_OK;
}

salvo_status projectile_set_rotation(struct world *world, salvo_id projectile, quaternion rotation) {
    TRY(check_quaternion(error_of(world), "rotation", rotation, &rotation));
    FIND_TO_CHANGE(p);
    TRY(give_cold(world, p));
    double now = flight_now(world, p);
    double speed = vec_length(flight_velocity(world, p, now));
    bool was_posed = p->posed;
    if (!was_posed && flight_is_free(p) && speed > 0)
        change_velocity(world, p, vec_scale(quat_forward(rotation), speed));
    flight_pose(world, p, now, rotation, vec_zero());
    p->posed = was_posed;
    if (prefab_of(world, p)->shape) flight_look_again(world, p);
    return SALVO_OK;
}

salvo_status projectile_set_forward(struct world *world, salvo_id projectile, vector forward) {
    TRY(check_direction(error_of(world), "forward", forward, &forward));
    return projectile_set_rotation(world, projectile, quat_look(forward, world->env.settings.up));
}

salvo_status projectile_set_owner(struct world *world, salvo_id projectile, salvo_id owner) {
    FIND_TO_CHANGE(p);
    if (owner && prefab_of(world, p)->hits_owner) {
        TRY(give_cold(world, p));
        uint32_t *passing = &cold_of(world, p)->passing;
        if (!marks_contain(&world->state.projectiles, *passing, owner) &&
            !marks_add(world->env.allocator, &world->state.projectiles, passing, owner, true))
            return error_out_of_memory(error_of(world));
    }
    bool is_new = p->owner != owner;
    p->owner = owner;
    flight_look_again(world, p);
    if (is_new) sides_announce_change(world, p, NULL);
    return SALVO_OK;
}

salvo_status projectile_set_team(struct world *world, salvo_id projectile, const char *team) {
    FIND_TO_CHANGE(p);
    name_id name = 0;
    TRY(catalog_name(world->env.catalog, team, &name));
    bool is_new = p->team != name;
    p->team = name;
    struct body *proxy = bodies_find(world, projectile);
    if (proxy) {
        proxy->team = name;
        sets_note_team(world, proxy);
    }
    flight_look_again(world, p);
    if (is_new) sides_announce_change(world, p, proxy);
    return SALVO_OK;
}

salvo_status projectile_set_radius(struct world *world, salvo_id projectile, double radius) {
    TRY(check_range(error_of(world), "collisionRadius", radius, 0, MAX_MAGNITUDE));
    FIND_TO_CHANGE(p);
    TRY(give_cold(world, p));
    cold_of(world, p)->has_radius = true;
    cold_of(world, p)->radius = radius;
    flight_renew(world, p);
    return SALVO_OK;
}

salvo_status projectile_set_life_time(struct world *world, salvo_id projectile, double seconds) {
    TRY(check_range(error_of(world), "maxLifeTime", seconds, 0, INFINITY));
    FIND_TO_CHANGE(p);
    TRY(give_cold(world, p));
    cold_of(world, p)->has_life_time = true;
    cold_of(world, p)->life_time = seconds;
    flight_look_again(world, p);
    return SALVO_OK;
}

salvo_status projectile_add_acceleration(struct world *world, salvo_id projectile, vector acceleration) {
    TRY(check_coordinates(error_of(world), "acceleration", acceleration));
    FIND_TO_CHANGE(p);
    TRY(give_cold(world, p));
    vector sum = vec_add(cold_of(world, p)->standing_acceleration, acceleration);
    TRY(check_coordinates(error_of(world), "the standing acceleration", sum));
    cold_of(world, p)->standing_acceleration = sum;
    flight_renew(world, p);
    return SALVO_OK;
}

salvo_status projectile_set_aim(struct world *world, salvo_id projectile, salvo_id target,
                                const vector *point) {
    struct projectile *p = NULL;
    TRY(find(world, projectile, &p));
    return aim_change(world, p, target, point);
}

salvo_status projectile_set_steering(struct world *world, salvo_id projectile, unsigned steering) {
    FIND_TO_CHANGE(p);
    if (steering != NO_STEERING && steering >= prefab_of(world, p)->steering_count)
        return error_set(error_of(world), SALVO_ERROR_ARGUMENT, "projectile '%s' has no steering number %u",
                         prefab_of(world, p)->name, steering + 1);
    if (steering != NO_STEERING && prefab_of(world, p)->steerings[steering].layered)
        return error_set(error_of(world), SALVO_ERROR_ARGUMENT,
                         "a layered steering cannot take over: it acts on top of the active one");
    if (p->state == SALVO_RIGIDBODY || flight_is_ray(world, p)) return SALVO_OK;
    defer_begin(world);
    steering_activate(world, p, steering);
    defer_end(world);
    return SALVO_OK;
}

salvo_status projectile_tune_steering(struct world *world, salvo_id projectile, const struct steering *values,
                                      bool is_in_force) {
    FIND_TO_CHANGE(p);
    if (p->steering == NO_STEERING && !values->layered) return SALVO_OK;
    TRY(give_cold(world, p));
    return steering_tune(world, p, values, is_in_force) ? SALVO_OK : error_out_of_memory(error_of(world));
}

static bool rides_on(const struct world *world, const struct body *body, const struct projectile *p) {
    for (const struct projectile *rider = projectiles_find(&world->state.projectiles, body->id); rider;) {
        if (rider == p) return true;
        rider = rider->state == SALVO_ATTACHED
                    ? projectiles_find(&world->state.projectiles, link_body(world, rider, LINK_SUPPORT)->id)
                    : NULL;
    }
    return false;
}

/* Attaching to a body that this very hit has killed ends as it would have in the other order. */
static salvo_status drop_from(struct world *world, struct projectile *p, salvo_id body) {
    const struct body *dead = bodies_seen(world, body);
    if (!dead) dead = bodies_find_readable(world, body);
    if (!dead) return report_gone(world, "body to attach to");
    double now = flight_now(world, p);
    vector position = flight_position(world, p, now);
    flight_stop(world, p, now, position);
    p->falling = true;
    change_velocity(world, p, motion_velocity_at(&dead->motion, position));
    return SALVO_OK;
}

salvo_status projectile_attach(struct world *world, salvo_id projectile, salvo_id body) {
    FIND_TO_CHANGE(p);
    struct body *carrier = bodies_find(world, body);
    if (!carrier || carrier->is_disabled) return drop_from(world, p, body);
    if (carrier->zone)
        return error_set(error_of(world), SALVO_ERROR_ARGUMENT, "a projectile cannot be attached to a zone");
    if (body == projectile)
        return error_set(error_of(world), SALVO_ERROR_ARGUMENT, "a projectile cannot be attached to itself");
    if (rides_on(world, carrier, p))
        return error_set(error_of(world), SALVO_ERROR_ARGUMENT,
                         "projectile '%s' cannot be attached to one that rides on it: detach that one first",
                         prefab_of(world, p)->name);
    TRY(give_cold(world, p));
    double now = flight_now(world, p);
    vector position = flight_position(world, p, now);
    flight_stop(world, p, now, position);
    riding_mount(world, p, carrier, now, position);
    return SALVO_OK;
}

salvo_status projectile_detach(struct world *world, salvo_id projectile) {
    FIND_TO_CHANGE(p);
    if (p->state == SALVO_ATTACHED) flight_let_go(world, p);
    return SALVO_OK;
}

salvo_status projectile_clear_hits(struct world *world, salvo_id projectile) {
    FIND_TO_CHANGE(p);
    if (!p->cold) return SALVO_OK;
    marks_forget_gone(world, &cold_of(world, p)->passing);
    /* One that it is still inside must be left before it can be entered again. */
    for (struct mark *mark = projectiles_mark(&world->state.projectiles, cold_of(world, p)->passing); mark;
         mark = projectiles_mark(&world->state.projectiles, mark->next))
        mark->until_left = true;
    flight_look_again(world, p);
    return SALVO_OK;
}
