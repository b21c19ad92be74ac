#include "script/world/events.h"

#include "script/runtime/vector.h"
#include "script/world/handle.h"
#include "script/world/report.h"

const char *const event_type_names[] = {"launch",  "collision", "explode", "destroy", "damage", "death",
                                        "impulse", "effect",    "detach",  "fire",    "anim",   "custom",
                                        "error",   "ray",       "enter",   "leave",   NULL};

struct field_list {
    struct event_field *items;
    size_t count;
};

static void add_number(struct field_list *list, const char *name, double number) {
    list->items[list->count++] = (struct event_field){name, EVENT_NUMBER, .as.number = number};
}

static void add_vector(struct field_list *list, const char *name, vector value) {
    list->items[list->count++] = (struct event_field){name, EVENT_VECTOR, .as.vector = value};
}

static void add_text(struct field_list *list, const char *name, const char *text) {
    if (text) list->items[list->count++] = (struct event_field){name, EVENT_TEXT, .as.text = text};
}

static void add_unless_zero(struct field_list *list, const char *name, enum event_field_type type,
                            uint64_t value) {
    if (value) list->items[list->count++] = (struct event_field){name, type, .as.integer = value};
}

static void add_body(struct field_list *list, const salvo_event *event, bool is_target) {
    add_unless_zero(list, "body", EVENT_BODY, event->body);
    add_unless_zero(list, is_target ? "target" : "collider", EVENT_BODY, event->body);
    add_unless_zero(list, "userId", EVENT_USER_ID, event->body_user_id);
    add_text(list, "part", event->part);
    add_text(list, "material", event->material);
}

static void add_flight(struct field_list *list, const salvo_event *event) {
    add_vector(list, "position", event->position);
    if (event->projectile) add_vector(list, "velocity", event->vector);
    if (!vec_is_zero(event->normal)) add_vector(list, "normal", event->normal);
    add_unless_zero(list, "owner", EVENT_OBJECT, event->source);
}

static void add_push(struct field_list *list, const salvo_event *event) {
    add_body(list, event, event->type != SALVO_EVENT_IMPULSE || event->body_is_target);
    add_vector(list, "point", event->position);
    add_vector(list, "impulse", event->vector);
    add_unless_zero(list, "source", EVENT_OBJECT, event->source);
}

static void add_shot(struct field_list *list, const salvo_event *event) {
    add_vector(list, "direction", event->vector);
    add_unless_zero(list, "mode", EVENT_INTEGER, (uint64_t)event->amount);
    add_text(list, "name", event->name);
    if (event->payload == PAYLOAD_OF_AIMED_SHOT) add_vector(list, "point", event->point);
    add_vector(list, "position", event->position);
    add_unless_zero(list, "weapon", EVENT_OBJECT, event->source);
}

static void add_own_fields(struct field_list *list, const salvo_event *event) {
    switch (event->type) {
    case SALVO_EVENT_COLLISION:
        add_flight(list, event);
        add_vector(list, "point", event->point);
        add_body(list, event, event->body_is_target);
        add_unless_zero(list, "triangle", EVENT_INTEGER,
                        event->has_triangle ? (uint64_t)event->triangle + 1 : 0);
        list->items[list->count++] =
            (struct event_field){"startedInside", EVENT_BOOLEAN, .as.integer = event->started_inside};
        break;
    case SALVO_EVENT_DAMAGE:
    case SALVO_EVENT_DEATH:
        add_number(list, "amount", event->amount);
        add_text(list, event->type == SALVO_EVENT_DEATH ? "ragdoll" : "kind", event->name);
        add_push(list, event);
        add_unless_zero(list, "weapon", EVENT_OBJECT, event->weapon);
        add_text(list, "weaponName", event->weapon_name);
        break;
    case SALVO_EVENT_IMPULSE: add_push(list, event); break;
    case SALVO_EVENT_FIRE:
    case SALVO_EVENT_ANIM:
        add_unless_zero(list, "source", EVENT_OBJECT, event->source);
        add_unless_zero(list, "owner", EVENT_OBJECT, event->body);
        add_unless_zero(list, "userId", EVENT_USER_ID, event->body_user_id);
        if (event->payload >= PAYLOAD_OF_SHOT) add_shot(list, event);
        break;
    case SALVO_EVENT_RAY:
        add_flight(list, event);
        add_vector(list, "point", event->point);
        add_unless_zero(list, "weapon", EVENT_OBJECT, event->weapon);
        add_text(list, "weaponName", event->weapon_name);
        break;
    case SALVO_EVENT_ENTER:
    case SALVO_EVENT_LEAVE:
        add_unless_zero(list, "zone", EVENT_OBJECT, event->source);
        add_vector(list, "position", event->position);
        if (event->projectile) add_vector(list, "velocity", event->vector);
        add_body(list, event, true);
        break;
    case SALVO_EVENT_CUSTOM: add_text(list, "name", event->name); break;
    case SALVO_EVENT_ERROR: add_text(list, "message", event->name); break;
    default:
        add_text(list, event->type == SALVO_EVENT_DESTROY ? "reason" : "name", event->name);
        add_flight(list, event);
        if (event->type == SALVO_EVENT_DETACH) add_number(list, "linger", event->amount);
    }
}

