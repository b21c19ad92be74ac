/* Salvo: a projectile and weapon engine, scripted in Lua 5.4.
 *
 * Units are metres, seconds and degrees. Space is right-handed; the identity rotation looks along -z with +y
 * up. An engine and its worlds belong to one thread at a time, and any number of engines may run at once.
 *
 * A function that fails returns a status, changes nothing, and leaves a message in salvo_engine_error().
 * Nothing here aborts, prints or exits. Pointers that Salvo hands out stay its own.
 *
 * The calling thread needs 256 KiB of stack. It may be in any floating-point mode and any locale: callbacks
 * run in both, and both are as they were on return.
 */
#ifndef SALVO_H
#define SALVO_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#define SALVO_VERSION "0.2.0"

/* On Windows the build lists what the DLL exports, so one header serves it and the static library. */
#if defined(__GNUC__) && !defined(_WIN32)
#define SALVO_API __attribute__((visibility("default")))
#else
#define SALVO_API
#endif

/* ---- Basics ---- */

typedef struct salvo_engine salvo_engine; /* A Lua state and the definitions loaded into it. */
typedef struct salvo_world salvo_world;   /* One simulation in an engine. */
typedef struct salvo_shape salvo_shape;   /* Immutable geometry, shared between bodies and worlds. */

/* An object in a world. Zero is none, and the id of something that is gone never names another object. Only a
 * restore hands out again the ids of the future that it abandons. */
typedef uint64_t salvo_id;

/* A projectile definition. It stays valid for the engine's life. */
typedef uint32_t salvo_prefab;

typedef struct salvo_vec3 {
    double x, y, z;
} salvo_vec3;

typedef struct salvo_quat {
    double x, y, z, w;
} salvo_quat;

typedef enum salvo_status {
    SALVO_OK = 0,
    SALVO_ERROR_ARGUMENT, /* A value is out of range, or a name is unknown. */
    SALVO_ERROR_STALE_ID, /* The object is gone, or never was. */
    SALVO_ERROR_SCRIPT,   /* A script failed; the message has its file and line. */
    SALVO_ERROR_FILE,     /* A file is missing or malformed. */
    SALVO_ERROR_MEMORY,
    SALVO_ERROR_LIMIT,    /* A stated limit was reached, such as max_projectiles. */
    SALVO_ERROR_STATE,    /* The call makes no sense now, such as a step inside a step. */
    SALVO_ERROR_WRONG_LUA /* The process's Lua is another, such as LuaJIT, 5.4.1 or one with LUA_32BITS. */
} salvo_status;

/* The library's version, which may be newer than the SALVO_VERSION that a program was built with. */
SALVO_API const char *salvo_version(void);

/* Every def starts with its own size, so that a built program keeps working when fields are added. Take one
 * from its ..._default() function. Those are inline wrappers: other languages call ..._init(def, size). */
#define SALVO_DEF(name)                                                                                      \
    SALVO_API void name##_init(name *def, size_t size);                                                      \
    static inline name name##_default(void) {                                                                \
        name def;                                                                                            \
        name##_init(&def, sizeof def);                                                                       \
        return def;                                                                                          \
    }

/* ---- Engine ---- */

/* Works as realloc does; a new_size of 0 frees. Blocks must be aligned as malloc's are. */
typedef struct salvo_allocator {
    void *(*resize)(void *context, void *block, size_t old_size, size_t new_size);
    void *context;
} salvo_allocator;

/* Runs task(data, 0) to task(data, count - 1), on any threads and in any order, and returns when all have. */
typedef struct salvo_task_system {
    void (*run)(void *context, void (*task)(void *data, size_t index), void *data, size_t count);
    void *context;
} salvo_task_system;

typedef enum salvo_log_level {
    SALVO_LOG_PRINT, /* A script called print. */
    SALVO_LOG_WARNING,
    SALVO_LOG_ERROR /* A callback failed and its world has no onError. */
} salvo_log_level;

/* Stands in for the file system, for a game that packs its files. Paths use '/'. What these return need only
 * last until the next call of one of them. */
typedef struct salvo_file_reader {
    /* The file's bytes, or NULL if there is no such file. */
    const char *(*read)(void *context, const char *path, size_t *size);
    /* A folder's entries in any order, from index 0, and then NULL. The name of a folder ends with '/'.
     * [none: there are no folders] */
    const char *(*list)(void *context, const char *folder, size_t index);
    /* A number that changes whenever the file does, or 0 if that is unknown. [none: a reload reads each file]
     */
    uint64_t (*version)(void *context, const char *path);
    void *context;
} salvo_file_reader;

/* A mesh file that the host's import_mesh is reading. Its first failure stands, and becomes that of the load.
 */
typedef struct salvo_import salvo_import;

/* A file through the engine's file reader, or NULL after a failure. The bytes last until import_mesh returns,
 * and a zero follows them. */
SALVO_API const char *salvo_import_read(salvo_import *import, const char *path, size_t *size);
/* Adds triangles, given as for salvo_shape_mesh. `material` may be NULL. */
SALVO_API salvo_status salvo_import_add(salvo_import *import, const float *vertices, size_t vertex_count,
                                        const uint32_t *indices, size_t triangle_count, const char *material);
/* The message is the file's path and then the reason. */
SALVO_API void salvo_import_fail(salvo_import *import, const char *reason);

/* A call of a script's function by the engine. The texts last only while the observer runs. */
typedef struct salvo_callback_info {
    salvo_world *world;
    salvo_id object;  /* Whom it is about, or 0 for the world. */
    const char *kind; /* Of that object: "projectile", "target", "weapon", "scene", "world" and so on. */
    const char *definition; /* The object's, or NULL. */
    const char *component;  /* NULL unless the function is a component's. */
    const char *callback;   /* Such as "onCollision". */
    bool has_returned;      /* False before the call and true after it. Calls nest. */
    bool predicting;
} salvo_callback_info;

typedef struct salvo_engine_def {
    size_t size;
    salvo_allocator allocator; /* [the C library's] */
    /* Gets one message at a time, without a final newline. [none: messages are dropped] */
    void (*log)(void *context, salvo_log_level level, const char *text);
    void *log_context;
    /* Called after each step of any world, including those that scripts make and step. [none] */
    void (*after_step)(void *context, salvo_world *world);
    void *after_step_context;
    uint64_t seed;                 /* For worlds that name none, and math.random outside callbacks. [0] */
    uint64_t callback_budget;      /* Lua instructions for one callback and all that it calls. [10,000,000] */
    uint64_t load_budget;          /* Lua instructions for one load. [500,000,000] */
    size_t max_script_bytes;       /* Memory for Lua values. [1 GiB] */
    size_t max_file_bytes;         /* The largest script or mesh file. [1 GiB] */
    uint32_t max_nesting;          /* Callbacks inside callbacks, 1 to 48. [32] */
    bool force_portable;           /* Leaves AVX2 unused. Results are the same. [false] */
    salvo_file_reader file_reader; /* [the file system] */
    /* For profilers and tracers. It may read from Salvo, but should change nothing. [none] */
    void (*observe_callback)(void *context, const salvo_callback_info *info);
    void *observe_callback_context;
    /* Threads that share a large step, the caller's included, 1 to 256. Scripts and callbacks run only on the
     * caller's, and results are the same for any count. [1] */
    uint32_t thread_count;
    salvo_task_system tasks; /* The host's own threads, used instead. [none] */
    /* salvo_event_json writes ids and user ids as strings, since many readers round numbers above 2^53.
     * [false] */
    bool json_string_ids;
    bool json_keys;           /* salvo_event_json writes each event's key. [false] */
    uint32_t sync_test_ticks; /* Each new world starts with this salvo_world_sync_test. [0] */
    /* Is offered each file of salvo_shape_load_mesh and salvo.loadMesh. It returns false to have it read as
     * OBJ. Of Salvo it may call only salvo_import_read, salvo_import_add and salvo_import_fail. [none] */
    bool (*import_mesh)(void *context, salvo_import *import, const char *path);
    void *import_mesh_context;
} salvo_engine_def;
SALVO_DEF(salvo_engine_def)

