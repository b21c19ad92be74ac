/* The calls that the API fuzzer makes on a world. */
#include "api_session.h"

#include <math.h>
#include <string.h>

static bool is_finite(salvo_vec3 vector) {
    return isfinite(vector.x) && isfinite(vector.y) && isfinite(vector.z);
}

static salvo_status add_body(struct session *session) {
    salvo_body_def def = salvo_body_def_default();
    def.shape = PICK(session, session->shapes);
    def.position = draw_vector(session);
    def.rotation = draw_rotation(session);
    if (draw(session, 2)) def.velocity = draw_vector(session);
    def.layer = draw_name(session);
    def.material = def.ragdoll = def.team = draw_name(session);
    bool is_target = draw(session, 2);
    if (is_target) def.health = draw_size(session);
    def.has_center = draw(session, 4) == 3;
    if (def.has_center) def.center = draw_vector(session);
    def.survives_death = is_target && draw(session, 2);
    def.user_id = draw(session, 4);
    salvo_id id = 0;
    salvo_status status =
        is_target && draw(session, 4) == 3
            ? salvo_target_add_named(session->world, "imp", &def, &id)
            : (is_target ? salvo_target_add : salvo_collider_add)(session->world, &def, &id);
    keep_id(session, id);
    return status;
}

static salvo_status change_body(struct session *session) {
    salvo_id id = draw_id(session);
    salvo_vec3 vector = draw_vector(session);
    salvo_quat rotation = draw_rotation(session);
    const salvo_quat *turn = draw(session, 2) ? &rotation : NULL;
    size_t choice = draw(session, 4);
    if (choice == 0) return salvo_body_move_to(session->world, id, vector, turn);
    if (choice == 1) return salvo_body_teleport(session->world, id, vector, turn);
    if (choice == 2) return salvo_body_set_velocity(session->world, id, vector);
    return salvo_body_remove(session->world, id);
}

static salvo_status damage(struct session *session) {
    salvo_damage_def def = salvo_damage_def_default();
    def.amount = draw_size(session);
    def.impulse = def.point = draw_vector(session);
    def.has_point = draw(session, 2);
    def.part = def.kind = draw_name(session);
    def.projectile = draw_id(session);
    def.source = draw_id(session);
    return salvo_target_damage(session->world, draw_id(session), &def);
}

salvo_prefab draw_prefab(struct session *session) {
    static const char *const names[] = {"shot1", "shot2", "shot3", "shot4", "kitchenSink", "rogue", "none"};
    salvo_prefab prefab;
    static const char *const added[] = {"Piercing", "Rogue"};
    if (!succeeded(session, salvo_prefab_find(session->engine, PICK(session, names), &prefab)))
        return (salvo_prefab)draw(session, 16) - 1;
    salvo_prefab combined;
    bool is_combined =
        draw(session, 8) == 7 && succeeded(session, salvo_prefab_with(session->engine, prefab, added,
                                                                      1 + draw(session, 2), &combined));
    return is_combined ? combined : prefab;
}

salvo_launch_def draw_launch(struct session *session) {
    salvo_launch_def def = salvo_launch_def_default();
    def.position = draw_vector(session);
    if (draw(session, 4)) def.direction = draw_vector(session);
    if (draw(session, 4) == 3) def.speed = draw_number(session);
    if (draw(session, 4) == 3) def.inherit_velocity = draw_vector(session);
    if (draw(session, 2)) def.aim = draw_id(session);
    def.has_aim_point = draw(session, 4) == 3;
    if (def.has_aim_point) def.aim_point = draw_vector(session);
    if (draw(session, 4) == 3) def.owner = draw_id(session);
    def.team = draw_name(session);
    if (draw(session, 4) == 3) def.rewind = draw_size(session) / 8;
    return def;
}

static salvo_status launch(struct session *session) {
    salvo_prefab prefab = draw_prefab(session);
    salvo_launch_def def = draw_launch(session);
    salvo_id id = 0;
    salvo_status status = salvo_launch(session->world, prefab, &def, &id);
    keep_id(session, id);
    return status;
}

