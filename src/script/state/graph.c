#include "script/state/graph.h"

#include "script/defs/shape_value.h"
#include "script/runtime/arguments.h"
#include "script/runtime/rotation.h"
#include "script/runtime/vector.h"
#include "script/state/handle_archive.h"
#include "script/world/events.h"
#include "script/world/handle_state.h"

#include <stdlib.h>
#include <string.h>

#define COMPARE(a, b) (((a) > (b)) - ((a) < (b)))

void graph_free(struct graph *graph) {
    if (!graph->allocator) return;
    array_free(graph->allocator, &graph->nodes);
    array_free(graph->allocator, &graph->entries);
    array_free(graph->allocator, &graph->handles);
    pointer_map_free(graph->allocator, &graph->numbers);
}

int item_compare(const struct item *a, const struct item *b) {
    if (a->type != b->type) return COMPARE(a->type, b->type);
    if (a->type == ITEM_INTEGER || a->type == ITEM_SLOT) return COMPARE(a->as.integer, b->as.integer);
    if (a->type == ITEM_NUMBER) return COMPARE(a->as.number, b->as.number);
    int order =
        a->type == ITEM_STRING ? memcmp(a->as.text, b->as.text, a->size < b->size ? a->size : b->size) : 0;
    return order ? order : COMPARE(a->size, b->size);
}

static int by_key(const void *a, const void *b) {
    return item_compare(&((const struct entry *)a)->key, &((const struct entry *)b)->key);
}

static struct item text_item(const char *text, size_t length) {
    return (struct item){ITEM_STRING, .as.text = text, length};
}

/* ---- Meeting values ---- */

static void classify_userdata(const struct graph *graph, int index, struct node *node) {
    lua_State *L = graph->recording.L;
    const salvo_world *world = graph->recording.world;
    const struct recorded *recorded =
        world ? record_find(graph->recording.record, lua_touserdata(L, index)) : NULL;
    if (recorded && recorded->kind == RECORDED_HANDLE) {
        node->kind = NODE_HANDLE;
        node->address = (void *)record_handle(graph->recording.record, recorded);
    } else if (recorded) {
        node->kind = NODE_HIT;
        node->address = recorded->address;
    } else if ((node->address = (void *)test_vector(L, index))) {
        node->kind = NODE_VECTOR;
    } else if ((node->address = (void *)test_rotation(L, index))) {
        node->kind = NODE_ROTATION;
    } else if (gc_resource_test(L, index, &shape_class)) {
        node->kind = NODE_SHAPE;
        node->address = read_shape(L, index, "a shape");
    } else {
        bool is_foreign =
            handle_test(L, index) || class_test(L, index, &timer_class) || class_test(L, index, &hit_class);
        const char *what = is_foreign                                    ? "from another world"
                           : gc_resource_test(L, index, &world_class)    ? "another world"
                           : gc_resource_test(L, index, &snapshot_class) ? "a snapshot"
                                                                         : "a userdata";
        node->name = text_item(what, strlen(what));
    }
}

static uint32_t add_node(struct graph *graph, int index, uint32_t parent, struct item key) {
    lua_State *L = graph->recording.L;
    int type = lua_type(L, index);
    const char *what = type == LUA_TFUNCTION ? "a function"
                       : type == LUA_TTHREAD ? "a coroutine"
                                             : "a userdata";
    struct node node = {type == LUA_TTABLE ? NODE_TABLE : NODE_OPAQUE, .name = text_item(what, strlen(what)),
                        .parent = parent, .key = key};
    if (type == LUA_TUSERDATA) classify_userdata(graph, index, &node);
    if (engine_of(L)->sandbox) node.created = creation_number(L, index);
    lua_pushvalue(L, index);
    lua_rawseti(L, graph->kept, (lua_Integer)graph->nodes.count + 1);
    if (!array_push(graph->allocator, &graph->nodes, node)) script_error(L, "out of memory");
    return (uint32_t)graph->nodes.count;
}