/* `def` may be NULL for the defaults. After a failure there is no engine to ask: see salvo_status_text. */
SALVO_API salvo_status salvo_engine_create(const salvo_engine_def *def, salvo_engine **engine);
/* Destroys the engine with its worlds and shapes. Not from inside one of its callbacks. */
SALVO_API salvo_status salvo_engine_destroy(salvo_engine *engine);
/* Why the last failing call on the engine, or on one of its worlds, failed. */
SALVO_API const char *salvo_engine_error(const salvo_engine *engine);
SALVO_API const char *salvo_status_text(salvo_status status);
/* "avx2" or "portable". */
SALVO_API const char *salvo_engine_vector_path(const salvo_engine *engine);
/* Callback errors that no onError handled, repeats included. */
SALVO_API uint64_t salvo_engine_unhandled_errors(const salvo_engine *engine);

/* Loads a Lua file, or every Lua file in a folder. On an error none of their definitions is kept. */
SALVO_API salvo_status salvo_load(salvo_engine *engine, const char *path);
/* The same for text. `name` stands for the file in messages, and using it again is a reload. */
SALVO_API salvo_status salvo_load_string(salvo_engine *engine, const char *source, const char *name);
/* Loads again what has changed, and the scripts that require it: all or nothing. Cheap enough for every
 * frame. `changed_files`, which may be NULL, counts what is new since the last call, so a failure that only
 * stands from before comes with 0. Inside a step it waits for the step's end, and a failure goes to the log.
 */
SALVO_API salvo_status salvo_reload(salvo_engine *engine, size_t *changed_files);
/* Runs a file as a program: its top level has no instruction limit, and gets the arguments as `...` and
 * `arg`. */
SALVO_API salvo_status salvo_run_file(salvo_engine *engine, const char *path, const char *const *arguments,
                                      size_t argument_count);
/* The same for text. `name` stands for the file in messages. */
SALVO_API salvo_status salvo_run_string(salvo_engine *engine, const char *source, const char *name,
                                        const char *const *arguments, size_t argument_count);

SALVO_API salvo_status salvo_prefab_find(salvo_engine *engine, const char *name, salvo_prefab *prefab);
/* The prefab with these components added, by name, as Lua's `with`. It can be launched, predicted and
 * combined again, and follows reloads. Events and projectiles report the plain prefab. */
SALVO_API salvo_status salvo_prefab_with(salvo_engine *engine, salvo_prefab prefab,
                                         const char *const *components, size_t count, salvo_prefab *combined);
/* NULL if there is no such prefab. */
SALVO_API const char *salvo_prefab_name(const salvo_engine *engine, salvo_prefab prefab);
/* The mask bit of a layer. An engine has up to 64 layers, made as they are first named. */
SALVO_API salvo_status salvo_layer_mask(salvo_engine *engine, const char *layer, uint64_t *mask);

/* ---- Shapes ---- */

typedef struct salvo_compound_part {
    const salvo_shape *shape;
    salvo_vec3 position;
    salvo_quat rotation; /* All zeros counts as the identity. */
    const char *name;    /* The hit zone, or NULL. */
} salvo_compound_part;

SALVO_API salvo_status salvo_shape_sphere(salvo_engine *engine, double radius, salvo_shape **shape);
SALVO_API salvo_status salvo_shape_capsule(salvo_engine *engine, salvo_vec3 a, salvo_vec3 b, double radius,
                                           salvo_shape **shape);
/* `size` is the full extents. */
SALVO_API salvo_status salvo_shape_box(salvo_engine *engine, salvo_vec3 size, salvo_shape **shape);
/* Solid behind the normal. */
SALVO_API salvo_status salvo_shape_plane(salvo_engine *engine, salvo_vec3 normal, salvo_shape **shape);
/* Two-sided triangles: three floats a vertex, and three indices from 0 a triangle. Both are copied. */
SALVO_API salvo_status salvo_shape_mesh(salvo_engine *engine, const float *vertices, size_t vertex_count,
                                        const uint32_t *indices, size_t triangle_count, salvo_shape **shape);
/* `materials` has a name or NULL for each triangle, which hits report. */
SALVO_API salvo_status salvo_shape_mesh_with_materials(salvo_engine *engine, const float *vertices,
                                                       size_t vertex_count, const uint32_t *indices,
                                                       size_t triangle_count, const char *const *materials,
                                                       salvo_shape **shape);
SALVO_API salvo_status salvo_shape_load_mesh(salvo_engine *engine, const char *obj_path, salvo_shape **shape);
SALVO_API salvo_status salvo_shape_compound(salvo_engine *engine, const salvo_compound_part *parts,
                                            size_t part_count, salvo_shape **shape);
/* `materials` has a name or NULL for each part. Hits report it, unless the triangle has its own. */
SALVO_API salvo_status salvo_shape_compound_with_materials(salvo_engine *engine,
                                                           const salvo_compound_part *parts,
                                                           size_t part_count, const char *const *materials,
                                                           salvo_shape **shape);
/* The smallest convex solid that holds from 4 to 1,024 points, which must not all be in one plane. */
SALVO_API salvo_status salvo_shape_hull(salvo_engine *engine, const salvo_vec3 *points, size_t point_count,
                                        salvo_shape **shape);

enum {
    SALVO_HOLE = 255
};

/* Terrain. Heights, and cells between them, go row by row: along +x from the origin, and then along +z. Cell
 * n has the two-sided triangles 2n and 2n + 1, of which the first touches its corner of least x and z. */
typedef struct salvo_heightfield_def {
    size_t size;
    const float *heights;
    size_t columns, rows; /* Of heights: at least 2 each, and at most 100 million heights in all. */
    double cell_size;     /* [1] */
    /* One for each of the (columns - 1) * (rows - 1) cells: 0, SALVO_HOLE, or n for materials[n - 1]. [all 0]
     */
    const uint8_t *cells;
    const char *const *materials;
    size_t material_count; /* At most 254. */
} salvo_heightfield_def;
SALVO_DEF(salvo_heightfield_def)

/* The arrays are copied. */
SALVO_API salvo_status salvo_shape_heightfield(salvo_engine *engine, const salvo_heightfield_def *def,
                                               salvo_shape **shape);
/* What a heightfield was made from, for as long as the shape lives. NULL for any other shape. */
SALVO_API const salvo_heightfield_def *salvo_shape_heights(const salvo_shape *shape);

/* Gives up the caller's hold. Bodies and compounds keep their own. */
SALVO_API void salvo_shape_release(salvo_shape *shape);
/* For drawing: the triangles of a mesh, a hull or a heightfield, as nine floats each, in no particular order.
 * The first call makes them for a mesh of over 262,144, and for a heightfield, from every few heights if it
 * has over 256 cells a side. NULL for other shapes, or if memory runs out. */
SALVO_API const float *salvo_shape_triangles(const salvo_shape *shape, size_t *triangle_count);

typedef enum salvo_shape_type {
    SALVO_SHAPE_SPHERE,
    SALVO_SHAPE_CAPSULE,
    SALVO_SHAPE_BOX,
    SALVO_SHAPE_PLANE,
    SALVO_SHAPE_MESH /* Whatever is drawn from salvo_shape_triangles, so hulls and heightfields too. */
} salvo_shape_type;

/* One piece of a shape, for drawing it. A field that means nothing for the type is zero. */
typedef struct salvo_shape_part {
    salvo_shape_type type;
    const salvo_shape *shape; /* The piece alone, as for salvo_shape_triangles. */
    salvo_vec3 position;      /* In the whole shape. */
    salvo_quat rotation;
    double radius;
    salvo_vec3 a, b, size, normal;
} salvo_shape_part;

/* False past the last. A compound has its parts in no particular order, and any other shape is one part. */
SALVO_API bool salvo_shape_part_at(const salvo_shape *shape, size_t index, salvo_shape_part *part);

/* ---- Worlds ---- */

typedef enum salvo_plane {
    SALVO_PLANE_NONE,
    SALVO_PLANE_XY,
    SALVO_PLANE_XZ
} salvo_plane;