size_t event_fields(const salvo_world *world, const salvo_event *event, struct event_field *fields) {
    struct field_list list = {fields, 0};
    add_text(&list, "type", event_type_names[event->type]);
    add_number(&list, "time", event->time);
    add_unless_zero(&list, "projectile", EVENT_PROJECTILE, event->projectile);
    if (event->prefab) add_text(&list, "prefab", world->engine->launchables.items[event->prefab - 1].name);
    add_unless_zero(&list, "projectileUserId", EVENT_USER_ID, event->projectile_user_id);
    add_own_fields(&list, event);
    return list.count;
}

void push_event_extras(lua_State *L, salvo_world *world, const salvo_event *event) {
    if (event->payload && event->payload < PAYLOAD_OF_SHOT) {
        script_world_push_anchored(L, world, (int)event->payload);
        return;
    }
    for (size_t i = 0; event->type == SALVO_EVENT_ERROR && i < world->reports.count; i++) {
        if (world->reports.items[i].message != event->name) continue;
        lua_newtable(L);
        report_fill_table(L, &world->reports.items[i]);
        return;
    }
    lua_pushnil(L);
}

static bool is_lost(const salvo_event *event, const struct event_field *field, unsigned lost_ids) {
    if (field->type != EVENT_PROJECTILE && field->type != EVENT_BODY && field->type != EVENT_OBJECT)
        return false;
    salvo_id id = field->as.integer;
    return lost_ids & (id == event->projectile ? EVENT_ID_PROJECTILE
                       : id == event->body     ? EVENT_ID_BODY
                       : id == event->weapon   ? EVENT_ID_WEAPON
                                               : EVENT_ID_SOURCE);
}

static void push_field(lua_State *L, salvo_world *world, const salvo_event *event,
                       const struct event_field *field, unsigned lost_ids) {
    bool is_target =
        event->body_is_target || event->type == SALVO_EVENT_DAMAGE || event->type == SALVO_EVENT_DEATH;
    if (lost_ids && is_lost(event, field, lost_ids)) {
        handle_push_stand_in(L, world, field->as.integer, event, is_target || field->type != EVENT_BODY);
        return;
    }
    switch (field->type) {
    case EVENT_NUMBER: lua_pushnumber(L, field->as.number); break;
    case EVENT_BOOLEAN: lua_pushboolean(L, field->as.integer != 0); break;
    case EVENT_INTEGER:
    case EVENT_USER_ID: lua_pushinteger(L, (lua_Integer)field->as.integer); break;
    case EVENT_TEXT: lua_pushstring(L, field->as.text); break;
    case EVENT_VECTOR: push_vector(L, field->as.vector); break;
    case EVENT_PROJECTILE: handle_push_from_event(L, world, event); break;
    case EVENT_BODY: handle_push_body(L, world, event->body, is_target, event->body_user_id); break;
    case EVENT_OBJECT: handle_push(L, world, field->as.integer); break;
    }
}

/* As in JSON, a program that compares or copies whole events meets no key unless it asks, and a script's own
 * hides it. The metatable is plain data, so an event that a script keeps can be saved. */
static void inherit_key(lua_State *L, uint64_t key) {
    lua_createtable(L, 0, 2);
    lua_pushinteger(L, (lua_Integer)key);
    lua_setfield(L, -2, "key");
    lua_pushvalue(L, -1);
    lua_setfield(L, -2, "__index");
    lua_setmetatable(L, -2);
}

void push_event_over_extras(lua_State *L, salvo_world *world, const salvo_event *event, unsigned lost_ids) {
    struct event_field fields[MAX_EVENT_FIELDS];
    size_t count = event_fields(world, event, fields);
    int extras = lua_gettop(L), table = extras + 1;
    lua_createtable(L, 0, (int)count);
    inherit_key(L, event->key);
    for (lua_pushnil(L); lua_istable(L, extras) && lua_next(L, extras);) {
        lua_pushvalue(L, -2);
        lua_insert(L, -2);
        lua_rawset(L, table);
    }
    lua_settop(L, table);
    for (size_t i = 0; i < count; i++) {
        push_field(L, world, event, &fields[i], lost_ids);
        lua_setfield(L, table, fields[i].name);
    }
    lua_replace(L, extras);
}

void push_event(lua_State *L, salvo_world *world, const salvo_event *event) {
    luaL_checkstack(L, LUA_MINSTACK, NULL);
    push_event_extras(L, world, event);
    push_event_over_extras(L, world, event, 0);
}