static struct item meet(struct graph *graph, int index, uint32_t parent, struct item key) {
    lua_State *L = graph->recording.L;
    size_t length = 0;
    switch (lua_type(L, index)) {
    case LUA_TNIL: return (struct item){.type = ITEM_NIL};
    case LUA_TBOOLEAN: return (struct item){.type = lua_toboolean(L, index) ? ITEM_TRUE : ITEM_FALSE};
    case LUA_TNUMBER:
        if (lua_isinteger(L, index))
            return (struct item){ITEM_INTEGER, .as.integer = lua_tointeger(L, index)};
        return (struct item){ITEM_NUMBER, .as.number = lua_tonumber(L, index)};
    case LUA_TSTRING: {
        const char *text = lua_tolstring(L, index, &length);
        return text_item(text, length);
    }
    default: break;
    }
    if (graph->recording.world && gc_resource_test(L, index, &world_class) == graph->recording.world)
        return (struct item){.type = ITEM_WORLD};
    /* A host's light userdata may be NULL, which the map cannot hold. */
    const void *address = lua_topointer(L, index) ? lua_topointer(L, index) : graph;
    uint32_t *number = pointer_map_place(graph->allocator, &graph->numbers, address);
    if (!number) script_error(L, "out of memory");
    if (!*number) *number = add_node(graph, lua_absindex(L, index), parent, key);
    const struct node *node = &graph->nodes.items[*number - 1];
    return (struct item){ITEM_NODE, .as.node = *number - 1,
                         node->kind == NODE_HANDLE ? ((const struct handle *)node->address)->id
                                                   : node->created};
}

/* Pops the value. */
static void add_entry(struct graph *graph, uint32_t node, struct item key, bool is_unhashed) {
    struct entry entry = {key, meet(graph, -1, node, key), is_unhashed};
    if (!array_push(graph->allocator, &graph->entries, entry))
        script_error(graph->recording.L, "out of memory");
    lua_pop(graph->recording.L, 1);
}

/* ---- Looking inside them ---- */

struct contents {
    int table;
    const struct recorded *recorded; /* NULL to read the table as it is. */
    uint32_t position;
};

/* As lua_next, with the previous key on top of the stack. */
static bool next_pair(const struct graph *graph, struct contents *contents) {
    lua_State *L = graph->recording.L;
    if (!contents->recorded) return lua_next(L, contents->table);
    lua_pop(L, 1);
    if (contents->position + 1 >= contents->recorded->count) return false;
    record_push_value(&graph->recording, contents->recorded, ++contents->position);
    record_push_value(&graph->recording, contents->recorded, ++contents->position);
    return true;
}

static int push_raw_field(lua_State *L, int table, const char *name) {
    lua_pushstring(L, name);
    return lua_rawget(L, table);
}

static bool holds_function(const struct graph *graph, struct contents contents) {
    lua_State *L = graph->recording.L;
    int top = lua_gettop(L);
    bool found = false;
    for (lua_pushnil(L); !found && next_pair(graph, &contents); lua_pop(L, 1))
        found = lua_isfunction(L, -1);
    lua_settop(L, top);
    return found;
}

/* With the table of what a script's file wrote at `written`, only what has changed since counts. */
static void add_pairs(struct graph *graph, uint32_t node, struct contents contents, int written) {
    lua_State *L = graph->recording.L;
    for (lua_pushnil(L); next_pair(graph, &contents);) {
        lua_pushvalue(L, -2);
        bool is_written =
            written && (lua_rawget(L, written), lua_isfunction(L, -2) || lua_rawequal(L, -1, -2));
        lua_pop(L, 1);
        if (is_written)
            lua_pop(L, 1);
        else
            add_entry(graph, node, meet(graph, -2, node, (struct item){.type = ITEM_NIL}), false);
    }
}

/* Asks Lua whether it is something that scripts define, and says whether that has settled it. */
static bool try_name(struct graph *graph, uint32_t node, struct contents contents) {
    lua_State *L = graph->recording.L;
    engine_push_core(engine_of(L), L, "describeValue");
    lua_pushvalue(L, contents.table);
    lua_call(L, 1, 1);
    int description = lua_gettop(L);
    if (lua_isnil(L, description)) return false;
    lua_pushvalue(L, description);
    lua_rawseti(L, graph->kept, -(lua_Integer)node - 1);
    bool is_opaque = push_raw_field(L, description, "opaque") != LUA_TNIL;
    bool is_rebuilt = !is_opaque && push_raw_field(L, description, "name") == LUA_TNIL;
    struct item name = meet(graph, -1, node, (struct item){0});
    push_raw_field(L, description, "detail");
    struct node *described = &graph->nodes.items[node];
    described->kind = is_opaque ? NODE_OPAQUE : is_rebuilt ? NODE_REBUILT : NODE_NAMED;
    described->name = name;
    described->detail = lua_isnil(L, -1) ? text_item("", 0) : meet(graph, -1, node, (struct item){0});
    bool has_contents = push_raw_field(L, description, "contents") == LUA_TTABLE;
    described->is_found = described->kind == NODE_NAMED && !has_contents;
    if (has_contents)
        add_pairs(graph, node, (struct contents){.table = lua_gettop(L)}, 0);
    else if (push_raw_field(L, description, "written") == LUA_TTABLE)
        add_pairs(graph, node, contents, lua_gettop(L));
    return true;
}