/* What a host's own physics is asked. */
typedef struct salvo_host_sweep {
    salvo_vec3 origin, translation;
    double radius; /* 0 is a ray. */
    uint64_t mask;
    salvo_id ignore;         /* A body to pass through, such as the shooter, or 0. */
    uint64_t ignore_user_id; /* The same by its user id, or 0. */
    double time, duration;   /* When the sweep starts and how long it takes, for hosts whose bodies move. */
} salvo_host_sweep;

/* The nearest hit. It starts as all zeros, and its texts are copied. */
typedef struct salvo_host_hit {
    double fraction;          /* Of the translation. */
    salvo_vec3 point, normal; /* On the surface, and out of it. */
    const char *material;
    uint64_t user_id;
    bool started_inside;
    salvo_id target; /* The target or anchor that this surface belongs to, if any. */
    const char *part;
    salvo_vec3 velocity; /* Of the surface. */
} salvo_host_hit;

typedef struct salvo_world_def {
    size_t size;
    uint64_t seed;            /* [0] */
    double gravity;           /* m/s², against `up`. [9.81] */
    salvo_vec3 up;            /* [0, 1, 0] */
    salvo_vec3 wind;          /* m/s. [none] */
    double air_density;       /* kg/m³. [1.225] */
    double speed_of_sound;    /* m/s. [340.3] */
    salvo_plane plane;        /* Keeps spread, splits and tumbles flat, for a 2D game. [none] */
    uint32_t max_projectiles; /* Up to 200,000,000. [2,000,000] */
    uint32_t max_event_chain; /* Events that may descend from one event in one step. [100,000] */
    uint32_t max_timers;      /* Pending at once, up to 200,000,000. [8,000,000] */
    uint64_t events;          /* The types to report, as 1 << salvo_event_type each. [all] */
    /* These two run on the caller's thread, and calls to Salvo from them are errors.
     * The host's own physics, which works beside the built-in bodies. False is a miss. [none] */
    bool (*sweep)(void *context, const salvo_host_sweep *sweep, salvo_host_hit *hit);
    /* Replaces the search for targets. It stores up to `capacity` ids and returns how many there are, and is
     * called again if that is more. [the built-in tracker] */
    size_t (*track)(void *context, salvo_vec3 center, double radius, salvo_id *targets, size_t capacity);
    void *context;
    /* Kept for salvo_world_replay_events while there are snapshots, up to 200,000,000. 0 keeps none.
     * [100,000] */
    uint64_t max_replay_events;
    /* A projectile ends when it leaves this box. An axis on which the two are equal has no bounds. [none] */
    salvo_vec3 bounds_min, bounds_max;
    double history; /* Seconds of the bodies' past to keep for `at` and `rewind`, up to 60. [0] */
} salvo_world_def;
SALVO_DEF(salvo_world_def)

SALVO_API salvo_status salvo_world_create(salvo_engine *engine, const salvo_world_def *def,
                                          salvo_world **world);
/* Makes a world for a scene and runs its setup. Each step then starts with the scene's onUpdate. */
SALVO_API salvo_status salvo_scene_start(salvo_engine *engine, const char *scene, salvo_world **world);
/* Runs the scene's onFinish, if it has one. */
SALVO_API salvo_status salvo_scene_finish(salvo_world *world);
/* The last scene that the file given to salvo_run_file itself defined, or NULL. */
SALVO_API const char *salvo_main_scene(const salvo_engine *engine);
/* Not from inside a callback, a script or a step. */
SALVO_API salvo_status salvo_world_destroy(salvo_world *world);

/* Advances by `dt` seconds, 0 to 3,600. An error in a callback is an event, not a failed step. */
SALVO_API salvo_status salvo_world_step(salvo_world *world, double dt);
SALVO_API double salvo_world_time(const salvo_world *world);
SALVO_API size_t salvo_world_projectile_count(const salvo_world *world);
/* The same scripts, seed and inputs give the same hash. */
SALVO_API uint64_t salvo_world_hash(const salvo_world *world);

/* ---- Colliders and targets ---- */

typedef struct salvo_body_def {
    size_t size;
    const salvo_shape *shape; /* A collider needs one; a target does not. */
    salvo_vec3 position;
    salvo_quat rotation;  /* [identity] */
    salvo_vec3 velocity;  /* m/s. */
    const char *layer;    /* ["world" for a collider, "targets" for a target] */
    const char *material; /* Reported in hits, unless the triangle has its own. [none] */
    uint64_t user_id;
    /* The rest is for targets. */
    const char *team;  /* [none: everyone's enemy] */
    double health;     /* Above 0, or 0 for one that cannot die. [0] */
    salvo_vec3 center; /* The offset that is sought and measured to, if has_center. [the shape's centre] */
    bool has_center;
    const char *ragdoll; /* A name that the death event carries. [none] */
    bool survives_death; /* It stays when it dies, and can be revived. [false] */
    bool is_disabled;    /* For a collider too: see salvo_body_set_enabled. [false] */
    bool is_unseekable;  /* Seekers and proximity fuses pass it over. */
    bool gives_no_cover; /* Blasts and seekers' sight go through it. This one is for colliders too. */
} salvo_body_def;
SALVO_DEF(salvo_body_def)

typedef struct salvo_body_info {
    salvo_vec3 position, velocity, center;
    salvo_quat rotation;
    double health; /* Infinite if it cannot die. */
    uint64_t user_id;
    const char *team;
    bool is_target;
    const salvo_shape *shape; /* NULL if it has none. It lasts as long as the body has it. */
    bool is_disabled, is_dead;
} salvo_body_info;

typedef struct salvo_damage_def {
    size_t size;
    double amount;      /* 0 or more. */
    salvo_vec3 impulse; /* N s. */
    salvo_vec3 point;   /* Used if has_point. [the target's centre] */
    bool has_point;
    const char *part, *kind;
    salvo_id projectile, source;
    salvo_id weapon;         /* [the projectile's] */
    const char *weapon_name; /* For events. It may be one of the host's own weapons. [that of `weapon`] */
    double damage_scale;     /* Used unless it is 0, and then too if has_damage_scale. [the projectile's] */
    bool has_damage_scale;
} salvo_damage_def;
SALVO_DEF(salvo_damage_def)

/* Here and below, a pointer for a new id may be NULL. */
SALVO_API salvo_status salvo_collider_add(salvo_world *world, const salvo_body_def *def, salvo_id *collider);
SALVO_API salvo_status salvo_target_add(salvo_world *world, const salvo_body_def *def, salvo_id *target);
/* A collider with no shape, which stands for a moving surface of the host's and carries what sticks to it. */
SALVO_API salvo_status salvo_anchor_add(salvo_world *world, const salvo_body_def *def, salvo_id *anchor);
/* One that salvo.target defines, with its components and functions. Each field that `def` leaves at 0, false
 * or NULL is the definition's, so a health of INFINITY is the way to say that it cannot die. `def` may be
 * NULL. */
SALVO_API salvo_status salvo_target_add_named(salvo_world *world, const char *name, const salvo_body_def *def,
                                              salvo_id *target);
SALVO_API salvo_status salvo_body_remove(salvo_world *world, salvo_id body);
/* Sweeps the body there over the next step. A NULL rotation keeps the present one. */
SALVO_API salvo_status salvo_body_move_to(salvo_world *world, salvo_id body, salvo_vec3 position,
                                          const salvo_quat *rotation);
/* salvo_body_move_to for each, in order. It stops at the first that fails, and `moved` says how many went
 * before it. `rotations` and `moved` may be NULL. */
SALVO_API salvo_status salvo_body_move_many(salvo_world *world, const salvo_id *bodies,
                                            const salvo_vec3 *positions, const salvo_quat *rotations,
                                            size_t count, size_t *moved);
SALVO_API salvo_status salvo_body_teleport(salvo_world *world, salvo_id body, salvo_vec3 position,
                                           const salvo_quat *rotation);
