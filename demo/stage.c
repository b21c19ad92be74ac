/* Plays one scene: steps its world, and turns it into a picture. */
#include "demo.h"
#include "sounds.h"
#include "view.h"
#include "zones.h"

#define MEMORY_REPORT_STEPS 600
#define CROWD 50000

/* The ends of the last step's paths, for trails. A crowd leaves none. */
static const salvo_projectile_arrays *read_paths(salvo_world *world) {
    static const salvo_projectile_arrays none;
    const salvo_projectile_arrays *paths;
    if (salvo_world_projectile_count(world) > CROWD) return &none;
    return salvo_world_projectiles(world, &paths) == SALVO_OK ? paths : &none;
}

static void read_looks(struct demo *demo) {
    struct stage *stage = &demo->stage;
    struct view view = view_of_definition(demo->engine, "scene", stage->scene, "view");
    stage->looks.engine = demo->engine;
    stage->looks.by_prefab.count = 0;
    stage->effects.looks = &stage->looks;
    stage->captures_mouse = view_flag(&view, "capturesMouse", false);
    demo->picture.camera = looks_camera(demo->engine, stage->scene);
    demo->picture.scenery = looks_scenery(demo->engine, stage->scene);
}

void stage_keep_moment(struct demo *demo) {
    struct stage *stage = &demo->stage;
    salvo_status status = history_keep(&stage->history, stage->world, demo->input.stance);
    if (status != SALVO_OK)
        announce_failure(demo, "This moment cannot be returned to",
                         status == SALVO_ERROR_MEMORY ? salvo_status_text(status)
                                                      : salvo_engine_error(demo->engine));
}

void stage_stop(struct demo *demo) {
    struct stage *stage = &demo->stage;
    history_clear(&stage->history);
    if (stage->world) salvo_world_destroy(stage->world);
    stage->world = NULL;
}

static void clear_for(struct demo *demo, const char *scene) {
    struct stage *stage = &demo->stage;
    stage_stop(demo);
    if (scene != stage->scene) snprintf(stage->scene, sizeof stage->scene, "%s", scene);
    stage->bodies.known.count = stage->steps = 0;
    particles_clear(&stage->effects.particles);
    memset(stage->reads_key, 0, sizeof stage->reads_key);
    stage->blend = 1;
    demo->scrub.key = 0;
    demo->step_time = demo->frame_time = 0;
    *demo->scripts.callback_error = '\0';
    read_looks(demo);

    char title[160];
    snprintf(title, sizeof title, "Salvo: %s", stage->scene);
    SDL_SetWindowTitle(demo->window.handle, title);
}

void stage_start(struct demo *demo, const char *scene) {
    struct stage *stage = &demo->stage;
    clear_for(demo, scene);
    demo->is_paused = demo->input.stance.has_player = false;
    if (demo->scripts.are_loaded && salvo_scene_start(demo->engine, stage->scene, &stage->world) != SALVO_OK)
        scripts_report(demo, SALVO_LOG_ERROR, salvo_engine_error(demo->engine));
    stage->needs_restart = !stage->world || *demo->scripts.callback_error;
    if (!stage->world) return;
    stage_keep_moment(demo);
    bodies_follow(&stage->bodies, stage->world);
}

void stage_adopt(struct demo *demo, const char *scene, salvo_world *world, struct stance stance) {
    struct stage *stage = &demo->stage;
    clear_for(demo, scene);
    stage->world = world;
    stage->needs_restart = false;
    demo->input.stance = stance;
    stage_keep_moment(demo);
    bodies_follow(&stage->bodies, stage->world);
}

void stage_follow_jump(struct stage *stage) {
    stage->blend = 1;
    particles_recall(&stage->effects.particles, salvo_world_time(stage->world));
    bodies_follow(&stage->bodies, stage->world);
}

void stage_refresh(struct demo *demo) {
    if (demo->stage.needs_restart) {
        stage_start(demo, demo->stage.scene);
        return;
    }
    read_looks(demo);
}

static void print_events(salvo_world *world) {
    const char *json;
    for (size_t index = 0, count = salvo_world_events(world).count; index < count; index++)
        if (salvo_event_json(world, index, &json) == SALVO_OK) puts(json);
    fflush(stdout);
}

