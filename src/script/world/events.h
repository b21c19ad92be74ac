/* Events as Lua tables and as JSON. Both have the same fields. */
#ifndef SALVO_SCRIPT_WORLD_EVENTS_H
#define SALVO_SCRIPT_WORLD_EVENTS_H

#include "script/world/script_world.h"

/* By salvo_event_type, and then NULL. */
extern const char *const event_type_names[];

/* A payload is an anchored table of further fields, or one of these: a shot has its own in the event, with
 * its mode as the amount. */
#define PAYLOAD_OF_SHOT (UINT32_MAX - 1)
#define PAYLOAD_OF_AIMED_SHOT UINT32_MAX

enum event_field_type {
    EVENT_NUMBER,
    EVENT_BOOLEAN,
    EVENT_INTEGER,
    EVENT_USER_ID,
    EVENT_TEXT,
    EVENT_VECTOR,
    EVENT_PROJECTILE,
    EVENT_BODY,
    EVENT_OBJECT
};

struct event_field {
    const char *name;
    enum event_field_type type;
    union {
        double number;
        uint64_t integer; /* Also an id or a boolean. */
        const char *text;
        vector vector;
    } as;
};

enum {
    MAX_EVENT_FIELDS = 24
};

/* Leaves out those that the event does not have, and returns how many it has. */
size_t event_fields(const salvo_world *world, const salvo_event *event, struct event_field *fields);

static inline bool event_has_extras(const salvo_event *event) {
    return (event->payload && event->payload < PAYLOAD_OF_SHOT) || event->type == SALVO_EVENT_ERROR;
}

enum event_ids {
    EVENT_ID_PROJECTILE = 1,
    EVENT_ID_BODY = 2,
    EVENT_ID_SOURCE = 4,
    EVENT_ID_WEAPON = 8
};

/* These may raise. The first pushes a table of the fields that only Lua holds, or nil. */
void push_event_extras(lua_State *L, salvo_world *world, const salvo_event *event);
void push_event(lua_State *L, salvo_world *world, const salvo_event *event);
/* Replaces the extras on top of the stack with the event. `lost_ids` is an event_ids of those that now name
 * something else, and get stand-ins. */
void push_event_over_extras(lua_State *L, salvo_world *world, const salvo_event *event, unsigned lost_ids);

#endif
