/* The keys that the demo keeps for itself. The rest go to the scene. */
#include "demo.h"
#include "dropped_file.h"
#include "quick_save.h"

static void play_choice(struct demo *demo, int choice) {
    if (choice < 0 || choice >= demo->scripts.scene_count) return;
    demo->menu_choice = choice;
    demo->shows_menu = false;
    stage_start(demo, demo->scripts.scenes[choice].name);
}

static void press_in_menu(struct demo *demo, int key) {
    int count = SDL_max(demo->scripts.scene_count, 1);
    if (key == SDL_SCANCODE_DOWN || key == KEY_WHEEL_DOWN)
        demo->menu_choice = (demo->menu_choice + 1) % count;
    if (key == SDL_SCANCODE_UP || key == KEY_WHEEL_UP)
        demo->menu_choice = (demo->menu_choice + count - 1) % count;
    if (key == SDL_SCANCODE_RETURN || key == SDL_SCANCODE_KP_ENTER || key == SDL_SCANCODE_SPACE)
        play_choice(demo, demo->menu_choice);
    if (key >= SDL_SCANCODE_1 && key <= SDL_SCANCODE_9) play_choice(demo, key - SDL_SCANCODE_1);
    if (key == KEY_MOUSE_LEFT) play_choice(demo, overlay_scene_at_pointer(demo));
    if (key == SDL_SCANCODE_Q) demo->is_ending = true;
}

/* In a pause a key does not end a replay, or a click that only brings the window back from the editor would.
 */
static void press_in_scene(struct demo *demo, int key) {
    if (demo->is_paused && history_is_replaying(&demo->stage.history)) return;
    history_cut(&demo->stage.history);
    input_press(&demo->input, key);
}

static void toggle_sound(struct demo *demo) {
    demo->speaker.is_muted = !demo->speaker.is_muted;
    speaker_hush(&demo->speaker);
    announce(demo, demo->speaker.is_muted ? "Sound off"
                   : demo->speaker.device ? "Sound on"
                                          : "There is no audio device");
}

/* These keys are the demo's unless the scene has a use for them. */
static bool press_spare_key(struct demo *demo, int key) {
    if (demo->stage.reads_key[key]) return false;
    switch (key) {
    case SDL_SCANCODE_M: toggle_sound(demo); return true;
    case SDL_SCANCODE_F6: quick_save(demo); return true;
    case SDL_SCANCODE_F9: quick_load(demo); return true;
    case SDL_SCANCODE_F7:
    case SDL_SCANCODE_J: scrub_begin(demo, key, -1); return true;
    case SDL_SCANCODE_F8:
    case SDL_SCANCODE_L: scrub_begin(demo, key, 1); return true;
    default: return false;
    }
}

static void press(struct demo *demo, int key) {
    if (press_spare_key(demo, key)) return;
    switch (key) {
    case SDL_SCANCODE_ESCAPE:
        demo->shows_menu = !demo->shows_menu && !demo->shows_help;
        demo->shows_help = false;
        break;
    case SDL_SCANCODE_F1:
    case SDL_SCANCODE_H: demo->shows_help = !demo->shows_help; break;
    case SDL_SCANCODE_P: demo->is_paused = !demo->is_paused; break;
    case SDL_SCANCODE_N: demo->is_paused = demo->wants_step = true; break;
    case SDL_SCANCODE_T: demo->is_slow = !demo->is_slow; break;
    case SDL_SCANCODE_G: demo->shows_debug = !demo->shows_debug; break;
    case SDL_SCANCODE_B:
        history_cut(&demo->stage.history);
        demo->input.stance.has_player = !demo->input.stance.has_player;
        break;
    case SDL_SCANCODE_F5: stage_start(demo, demo->stage.scene); break;
    case SDL_SCANCODE_F11: window_toggle_full_screen(&demo->window); break;
    /* These are on the way to another window. */
    case SDL_SCANCODE_LALT:
    case SDL_SCANCODE_LGUI:
    case SDL_SCANCODE_TAB: break;
    default:
        if (demo->shows_menu)
            press_in_menu(demo, key);
        else
            press_in_scene(demo, key);
    }
}

void controls_read(struct demo *demo) {
    for (SDL_Event event; SDL_PollEvent(&event);) {
        struct stance stance = demo->input.stance;
        input_follow(&demo->input, &event, demo->window.handle);
        /* In a replay the mouse's moves are the recorded ones. */
        if (history_is_replaying(&demo->stage.history)) demo->input.stance = stance;
        if (event.type == SDL_KEYUP && (int)event.key.keysym.scancode == demo->scrub.key) demo->scrub.key = 0;
        int key = input_pressed_key(&event);
        if (key) press(demo, key);
        if (event.type == SDL_DROPFILE && event.drop.file) dropped_file_play(demo, event.drop.file);
        if (event.type == SDL_DROPFILE || event.type == SDL_DROPTEXT) SDL_free(event.drop.file);
        if (event.type == SDL_QUIT) demo->is_ending = true;
        if (event.type == SDL_MOUSEMOTION && demo->shows_menu && overlay_scene_at_pointer(demo) >= 0)
            demo->menu_choice = overlay_scene_at_pointer(demo);
    }
    bool is_rewound = demo->is_paused && history_is_replaying(&demo->stage.history);
    bool captures = !is_rewound && demo->stage.captures_mouse && demo->input.stance.has_player &&
                    !demo->shows_menu && !demo->shows_help;
    if (captures != SDL_GetRelativeMouseMode()) SDL_SetRelativeMouseMode(captures);
}
