/* Lua's fields, methods and events, with tables read whole. */
#include "methods.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

enum {
    MAX_TABLE_DEPTH = 32
};

static variant read_table(struct call *call, const salvo_subject_def *subject, const char *path, int depth);

static const char *path_to(struct call *call, const char *path, const variant *key) {
    char number[24] = "";
    if (variant_type(key) == TYPE(INT))
        snprintf(number, sizeof number, "%" PRId64, *(int64_t *)variant_inside(key));
    const char *step = *number ? number : read_utf8(call, "the key of a nested table", key);
    if (!step || strchr(step, '.')) call_fail(call, "a table in '%s' has a key that no path can name", path);
    size_t size = step ? strlen(path) + strlen(step) + 2 : 0;
    char *longer = call_allocate(call, size, 1);
    if (longer) snprintf(longer, size, "%s%s%s", path, *path ? "." : "", step);
    return longer;
}

/* An Array if its keys are 1 to n, and otherwise a Dictionary. */
static variant read_table(struct call *call, const salvo_subject_def *subject, const char *path, int depth) {
    const salvo_value *keys, *values;
    size_t count;
    if (depth >= MAX_TABLE_DEPTH) call_fail(call, "'%s' is nested more than %d deep", path, MAX_TABLE_DEPTH);
    if (call->problem ||
        !call_check(call, salvo_value_list(call->self->engine, subject, path, &keys, &values, &count)))
        return (variant){0};
    bool *is_table = call_allocate(call, count, sizeof *is_table), is_list = count > 0;
    if (!is_table) return (variant){0};
    for (size_t i = 0; i < count; i++) {
        is_table[i] = values[i].type == SALVO_TABLE;
        is_list = is_list && keys[i].type == SALVO_INTEGER && keys[i].as.integer == (int64_t)i + 1;
    }
    /* Copied first, since reading a nested table ends these lists. */
    variant names = make_list(call, &type_value, keys, count, sizeof *keys);
    variant items = make_list(call, &type_value, values, count, sizeof *values);
    for (size_t i = 0; i < count; i++) {
        const char *inner = is_table[i] ? path_to(call, path, variant_item(&names, i)) : NULL;
        if (inner) *variant_item(&items, i) = read_table(call, subject, inner, depth + 1);
    }
    variant table = is_list ? variant_copy(&items) : variant_new(TYPE(DICTIONARY), NULL);
    for (size_t i = 0; i < count && !is_list; i++)
        variant_put(&table, variant_item(&names, i), variant_copy(variant_item(&items, i)));
    variant_drop(&names);
    variant_drop(&items);
    return table;
}

static variant read_path(struct call *call, const salvo_subject_def *subject, const char *path) {
    salvo_value value;
    if (!call_check(call, salvo_value_get(call->self->engine, subject, path, &value))) return (variant){0};
    return value.type == SALVO_TABLE ? read_table(call, subject, path, 0)
                                     : make_variant(call, &type_value, &value);
}

static salvo_subject_def take_subject(struct call *call) {
    salvo_subject_def subject;
    take(call, "subject", &type_subject_def, &subject);
    if (!subject.kind) subject.world = call->self->world;
    return subject;
}

static void value_get(struct call *call) {
    salvo_subject_def subject = take_subject(call);
    const char *path = read_utf8(call, "path", call_next(call));
    if (call_is_ready(call, NEEDS_ENGINE)) call->result = read_path(call, &subject, path ? path : "");
    if (call->problem) variant_drop(&call->result);
}

static void value_set(struct call *call) {
    salvo_subject_def subject = take_subject(call);
    const char *path = read_utf8(call, "path", call_next(call));
    salvo_value value = {0};
    take(call, "value", &type_value, &value);
    if (call_is_ready(call, NEEDS_ENGINE))
        call_check(call, salvo_value_set(call->self->engine, &subject, path, value));
    call->result = variant_bool(!call->problem);
}

static void value_call(struct call *call) {
    salvo_subject_def subject = take_subject(call);
    const char *method = read_utf8(call, "method", call_next(call));
    size_t count;
    const salvo_value *arguments = take_list(call, "arguments", &type_value, &count);
    salvo_value result;
    if (call_is_ready(call, NEEDS_ENGINE) &&
        call_check(call, salvo_value_call(call->self->engine, &subject, method, arguments, count, &result)))
        call->result = make_variant(call, &type_value, &result);
}

/* Asking about something that is gone is no error here. */
static void exists(struct call *call) {
    salvo_id id = 0;
    const salvo_body_info *info;
    salvo_value value;
    take(call, "id", &type_uint64_t, &id);
    salvo_world *world = call->self->world;
    call->result = variant_bool(call_is_ready(call, NEEDS_NOTHING) && world && id != 0 &&
                                (salvo_body_read(world, id, &info) == SALVO_OK ||
                                 salvo_object_get(world, id, "", &value) == SALVO_OK));
}

/* What only Lua's form of an event has. */
static const char *const *extra_fields(salvo_event_type type) {
    static const char *const none[] = {NULL}, *const custom[] = {"data", NULL},
                             *const fire[] = {"mode", NULL}, *const detach[] = {"view", "linger", NULL},
                             *const anim[] = {"mode", "state", "duration", "swing", "value", NULL};
    switch (type) {
    case SALVO_EVENT_CUSTOM: return custom;
    case SALVO_EVENT_FIRE: return fire;
    case SALVO_EVENT_DETACH: return detach;
    case SALVO_EVENT_ANIM: return anim;
    default: return none;
    }
}

/* Only those of the types in a mask are converted, so that events which nothing listens to cost nothing. */
static void world_events(struct call *call) {
    uint64_t mask = 0;
    take(call, "mask", &type_uint64_t, &mask);
    call->result = variant_array(0);
    if (!call_is_ready(call, NEEDS_WORLD)) return;
    salvo_subject_def subject = salvo_subject_def_default();
    subject.world = call->self->world;
    salvo_events events = salvo_world_events(subject.world);
    for (size_t i = 0; i < events.count; i++) {
        const salvo_event *event = subject.event = salvo_event_at(events, i);
        if (!(mask >> event->type & 1)) continue;
        variant fields = make_variant(call, &type_event, event);
        const char *prefab = event->projectile ? salvo_prefab_name(call->self->engine, event->prefab) : NULL;
        variant_put_named(&fields, "prefab_name", variant_text(prefab));
        /* One event that cannot be read does not spoil the rest. */
        struct call reading = {.self = call->self};
        for (const char *const *name = extra_fields(event->type); *name; name++)
            variant_put_named(&fields, *name, read_path(&reading, &subject, *name));
        if (reading.problem) call_fail(call, "%s", reading.problem);
        call_end(&reading);
        variant_call(&call->result, "append", &fields);
        variant_drop(&fields);
    }
}

const struct method value_methods[] = {
    {"value_get", value_get}, {"value_set", value_set},       {"value_call", value_call},
    {"exists", exists},       {"world_events", world_events}, {0},
};
