#include "script/bind/query.h"

#include "script/defs/shape_value.h"
#include "script/runtime/arguments.h"
#include "script/runtime/vector.h"
#include "script/world/handle_state.h"
#include "script/world/hit_value.h"
#include "sim/body.h"
#include "sim/projectile.h"
#include "sim/query.h"
#include "sim/store/past.h"

/* A list that C fills lives in a userdata, so that a Lua error while it is read leaks nothing. */
struct scratch {
    struct gc_resource resource;
    id_list ids;
    hit_list hits;
};

static void free_scratch(struct gc_resource *resource, bool by_finalizer) {
    (void)by_finalizer;
    struct scratch *scratch = (struct scratch *)resource;
    array_free(&resource->engine->def.allocator, &scratch->ids);
    array_free(&resource->engine->def.allocator, &scratch->hits);
}

static const struct class scratch_class = {"list", gc_proxy_metamethods};
const struct binding scratch_binding = {&scratch_class, .members = (const struct member[]){{0}}};

/* Each world keeps one scratch list for reuse. A search inside a search, as from a tracker, finds it taken
 * and makes another. */
static struct scratch *borrow_scratch(lua_State *L) {
    if (lua_getiuservalue(L, 1, WORLD_SCRATCH) == LUA_TNIL) {
        lua_pop(L, 1);
        gc_proxy_new(L, &scratch_class, 0, sizeof(struct scratch), free_scratch);
    }
    lua_pushnil(L);
    lua_setiuservalue(L, 1, WORLD_SCRATCH);
    struct scratch *scratch = gc_resource_test(L, -1, &scratch_class);
    scratch->ids.count = scratch->hits.count = 0;
    return scratch;
}

/* The scratch is on top of the stack, and is replaced by a list of what it holds. */
static void push_list(lua_State *L, salvo_world *world, salvo_status status, double start, double duration) {
    script_check(L, world->engine, status);
    const struct scratch *scratch = gc_resource_test(L, -1, &scratch_class);
    size_t count = scratch->ids.count + scratch->hits.count;
    engine_charge(world->engine, L, COST_OF_QUERY + count);
    lua_createtable(L, (int)count, 0);
    for (size_t i = 0; i < count; i++) {
        if (scratch->hits.count > 0) {
            const salvo_hit *hit = &scratch->hits.items[i];
            push_hit(L, world, hit, start + hit->fraction * duration);
        } else {
            handle_push(L, world, scratch->ids.items[i]);
        }
        lua_rawseti(L, -2, (lua_Integer)i + 1);
    }
    lua_insert(L, -2);
    lua_setiuservalue(L, 1, WORLD_SCRATCH);
}

static int return_list(lua_State *L, salvo_world *world, salvo_status status) {
    push_list(L, world, status, world_time(world->sim), 0);
    return 1;
}

struct when read_when(lua_State *L, salvo_world *world, int index) {
    struct when when = {optional_number(L, index, "at", world_time(world->sim)), !lua_isnil(L, index), false};
    if (when.is_given)
        script_check(L, world->engine, past_check_time(world->sim, &when.time, &when.is_clamped));
    return when;
}

int return_when(lua_State *L, const struct when *when) {
    if (when->is_given) lua_pushboolean(L, when->is_clamped);
    return 1 + when->is_given;
}

static salvo_id optional_ignored(lua_State *L, const salvo_world *world, int index) {
    salvo_id id = handle_id(optional_handle(L, world, index, "ignore"));
    return body_is_alive(world->sim, id) ? id : 0;
}

static int sweep(lua_State *L, const char *what, bool has_radius, bool wants_all) {
    static const char *const names[] = {"mask", "ignore", "at", "onlyCover", NULL};
    salvo_world *world = open_world_self(L);
    salvo_sweep_def def = {.size = sizeof def};
    def.origin = check_vector(L, 2, "origin");
    def.translation = check_vector(L, 3, "translation");
    def.radius = has_radius ? read_number(L, 4, "radius") : 0;
    lua_settop(L, 4 + has_radius);
    int first = push_options(L, 4 + has_radius, what, names);
    def.mask = optional_mask(L, first, "mask");
    def.ignore = optional_ignored(L, world, first + 1);
    def.only_cover = optional_boolean(L, first + 3, "onlyCover");
    struct when when = read_when(L, world, first + 2);
    def.at = when.time;
    def.has_at = when.is_given;
    if (wants_all) {
        push_list(L, world, world_sweep_all(world->sim, &def, &borrow_scratch(L)->hits), when.time, 0);
        return return_when(L, &when);
    }
    engine_charge(world->engine, L, COST_OF_QUERY);
    salvo_hit hit;
    bool found = false;
    script_check(L, world->engine, world_sweep(world->sim, &def, &hit, &found));
    if (found)
        push_hit(L, world, &hit, when.time);
    else
        lua_pushnil(L);
    return return_when(L, &when);
}

int world_raycast(lua_State *L) {
    return sweep(L, "raycast", false, false);
}

int world_sweep_method(lua_State *L) {
    return sweep(L, "sweep", true, false);
}

int world_raycast_all(lua_State *L) {
    return sweep(L, "raycastAll", false, true);
}

int world_sweep_all_method(lua_State *L) {
    return sweep(L, "sweepAll", true, true);
}

