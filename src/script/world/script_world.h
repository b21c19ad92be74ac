/* A world as scripts and hosts see it: a GC proxy whose resource holds a simulation. All the Lua values that
 * it needs hang from its table of anchors, so the collector can take a world that nothing refers to. */
#ifndef SALVO_SCRIPT_WORLD_SCRIPT_WORLD_H
#define SALVO_SCRIPT_WORLD_SCRIPT_WORLD_H

#include "script/runtime/gc_proxy.h"
#include "script/runtime/host_boundary.h"
#include "script/world/replay.h"
#include "sim/predict.h"
#include "sim/query/blade_sweep.h"
#include "sim/world.h"

/* The GC proxy's user values. */
enum world_field {
    WORLD_ANCHORS = 1,
    WORLD_DATA, /* Where a handle has its own. */
    WORLD_ON_ERROR,
    WORLD_TRACKER,
    WORLD_DEPARTED,      /* Weak: every handle but a projectile's, by id, for as long as anything holds it. */
    WORLD_INTEGER_TEAMS, /* The team names that were given as integers. */
    WORLD_REPLAY_EXTRAS, /* The Lua values of the events in the replay history. */
    WORLD_UNDO,          /* What predictions have touched. */
    WORLD_SYNC_TEST,
    WORLD_SCRATCH,
    WORLD_FIELD_COUNT = WORLD_SCRATCH
};

/* Dead objects' handles and events' payloads, which stay anchored until the events that mention them are
 * gone. */
struct retained {
    struct handle *handles; /* Linked through next_gone. */
    ARRAY(int) payloads;
    ARRAY(struct spent_shot) shots; /* See unmet_shots.h. A snapshot first gives them handles. */
};

struct salvo_world {
    struct gc_resource resource;
    salvo_engine *engine;
    struct world *sim;  /* NULL once it is closed. */
    lua_Integer number; /* Its key among the engine's anchors. */
    int self;           /* Where the anchors hold the GC proxy. */
    int pin;            /* Where the registry holds the anchors while C does, or else false. */
    unsigned pins;
    bool is_held_by_host;
    struct world_callbacks host_callbacks;

    struct handle **buckets;
    size_t bucket_count, handle_count;
    struct retained recent, last_step;
    ARRAY(struct tally) tallies; /* By slot. See tallies.h. */

    ARRAY(struct handle *) objects; /* Scripted ones in order of creation, with holes. */
    ARRAY(struct handle *) ticking; /* Those that want something at each step. */
    bool objects_changed;
    uint64_t objects_made, timers_made;
    struct handle *scene;
    bool has_tuned_steering;
    bool has_lost_body; /* One with a handle has gone, at any time. */
    bool has_undo;
    /* The compiled defs that were reloaded after the snapshot or save that it came from. The next step tells
     * their objects. */
    ARRAY(uint32_t) missed_reloads;
    bool hears_reload;
    id_list updating_targets; /* A cache: see targets.h. */
    bool must_list_targets;

    ARRAY(struct report) reports;
    ARRAY(struct runaway) runaways;
    uint32_t runaways_reloads; /* They are forgotten once this is not the engine's count. */
    uint64_t charged_budget;   /* The last of the engine's budgets in which a script used the world. */
    bool is_out_of_memory;     /* In this step. */
    bool has_error_handler, is_telling, is_stepping;
    bool has_stepped; /* Only the host's after_step is left of the step. */
    uint64_t steps, failures;
    uint32_t sync_test_ticks;
    struct sync_test *sync_test; /* WORLD_SYNC_TEST, once there is one. */

    struct replay_history replay;

    /* Results for the host. */
    id_list found;
    salvo_hit hit;
    hit_list hits;
    ARRAY(salvo_compound_part) hitboxes;
    salvo_prediction prediction;
    point_list predicted_points;
    salvo_body_info body_info;
    salvo_weapon_info weapon_info;
    salvo_record_info record_info;
    salvo_projectile_info projectile_info;
};

extern const struct class world_class;

/* Pushes a new world. It may raise. */
salvo_status script_world_new(lua_State *L, salvo_engine *engine, const salvo_world_def *def,
                              bool has_tracker, salvo_world **result);
/* Frees the simulation. What scripts still hold of the world reads as dead. */
void script_world_close(salvo_world *world);
/* Keeps the collector from it until it is closed. */
void script_world_hold(lua_State *L, salvo_world *world);

/* These never raise, and need three stack slots. */
static inline void script_world_push_anchors(lua_State *L, const salvo_world *world) {
    if (world->pins > 0) {
        lua_rawgeti(L, LUA_REGISTRYINDEX, world->pin);
        return;
    }
    engine_push_kept(world->engine, L, KEPT_ANCHORS);
    lua_rawgeti(L, -1, world->number);
    lua_replace(L, -2);
}

void script_world_push_anchored(lua_State *L, const salvo_world *world, int reference);
void script_world_push(lua_State *L, const salvo_world *world);
int script_world_push_field(lua_State *L, const salvo_world *world, enum world_field field);

/* Whether it can still be used. A host's finalizer may hold a world that the collector has given up on. */
bool script_world_is_open(lua_State *L, const salvo_world *world);
/* Fails during a reload. */
salvo_status script_world_check_changeable(const salvo_world *world);
/* Charges the running budget for what the simulation has done for it since the last call. So each call on a
 * world pays for the one before, and a loop of any of them ends after about one budget. */
void script_world_charge_work(salvo_world *world);
/* These raise instead of failing, and also charge. */
void script_world_need_open(lua_State *L, salvo_world *world);
void script_world_need_changeable(lua_State *L, salvo_world *world);

/* The scene's update, the step, the host's after_step, and the reloads that waited. */
salvo_status script_world_step(salvo_world *world, double dt);
/* The same in pieces. `finish`, which may be NULL, runs in the place of script_world_tell_host. */
salvo_status script_world_check_step(const salvo_world *world, double dt);
salvo_status script_world_step_with(salvo_world *world, double dt, void (*finish)(salvo_world *world));
void script_world_tell_host(salvo_world *world);
/* From the subject's stream, or the world's for NULL. */
uint64_t script_world_random(salvo_world *world, struct handle *subject);
/* Emits an event with the table on top of the stack, which is popped, as its extra fields. It may raise. */
void script_world_emit(lua_State *L, salvo_world *world, salvo_event *event);

/* Teams are strings in C. The first replaces an integer on the stack with its text. Both may raise. */
const char *optional_team(lua_State *L, salvo_world *world, int index);
void push_team(lua_State *L, const salvo_world *world, const char *team);

/* The world that a method was called on. These may raise. */
salvo_world *open_world_self(lua_State *L);
salvo_world *changeable_world_self(lua_State *L);

#endif