SALVO_API salvo_status salvo_body_set_velocity(salvo_world *world, salvo_id body, salvo_vec3 velocity);
/* `info` is valid until the next call on the world. */
SALVO_API salvo_status salvo_body_read(salvo_world *world, salvo_id body, const salvo_body_info **info);
/* Every collider and target, in no particular order. `ids` is valid until the next call on the world. */
SALVO_API salvo_status salvo_world_bodies(salvo_world *world, const salvo_id **ids, size_t *count);
SALVO_API salvo_status salvo_target_damage(salvo_world *world, salvo_id target, const salvo_damage_def *def);
/* Scales the damage of one kind that the target takes, by 0 to 1e9. A kind starts at 1. */
SALVO_API salvo_status salvo_target_set_damage_multiplier(salvo_world *world, salvo_id target,
                                                          const char *kind, double multiplier);

/* ---- Characters ---- */

/* The parts of a compound in the body's frame, in the order given to salvo_shape_compound. */
typedef struct salvo_pose_def {
    size_t size;
    size_t count;                            /* As many as the compound has. */
    const float *positions;                  /* x, y, z. NULL keeps them. */
    const float *rotations;                  /* x, y, z, w. NULL keeps them. */
    size_t position_stride, rotation_stride; /* Bytes from one part's to the next. [0: packed] */
    bool teleport; /* They jump there, instead of moving there over the next step. */
} salvo_pose_def;
SALVO_DEF(salvo_pose_def)

SALVO_API salvo_status salvo_body_pose(salvo_world *world, salvo_id body, const salvo_pose_def *def);
/* Another shape undoes the pose. A target's may be NULL. */
SALVO_API salvo_status salvo_body_set_shape(salvo_world *world, salvo_id body, const salvo_shape *shape);
/* Nothing hits, finds, seeks or rides on a disabled body. It keeps its id, and can be moved. */
SALVO_API salvo_status salvo_body_set_enabled(salvo_world *world, salvo_id body, bool enabled);
/* Starts a new life. A health of 0 is the one that it was added with. */
SALVO_API salvo_status salvo_target_revive(salvo_world *world, salvo_id target, double health);
/* Its parts in the world as posed, in the order given; any other shape is one part. `at` is a past time, or
 * NULL for now. There are none if it was not there. `parts` is valid until the next call on the world. */
SALVO_API salvo_status salvo_body_hitboxes(salvo_world *world, salvo_id body, const double *at,
                                           const salvo_compound_part **parts, size_t *count);

typedef struct salvo_apply_def {
    size_t size;
    salvo_id source, weapon; /* Its damage is credited to these. [the projectile's] */
    salvo_id projectile;     /* Which also gives its damage_scale. */
    double duration;         /* Seconds. [0: the status's own] */
    uint32_t stacks;         /* How many to add. [0: one] */
} salvo_apply_def;
SALVO_DEF(salvo_apply_def)

/* Each takes the name of a status that salvo.status defines. `def` may be NULL. */
SALVO_API salvo_status salvo_target_apply(salvo_world *world, salvo_id target, const char *name,
                                          const salvo_apply_def *def);
SALVO_API salvo_status salvo_target_stacks(salvo_world *world, salvo_id target, const char *name,
                                           uint32_t *stacks);
/* NULL clears them all. */
SALVO_API salvo_status salvo_target_clear_status(salvo_world *world, salvo_id target, const char *name);

/* ---- Zones ---- */

typedef enum salvo_zone_affects {
    SALVO_AFFECTS_ENEMIES, /* All but its team. */
    SALVO_AFFECTS_FRIENDS,
    SALVO_AFFECTS_ALL
} salvo_zone_affects;

typedef struct salvo_zone_def {
    size_t size;
    const salvo_shape *shape; /* Any but a mesh or a heightfield. */
    salvo_vec3 position;
    salvo_quat rotation;     /* [identity] */
    salvo_vec3 velocity;     /* m/s. */
    salvo_id carrier;        /* A projectile or body that it rides on and ends with, in place of those. */
    salvo_vec3 acceleration; /* Of projectiles inside, in m/s². */
    double pull;             /* The same towards its position. */
    double time_scale;       /* From 0.001 to 1000, or 0 for 1. [0] */
    double max_life_time;    /* 0 for no end. [0] */
    const char *team;
    salvo_zone_affects affects;
    uint64_t mask; /* The layers of the targets that it notices, and "projectiles". 0 for all. [0] */
    uint64_t user_id;
} salvo_zone_def;
SALVO_DEF(salvo_zone_def)

/* `name` is one that salvo.zone defines, or NULL. With one, each field that `def` leaves at 0 is the
 * definition's. The salvo_body_ functions move, read and remove a zone too. */
SALVO_API salvo_status salvo_zone_add(salvo_world *world, const char *name, const salvo_zone_def *def,
                                      salvo_id *zone);
SALVO_API salvo_status salvo_zone_set_effects(salvo_world *world, salvo_id zone, salvo_vec3 acceleration,
                                              double pull, double time_scale);
/* Oldest first. `ids` is valid until the next call on the world. */
SALVO_API salvo_status salvo_world_zones(salvo_world *world, const salvo_id **ids, size_t *count);

/* ---- Projectiles ---- */

typedef struct salvo_launch_def {
    size_t size;
    salvo_vec3 position;
    salvo_vec3 direction;        /* Any length but 0. [0, 0, -1] */
    double speed;                /* m/s. [-1: the prefab's startSpeed] */
    salvo_vec3 inherit_velocity; /* Added to the launch velocity. */
    salvo_id aim;                /* A target to aim at. */
    salvo_vec3 aim_point;        /* A point to aim at instead, if has_aim_point. */
    bool has_aim_point;
    salvo_id owner;   /* A collider or target, which it does not hit. */
    const char *team; /* [the owner's] */
    uint64_t user_id;
    salvo_id weapon;     /* Its damage names this one. It does not give the owner or the team. */
    double damage_scale; /* Of all its damage. Used unless it is 0, and then too if has_damage_scale. [1] */
    bool has_damage_scale;
    /* Copied into a new table, which is the projectile's `data` before any of its scripts run. [none] */
    const struct salvo_entry *data;
    size_t data_count;
    /* It left this many seconds ago, and catches up within the call, against the bodies as they were. [0] */
    double rewind;
    bool *clamped; /* Is told whether the world's history was too short for that. May be NULL. */
    /* It is not clamped, and up to 60 s. Before the history, it meets only bodies that stand still. [false]
     */
    bool outruns_history;
} salvo_launch_def;
SALVO_DEF(salvo_launch_def)

typedef enum salvo_projectile_state {
    SALVO_FLYING,
    SALVO_STOPPED,
    SALVO_ATTACHED,
    SALVO_RIGIDBODY
} salvo_projectile_state;

typedef struct salvo_projectile_info {
    salvo_prefab prefab;
    salvo_projectile_state state;
    salvo_vec3 position, velocity;
    salvo_quat rotation;
    double age, collision_radius;
    double max_life_time; /* Infinite if it has none. */
    salvo_id owner, aim;
    salvo_vec3 aim_point;
    bool has_aim_point;
    const char *team;
    uint64_t user_id;
    double damage_scale;
    double time_scale; /* The rate of its own time, which `velocity` and `age` go by. */
} salvo_projectile_info;

/* Every live projectile, ready for instanced drawing. */
typedef struct salvo_projectile_arrays {
    size_t count;
    const salvo_id *ids;
    const salvo_prefab *prefabs;
    const float *positions; /* Three floats each. */
    /* Where the present flight was at the start of the last step, or where it began if that is later. */
    const float *previous_positions;
    const float *rotations;          /* x, y, z, w. */
    const float *previous_rotations; /* At the time of the previous positions. */
} salvo_projectile_arrays;

/* Where salvo_world_draw writes one value for each projectile. It needs no alignment. */
typedef struct salvo_draw_array {
    void *first;   /* NULL if it is not wanted, and then it is not worked out. */
    size_t stride; /* Bytes from one to the next, such as the size of an instance. [0: no gaps] */
} salvo_draw_array;

/* One prefab's projectiles: those from index `first` in each array. */
typedef struct salvo_draw_group {
    salvo_prefab prefab;
    uint32_t first, count;
} salvo_draw_group;

