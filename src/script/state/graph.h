/* The Lua values of a snapshot as a graph in C, which is what is hashed, compared and saved. It goes by names
 * wherever it meets something that scripts define. */
#ifndef SALVO_SCRIPT_STATE_GRAPH_H
#define SALVO_SCRIPT_STATE_GRAPH_H

#include "script/state/snapshot.h"

/* The numbers of these two are in the save format. */
enum item_type {
    ITEM_NIL,
    ITEM_FALSE,
    ITEM_TRUE,
    ITEM_INTEGER,
    ITEM_NUMBER,
    ITEM_STRING,
    ITEM_NODE,
    ITEM_WORLD,
    ITEM_METATABLE, /* Only a key. */
    ITEM_SLOT       /* Only a key: a user value, by its number. */
};

enum node_kind {
    NODE_TABLE,
    NODE_NAMED, /* A definition, a class or the like, which lua/salvo/core/saves.lua finds again. */
    NODE_VECTOR,
    NODE_ROTATION,
    NODE_SHAPE,
    NODE_HIT,
    NODE_HANDLE,
    NODE_REBUILT, /* A metatable that the engine makes again after a load. */
    NODE_OPAQUE   /* It cannot be saved. */
};

struct item {
    enum item_type type;
    union {
        lua_Integer integer;
        double number;
        const char *text;
        uint32_t node;
    } as;
    uint64_t size; /* A string's length. For a node, what orders it among keys. */
};

struct entry {
    struct item key, value;
    bool is_unhashed; /* It is needed to load, but looking at a world may change it. */
};

struct node {
    enum node_kind kind;
    void *address; /* Of a vector's or a rotation's numbers, a shape, a hit, or a handle's recorded struct. */
    struct item name, detail; /* Of a named one, whose detail is not hashed. For an opaque one, what it is. */
    uint32_t first, count;    /* Its entries, in the order of their keys. */
    uint64_t created;
    bool is_found;   /* A load finds it by its name, and does not make it. */
    uint32_t parent; /* From which it was first reached, by `key`. A root is its own parent. */
    struct item key;
    uint64_t hash;
    uint32_t depth; /* For the hash. */
};

struct handle_root {
    unsigned class_number;
    salvo_id id;
    uint32_t node;
};

/* Its nodes are kept on the Lua stack, so it lasts only for the protected call that builds it. Free it
 * afterwards. */
struct graph {
    struct recording recording; /* What is not in the record is read as it is now. */
    const salvo_allocator *allocator;
    bool is_for_saving;
    int kept;
    ARRAY(struct node) nodes; /* The first is the root. */
    ARRAY(struct entry) entries;
    ARRAY(struct handle_root) handles; /* Those that the world anchors, by class and id. */
    struct pointer_map numbers;
};

/* Both may raise. The first takes the table on top of the stack as the root. The second's root holds the
 * world's `data`, `teams` and `events`. */
void graph_of_table(struct graph *graph, lua_State *L);
void graph_of_snapshot(struct graph *graph, lua_State *L, salvo_snapshot *snapshot, int index);
void graph_free(struct graph *graph);

static inline struct entry *node_entries(const struct graph *graph, const struct node *node) {
    return graph->entries.items + node->first;
}

static inline bool node_is_live_handle(const struct node *node) {
    return node->kind == NODE_HANDLE && !((const struct handle *)node->address)->is_released;
}

/* Whether it holds nothing that a projectile or body without a handle would lack. */
bool node_is_blank(const struct graph *graph, const struct node *node);
int item_compare(const struct item *a, const struct item *b);
int handle_root_compare(const void *left, const void *right);

#endif