static salvo_status launch_many(struct session *session) {
    salvo_launch_def defs[12];
    salvo_id ids[LENGTH(defs)];
    defs[0] = draw_launch(session);
    for (size_t index = 1; index < LENGTH(defs); index++) {
        defs[index] = defs[index - 1];
        defs[index].position.x += 0.5;
    }
    size_t count = draw(session, LENGTH(defs) + 1), launched = 0;
    salvo_status status =
        salvo_launch_many(session->world, draw_prefab(session), defs, count, ids, &launched);
    require(launched <= count, "no more are launched than were asked for");
    if (launched > 0) keep_id(session, ids[launched - 1]);
    return status;
}

static salvo_status end_projectile(struct session *session) {
    salvo_id id = draw_id(session);
    return (draw(session, 2) ? salvo_projectile_explode : salvo_projectile_destroy)(session->world, id);
}

static salvo_status read_all(struct session *session) {
    const salvo_body_info *body;
    if (succeeded(session, salvo_body_read(session->world, draw_id(session), &body)))
        require(is_finite(body->position) && is_finite(body->center), "a body is somewhere");
    const salvo_id *bodies;
    size_t count;
    if (succeeded(session, salvo_world_bodies(session->world, &bodies, &count)) && count > 0)
        keep_id(session, bodies[draw(session, count)]);
    const salvo_projectile_info *info;
    if (succeeded(session, salvo_projectile_read(session->world, draw_id(session), &info)))
        require(is_finite(info->position) && is_finite(info->velocity), "a projectile's motion is finite");
    const salvo_projectile_arrays *arrays;
    salvo_status status = salvo_world_projectiles(session->world, &arrays);
    if (status != SALVO_OK) return status;
    require(arrays->count == salvo_world_projectile_count(session->world), "every projectile is drawn");
    for (size_t index = 0; index < arrays->count; index++) {
        require(salvo_prefab_name(session->engine, arrays->prefabs[index]), "a projectile has a prefab");
        require(!isnan(arrays->positions[3 * index]) && !isnan(arrays->rotations[4 * index]),
                "a projectile can be drawn");
    }
    return status;
}

static salvo_status sweep(struct session *session) {
    salvo_sweep_def def = salvo_sweep_def_default();
    def.origin = draw_vector(session);
    def.translation = draw_vector(session);
    if (draw(session, 2)) def.radius = draw_size(session);
    if (draw(session, 2))
        succeeded(session, salvo_layer_mask(session->engine, draw_name(session), &def.mask));
    def.ignore = draw_id(session);
    const salvo_hit *hit = NULL;
    salvo_status status = salvo_world_sweep(session->world, &def, &hit);
    if (status == SALVO_OK && hit)
        require(hit->fraction >= 0 && hit->fraction <= 1 && is_finite(hit->normal), "a hit is on the sweep");
    return status;
}

static salvo_status search(struct session *session) {
    salvo_search_def def = salvo_search_def_default();
    def.center = draw_vector(session);
    def.radius = draw_size(session) * 4;
    def.direction = draw_vector(session);
    if (draw(session, 2)) def.max_angle = draw_number(session) * 16;
    def.enemies_of = draw_id(session);
    def.has_at = draw(session, 4) == 3;
    if (def.has_at) def.at = salvo_world_time(session->world) - draw_number(session) / 8;
    const salvo_id *ids;
    size_t count;
    salvo_status status =
        draw(session, 2) ? salvo_world_find_targets(session->world, &def, &ids, &count)
                         : salvo_world_find_projectiles(session->world, def.center, def.radius, &ids, &count);
    if (status == SALVO_OK && count > 0) keep_id(session, ids[count - 1]);
    return status;
}

static const char *draw_path(struct session *session) {
    static const char *const paths[] = {"position",
                                        "velocity",
                                        "forward",
                                        "rotation",
                                        "owner",
                                        "team",
                                        "collisionRadius",
                                        "maxLifeTime",
                                        "health",
                                        "data.x",
                                        "prefab.name",
                                        "aim",
                                        "currentAmmo",
                                        "state",
                                        "position.x",
                                        "..",
                                        "",
                                        "wind",
                                        "children.1.name",
                                        "currentWeapon",
                                        "projectile",
                                        NULL};
    return PICK(session, paths);
}

static void keep_value(struct session *session, salvo_status status, const salvo_value *value) {
    if (status == SALVO_OK && value->type == SALVO_OBJECT) keep_id(session, value->as.object);
}