typedef struct salvo_draw_groups {
    const salvo_draw_group *items; /* In the order of their prefabs. Valid until the next grouped draw. */
    size_t count;                  /* None is empty. */
} salvo_draw_groups;

typedef struct salvo_draw_def {
    size_t size;
    size_t capacity;                        /* How many projectiles each array has room for. */
    salvo_draw_array ids, owners;           /* A salvo_id each. */
    salvo_draw_array user_ids;              /* A uint64_t each. */
    salvo_draw_array prefabs;               /* A salvo_prefab each. */
    salvo_draw_array positions, velocities; /* Three floats each. */
    salvo_draw_array rotations;             /* Four floats each: x, y, z, w. */
    salvo_draw_array previous_positions, previous_rotations; /* As in salvo_projectile_arrays. */
    /* The time of `positions`, `rotations` and `velocities`, from 0 at the start of the last step to 1 at its
     * end. One that was launched, bounced or stopped after that time is drawn where that happened. [1] */
    double alpha;
    salvo_prefab only;         /* Leaves out every other prefab. [0: none is left out] */
    salvo_draw_groups *groups; /* If given, the arrays are sorted by prefab, and this is filled in. */
} salvo_draw_def;
SALVO_DEF(salvo_draw_def)

SALVO_API salvo_status salvo_launch(salvo_world *world, salvo_prefab prefab, const salvo_launch_def *def,
                                    salvo_id *projectile);
/* One for each of an array of defs, in order. It stops at the first that fails, and `launched` says how many
 * went before it. `projectiles` and `launched` may be NULL. */
SALVO_API salvo_status salvo_launch_many(salvo_world *world, salvo_prefab prefab,
                                         const salvo_launch_def *defs, size_t count, salvo_id *projectiles,
                                         size_t *launched);
SALVO_API salvo_status salvo_projectile_explode(salvo_world *world, salvo_id projectile);
SALVO_API salvo_status salvo_projectile_destroy(salvo_world *world, salvo_id projectile);
/* Stops it where it is, to ride along with the body. A `body` of 0 lets it go. */
SALVO_API salvo_status salvo_projectile_attach(salvo_world *world, salvo_id projectile, salvo_id body);
/* `info` is valid until the next call on the world. */
SALVO_API salvo_status salvo_projectile_read(salvo_world *world, salvo_id projectile,
                                             const salvo_projectile_info **info);
/* Filled when asked for, so a server pays nothing for them. Valid until the next such call. */
SALVO_API salvo_status salvo_world_projectiles(salvo_world *world, const salvo_projectile_arrays **arrays);
/* Writes what is asked for of every live projectile into the caller's memory, in the same order. If there are
 * more than the capacity it writes nothing, and fails with SALVO_ERROR_LIMIT. Either way `count` and `groups`
 * say how many there are. With no arrays it only counts, and needs no capacity. */
SALVO_API salvo_status salvo_world_draw(salvo_world *world, const salvo_draw_def *def, size_t *count);

typedef struct salvo_reflect_def {
    size_t size;
    salvo_id owner, weapon; /* [none] */
    const char *team;       /* [the new owner's] */
    salvo_vec3 direction;   /* [0, 0, 0: straight back] */
    double speed;           /* m/s. [-1: as it is] */
    salvo_id aim;           /* [its old owner, if it has an aim now and not drops_aim] */
    salvo_vec3 aim_point;   /* A point to aim at instead, if has_aim_point. */
    bool has_aim_point, drops_aim;
} salvo_reflect_def;
SALVO_DEF(salvo_reflect_def)

/* Turns a shot round, hands it to another side, and lets it hit again what it has hit. `def` may be NULL. */
SALVO_API salvo_status salvo_projectile_reflect(salvo_world *world, salvo_id projectile,
                                                const salvo_reflect_def *def);

/* ---- Bullet patterns ---- */

typedef struct salvo_pattern_arg {
    const char *name;
    double value;
} salvo_pattern_arg;

typedef struct salvo_play_def {
    size_t size;
    salvo_id carrier; /* A body, projectile or weapon that it follows, and ends with. [none] */
    /* On a body or weapon, these two are right, up and forward of it. A projectile takes neither. */
    salvo_vec3 position;
    salvo_vec3 direction; /* [zero: the pattern's own] */
    salvo_id aim;         /* A target to aim at. */
    salvo_vec3 aim_point; /* A point to aim at instead, if has_aim_point. */
    bool has_aim_point;
    double rank;      /* The difficulty. [0.5] */
    salvo_id owner;   /* These three are its shots'. [the carrier, or its owner] */
    const char *team; /* [the owner's] */
    uint64_t user_id;
    const salvo_pattern_arg *args; /* Those that are left out keep their defaults. */
    size_t arg_count;
} salvo_play_def;
SALVO_DEF(salvo_play_def)

/* Starts a salvo.pattern, and runs it up to its first wait. `play` may be NULL. */
SALVO_API salvo_status salvo_play(salvo_world *world, const char *pattern, const salvo_play_def *def,
                                  salvo_id *play);
SALVO_API bool salvo_play_is_alive(salvo_world *world, salvo_id play);
/* Its shots go on. */
SALVO_API salvo_status salvo_play_cancel(salvo_world *world, salvo_id play);

typedef struct salvo_cancel_def {
    size_t size;
    salvo_vec3 center;
    double radius;    /* [infinite] */
    const char *team; /* [any] */
    salvo_id owner;   /* [any] */
} salvo_cancel_def;
SALVO_DEF(salvo_cancel_def)

/* Destroys every projectile that fits, with the reason "cancelled". `count` may be NULL. */
SALVO_API salvo_status salvo_world_cancel_shots(salvo_world *world, const salvo_cancel_def *def,
                                                size_t *count);

/* ---- Weapons ---- */

typedef struct salvo_weapon_def {
    size_t size;
    salvo_id owner;   /* A collider or target, which its aim and its shots pass through. */
    const char *team; /* [the owner's] */
    uint64_t user_id;
    double ammo_in_clip,
        ammo; /* Whole rounds in the clip and the reserve. Not for an inventory. [-1: full] */
} salvo_weapon_def;
SALVO_DEF(salvo_weapon_def)

typedef enum salvo_weapon_state {
    SALVO_WEAPON_NONE,
    SALVO_WEAPON_EQUIPPING,
    SALVO_WEAPON_IDLE,
    SALVO_WEAPON_FIRING,
    SALVO_WEAPON_RELOADING,
    SALVO_WEAPON_UNEQUIPPING
} salvo_weapon_state;

typedef struct salvo_weapon_info {
    salvo_id weapon; /* For an inventory, its current weapon. If it is empty, everything here is zero. */
    const char *name;
    salvo_weapon_state state;
    double ammo_in_clip, ammo, clip_size, max_ammo; /* Of the mode asked for. Infinite without a limit. */
    uint32_t mode_count;
    uint32_t slot, slot_count; /* Of an inventory. */
    double yaw, pitch, spread; /* Of a shot that left now: its recoil in degrees, and its miss at 100 m. */
} salvo_weapon_info;

/* A weapon starts unequipped, and an inventory equips its first. */
SALVO_API salvo_status salvo_weapon_add(salvo_world *world, const char *name, const salvo_weapon_def *def,
                                        salvo_id *weapon);
SALVO_API salvo_status salvo_inventory_add(salvo_world *world, const char *const *names, size_t name_count,
                                           const salvo_weapon_def *def, salvo_id *inventory);

/* Modes and slots count from 1, as in Lua. A call that makes no sense in the present state is no error: it
 * does nothing and clears `done`, which may be NULL. Each salvo_weapon_... below takes a weapon or an
 * inventory. */
SALVO_API salvo_status salvo_weapon_set_eye(salvo_world *world, salvo_id weapon, salvo_vec3 position,
                                            salvo_vec3 direction);
/* The blade moves there over the next step. */
SALVO_API salvo_status salvo_weapon_set_blade(salvo_world *world, salvo_id weapon, salvo_vec3 hilt,
                                              salvo_vec3 tip);