static void print_memory(const struct demo *demo) {
    const struct stage *stage = &demo->stage;
    const struct particles *particles = &stage->effects.particles;
    size_t drawing = (particles->live.capacity + particles->faded.capacity) * sizeof(struct particle) +
                     demo->picture.sprites.capacity * sizeof(struct sprite);
    fprintf(stderr,
            "%.0f s: engine %zu KiB, drawing %zu KiB, %zu bodies, %zu projectiles, %zu snapshots of %zu KiB "
            "in all\n",
            salvo_world_time(stage->world), demo->scripts.heap_bytes / 1024, drawing / 1024,
            stage->bodies.known.count, salvo_world_projectile_count(stage->world),
            stage->history.moments.count, stage->history.bytes / 1024);
}

/* Puts a player's doings where the host functions look. */
static void show_player(struct demo *demo, struct recorded_step player) {
    struct picture *picture = &demo->picture;
    demo->input = player.input;
    picture->camera = player.camera;
    picture->width = player.width;
    picture->height = player.height;
}

static salvo_status step_as_recorded(struct demo *demo) {
    const struct picture *picture = &demo->picture;
    struct recorded_step live = {demo->input, picture->camera, picture->width, picture->height};
    show_player(demo, history_step(&demo->stage.history, &live));
    salvo_status status = salvo_world_step(demo->stage.world, STEP_SECONDS);
    live.input.stance = demo->input.stance;
    show_player(demo, live);
    return status;
}

void stage_step(struct demo *demo) {
    struct stage *stage = &demo->stage;
    if (!stage->world) return;
    double step_start = salvo_world_time(stage->world), began = clock_seconds();
    if (step_as_recorded(demo) != SALVO_OK) {
        scripts_report(demo, SALVO_LOG_ERROR, salvo_engine_error(demo->engine));
        demo->is_paused = true;
    }
    demo->step_time = smoothed(demo->step_time, clock_seconds() - began);
    stage->steps++;
    input_end_step(&demo->input);
    bodies_follow(&stage->bodies, stage->world);
    stage->effects.shows_sweeps = demo->shows_debug;
    effects_add_step(&stage->effects, stage->world, read_paths(stage->world), step_start);
    sounds_play_step(&demo->speaker, demo->engine, stage->world, demo->picture.camera.pose);
    if (demo->options.prints_events) print_events(stage->world);
    if (demo->options.prints_memory && stage->steps % MEMORY_REPORT_STEPS == 0) print_memory(demo);
    if (history_wants_snapshot(&stage->history)) stage_keep_moment(demo);
}

static void let_scene_draw(struct demo *demo, double time) {
    salvo_value arguments[] = {
        {SALVO_STRING, .as.string = "onDraw"},
        {SALVO_NUMBER, .as.number = time},
        {SALVO_NUMBER, .as.number = demo->stage.blend},
    };
    demo->pen = (struct pen){.is_down = true, .space.rotation = no_rotation()};
    if (salvo_object_call(demo->stage.world, 0, "sendMessage", arguments, COUNT_OF(arguments), NULL) !=
        SALVO_OK)
        scripts_report(demo, SALVO_LOG_ERROR, salvo_engine_error(demo->engine));
    demo->pen.is_down = false;
}

void stage_draw(struct demo *demo) {
    struct stage *stage = &demo->stage;
    struct picture *picture = &demo->picture;
    double time =
        stage->world ? fmax(0, salvo_world_time(stage->world) - (1 - stage->blend) * STEP_SECONDS) : 0;
    if (!stage->world) return;
    let_scene_draw(demo, time);
    if (demo->shows_menu) picture->hud.count = 0;
    float blend = (float)stage->blend;
    bodies_draw(&stage->bodies, stage->world, picture, blend);
    zones_draw(stage->world, picture, time);
    particles_draw(&stage->effects.particles, picture, time);
    projectiles_read(&stage->projectiles, stage->world, glm_clamp_zo(blend), demo->shows_debug);
    projectiles_draw(&stage->projectiles, &stage->looks, picture, time);
    if (!demo->shows_debug) return;
    bodies_draw_hitboxes(&stage->bodies, stage->world, picture, blend);
    projectiles_draw_senses(&stage->projectiles, &stage->looks, stage->world, picture);
}

void stage_free(struct stage *stage) {
    bodies_free(&stage->bodies);
    free(stage->projectiles.all.items);
    free(stage->looks.by_prefab.items);
    particles_free(&stage->effects.particles);
}
