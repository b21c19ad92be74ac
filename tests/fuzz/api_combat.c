/* The API fuzzer's calls for characters, statuses, zones, patterns and records. */
#include "api_session.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static float draw_float(struct session *session) {
    double number = draw_number(session);
    return fabs(number) > 1e30 ? INFINITY : (float)number;
}

static salvo_status pose(struct session *session) {
    float positions[3 * 3], rotations[3 * 4] = {0};
    for (size_t index = 0; index < LENGTH(positions); index++)
        positions[index] = draw(session, 4) == 3 ? draw_float(session) : 0.5F;
    for (size_t index = 3; index < LENGTH(rotations); index += 4)
        rotations[index] = 1;
    PICK(session, rotations) = draw_float(session);
    salvo_pose_def def = salvo_pose_def_default();
    def.count = (2 + draw(session, 8) / 3) % 4;
    def.positions = draw(session, 4) < 3 ? positions : NULL;
    def.rotations = draw(session, 4) < 3 ? rotations : NULL;
    def.teleport = draw(session, 4) == 3;
    return salvo_body_pose(session->world, draw_id(session), &def);
}

static salvo_status change_character(struct session *session) {
    salvo_id id = draw_id(session);
    size_t choice = draw(session, 5), count = 0;
    if (choice == 0) return salvo_body_set_shape(session->world, id, PICK(session, session->shapes));
    if (choice == 1) return salvo_body_set_enabled(session->world, id, draw(session, 2));
    if (choice == 2) return salvo_target_revive(session->world, id, draw_size(session));
    double number = draw_number(session) / 8, at = salvo_world_time(session->world) - number;
    if (choice == 3) return salvo_weapon_set_rewind(session->world, session->weapon, number);
    const salvo_compound_part *parts;
    salvo_status status = salvo_body_hitboxes(session->world, id, number != 0 ? &at : NULL, &parts, &count);
    for (size_t index = 0; status == SALVO_OK && index < count; index++)
        require(parts[index].shape && isfinite(parts[index].position.x), "a hitbox is somewhere");
    return status;
}

static salvo_status afflict(struct session *session) {
    salvo_id id = draw_id(session);
    const char *name = draw(session, 8) < 7 ? "rot" : draw_name(session);
    size_t choice = draw(session, 5);
    uint32_t stacks = 0;
    if (choice == 2) return salvo_target_clear_status(session->world, id, name);
    if (choice == 3) return salvo_target_stacks(session->world, id, name, &stacks);
    if (choice == 4) return salvo_target_set_damage_multiplier(session->world, id, name, draw_size(session));
    salvo_apply_def def = salvo_apply_def_default();
    def.source = draw_id(session);
    if (choice == 1) def.weapon = session->weapon, def.duration = draw_size(session);
    return salvo_target_apply(session->world, id, name, &def);
}

static salvo_status reflect(struct session *session) {
    salvo_reflect_def def = salvo_reflect_def_default();
    def.owner = draw_id(session);
    def.team = draw_name(session);
    if (draw(session, 2)) def.direction = draw_vector(session);
    if (draw(session, 4) == 3) def.aim = draw_id(session), def.weapon = session->weapon;
    return salvo_projectile_reflect(session->world, draw_id(session), &def);
}

static salvo_status use_zone(struct session *session) {
    salvo_zone_def def = salvo_zone_def_default();
    if (draw(session, 2)) def.acceleration = draw_vector(session);
    if (draw(session, 2)) def.pull = draw_number(session);
    if (draw(session, 2)) def.time_scale = draw_size(session);
    size_t choice = draw(session, 4), count = 0;
    if (choice == 3) {
        const salvo_id *zones;
        salvo_status status = salvo_world_zones(session->world, &zones, &count);
        if (status != SALVO_OK) return status;
        salvo_id zone = count > 0 ? zones[draw(session, count)] : draw_id(session);
        return salvo_zone_set_effects(session->world, zone, def.acceleration, def.pull, def.time_scale);
    }
    def.shape = PICK(session, session->shapes);
    def.team = draw_name(session);
    if (choice == 2) def.carrier = draw_id(session);
    if (choice < 2) def.position = draw_vector(session);
    if (choice == 1) def.velocity = draw_vector(session);
    salvo_id id = 0;
    salvo_status status = salvo_zone_add(session->world, draw(session, 2) ? "mire" : NULL, &def, &id);
    keep_id(session, id);
    return status;
}

static salvo_status play(struct session *session) {
    salvo_play_def def = salvo_play_def_default();
    size_t choice = draw(session, 4);
    def.carrier = choice == 0 ? 0 : choice == 1 ? session->weapon : draw_id(session);
    if (choice == 0) def.position = draw_vector(session), def.owner = draw_id(session);
    if (draw(session, 2)) def.aim = draw_id(session);
    salvo_pattern_arg argument = {"count", draw_size(session)};
    def.args = &argument;
    def.arg_count = draw(session, 2);
    salvo_id id = 0;
    salvo_status status = salvo_play(session->world, draw(session, 8) < 7 ? "spray" : "none", &def, &id);
    if (status == SALVO_OK && draw(session, 4) == 3) keep_id(session, id);
    return status;
}

static salvo_status cancel(struct session *session) {
    salvo_id id = draw_id(session);
    if (salvo_play_is_alive(session->world, id) || draw(session, 4) == 3)
        return salvo_play_cancel(session->world, id);
    salvo_cancel_def def = salvo_cancel_def_default();
    def.center = draw_vector(session);
    def.radius = draw_size(session);
    def.team = draw_name(session);
    return salvo_world_cancel_shots(session->world, &def, NULL);
}

/* The first world is the second's server. Scripts may run between the two calls, so the record is copied. */
static salvo_status send_record(struct session *session) {
    const void *bytes = NULL;
    size_t size = 0;
    salvo_status status = salvo_world_take_record(session->world, &bytes, &size);
    void *copy = status == SALVO_OK && bytes && session->worlds[1] ? malloc(size) : NULL;
    if (!copy) return status;
    memcpy(copy, bytes, size);
    status = salvo_world_receive_record(session->worlds[1], copy, size, NULL);
    free(copy);
    return status;
}

static salvo_status replicate(struct session *session) {
    static const uint64_t predicted[] = {1, 2};
    size_t choice = draw(session, 8);
    if (choice == 7) return salvo_world_set_cosmetic(session->world, draw(session, 2));
    if (choice == 6) return salvo_world_skip_shots(session->world, draw(session, 4), draw(session, 4));
    if (choice >= 4) return send_record(session);
    if (choice >= 2) {
        salvo_prefab prefab = draw_prefab(session);
        salvo_launch_def def = draw_launch(session);
        return salvo_launch_shot(session->world, prefab, &def, choice == 3, NULL);
    }
    salvo_replication_def def = salvo_replication_def_default();
    def.is_client = choice == 1 && session->worlds[1];
    def.predicts = predicted;
    def.predict_count = def.is_client ? LENGTH(predicted) : 0;
    return salvo_world_replicate(def.is_client ? session->worlds[1] : session->world, &def);
}

salvo_status call_combat(struct session *session) {
    static salvo_status (*const calls[])(struct session *) = {
        pose, change_character, change_character, afflict, reflect, use_zone, play, cancel, replicate};
    return PICK(session, calls)(session);
}