/* From now on it aims and hits as the world was this long ago, within the world's history. */
SALVO_API salvo_status salvo_weapon_set_rewind(salvo_world *world, salvo_id weapon, double seconds);
/* A press fires a ready weapon at once, so set the eye first. */
SALVO_API salvo_status salvo_weapon_trigger(salvo_world *world, salvo_id weapon, uint32_t mode, bool down,
                                            bool *done);
SALVO_API salvo_status salvo_weapon_reload(salvo_world *world, salvo_id weapon, uint32_t mode, bool *done);
SALVO_API salvo_status salvo_weapon_equip(salvo_world *world, salvo_id weapon, bool *done);
SALVO_API salvo_status salvo_weapon_unequip(salvo_world *world, salvo_id weapon, bool *done);
/* `info` is valid until the next call on the world. */
SALVO_API salvo_status salvo_weapon_read(salvo_world *world, salvo_id weapon, uint32_t mode,
                                         const salvo_weapon_info **info);
/* An inventory's weapons go with it. */
SALVO_API salvo_status salvo_weapon_remove(salvo_world *world, salvo_id weapon);

SALVO_API salvo_status salvo_inventory_select(salvo_world *world, salvo_id inventory, uint32_t slot,
                                              bool *done);
SALVO_API salvo_status salvo_inventory_next(salvo_world *world, salvo_id inventory, bool *done);
SALVO_API salvo_status salvo_inventory_previous(salvo_world *world, salvo_id inventory, bool *done);

/* ---- Queries ---- */

typedef struct salvo_hit {
    salvo_vec3 point;  /* On the surface. */
    salvo_vec3 normal; /* Towards what was swept. */
    double fraction;   /* Of the translation. */
    salvo_id body;
    uint64_t user_id;
    const char *part, *material; /* Either may be NULL. */
    bool is_target, started_inside;
    bool has_triangle; /* Whether it is on a mesh or a heightfield. */
    uint32_t triangle; /* Counted from 0, in the order given. */
} salvo_hit;

/* Hits may grow, so step through them with salvo_hit_at. */
typedef struct salvo_hits {
    const void *first;
    size_t count, stride;
} salvo_hits;

static inline const salvo_hit *salvo_hit_at(salvo_hits hits, size_t index) {
    return (const salvo_hit *)(const void *)((const char *)hits.first + index * hits.stride);
}

typedef struct salvo_sweep_def {
    size_t size;
    salvo_vec3 origin, translation;
    double radius;   /* [0: a ray] */
    uint64_t mask;   /* From salvo_layer_mask. [every layer but "projectiles"] */
    salvo_id ignore; /* A body to pass through. */
    double at;       /* A past time of the world's, used if has_at. */
    bool has_at;
    bool *clamped;   /* Is told whether that was older than the history. May be NULL. */
    bool only_cover; /* Passes through the bodies that give no cover. */
} salvo_sweep_def;
SALVO_DEF(salvo_sweep_def)

typedef struct salvo_overlap_def {
    size_t size;
    salvo_vec3 position;
    double radius;            /* Of a sphere, or how much the shape is grown. [0: a point] */
    const salvo_shape *shape; /* One that a projectile could have: no plane or mesh. [none] */
    salvo_quat rotation;      /* Of the shape. [identity] */
    uint64_t mask;            /* [every layer but "projectiles"] */
    salvo_id ignore;          /* A body to leave out. */
    double at;                /* These three are as in salvo_sweep_def. */
    bool has_at;
    bool *clamped;
} salvo_overlap_def;
SALVO_DEF(salvo_overlap_def)

typedef struct salvo_search_def {
    size_t size;
    salvo_vec3 center;
    double radius;
    salvo_vec3 direction; /* The axis of a cone, used if max_angle is below 180. */
    double max_angle;     /* Degrees from the axis. [180] */
    salvo_id enemies_of;  /* Keeps only the enemies of this projectile or target. */
    uint64_t mask;        /* The layers of the targets. [every layer but "projectiles"] */
    double at;            /* These three are as in salvo_sweep_def. */
    bool has_at;
    bool *clamped;
    bool only_seekable; /* Leaves out the unseekable. */
} salvo_search_def;
SALVO_DEF(salvo_search_def)

/* Results are valid until the next call on the world. `hit` is set to NULL on a miss. */
SALVO_API salvo_status salvo_world_sweep(salvo_world *world, const salvo_sweep_def *def,
                                         const salvo_hit **hit);
/* One for each of an array of defs. It sets hits[0] to hits[count - 1], each to NULL on a miss. */
SALVO_API salvo_status salvo_world_sweep_many(salvo_world *world, const salvo_sweep_def *defs, size_t count,
                                              const salvo_hit **hits);
/* Every hit, nearest first: a target once, and a collider each time that the sweep enters it. */
SALVO_API salvo_status salvo_world_sweep_all(salvo_world *world, const salvo_sweep_def *def,
                                             salvo_hits *hits);
/* The deepest contact with each body, in the order in which they were added. The host's `sweep` is not asked.
 */
SALVO_API salvo_status salvo_world_overlap(salvo_world *world, const salvo_overlap_def *def,
                                           salvo_hits *hits);
/* Both give the nearest first. */
SALVO_API salvo_status salvo_world_find_targets(salvo_world *world, const salvo_search_def *def,
                                                const salvo_id **ids, size_t *count);
SALVO_API salvo_status salvo_world_find_projectiles(salvo_world *world, salvo_vec3 center, double radius,
                                                    const salvo_id **ids, size_t *count);

/* ---- Aiming ---- */

/* A shot with a constant speed or only gravity, and a target that keeps its velocity. */
typedef struct salvo_intercept_def {
    size_t size;
    salvo_vec3 origin;
    double speed; /* m/s, above 0. */
    salvo_vec3 inherit_velocity;
    salvo_vec3 position, velocity; /* Of the target. */
    double gravity;                /* m/s², on the shot alone. [0] */
    salvo_vec3 up;                 /* [0, 1, 0] */
    bool high_arc;                 /* The lob instead of the earliest meeting. */
} salvo_intercept_def;
SALVO_DEF(salvo_intercept_def)

typedef struct salvo_aim_def {
    size_t size;
    double dt;                 /* The tick, in seconds, for steering that acts on each. [1/60] */
    double max_time;           /* The longest flight, in seconds. [60] */
    salvo_vec3 point_velocity; /* Of the launch's aim_point. */
    bool high_arc;             /* The lob. */
} salvo_aim_def;
SALVO_DEF(salvo_aim_def)

typedef struct salvo_aim {
    const char *refusal; /* Why the target cannot be hit, or NULL. The rest counts only if it is NULL. */
    salvo_vec3 direction, point;
    double time, miss_distance;
} salvo_aim;

typedef struct salvo_prediction_def {
    size_t size;
    double dt;         /* Seconds between points. [1/60] */
    double max_time;   /* Seconds. [60] */
    bool through_hits; /* Flies on to the projectile's end, instead of ending at its first impact. */
} salvo_prediction_def;
SALVO_DEF(salvo_prediction_def)

typedef struct salvo_prediction {
    const salvo_vec3 *points; /* The launch, each tick, each contact and the end. */
    size_t point_count;
    double time;          /* From the first point to the last. */
    const salvo_hit *hit; /* The first impact, or NULL. */
} salvo_prediction;

/* Results are valid until the next call on the engine or its worlds. */
SALVO_API salvo_status salvo_intercept(salvo_engine *engine, const salvo_intercept_def *def,
                                       const salvo_aim **aim);
/* These two fly the real prefab, scripts and all, without changing the world. `def` may be NULL.
 * The direction in which `launch` meets its own aim or aim_point. Obstacles do not count. */
SALVO_API salvo_status salvo_world_solve_aim(salvo_world *world, salvo_prefab prefab,
                                             const salvo_launch_def *launch, const salvo_aim_def *def,
                                             const salvo_aim **aim);
SALVO_API salvo_status salvo_world_predict(salvo_world *world, salvo_prefab prefab,
                                           const salvo_launch_def *launch, const salvo_prediction_def *def,
                                           const salvo_prediction **prediction);

/* ---- Events ---- */

