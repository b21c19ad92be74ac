/* One run of the API fuzzer: an engine, its worlds, and the bytes that choose what is done with them. */
#ifndef SALVO_FUZZ_API_SESSION_H
#define SALVO_FUZZ_API_SESSION_H

#include "salvo.h"

#define LENGTH(array) (sizeof(array) / sizeof *(array))
#define PICK(session, array) ((array)[draw(session, LENGTH(array))])

enum {
    WORLDS = 2,
    SHAPES = 4,
    SNAPSHOTS = 2,
    IDS = 16,
    SCRIPTS = 3
};

struct session {
    const uint8_t *bytes;
    size_t left;
    bool
        is_brief; /* It loads no scripts and starts no scene, either of which costs as much as many inputs. */
    salvo_engine *engine;
    salvo_world *worlds[WORLDS], *world;
    salvo_shape *shapes[SHAPES];
    salvo_snapshot *snapshots[WORLDS][SNAPSHOTS];
    salvo_id ids[IDS]; /* The latest that were seen, from any world, alive or not. */
    size_t ids_seen;
    salvo_id weapon; /* The latest weapon or inventory. */
    unsigned depth;  /* Of calls from scripts back into the API. */
    size_t calls_back;
    size_t bytes_held, allocations_until_failure;
    unsigned edits[SCRIPTS]; /* Each file's version. */
};

/* Aborts with the text unless the condition holds. */
void require(bool condition, const char *what);
void log_text(void *context, salvo_log_level level, const char *text);

/* From 0 to count - 1, and 0 once the bytes have run out. */
size_t draw(struct session *session, size_t count);
/* Mostly small and sensible, sometimes extreme or not a number. */
double draw_number(struct session *session);
double draw_size(struct session *session);
salvo_vec3 draw_vector(struct session *session);
salvo_quat draw_rotation(struct session *session);
salvo_id draw_id(struct session *session);
/* A name of a layer, team or material, or NULL. */
const char *draw_name(struct session *session);
salvo_value draw_value(struct session *session);
void keep_id(struct session *session, salvo_id id);

/* Checks what every call promises, and says whether it succeeded. */
bool succeeded(const struct session *session, salvo_status status);

salvo_prefab draw_prefab(struct session *session);
salvo_launch_def draw_launch(struct session *session);
salvo_status call_weapon(struct session *session);
salvo_status call_aiming(struct session *session);
salvo_status call_combat(struct session *session);
salvo_status call_state(struct session *session);
salvo_status call_host_extras(struct session *session);

/* Makes one call on `session->world`. */
void call_world(struct session *session);

/* Makes the engine, loads the scripts, and makes shapes and worlds, all as the bytes choose. */
void session_start(struct session *session);
/* Makes calls until the bytes run out. */
void session_play(struct session *session);
/* Destroys the engine, and checks that nothing has leaked. */
void session_finish(struct session *session);

#endif
