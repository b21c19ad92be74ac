/* salvo-demo: a window on Salvo's scenes. The world has a fixed step, and pictures fall between steps. */
#include "demo.h"

#include <epoxy/gl.h>

#define POLL_SECONDS 0.05
#define RETRY_SECONDS 0.2 /* Scripts that have never loaded are run whole each time. */
#define SHORTEST_FRAME 0.004
/* A machine that cannot keep up plays slower, instead of falling ever further behind. */
#define LONGEST_FRAME 0.2
#define CATCH_UP_SECONDS 0.04
/* The first frames that a driver draws are slow, and a screenshot shows the frame's time. */
#define WARM_UP_FRAMES 4

static void advance(struct demo *demo, double seconds) {
    struct stage *stage = &demo->stage;
    if (demo->wants_step) {
        stage_step(demo);
        stage->blend = 1;
        demo->wants_step = false;
    }
    double steps = seconds / STEP_SECONDS / (demo->is_slow ? SLOW_MOTION : 1);
    if (demo->is_paused) {
        if (demo->scrub.key) scrub_advance(demo, steps);
        return;
    }
    stage->blend += steps;
    double deadline = clock_seconds() + CATCH_UP_SECONDS;
    while (stage->blend > 1) {
        stage_step(demo);
        stage->blend = clock_seconds() < deadline ? stage->blend - 1 : fmin(stage->blend - 1, 1);
    }
}

static void fit_window(struct demo *demo) {
    struct picture *picture = &demo->picture;
    SDL_GL_GetDrawableSize(demo->window.handle, &picture->width, &picture->height);
    picture->width = SDL_max(picture->width, 1);
    picture->height = SDL_max(picture->height, 1);
    demo->hud = hud_over(picture, demo->font);
}

static void draw(struct demo *demo) {
    double began = clock_seconds();
    fit_window(demo);
    font_tidy(demo->font);
    picture_clear(&demo->picture);
    stage_draw(demo);
    overlay_draw(demo);
    renderer_draw(demo->renderer, &demo->picture, demo->font);
    /* Otherwise the driver's share would hide in the wait for the screen. */
    glFinish();
    demo->frame_time = smoothed(demo->frame_time, clock_seconds() - began);
}

static uint64_t frames_left(const struct demo *demo, uint64_t frame) {
    const struct options *options = &demo->options;
    uint64_t left = options->frames ? options->frames - frame : UINT64_MAX;
    double steps = options->seconds / STEP_SECONDS - (double)demo->stage.steps;
    return options->seconds && steps < (double)left ? (uint64_t)fmax(round(steps), 0) : left;
}

static bool is_drawn(const struct options *options, uint64_t frame, uint64_t left) {
    if (options->screenshot && left < WARM_UP_FRAMES) return true;
    return options->draw_every ? frame % options->draw_every == 0 : !options->screenshot;
}

static enum exit_status play(struct demo *demo) {
    const struct options *options = &demo->options;
    struct random_player player = {.random = options->seed};
    bool has_end = options_have_end(options);
    double last_frame = clock_seconds(), last_poll = last_frame;
    for (uint64_t frame = 1; !demo->is_ending; frame++) {
        double now = clock_seconds();
        if (now - last_poll >= (demo->scripts.are_loaded ? POLL_SECONDS : RETRY_SECONDS)) {
            last_poll = now;
            scripts_follow_meshes(demo);
            if (scripts_poll(demo)) stage_refresh(demo);
        }
        if (options->has_random_input) random_player_act(&player, demo->window.handle);
        controls_read(demo);
        advance(demo, has_end ? STEP_SECONDS : fmin(now - last_frame, LONGEST_FRAME));
        last_frame = now;

        uint64_t left = has_end && !demo->stage.world ? 0 : frames_left(demo, frame);
        if (left == 0) demo->is_ending = true;
        if (is_drawn(options, frame, left)) {
            draw(demo);
            if (left == 0 && options->screenshot && !window_save_png(&demo->window, options->screenshot))
                return STATUS_FAILURE;
            SDL_GL_SwapWindow(demo->window.handle);
        }
        if (!has_end && clock_seconds() - now < SHORTEST_FRAME) SDL_Delay(SHORTEST_FRAME * 1000);
    }
    return has_end && demo->scripts.have_failed ? STATUS_FAILURE : STATUS_SUCCESS;
}

static enum exit_status choose_scene(struct demo *demo) {
    const struct scripts *scripts = &demo->scripts;
    if (!demo->options.scene || !scripts->are_loaded) return STATUS_SUCCESS;
    char names[1024] = "";
    for (int index = 0; index < scripts->scene_count; index++) {
        demo->menu_choice = index;
        if (strcmp(scripts->scenes[index].name, demo->options.scene) == 0) return STATUS_SUCCESS;
        SDL_strlcat(names, index ? ", " : "", sizeof names);
        SDL_strlcat(names, scripts->scenes[index].name, sizeof names);
    }
    return usage_error("there is no scene '%s'; the scenes are %s", demo->options.scene, names);
}

static enum exit_status run(struct demo *demo) {
    const struct options *options = &demo->options;
    enum exit_status status = scripts_open(demo);
    if (status == STATUS_SUCCESS) status = choose_scene(demo);
    if (status != STATUS_SUCCESS) return status;
    if (!window_find_display()) {
        fprintf(stderr, "salvo-demo: there is no display to open a window on.\n");
        return STATUS_NO_DISPLAY;
    }
    demo->font = font_open();
    if (!demo->font ||
        !window_open(&demo->window, options->width, options->height, !options_have_end(options)))
        return STATUS_FAILURE;
    bool is_fine = options->quality ? strcmp(options->quality, "high") == 0
                                    : options->screenshot || !demo->window.is_software;
    demo->renderer = renderer_create(is_fine);
    if (!demo->renderer) return STATUS_FAILURE;
    speaker_open(&demo->speaker);
    demo->shows_menu = !options->scene;
    demo->shows_debug = options->starts_in_debug;
    demo->pen.space.rotation = no_rotation();
    fit_window(demo);
    stage_start(demo, options->scene ? options->scene : "range");
    if (options->bulletml)
        SDL_PushEvent(&(SDL_Event){.drop = {.type = SDL_DROPFILE, .file = SDL_strdup(options->bulletml)}});
    return play(demo); /* NOLINT(clang-analyzer-unix.Malloc): whoever reads the event frees the name. */
}

int main(int count, char **arguments) {
    struct demo demo = {0};
    enum exit_status status;
    if (!options_parse(count, arguments, &demo.options, &status)) return status;
    status = run(&demo);
    speaker_close(&demo.speaker);
    scripts_close(&demo);
    stage_free(&demo.stage);
    picture_free(&demo.picture);
    renderer_destroy(demo.renderer);
    font_close(demo.font);
    struct window window = demo.window;
    demo = (struct demo){0};
    leaks_check();
    window_close(&window);
    return status;
}
