#include "script/bind/reflect.h"

#include "script/bind/launch.h"
#include "script/runtime/arguments.h"
#include "script/runtime/class.h"
#include "script/world/blows.h"
#include "script/world/handle_state.h"
#include "sim/reflect.h"

enum {
    OPTION_OWNER,
    OPTION_TEAM,
    OPTION_WEAPON,
    OPTION_DIRECTION,
    OPTION_SPEED,
    OPTION_AIM
};

/* As in a launch, a weapon gives the defaults. */
static void read_sides(lua_State *L, salvo_world *world, int first, salvo_reflect_def *def) {
    const struct handle *weapon = optional_weapon(L, world, first + OPTION_WEAPON);
    const struct handle *owner = optional_handle(L, world, first + OPTION_OWNER, "owner");
    def->weapon = handle_id(weapon);
    def->owner = owner || !weapon ? handle_id(owner) : handle_owner(L, first + OPTION_WEAPON);
    if (owner) def->team = handle_side(L, first + OPTION_OWNER);
    if (weapon && (handle_team(weapon) || !def->team)) def->team = handle_side(L, first + OPTION_WEAPON);
    if (!lua_isnil(L, first + OPTION_TEAM)) def->team = optional_team(L, world, first + OPTION_TEAM);
}

static void read_new_aim(lua_State *L, salvo_world *world, int index, salvo_reflect_def *def) {
    salvo_launch_def aim = {0};
    def->drops_aim = !lua_isnil(L, index);
    if (!lua_isboolean(L, index) || lua_toboolean(L, index)) read_aim(L, world, index, "aim", &aim);
    def->aim = aim.aim;
    def->aim_point = aim.aim_point;
    def->has_aim_point = aim.has_aim_point;
}

int projectile_reflect_method(lua_State *L) {
    static const char *const names[] = {"owner", "team", "weapon", "direction", "speed", "aim", NULL};
    struct handle *p = class_self(L, &projectile_class);
    salvo_world *world = p->world;
    lua_settop(L, 2);
    int first = push_options(L, 2, "reflect", names);
    salvo_reflect_def def = {.size = sizeof def, .speed = -1};
    read_sides(L, world, first, &def);
    read_new_aim(L, world, first + OPTION_AIM, &def);
    def.direction = optional_vector(L, first + OPTION_DIRECTION, "direction", vec_zero());
    if (!lua_isnil(L, first + OPTION_SPEED))
        def.speed = read_amount(L, first + OPTION_SPEED, "speed", 0, MAX_MAGNITUDE);
    if (!handle_may_change(L, p, "reflect it")) return 0;
    engine_charge(world->engine, L, COST_OF_QUERY);
    lua_State *previous = engine_switch_thread(world->engine, L);
    salvo_status status = projectile_reflect(world->sim, p->id, &def);
    engine_switch_thread(world->engine, previous);
    script_check(L, world->engine, status);
    return 0;
}
