#include "script/world/hooks.h"

#include "script/runtime/arguments.h"
#include "script/runtime/failure.h"
#include "script/runtime/vector.h"
#include "script/world/blows.h"
#include "script/world/callback.h"
#include "script/world/dispatch.h"
#include "script/world/handle_state.h"
#include "script/world/hit_value.h"
#include "script/world/kernel_columns.h"
#include "script/world/objects.h"
#include "script/world/pattern_hooks.h"
#include "script/world/report.h"
#include "script/world/script_keys.h"
#include "script/world/targets.h"
#include "script/world/timer_handle.h"
#include "script/world/twin_call.h"
#include "script/world/unmet_shots.h"
#include "script/world/zones.h"
#include "sim/projectile.h"
#include "sim/store/check.h"

struct subject {
    salvo_world *world;
    salvo_id id;
    const void *detail;
};

static void send_with(struct subject subject, enum message message, protected_body *push_argument) {
    struct delivery delivery;
    if (!delivery_open(&delivery, subject.world, subject.id, message_names[message])) return;
    if (delivery_add(&delivery, message_names[message], push_argument, &subject))
        delivery_send(&delivery, message, 1);
    delivery_close(&delivery);
}

static salvo_status push_text(lua_State *L, void *context) {
    lua_pushstring(L, ((const struct subject *)context)->detail);
    return SALVO_OK;
}

static salvo_status push_new_aim(lua_State *L, void *context) {
    const struct subject *subject = context;
    salvo_projectile_info info;
    projectile_read(subject->world->sim, subject->id, &info);
    push_aim(L, subject->world, &info);
    return SALVO_OK;
}

static salvo_status push_contact(lua_State *L, void *context) {
    const struct subject *subject = context;
    push_collision(L, subject->world, subject->id, subject->detail);
    return SALVO_OK;
}

static salvo_status push_blow(lua_State *L, void *context) {
    const struct subject *subject = context;
    push_damage(L, subject->world, subject->detail);
    return SALVO_OK;
}

static void send_collision(void *context, salvo_id projectile, enum message message,
                           struct collision *collision) {
    struct subject subject = {context, projectile, collision};
    struct delivery delivery;
    if (!delivery_open(&delivery, context, projectile, message_names[message])) return;
    if (delivery_add(&delivery, message_names[message], push_contact, &subject)) {
        const struct hit_value *hit = lua_touserdata(delivery.L, delivery.base + DELIVERY_ARGUMENTS);
        for (part_set parts = delivery.handle->compiled->listeners[message]; parts && !hit->is_skipped;
             parts &= parts - 1) {
            delivery_call(&delivery, first_part(parts), message, 1, 0);
            lua_settop(delivery.L, delivery.base + DELIVERY_ARGUMENTS);
        }
        collision->is_skipped = hit->is_skipped;
        collision->response = finish_collision(delivery.L, delivery.base + DELIVERY_ARGUMENTS);
    }
    delivery_close(&delivery);
}

static void deliver_message(void *context, salvo_id id, enum message message,
                            union message_argument argument) {
#define MESSAGE_ARGUMENT(constant, name, type) type,
    static const enum message_argument_type types[] = {MESSAGES(MESSAGE_ARGUMENT)};
    if (twins_send(context, id, message, types[message] == ARGUMENT_COLLISION ? argument.collision : NULL))
        return;
    switch (types[message]) {
    case ARGUMENT_NONE: dispatch_message(context, id, message); break;
    case ARGUMENT_NUMBER: dispatch_number(context, id, message, argument.number); break;
    case ARGUMENT_TEXT: send_with((struct subject){context, id, argument.text}, message, push_text); break;
    case ARGUMENT_COLLISION: send_collision(context, id, message, argument.collision); break;
    case ARGUMENT_DAMAGE:
        send_with((struct subject){context, id, argument.damage}, message, push_blow);
        break;
    case ARGUMENT_CROSSER: zone_tell(context, id, message, argument.crosser); break;
    case ARGUMENT_AIM: send_with((struct subject){context, id, NULL}, message, push_new_aim); break;
    }
}

/* ---- Steering ---- */

static void steering_activated(void *context, salvo_id projectile, unsigned steering) {
    salvo_world *world = context;
    const struct compiled_def *compiled =
        compiled_def_at(world->engine, projectile_prefab(world->sim, projectile));
    if (steering == NO_STEERING) return;
    dispatch_retune(world, projectile);
    struct delivery delivery;
    if (!compiled->prefab.steerings[steering].listens ||
        !delivery_open(&delivery, world, projectile, message_names[MESSAGE_ACTIVATE]))
        return;
    delivery_call(&delivery, compiled->steering_parts[steering], MESSAGE_ACTIVATE, 0, 0);
    delivery_close(&delivery);
}

/* Reads a table, or says what is wrong with the results. */
static int read_velocity(lua_State *L) {
    static const char name[] = "the velocity that calculateVelocity returns";
    vector *velocity = lua_touserdata(L, 4);
    salvo_engine *engine = engine_of(L);
    if (lua_type(L, 1) == LUA_TNUMBER && lua_type(L, 2) == LUA_TNUMBER &&
        (lua_isnil(L, 3) || lua_isnumber(L, 3)))
        *velocity = vec(lua_tonumber(L, 1), lua_tonumber(L, 2), lua_tonumber(L, 3));
    else if (!to_vector(L, 1, velocity))
        return luaL_error(L, "calculateVelocity must return a vector, three numbers or nil, got %s",
                          lua_type(L, 1) == LUA_TNUMBER ? "too few numbers" : luaL_typename(L, 1));
    if (check_coordinates(&engine->catalog.error, name, *velocity) == SALVO_OK) return 0;
    return luaL_error(L, "%s", engine->catalog.error.message);
}