static void expand_table(struct graph *graph, uint32_t node, int table) {
    lua_State *L = graph->recording.L;
    struct contents contents = {
        table, graph->recording.record ? record_find(graph->recording.record, lua_topointer(L, table)) : NULL,
        0};
    if (contents.recorded)
        record_push_value(&graph->recording, contents.recorded, 0);
    else if (!lua_getmetatable(L, table))
        lua_pushnil(L);
    int metatable = lua_gettop(L);
    bool has_metatable = lua_istable(L, metatable);
    bool may_have_name = push_raw_field(L, table, "__static") != LUA_TNIL ||
                         (has_metatable && push_raw_field(L, metatable, "__metatable") != LUA_TNIL) ||
                         holds_function(graph, contents);
    if (may_have_name && try_name(graph, node, contents)) return;

    add_pairs(graph, node, contents, 0);
    bool is_rebuilt = has_metatable && push_raw_field(L, metatable, "__static") == LUA_TBOOLEAN;
    if (!has_metatable || (is_rebuilt && !graph->is_for_saving)) return;
    lua_pushvalue(L, metatable);
    add_entry(graph, node, (struct item){.type = ITEM_METATABLE}, is_rebuilt);
}

static void expand_user_values(struct graph *graph, uint32_t node, int userdata) {
    lua_State *L = graph->recording.L;
    const struct recorded *recorded = record_find(graph->recording.record, lua_touserdata(L, userdata));
    const struct handle *handle = recorded->kind == RECORDED_HANDLE ? graph->nodes.items[node].address : NULL;
    for (uint32_t position = 0; position < recorded->count; position++) {
        int slot = HANDLE_WORLD + 1 + (int)position;
        if (record_push_value(&graph->recording, recorded, position) == LUA_TNIL ||
            (handle && !handle_slot_is_state(handle, slot)))
            lua_pop(L, 1);
        else
            add_entry(graph, node, (struct item){ITEM_SLOT, .as.integer = slot}, false);
    }
}

/* Breadth first, so that a long list needs no deep recursion, and each path is a shortest one. */
static void expand_from(struct graph *graph, uint32_t node) {
    lua_State *L = graph->recording.L;
    for (int top = lua_gettop(L); node < graph->nodes.count; node++, lua_settop(L, top)) {
        enum node_kind kind = graph->nodes.items[node].kind;
        size_t first = graph->entries.count;
        lua_rawgeti(L, graph->kept, (lua_Integer)node + 1);
        if (kind == NODE_TABLE) expand_table(graph, node, top + 1);
        if (kind == NODE_HANDLE || kind == NODE_HIT) expand_user_values(graph, node, top + 1);
        size_t count = graph->entries.count - first;
        if (count > 1) qsort(graph->entries.items + first, count, sizeof(struct entry), by_key);
        graph->nodes.items[node].first = (uint32_t)first;
        graph->nodes.items[node].count = (uint32_t)count;
    }
}

static void start(struct graph *graph, lua_State *L) {
    luaL_checkstack(L, 2 * LUA_MINSTACK, NULL);
    graph->recording.L = L;
    graph->allocator = &engine_of(L)->def.allocator;
    lua_newtable(L);
    graph->kept = lua_gettop(L);
    meet(graph, -2, 0, (struct item){0});
}

void graph_of_table(struct graph *graph, lua_State *L) {
    graph->is_for_saving = true;
    start(graph, L);
    expand_from(graph, 0);
}

/* ---- A snapshot ---- */

bool node_is_blank(const struct graph *graph, const struct node *node) {
    const struct handle *handle = node->kind == NODE_HANDLE ? node->address : NULL;
    if (handle) {
        bool is_plain = handle->class == &projectile_class
                            ? !((const struct projectile_handle *)handle)->tuned
                            : id_kind(handle->id) == ID_BODY && !handle->compiled;
        if (!is_plain || handle_parts_off(handle)) return false;
    }
    for (uint32_t i = 0; i < node->count; i++)
        if (!node_entries(graph, node)[i].is_unhashed) return false;
    return handle || node->kind == NODE_TABLE;
}

