#include "script/world/unmet_shots.h"

#include "script/world/handle_state.h"
#include "sim/projectile.h"
#include "sim/store/shot_weapons.h"
#include "sim/store/world_data.h"

bool unmet_shot_can_wait(salvo_world *world, salvo_id projectile, salvo_id weapon) {
    lua_State *L = world->engine->L;
    const struct object_handle *object = (const struct object_handle *)handle_find(world, weapon);
    if (!object || object->is_leaving || world_is_predicting(world->sim)) return false;
    salvo_id owner = projectiles_find(&world->sim->state.projectiles, projectile)->owner;
    if (!owner) return true;
    if (id_kind(owner) != ID_BODY || !lua_checkstack(L, 4)) return false;
    script_world_push_anchored(L, world, object->handle.reference);
    bool is_held = handle_owner(L, -1) == owner;
    lua_pop(L, 1);
    return is_held;
}

void unmet_shot_keep_last_values(salvo_world *world, salvo_id projectile) {
    salvo_id weapon = shot_weapon(world->sim, projectile);
    struct retained *recent = &world->recent;
    struct tally tally = tally_take(world, projectile);
    if (!weapon && !tally.projectile) return;
    bool has_room = array_reserve(&world->engine->def.allocator, &recent->shots, recent->shots.count + 1);
    if (!remember_failure(world->sim, has_room)) return;
    struct spent_shot *shot = &recent->shots.items[recent->shots.count++];
    shot->weapon = weapon;
    shot->tally = tally;
    shot->last.generation = projectile_generation(world->sim, projectile);
    shot->last.handle = (struct handle){
        &projectile_class, world, projectile,
        .compiled = compiled_def_at(world->engine, projectile_prefab(world->sim, projectile))};
    handle_take_last_values(&shot->last.handle);
}

static salvo_id weapon_of_spent(const struct retained *retained, salvo_id projectile) {
    for (size_t i = retained->shots.count; i-- > 0;)
        if (retained->shots.items[i].last.handle.id == projectile) return retained->shots.items[i].weapon;
    return 0;
}

salvo_id unmet_shot_weapon(const salvo_world *world, salvo_id projectile) {
    if (projectile_is_alive(world->sim, projectile)) return shot_weapon(world->sim, projectile);
    salvo_id weapon = weapon_of_spent(&world->recent, projectile);
    return weapon ? weapon : weapon_of_spent(&world->last_step, projectile);
}

static void meet_spent(lua_State *L, salvo_world *world, struct retained *retained) {
    for (; retained->shots.count > 0; lua_pop(L, 3)) {
        struct spent_shot shot = retained->shots.items[retained->shots.count - 1];
        handle_push(L, world, id_kind(shot.last.last.owner) == ID_BODY ? shot.last.last.owner : 0);
        handle_push(L, world, shot.weapon);
        struct projectile_handle *p =
            handle_prepare(L, world, &projectile_class, sizeof *p, shot.last.handle.compiled);
        handle_keep(L, HANDLE_OWNER, -3);
        handle_keep(L, HANDLE_WEAPON, -2);
        p->generation = shot.last.generation;
        p->health = shot.last.health;
        p->last = shot.last.last;
        handle_adopt(L, &p->handle, shot.last.handle.id);
        p->handle.is_released = true;
        p->handle.next_gone = retained->handles;
        retained->handles = &p->handle;
        retained->shots.count--;
        tally_write(L, &p->handle, shot.tally);
    }
}

void unmet_shots_meet_spent(lua_State *L, salvo_world *world) {
    meet_spent(L, world, &world->last_step);
    meet_spent(L, world, &world->recent);
}

void unmet_shots_meet(lua_State *L, const struct handle *weapon) {
    salvo_world *world = weapon->world;
    unmet_shots_meet_spent(L, world);
    engine_spend_on_request(world->engine, world->sim->state.projectiles.weapons.count / 16);
    for (salvo_id id = 0; (id = shot_next_of_weapon(world->sim, weapon->id, id)) != 0; lua_pop(L, 1))
        handle_push(L, world, id);
}
