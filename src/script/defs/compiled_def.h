/* A definition as C needs it: a prefab for the simulation, and callbacks that need no look-up by name. Its
 * parts are its components, the definition itself, and then its children's components. */
#ifndef SALVO_SCRIPT_DEFS_COMPILED_DEF_H
#define SALVO_SCRIPT_DEFS_COMPILED_DEF_H

#include "base/compiler.h"
#include "script/runtime/engine.h"

/* These end with NULL. */
extern const char *const message_names[];
extern const char *const projectile_message_names[], *const target_message_names[];
extern const char *const response_names[];

enum {
    MAX_PARTS = 64,
    PART_ACCOUNTS = SANDBOX_ACCOUNTS * 3 / 4 /* The rest are for functions that belong to no part. */
};

/* A bit for each part. */
typedef uint64_t part_set;

static inline part_set part_bit(unsigned part) {
    return (part_set)1 << part;
}

static inline unsigned first_part(part_set parts) {
    return lowest_bit(parts);
}

struct twin;
struct twin_value;

struct part {
    const struct twin *twin; /* NULL unless it is an unchanged stock component that has one. */
    const struct twin_value *twin_values;
    const char *name;
    uint16_t account; /* For its memory in the sandbox. A component has the same one in every definition. */
    uint8_t steering; /* Its index in the prefab, or NO_STEERING. It keeps one for ever once it has it. */
};

struct compiled_def {
    struct prefab prefab; /* Only `name` and `definition` mean anything unless it is a projectile's. */
    int table;            /* In the registry. */
    const char *kind;
    unsigned part_count, own_part;
    part_set listeners[MESSAGE_COUNT];
    message_set twinned;        /* The messages for which every listener has a twin. */
    part_set builtin_movements; /* The steerings that run in C. */
    part_set has_columns;       /* Those that keep fields in C for a kernel, or once did. */
    part_set rearranged;        /* Those whose kernel uses other fields since worlds last caught up. */
    uint32_t changed_at;        /* The reload that changed it last. */
    uint64_t relinked_at;       /* The engine's count of relinks then. */
    bool is_changed_for_one_world;
    struct part parts[MAX_PARTS];
    uint8_t steering_parts[MAX_PARTS];
};

/* A compiled def's table holds its columns' keys and the definition, and then for each part these and its
 * function for each message. */
enum {
    ENTRY_COLUMN_KEYS = 0,
    ENTRY_DEFINITION,
    PART_METATABLE = MESSAGE_COUNT,
    PART_VALUES,
    PART_KERNEL,
    PART_TWIN_VALUES,
    PART_STRIDE
};

static inline lua_Integer compiled_def_entry(unsigned part, int entry) {
    return ENTRY_DEFINITION + 1 + (lua_Integer)part * PART_STRIDE + entry;
}

static inline struct compiled_def *compiled_def_at(const salvo_engine *engine, uint32_t number) {
    return (struct compiled_def *)(void *)engine->catalog.prefabs.items[number];
}

/* These never raise, and need two stack slots. */
void compiled_def_push_entry(lua_State *L, const struct compiled_def *compiled, lua_Integer entry);
void compiled_def_push_values(lua_State *L, const struct compiled_def *compiled, unsigned part);

/* For the linker: (number or nil, slot, resolved, parts, metatables) gives the compiled def's number. */
int compiled_def_set(lua_State *L);
/* The current compiled def for the name or definition at `index`. These three may raise. */
struct compiled_def *compiled_def_find(lua_State *L, salvo_engine *engine, const char *kind, int index);
struct compiled_def *compiled_def_of_projectile(lua_State *L, salvo_engine *engine, int index);

/* Links it if need be. */
salvo_status compiled_def_of_prefab(salvo_engine *engine, salvo_prefab prefab, uint32_t *number);
void compiled_defs_free(salvo_engine *engine);

#endif
