/* The demo's state, and the parts that work on it. */
#ifndef DEMO_DEMO_H
#define DEMO_DEMO_H

#include "bodies.h"
#include "effects.h"
#include "hud.h"
#include "input.h"
#include "options.h"
#include "render.h"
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
    char *bundled;     /* The folder that comes with the demo. */
    char *level;       /* The full path of the mesh given with --level. */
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
    const salvo_projectile_arrays *projectiles;
    struct bodies bodies;
    struct looks looks;
    struct effects effects;
    double blend; /* How far the picture is through the last step, from 0 to 1. */
    uint64_t steps;
};

/* What host functions draw with, during a scene's onDraw. */
struct pen {
    bool is_down, is_held;
    struct pose space;
    char complaint[256];
};

struct demo {
    struct options options;
    struct window window;
    struct font *font;
    struct renderer *renderer;
    struct picture picture;
    struct hud hud;
    struct pen pen;
    struct input input;

    salvo_engine *engine;
    struct scripts scripts;
    struct stage stage;

    bool is_paused, is_slow, shows_debug, shows_help, shows_menu, wants_step, is_ending;
    int menu_choice;
    char notice[256];
    double notice_time;
    double step_time, frame_time; /* Seconds of work, smoothed. The frame's leaves out the steps. */
    struct binding *bindings;
};

static inline double clock_seconds(void) {
    return (double)SDL_GetPerformanceCounter() / (double)SDL_GetPerformanceFrequency();
}

/* A running mean that forgets a slow start quickly. */
static inline double smoothed(double mean, double sample) {
    return mean == 0 || sample < mean / 2 ? sample : mean + (sample - mean) / 10;
}

/* scripts.c. The first creates the engine; a script that does not load is no failure of it. */
enum exit_status scripts_open(struct demo *demo);
void scripts_close(struct demo *demo);
/* Loads what has been saved, and says whether anything new is in use. */
bool scripts_poll(struct demo *demo);
void scripts_report(struct demo *demo, salvo_log_level level, const char *text);

/* stage.c */
void stage_start(struct demo *demo, const char *scene);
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
/* The scene whose row of the menu is under the pointer, or -1. */
int overlay_scene_at_pointer(const struct demo *demo);

#endif