int world_overlap_method(lua_State *L) {
    static const char *const names[] = {"rotation", "mask", "ignore", "at", NULL};
    salvo_world *world = open_world_self(L);
    salvo_overlap_def def = {.size = sizeof def, .position = check_vector(L, 2, "position")};
    if (lua_type(L, 3) == LUA_TNUMBER)
        def.radius = read_number(L, 3, "radius");
    else if (lua_type(L, 3) == LUA_TUSERDATA)
        def.shape = read_shape(L, 3, "the volume");
    else
        script_type_error(L, 3, "the volume", "a radius or a shape");
    lua_settop(L, 4);
    int first = push_options(L, 4, "overlap", names);
    def.rotation = optional_rotation(L, first, "rotation");
    def.mask = optional_mask(L, first + 1, "mask");
    def.ignore = optional_ignored(L, world, first + 2);
    struct when when = read_when(L, world, first + 3);
    def.at = when.time;
    def.has_at = when.is_given;
    push_list(L, world, world_overlap(world->sim, &def, &borrow_scratch(L)->hits), when.time, 0);
    return return_when(L, &when);
}

static vector read_blade_end(lua_State *L, int pose, int position, const char *name) {
    if (lua_geti(L, pose, position) == LUA_TNIL) lua_getfield(L, pose, name);
    return check_vector(L, -1, name);
}

static struct blade_pose read_blade_pose(lua_State *L, int index, const char *name) {
    if (!lua_istable(L, index)) script_type_error(L, index, name, "{ hilt, tip }");
    vector hilt = read_blade_end(L, index, 1, "hilt");
    return (struct blade_pose){hilt, read_blade_end(L, index, 2, "tip")};
}

int world_sweep_blade_method(lua_State *L) {
    static const char *const names[] = {"radius", "duration", "mask", "ignore", "at", NULL};
    salvo_world *world = open_world_self(L);
    lua_settop(L, 4);
    struct blade_sweep blade = {.from = read_blade_pose(L, 2, "from")};
    blade.to = read_blade_pose(L, 3, "to");
    int first = push_options(L, 4, "sweepBlade", names);
    blade.radius = optional_number(L, first, "radius", 0);
    blade.duration = optional_number(L, first + 1, "duration", 0);
    blade.mask = optional_mask(L, first + 2, "mask");
    blade.ignore = optional_ignored(L, world, first + 3);
    struct when when = read_when(L, world, first + 4);
    blade.at = when_time(&when);
    struct scratch *scratch = borrow_scratch(L);
    push_list(L, world, world_sweep_blade(world->sim, &blade, &scratch->hits), when.time, blade.duration);
    return return_when(L, &when);
}

/* It works for a dead object too, so that a blast in onDestroy, or a shot whose owner has gone, still spares
 * its own team. */
static struct allegiance allegiance_of(lua_State *L, salvo_world *world, int index) {
    const struct handle *asker = optional_handle(L, world, index, "enemiesOf");
    struct allegiance allegiance = {0};
    if (!asker) return allegiance;
    allegiance.self = asker->id;
    allegiance.owner = handle_owner(L, index);
    script_check(L, world->engine,
                 catalog_name(&world->engine->catalog, handle_side(L, index), &allegiance.team));
    return allegiance;
}

int world_find_targets_method(lua_State *L) {
    static const char *const names[] = {"direction", "maxAngle", "enemiesOf",    "mask", "limit",
                                        "measureTo", "at",       "onlySeekable", NULL};
    static const char *const measures[] = {"center", "surface", NULL};
    salvo_world *world = open_world_self(L);
    struct search search = {.center = check_vector(L, 2, "center")};
    search.radius = read_number(L, 3, "radius");
    lua_settop(L, 4);
    int first = push_options(L, 4, "findTargets", names);
    search.direction = optional_vector(L, first, "direction", vec_zero());
    search.max_angle = optional_number(L, first + 1, "maxAngle", 180);
    if (search.max_angle < 180 && lua_isnil(L, first))
        script_error(L, "maxAngle needs a direction to measure from");
    search.enemies_of = allegiance_of(L, world, first + 2);
    search.mask = optional_mask(L, first + 3, "mask");
    search.limit = lua_isnil(L, first + 4) ? 0 : (size_t)read_integer(L, first + 4, "limit", 1, MAX_SLOTS);
    search.only_seekable = optional_boolean(L, first + 7, "onlySeekable");
    search.to_surface = !lua_isnil(L, first + 5) && read_choice(L, first + 5, "measureTo", measures) == 1;
    struct when when = read_when(L, world, first + 6);
    search.at = when_time(&when);
    struct scratch *scratch = borrow_scratch(L);
    push_list(L, world, world_find_targets(world->sim, &search, &scratch->ids), when.time, 0);
    return return_when(L, &when);
}

int world_find_projectiles_method(lua_State *L) {
    salvo_world *world = open_world_self(L);
    vector center = check_vector(L, 2, "center");
    double radius = read_number(L, 3, "radius");

    struct scratch *scratch = borrow_scratch(L);
    return return_list(L, world, world_find_projectiles(world->sim, center, radius, &scratch->ids));
}

int world_list_projectiles(lua_State *L) {
    salvo_world *world = open_world_self(L);
    struct scratch *scratch = borrow_scratch(L);
    salvo_status status = projectile_list(world->sim, &scratch->ids);
    engine_spend_on_request(world->engine, scratch->ids.count * COST_OF_LISTED_PROJECTILE);
    if (status == SALVO_OK && !sort_by_launch(world, &scratch->ids)) script_error(L, "out of memory");
    return return_list(L, world, status);
}