static bool take_unusual_velocity(const struct delivery *delivery, unsigned part, vector *velocity) {
    lua_State *L = delivery->L;
    if (lua_isnil(L, -3)) return false;
    const vector *given = test_vector(L, -3);
    if (given && is_within_limits(*given)) {
        *velocity = *given;
        return true;
    }
    struct callback callback = {delivery->handle->world,
                                delivery->handle,
                                (int)part,
                                .name = message_names[MESSAGE_VELOCITY],
                                .budget = BUDGET_CALLBACK,
                                .is_about_results = true};
    lua_pushcfunction(L, read_velocity);
    lua_insert(L, -4);
    lua_pushlightuserdata(L, velocity);
    return callback_call(&callback, delivery->base + DELIVERY_HANDLER, 4, 0) == OUTCOME_RETURNED;
}

static bool steer(void *context, salvo_id projectile, unsigned steering, double dt, vector *velocity) {
    struct delivery delivery;
    handle_prefetch_ahead(context, projectile);
    if (!delivery_open(&delivery, context, projectile, message_names[MESSAGE_VELOCITY])) return false;
    lua_State *L = delivery.L;
    unsigned part = delivery.handle->compiled->steering_parts[steering];
    lua_pushnumber(L, dt);
    bool has_velocity = delivery_call(&delivery, part, MESSAGE_VELOCITY, 1, 3);
    if (has_velocity) {
        int has_x, has_y, has_z;
        vector v = {lua_tonumberx(L, -3, &has_x), lua_tonumberx(L, -2, &has_y), lua_tonumberx(L, -1, &has_z)};
        has_velocity =
            (has_x && has_y && has_z && is_within_limits(v)) || take_unusual_velocity(&delivery, part, &v);
        if (has_velocity) *velocity = v;
    }
    delivery_close(&delivery);
    return has_velocity;
}

/* ---- Targets ---- */

static void released(void *context, salvo_id object) {
    struct handle *handle = handle_find(context, object);
    if (!handle) unmet_shot_keep_last_values(context, object);
    if (!handle || handle->is_released) return;
    kernels_release(handle);
    handle_release(handle);
}

struct tracking {
    salvo_world *world;
    vector center;
    double radius;
    id_list *found;
};

static salvo_status call_tracker(lua_State *L, void *context) {
    const struct tracking *tracking = context;
    salvo_world *world = tracking->world;
    script_world_push_field(L, world, WORLD_TRACKER);
    script_world_push(L, world);
    push_vector(L, tracking->center);
    lua_pushnumber(L, tracking->radius);
    lua_call(L, 3, 1);
    if (!optional_of_type(L, 1, "what tracker returns", LUA_TTABLE)) return SALVO_OK;
    for (lua_Integer i = 1; lua_geti(L, 1, i) != LUA_TNIL; i++) {
        salvo_id id = handle_id(optional_handle(L, world, -1, "each item that tracker returns"));
        if (!array_push(&world->engine->def.allocator, tracking->found, id)) script_error(L, "out of memory");
        lua_pop(L, 1);
    }
    return SALVO_OK;
}

static void track(void *context, vector center, double radius, id_list *found) {
    struct callback callback = {context, .part = NO_PART, .name = "tracker", .budget = BUDGET_CALLBACK};
    callback_run(&callback, call_tracker, &(struct tracking){context, center, radius, found});
}

/* ---- The rest ---- */

static void timer_fired(void *context, salvo_id timer, salvo_id owner, salvo_id target) {
    (void)owner;
    timer_handle_fire(context, timer, target);
}

static void step_starting(void *context, double dt) {
    objects_start_step(context, dt);
}

static void step_ending(void *context, double dt) {
    targets_update(context, dt);
    objects_end_step(context, dt);
}

static salvo_status make_culprit_handle(lua_State *L, void *context) {
    const struct subject *subject = context;
    handle_push(L, subject->world, subject->id);
    return SALVO_OK;
}

static void failed(void *context, salvo_id projectile, salvo_id timer, const char *message) {
    salvo_world *world = context;
    struct callback callback = {world, .part = NO_PART, .name = "the step"};
    failure_set(&world->engine->failure, message);
    if (!timer_handle_blame(world, timer, &callback) && projectile) {
        call_protected(world->engine, make_culprit_handle, &(struct subject){world, projectile, NULL}, 0);
        callback.subject = handle_find(world, projectile);
    }
    report_failure(&callback);
    report_tell_scripts(world);
}

struct hooks script_hooks(salvo_world *world, bool has_tracker) {
    return (struct hooks){.context = world,
                          .message = deliver_message,
                          .steering_activated = steering_activated,
                          .steer = steer,
                          .give_weapon = blows_give_weapon,
                          .name_weapon = blows_name_weapon,
                          .before_damage = blows_ask_target,
                          .damaged = blows_tell_damage,
                          .died = blows_tell_death,
                          .released = released,
                          .timer_fired = timer_fired,
                          .timer_ended = released,
                          .step_starting = step_starting,
                          .step_ending = step_ending,
                          .failed = failed,
                          .patterns = &script_pattern_hooks,
                          .actor = script_keys_actor,
                          .key_of = script_keys_of,
                          .track = has_tracker ? track : NULL};
}
