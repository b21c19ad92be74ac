/* The API fuzzer's calls for weapons and aiming. */
#include "api_session.h"

#include <math.h>

static salvo_status add_weapon(struct session *session) {
    static const char *const names[] = {"gun1", "gun2", "gun1", "none"};
    salvo_weapon_def def = salvo_weapon_def_default();
    if (draw(session, 4) == 3) def.owner = draw_id(session);
    if (draw(session, 4) == 3) def.ammo = def.ammo_in_clip = draw_number(session);
    def.team = draw_name(session);
    salvo_id id = 0;
    salvo_status status = draw(session, 2)
                              ? salvo_inventory_add(session->world, names, draw(session, 5), &def, &id)
                              : salvo_weapon_add(session->world, PICK(session, names), &def, &id);
    if (status == SALVO_OK) session->weapon = id;
    keep_id(session, id);
    return status;
}

salvo_status call_weapon(struct session *session) {
    static salvo_status (*const plain[])(salvo_world *, salvo_id, bool *) = {
        salvo_weapon_equip, salvo_weapon_equip, salvo_weapon_unequip, salvo_inventory_next,
        salvo_inventory_previous};
    salvo_world *world = session->world;
    salvo_id id = draw(session, 4) == 3 ? draw_id(session) : session->weapon;
    uint32_t number = (uint32_t)draw(session, 3);
    const salvo_weapon_info *info;
    bool done;
    size_t choice = draw(session, 16);
    if (choice < 2 || !id) return add_weapon(session);
    if (choice < 7) return salvo_weapon_trigger(world, id, number, choice < 6, &done);
    if (choice < 10) return PICK(session, plain)(world, id, &done);
    if (choice == 10) return salvo_weapon_reload(world, id, number, NULL);
    if (choice == 11) return salvo_inventory_select(world, id, number, NULL);
    if (choice == 12) return salvo_weapon_read(world, id, number, &info);
    if (choice == 13) return salvo_weapon_remove(world, id);
    salvo_vec3 first = draw_vector(session);
    return (choice == 14 ? salvo_weapon_set_eye : salvo_weapon_set_blade)(world, id, first,
                                                                          draw_vector(session));
}

static salvo_status intercept(struct session *session) {
    salvo_intercept_def def = salvo_intercept_def_default();
    def.position = draw_vector(session);
    def.velocity = draw_vector(session);
    def.speed = draw_size(session) * 8;
    def.gravity = draw_number(session);
    def.high_arc = draw(session, 2);
    const salvo_aim *aim;
    salvo_status status = salvo_intercept(session->engine, &def, &aim);
    if (status == SALVO_OK && !aim->refusal)
        require(aim->time >= 0 && isfinite(aim->direction.x), "an intercept is in the future");
    return status;
}

static salvo_status fly_ghost(struct session *session, salvo_prefab prefab, bool solves) {
    salvo_launch_def launch = draw_launch(session);
    if (solves) {
        salvo_aim_def def = salvo_aim_def_default();
        def.dt = 0.25;
        def.max_time = 2;
        def.high_arc = draw(session, 2);
        const salvo_aim *aim;
        return salvo_world_solve_aim(session->world, prefab, &launch, &def, &aim);
    }
    salvo_prediction_def def = salvo_prediction_def_default();
    def.dt = draw_size(session) / 8;
    def.max_time = def.dt * 8;
    def.through_hits = draw(session, 2);
    const salvo_prediction *prediction;
    return salvo_world_predict(session->world, prefab, &launch, &def, &prediction);
}

salvo_status call_aiming(struct session *session) {
    size_t choice = draw(session, 4);
    if (choice == 0) return intercept(session);
    salvo_prefab prefab = draw_prefab(session);
    /* Even a prediction that is refused first applies any change of definition that was waiting, if it has
     * the memory. */
    salvo_prediction_def refused = salvo_prediction_def_default();
    salvo_launch_def launch = salvo_launch_def_default();
    const salvo_prediction *prediction;
    refused.dt = -1;
    bool has_memory = session->allocations_until_failure == 0;
    bool has_caught_up =
        salvo_world_predict(session->world, prefab, &launch, &refused, &prediction) == SALVO_ERROR_ARGUMENT;

    size_t calls_back = session->calls_back;
    uint64_t hash = salvo_world_hash(session->world);
    salvo_status status = fly_ghost(session, prefab, choice == 1);
    if (has_memory && has_caught_up && calls_back == session->calls_back)
        require(salvo_world_hash(session->world) == hash, "a prediction changes nothing");
    return status;
}
