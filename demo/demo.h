/* The demo's state, and the parts that work on it. */
#ifndef DEMO_DEMO_H
#define DEMO_DEMO_H

#include "bodies.h"
#include "clock.h"
#include "effects.h"
#include "history.h"
#include "hud.h"
#include "input.h"
#include "mesh_files.h"
#include "options.h"
#include "projectiles.h"
#include "render.h"
#include "scrub.h"
#include "speaker.h"
#include "window.h"

#define STEP_SECONDS (1.0 / 60)
#define SLOW_MOTION 8
#define MAX_SCENES 64
#define MAX_MESSAGE 4096

struct scene_entry {
    char name[128];
    float order;
};

struct scripts {
    char *bundled;            /* The folder that comes with the demo. */
    char *level;              /* The full path of the mesh given with --level. */
    salvo_shape *level_shape; /* That mesh, for a save to name instead of holding a copy. */
    struct mesh_files mesh_files;
    bool are_loaded;   /* False until they first load without an error. */
    size_t heap_bytes; /* What the engine has allocated. */
    struct scene_entry scenes[MAX_SCENES];
    int scene_count;
    char load_error[MAX_MESSAGE], callback_error[MAX_MESSAGE];
    bool have_failed;
};

struct stage {
    char scene[128];
    salvo_world *world;
    bool needs_restart; /* Its setup failed. */
    bool captures_mouse;
    struct drawn_projectiles projectiles;
    struct bodies bodies;
    struct looks looks;
    struct effects effects;
    double blend;   /* How far the picture is through the last step, from 0 to 1. */
    uint64_t steps; /* Replayed ones too. */
    struct history history;
    bool reads_key[KEY_COUNT]; /* The scene has asked about it. */
};

/* What host functions draw with, during a scene's onDraw. */
struct pen {
    bool is_down, is_held;
    struct pose space;
    char complaint[256];
};

struct notice {
    const char *heading;
    char text[MAX_MESSAGE];
    double time;
};

struct demo {
    struct options options;
    struct window window;
    struct speaker speaker;
    struct font *font;
    struct renderer *renderer;
    struct picture picture;
    struct hud hud;
    struct pen pen;
    struct input input;
    struct scrub scrub;

    salvo_engine *engine;
    struct scripts scripts;
    struct stage stage;

    bool is_paused, is_slow, shows_debug, shows_help, shows_menu, wants_step, is_ending;
    int menu_choice;
    struct notice notice, failure; /* Apart, so that a script's print does not hide a failure. */
    double step_time, frame_time;  /* Seconds of work, smoothed. The frame's leaves out the steps. */
    struct binding *bindings;
};

/* scripts.c. The first creates the engine; a script that does not load is no failure of it. */
enum exit_status scripts_open(struct demo *demo);
void scripts_close(struct demo *demo);
/* Loads what has been saved, and says whether anything new is in use. */
bool scripts_poll(struct demo *demo);
/* Starts the engine and the scene again if a mesh has been saved, and can be read. */
void scripts_follow_meshes(struct demo *demo);
void scripts_list_scenes(struct demo *demo);
void scripts_report(struct demo *demo, salvo_log_level level, const char *text);

/* stage.c */
void stage_start(struct demo *demo, const char *scene);
/* Lets go of the world. */
void stage_stop(struct demo *demo);
/* Plays a world that was loaded, in place of the present one. */
void stage_adopt(struct demo *demo, const char *scene, salvo_world *world, struct stance stance);
void stage_keep_moment(struct demo *demo);
/* Shows the world as it is after a restore. */
void stage_follow_jump(struct stage *stage);
void stage_refresh(struct demo *demo);
void stage_step(struct demo *demo);
void stage_draw(struct demo *demo);
void stage_free(struct stage *stage);

/* leaks.c. Under a sanitizer, looks for leaks now instead of at the exit. */
void leaks_check(void);

/* controls.c */
void controls_read(struct demo *demo);

/* overlay.c */
void overlay_draw(struct demo *demo);
/* These write to stderr, and put the text on the screen for a while. `heading` must be a literal. */
void announce(struct demo *demo, const char *text);
void announce_failure(struct demo *demo, const char *heading, const char *text);
/* The scene whose row of the menu is under the pointer, or -1. */
int overlay_scene_at_pointer(const struct demo *demo);

#endif