static salvo_status get_field(struct session *session) {
    const char *path = draw_path(session);
    salvo_value value;
    size_t choice = draw(session, 4);
    salvo_status status = choice == 3
                              ? salvo_definition_get(session->engine, "projectile", "shot1", path, &value)
                          : choice == 2 ? salvo_event_get(session->world, draw(session, 8), path, &value)
                                        : salvo_object_get(session->world, draw_id(session), path, &value);
    keep_value(session, status, &value);
    return status;
}

static salvo_status set_field(struct session *session) {
    salvo_id id = draw_id(session);
    const char *path = draw_path(session);
    return salvo_object_set(session->world, id, path, draw_value(session));
}

static salvo_status call_method(struct session *session) {
    static const char *const methods[] = {
        "addWeapon", "addInventory", "equip",       "unequip",     "startFiring", "stopFiring",
        "reload",    "setEye",       "setBlade",    "addModifier", "next",        "select",
        "setAim",    "setSteering",  "sendMessage", "attach",      "detach",      "addAcceleration",
        "clearHits", "remove",       "damage",      "emit",        "step",        "predict",
        "launch",    "moveTo",       "none"};
    salvo_id id = draw_id(session);
    const char *method = PICK(session, methods);
    salvo_value arguments[3], result;
    size_t count = draw(session, LENGTH(arguments) + 1);
    for (size_t index = 0; index < count; index++)
        arguments[index] = draw_value(session);
    salvo_status status = salvo_object_call(session->world, id, method, arguments, count, &result);
    keep_value(session, status, &result);
    return status;
}

static void check_events(struct session *session) {
    salvo_events events = salvo_world_events(session->world);
    double time = 0;
    for (size_t index = 0; index < events.count; index++) {
        const salvo_event *event = salvo_event_at(events, index);
        require(event->time >= time - 2e-6, "events are in time order");
        require(event->time <= salvo_world_time(session->world) + 2e-6, "no event is in the future");
        require(is_finite(event->position) && is_finite(event->normal), "an event is somewhere");
        time = event->time;
        if (event->type == SALVO_EVENT_LAUNCH) keep_id(session, event->projectile);
        const char *json;
        if (index < 32 && succeeded(session, salvo_event_json(session->world, index, &json)))
            require(json[0] == '{' && !strchr(json, '\n'), "an event is one line of JSON");
    }
}

static salvo_status step(struct session *session) {
    static const double usual[] = {1.0 / 60, 1.0 / 60, 0.1, 0.1, 1.0 / 240, 0.5};
    double dt = draw(session, 8) == 7 ? draw_number(session) : PICK(session, usual);
    salvo_status status = SALVO_OK;
    for (size_t left = 1 + draw(session, 8); left > 0 && status == SALVO_OK; left--) {
        status = salvo_world_step(session->world, dt);
        if (status == SALVO_OK) check_events(session);
    }
    return status;
}

void call_world(struct session *session) {
    static salvo_status (*const calls[])(struct session *) = {step,
                                                              step,
                                                              step,
                                                              launch,
                                                              launch,
                                                              launch,
                                                              add_body,
                                                              add_body,
                                                              change_body,
                                                              damage,
                                                              end_projectile,
                                                              read_all,
                                                              sweep,
                                                              search,
                                                              get_field,
                                                              set_field,
                                                              call_method,
                                                              call_method,
                                                              launch_many,
                                                              call_weapon,
                                                              call_weapon,
                                                              call_weapon,
                                                              call_aiming,
                                                              call_state,
                                                              call_state,
                                                              call_host_extras,
                                                              call_host_extras,
                                                              call_host_extras,
                                                              call_combat,
                                                              call_combat,
                                                              call_combat,
                                                              call_combat,
                                                              call_combat,
                                                              call_combat};
    salvo_status (*call)(struct session *) = PICK(session, calls);
    /* The others may first run scripts, or apply a change of definition that was waiting. */
    bool is_atomic = call != step && call != search && call != call_method && call != call_weapon &&
                     call != launch_many && call != call_aiming && call != call_state &&
                     call != call_host_extras && call != call_combat;
    uint64_t hash = salvo_world_hash(session->world);
    salvo_status status = call(session);
    succeeded(session, status);
    if (is_atomic && (status == SALVO_ERROR_ARGUMENT || status == SALVO_ERROR_STALE_ID))
        require(salvo_world_hash(session->world) == hash, "a refused call changes nothing");
}