/* Reading `data` makes an empty table, and meeting a projectile makes a handle that holds its owner's. */
static void leave_out_what_looking_makes(const struct graph *graph, bool owners) {
    for (const struct node *node = graph->nodes.items; node < graph->nodes.items + graph->nodes.count;
         node++) {
        const struct handle *handle = node->kind == NODE_HANDLE ? node->address : NULL;
        if (handle ? handle->class == &timer_class : node != graph->nodes.items) continue;
        for (struct entry *entry = node_entries(graph, node); entry < node_entries(graph, node) + node->count;
             entry++) {
            if (entry->value.type != ITEM_NODE) continue;
            const struct node *value = &graph->nodes.items[entry->value.as.node];
            if (!owners && value->kind == NODE_TABLE) entry->is_unhashed = node_is_blank(graph, value);
            if (owners && handle && handle->class == &projectile_class &&
                entry->key.as.integer == HANDLE_OWNER)
                entry->is_unhashed =
                    handle->is_released || node_is_live_handle(value) || node_is_blank(graph, value);
            /* The simulation knows a live projectile's weapon too. */
            if (owners && handle && handle->class == &projectile_class &&
                entry->key.as.integer == HANDLE_WEAPON)
                entry->is_unhashed = !handle->is_released && node_is_live_handle(value);
        }
    }
}

int handle_root_compare(const void *left, const void *right) {
    const struct handle_root *a = left, *b = right;
    return a->class_number != b->class_number ? COMPARE(a->class_number, b->class_number)
                                              : COMPARE(a->id, b->id);
}

/* Pushes a table of what the anchors held then, by reference. */
static void push_recorded_anchors(const struct graph *graph) {
    lua_State *L = graph->recording.L;
    struct contents contents = {.recorded = &graph->recording.record->objects.items[0]};
    lua_newtable(L);
    for (lua_pushnil(L); next_pair(graph, &contents);) {
        lua_pushvalue(L, -2);
        lua_insert(L, -2);
        lua_rawset(L, -4);
    }
}

static void push_root(lua_State *L, const salvo_snapshot *snapshot, int index, int anchors) {
    lua_createtable(L, 0, 3);
    lua_getiuservalue(L, index, SNAPSHOT_DATA);
    lua_setfield(L, -2, "data");
    lua_getiuservalue(L, index, SNAPSHOT_WORLD);
    lua_getiuservalue(L, -1, WORLD_INTEGER_TEAMS);
    lua_setfield(L, -3, "teams");
    lua_pop(L, 1);
    lua_newtable(L);
    const salvo_event *event;
    for (size_t i = 0; (event = world_kept_event(snapshot->sim, i)) != NULL; i++) {
        if (!event->payload || event->payload >= PAYLOAD_OF_SHOT) continue;
        lua_rawgeti(L, anchors, event->payload);
        lua_rawseti(L, -2, (lua_Integer)i + 1);
    }
    lua_setfield(L, -2, "events");
}

static void add_handle_roots(struct graph *graph, int anchors) {
    lua_State *L = graph->recording.L;
    for (lua_pushnil(L); lua_next(L, anchors); lua_pop(L, 1)) {
        if (!any_handle_test(L, -1, graph->recording.world)) continue;
        const struct handle *handle = record_handle(
            graph->recording.record, record_find(graph->recording.record, lua_touserdata(L, -1)));
        if (!handle->id || (handle->is_released && !graph->is_for_saving)) continue;
        uint32_t node = meet(graph, -1, (uint32_t)graph->nodes.count, (struct item){0}).as.node;
        if (!array_push(graph->allocator, &graph->handles,
                        (struct handle_root){handle_class_number(handle->class), handle->id, node}))
            script_error(L, "out of memory");
    }
    if (graph->handles.count > 1)
        qsort(graph->handles.items, graph->handles.count, sizeof *graph->handles.items, handle_root_compare);
}

void graph_of_snapshot(struct graph *graph, lua_State *L, salvo_snapshot *snapshot, int index) {
    luaL_checkstack(L, LUA_MINSTACK, NULL);
    index = lua_absindex(L, index);
    graph->recording = snapshot_open(L, snapshot, index);
    push_recorded_anchors(graph);
    int anchors = lua_gettop(L);
    push_root(L, snapshot, index, anchors);
    start(graph, L);
    add_handle_roots(graph, anchors);
    expand_from(graph, 0);
    leave_out_what_looking_makes(graph, false);
    leave_out_what_looking_makes(graph, true);
    engine_spend_on_request(snapshot->world->engine, 20 * (graph->nodes.count + graph->entries.count));
}