/* More types and reasons may be added: pass over those you do not know. */
typedef enum salvo_event_type {
    SALVO_EVENT_LAUNCH,
    SALVO_EVENT_COLLISION,
    SALVO_EVENT_EXPLODE,
    SALVO_EVENT_DESTROY,
    SALVO_EVENT_DAMAGE,
    SALVO_EVENT_DEATH,
    SALVO_EVENT_IMPULSE,
    SALVO_EVENT_EFFECT,
    SALVO_EVENT_DETACH,
    SALVO_EVENT_FIRE,
    SALVO_EVENT_ANIM,
    SALVO_EVENT_CUSTOM,
    SALVO_EVENT_ERROR,
    SALVO_EVENT_RAY, /* A straight stretch of an instant shot, or a beam now: from `position` to `point`. */
    /* `source` is the zone, and what crosses it is `projectile` or else `body`. */
    SALVO_EVENT_ENTER,
    SALVO_EVENT_LEAVE
} salvo_event_type;

/* A field that means nothing for the type is zero or NULL. */
typedef struct salvo_event {
    salvo_event_type type;
    salvo_prefab prefab; /* Of `projectile`. */
    double time;
    salvo_id projectile;
    salvo_id body;   /* What was hit, hurt or pushed. */
    salvo_id source; /* The projectile's owner, or the damage's source. */
    uint64_t projectile_user_id, body_user_id;
    salvo_vec3 position; /* The projectile's centre, or the point of the damage or push. */
    salvo_vec3 point;    /* Collision: on the surface. Damage and death: where it was hurt. */
    salvo_vec3 normal;   /* Collision; explosion and effect at a contact. */
    salvo_vec3 vector;   /* The projectile's velocity (before a collision), or the impulse. */
    double amount;       /* Damage and death. */
    /* Destroy: "exploded", "expired", "destroyed", "cancelled" or "outOfBounds". Damage: its kind. Death: the
     * ragdoll. Effect and custom: the name. Error: the message. */
    const char *name;
    const char *part, *material;
    uint32_t payload; /* Salvo's own. */
    bool body_is_target, started_inside;
    /* The same for the same happening in a replay, even if other inputs changed. It is never 0, and is below
     * 2^53 unless a script gave its own integer. */
    uint64_t key;
    bool has_triangle; /* Collision: both are as in salvo_hit. */
    uint32_t triangle;
    salvo_id weapon;         /* Damage and death. It may have been removed since it fired. */
    const char *weapon_name; /* Its definition's, or the one that the damage gave. */
} salvo_event;

/* Events may grow, so step through them with salvo_event_at. */
typedef struct salvo_events {
    const void *first;
    size_t count, stride;
} salvo_events;

/* The last step's events in time order, led by those raised before it. Valid until the next step. */
SALVO_API salvo_events salvo_world_events(const salvo_world *world);

static inline const salvo_event *salvo_event_at(salvo_events events, size_t index) {
    return (const salvo_event *)(const void *)((const char *)events.first + index * events.stride);
}

/* The name that Lua uses, such as "collision". */
SALVO_API const char *salvo_event_type_name(salvo_event_type type);
/* One of the last step's events as a line of JSON, valid until the next call on the engine. */
SALVO_API salvo_status salvo_event_json(salvo_world *world, size_t index, const char **json);

/* How the past differs from what the host was told, since a restore. */
typedef struct salvo_replay {
    /* Told of, and not repeated by the present time. Their ids may name other objects by now. */
    salvo_events cancelled;
    salvo_events added; /* Raised by replayed steps, and not told of before. */
    /* False if some of the history was lost, as past max_replay_events. Then `cancelled` may lack events, and
     * `added` may repeat or lack some. */
    bool is_complete;
} salvo_replay;

/* Whether the last step went over a time that the world had reached before. Its events are then not news. */
SALVO_API bool salvo_world_is_replaying(const salvo_world *world);
/* Lists each change once. `replay` and its events are valid until the next step, restore or such call. */
SALVO_API salvo_status salvo_world_replay_events(salvo_world *world, const salvo_replay **replay);
/* As salvo_event_json, for an event in one of those lists. */
SALVO_API salvo_status salvo_replay_event_json(salvo_world *world, const salvo_event *event,
                                               const char **json);

/* ---- Snapshots and saves ---- */

/* A world's whole state between two steps, scripts' state included. */
typedef struct salvo_snapshot salvo_snapshot;

/* Makes one if `*snapshot` is NULL, and otherwise reuses that one's memory. A reused one is left empty if
 * memory runs out. */
SALVO_API salvo_status salvo_world_snapshot(salvo_world *world, salvo_snapshot **snapshot);
/* Any snapshot of this world, any number of times. It sends no message and raises no event. */
SALVO_API salvo_status salvo_world_restore(salvo_world *world, salvo_snapshot *snapshot);
/* It may outlive its world, but not its engine, which frees those that are left. Takes NULL. */
SALVO_API void salvo_snapshot_destroy(salvo_snapshot *snapshot);
/* The bytes that it copied. */
SALVO_API size_t salvo_snapshot_size(const salvo_snapshot *snapshot);
/* Covers what salvo_world_hash does not: ammo, timers, components' fields, `data` and the rest. */
SALVO_API salvo_status salvo_snapshot_hash(salvo_snapshot *snapshot, uint64_t *hash);
/* Names the first object and field that differ, or gives NULL. They may be of any worlds and engines. The
 * text is valid until the next call on the first's engine. */
SALVO_API salvo_status salvo_snapshot_diff(salvo_snapshot *first, salvo_snapshot *second, const char **text);

/* From now on each step first goes back this many ticks, up to 600, and plays them again. If the world comes
 * out differently, the step is not taken, and fails with salvo_snapshot_diff's text. 0 switches it off, after
 * a last check. */
SALVO_API salvo_status salvo_world_sync_test(salvo_world *world, uint32_t ticks);

typedef struct salvo_save_def {
    size_t size;
    /* Shapes to name instead of storing, such as the level. The load must be given equal ones. [none] */
    const salvo_shape *const *shapes;
    size_t shape_count;
} salvo_save_def;
SALVO_DEF(salvo_save_def)

typedef struct salvo_load_def {
    size_t size;
    const salvo_shape *const *shapes; /* Those that the save only names, in any order. [none] */
    size_t shape_count;
    /* As in salvo_world_def. A world that had one of them needs it again. [none] */
    bool (*sweep)(void *context, const salvo_host_sweep *sweep, salvo_host_hit *hit);
    size_t (*track)(void *context, salvo_vec3 center, double radius, salvo_id *targets, size_t capacity);
    void *context;
} salvo_load_def;
SALVO_DEF(salvo_load_def)

/* `def` may be NULL in both. The bytes are valid until the engine's next save. */
SALVO_API salvo_status salvo_world_save(salvo_world *world, const salvo_save_def *def, const void **bytes,
                                        size_t *size);
/* Makes a new world, with the same ids. The scripts that it names must be loaded. */
SALVO_API salvo_status salvo_world_load(salvo_engine *engine, const void *bytes, size_t size,
                                        const salvo_load_def *def, salvo_world **world);

/* ---- Records: shots for other worlds to fly ---- */

/* Worlds know each other's colliders and targets by user id. */
typedef struct salvo_replication_def {
    size_t size;
    bool is_client;           /* [false: a server] */
    const uint64_t *predicts; /* The user ids of the shooters whose shots a client fires at once. [none] */
    size_t predict_count;
    double timeout;   /* Seconds, up to 60, after which a prediction with no record is cancelled. [1] */
    double tolerance; /* How far apart a prediction and its record may be after 100 m. [0.05] */
} salvo_replication_def;
SALVO_DEF(salvo_replication_def)

typedef enum salvo_record_outcome {
    SALVO_RECORD_NEW,       /* It was not predicted, and flies from its own time. */
    SALVO_RECORD_CONFIRMED, /* The prediction was right, and flies on. */
    SALVO_RECORD_CORRECTED, /* It takes the prediction's place. */
    SALVO_RECORD_DUPLICATE  /* The world has had it, and nothing happens. */
} salvo_record_outcome;

typedef struct salvo_record_info {
    uint64_t shooter; /* The owner's user id, or 0. */
    uint64_t number;  /* Also the user id of its projectiles, unless the launch gave one. */
    double time;
    salvo_vec3 position, direction; /* Of its first launcher. */
} salvo_record_info;

/* From now on each shot of a weapon has a record. `def` may be NULL. */
SALVO_API salvo_status salvo_world_replicate(salvo_world *world, const salvo_replication_def *def);
/* In a cosmetic world damage is reported, and changes no target's health. */
SALVO_API salvo_status salvo_world_set_cosmetic(salvo_world *world, bool is_cosmetic);
/* A launch that has a record. With `is_predicted` on both sides, the owner's client launches it too. Any
 * other client's call launches nothing, and gives the id 0. */
SALVO_API salvo_status salvo_launch_shot(salvo_world *world, salvo_prefab prefab, const salvo_launch_def *def,
                                         bool is_predicted, salvo_id *projectile);
/* A server's oldest record that has not been taken, or NULL. It is valid until the next call on the engine.
 */
SALVO_API salvo_status salvo_world_take_record(salvo_world *world, const void **bytes, size_t *size);
/* For a client. A malformed record is SALVO_ERROR_ARGUMENT. `outcome` may be NULL. */
SALVO_API salvo_status salvo_world_receive_record(salvo_world *world, const void *bytes, size_t size,
                                                  salvo_record_outcome *outcome);
/* `info` is valid until the next call on the world. */
SALVO_API salvo_status salvo_world_read_record(salvo_world *world, const void *bytes, size_t size,
                                               const salvo_record_info **info);
/* The number of a shooter's last shot. A client sends it with each press of the trigger, and the server skips
 * to it, by up to 1,000, so that a shot which the server refused does not put the rest out of step. */
SALVO_API salvo_status salvo_world_shot_count(salvo_world *world, uint64_t shooter, uint64_t *count);
SALVO_API salvo_status salvo_world_skip_shots(salvo_world *world, uint64_t shooter, uint64_t count);

/* The version, and the name and hash of each loaded script. Both texts are valid until the next call on the
 * engine. `differences` has a line for each file that differs, or is set to NULL. */
SALVO_API salvo_status salvo_fingerprint(salvo_engine *engine, const char **fingerprint);
SALVO_API salvo_status salvo_compare_fingerprint(salvo_engine *engine, const char *other,
                                                 const char **differences);

/* ---- Everything else that scripts can do ---- */

typedef enum salvo_value_type {
    SALVO_NIL,
    SALVO_BOOLEAN,
    SALVO_NUMBER,
    SALVO_STRING,
    SALVO_VECTOR,
    SALVO_ROTATION,
    SALVO_OBJECT,  /* A projectile, collider, target or weapon, by id. */
    SALVO_TABLE,   /* Only read: `number` is its length. Read what is inside with a longer path. */
    SALVO_OTHER,   /* Only read: a function, for example. */
    SALVO_ENTRIES, /* Only given: it becomes a new table. */
    SALVO_INTEGER  /* Any call takes it. Only salvo_value_... and exact functions give it; the rest give a
                      number. */
} salvo_value_type;

/* A string that Salvo gives out is valid until the next call on the engine. */
typedef struct salvo_value {
    salvo_value_type type;
    union {
        bool boolean;
        double number;
        int64_t integer; /* A uint64_t, such as a user id, keeps its bits. */
        const char *string;
        salvo_vec3 vector;
        salvo_quat rotation;
        salvo_id object;
        struct {
            const struct salvo_entry *items;
            size_t count;
        } entries;
    } as;
} salvo_value;

typedef struct salvo_entry {
    const char *key; /* NULL for the next position in a list. */
    salvo_value value;
} salvo_entry;

/* A path is Lua field names and list positions joined by dots, such as "view.color.1". One that runs into
 * nothing reads as nil. `kind` is "projectile", "component", "weapon", "target", "effect" or "scene". */
SALVO_API salvo_status salvo_definition_get(salvo_engine *engine, const char *kind, const char *name,
                                            const char *path, salvo_value *value);
/* Lists the definitions of a kind by name, from 0. Past the last, `name` is set to NULL. */
SALVO_API salvo_status salvo_definition_name(salvo_engine *engine, const char *kind, size_t index,
                                             const char **name);
SALVO_API salvo_status salvo_event_get(salvo_world *world, size_t index, const char *path,
                                       salvo_value *value);
/* The same for an event in a list of salvo_world_replay_events. */
SALVO_API salvo_status salvo_replay_event_get(salvo_world *world, const salvo_event *event, const char *path,
                                              salvo_value *value);
/* These three reach the fields and methods that Lua has. An `object` of 0 is the world itself. */
SALVO_API salvo_status salvo_object_get(salvo_world *world, salvo_id object, const char *path,
                                        salvo_value *value);
SALVO_API salvo_status salvo_object_set(salvo_world *world, salvo_id object, const char *path,
                                        salvo_value value);
/* `result` may be NULL. */
SALVO_API salvo_status salvo_object_call(salvo_world *world, salvo_id object, const char *method,
                                         const salvo_value *arguments, size_t argument_count,
                                         salvo_value *result);

/* Where a path starts: a world, one of its objects or events, or a definition. */
typedef struct salvo_subject_def {
    size_t size;
    salvo_world *world;
    salvo_id object; /* [0: the world itself] */
    const salvo_event
        *event; /* In place of an object: one of salvo_world_events or salvo_world_replay_events. */
    const char *kind, *name; /* In place of a world: a definition. */
    const char *component;   /* The object's or definition's first component of this name. [none] */
} salvo_subject_def;
SALVO_DEF(salvo_subject_def)

/* As the calls above, for any subject, and with Lua's integers as SALVO_INTEGER. Events and definitions can
 * only be read. */
SALVO_API salvo_status salvo_value_get(salvo_engine *engine, const salvo_subject_def *subject,
                                       const char *path, salvo_value *value);
SALVO_API salvo_status salvo_value_set(salvo_engine *engine, const salvo_subject_def *subject,
                                       const char *path, salvo_value value);
SALVO_API salvo_status salvo_value_call(salvo_engine *engine, const salvo_subject_def *subject,
                                        const char *method, const salvo_value *arguments,
                                        size_t argument_count, salvo_value *result);
/* A table's keys, and their values unless `values` is NULL: numbers in order, then strings in order, then the
 * rest. Nil has none. Both lists are valid until the next call on the engine. */
SALVO_API salvo_status salvo_value_list(salvo_engine *engine, const salvo_subject_def *subject,
                                        const char *path, const salvo_value **keys,
                                        const salvo_value **values, size_t *count);

/* Returns NULL, or a message that becomes an error at the script's line. `result` starts as nil. */
typedef const char *salvo_host_function(void *context, const salvo_value *arguments, size_t argument_count,
                                        salvo_value *result);
/* Offers a function to scripts as salvo.host.<name>. It takes up to 16 arguments. */
SALVO_API salvo_status salvo_register_function(salvo_engine *engine, const char *name,
                                               salvo_host_function *function, void *context);
/* The same for one that gets Lua's integers as SALVO_INTEGER. */
SALVO_API salvo_status salvo_register_exact_function(salvo_engine *engine, const char *name,
                                                     salvo_host_function *function, void *context);

/* ---- A host with its own Lua 5.4 state ---- */

struct lua_State;

/* Gives the state's engine, which is made from `def` if the state has none yet, and lets its scripts
 * `require "salvo"`. The state's libraries and limits apply, and closing the state destroys the engine. */
SALVO_API salvo_status salvo_engine_open(struct lua_State *lua, const salvo_engine_def *def,
                                         salvo_engine **engine);
/* Pushes the world onto the stack of the state that its engine was opened in. */
SALVO_API salvo_status salvo_world_push(salvo_world *world, struct lua_State *lua);
/* NULL unless the value is a world. The collector then leaves it alone until salvo_world_destroy. */
SALVO_API salvo_world *salvo_world_from_lua(struct lua_State *lua, int index);
SALVO_API salvo_engine *salvo_world_engine(const salvo_world *world);

#undef SALVO_DEF

#ifdef __cplusplus
}
#endif

#endif
