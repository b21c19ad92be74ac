#include "input.h"

#include "list.h"
#include "maths.h"

static int key_of_button(int button) {
    return button <= SDL_BUTTON_RIGHT ? KEY_MOUSE_LEFT + button - SDL_BUTTON_LEFT : 0;
}

int input_pressed_key(const SDL_Event *event) {
    if (event->type == SDL_KEYDOWN) return event->key.repeat ? 0 : (int)event->key.keysym.scancode;
    if (event->type == SDL_MOUSEBUTTONDOWN) return key_of_button(event->button.button);
    if (event->type == SDL_MOUSEWHEEL && event->wheel.y)
        return event->wheel.y > 0 ? KEY_WHEEL_UP : KEY_WHEEL_DOWN;
    return 0;
}

static const char *const MOUSE_NAMES[] = {"Left Mouse", "Middle Mouse", "Right Mouse", "Wheel Up",
                                          "Wheel Down"};

int input_key_named(const char *name) {
    for (size_t index = 0; index < COUNT_OF(MOUSE_NAMES); index++)
        if (SDL_strcasecmp(name, MOUSE_NAMES[index]) == 0) return KEY_MOUSE_LEFT + (int)index;
    return SDL_GetScancodeFromName(name);
}

const char *input_key_label(int key) {
    if (key >= KEY_MOUSE_LEFT) return MOUSE_NAMES[key - KEY_MOUSE_LEFT];
    /* AZERTY types its digits with Shift, but players still know those keys by them. */
    bool is_digit = key >= SDL_SCANCODE_1 && key <= SDL_SCANCODE_0;
    const char *label = is_digit ? "" : SDL_GetKeyName(SDL_GetKeyFromScancode((SDL_Scancode)key));
    return *label ? label : SDL_GetScancodeName((SDL_Scancode)key);
}

static size_t word_length(const char *text) {
    size_t length = 0;
    while (SDL_isalnum((unsigned char)text[length]) || (unsigned char)text[length] > 127)
        length++;
    return length;
}

const char *input_relabel(const char *text, char *copy, size_t size) {
    *copy = 0;
    while (*text) {
        size_t length = SDL_max(word_length(text), 1);
        bool is_keys =
            length == 1 ? *text >= 'A' && *text <= 'Z' : length == 4 && strncmp(text, "WASD", 4) == 0;
        for (; length > 0; length--, text++)
            SDL_strlcat(copy, is_keys ? input_key_label(SDL_SCANCODE_A + *text - 'A') : (char[]){*text, 0},
                        size);
    }
    return copy;
}

void input_press(struct input *input, int key) {
    input->stance.has_player = input->was_pressed[key] = true;
    input->is_held[key] = key < KEY_WHEEL_UP;
}

void input_follow(struct input *input, const SDL_Event *event, SDL_Window *window) {
    if (event->type == SDL_KEYUP) input->is_held[event->key.keysym.scancode] = false;
    if (event->type == SDL_MOUSEBUTTONUP) input->is_held[key_of_button(event->button.button)] = false;
    if (event->type != SDL_MOUSEMOTION) return;
    int width, height;
    SDL_GetWindowSize(window, &width, &height);
    input->pointer_x = (float)event->motion.x / width;
    input->pointer_y = (float)event->motion.y / height;
    if (!SDL_GetRelativeMouseMode()) return;
    input->stance.travelled_x += event->motion.xrel;
    input->stance.travelled_y += event->motion.yrel;
}

void input_end_step(struct input *input) {
    memset(input->was_pressed, 0, sizeof input->was_pressed);
}

static void push_key(int key, bool is_down) {
    SDL_Event event = {0};
    if (key >= KEY_WHEEL_UP) {
        event.wheel = (SDL_MouseWheelEvent){.type = SDL_MOUSEWHEEL, .y = key == KEY_WHEEL_UP ? 1 : -1};
    } else if (key >= KEY_MOUSE_LEFT) {
        event.button = (SDL_MouseButtonEvent){.type = is_down ? SDL_MOUSEBUTTONDOWN : SDL_MOUSEBUTTONUP,
                                              .button = (Uint8)(key - KEY_MOUSE_LEFT + SDL_BUTTON_LEFT)};
    } else {
        event.key = (SDL_KeyboardEvent){.type = is_down ? SDL_KEYDOWN : SDL_KEYUP, .keysym.scancode = key};
    }
    SDL_PushEvent(&event);
}

static bool happens(struct random_player *player, float times_a_second) {
    return random_fraction(&player->random) * 60 < times_a_second;
}

static int up_to(struct random_player *player, int limit) {
    return (int)(random_fraction(&player->random) * limit);
}

void random_player_act(struct random_player *player, SDL_Window *window) {
    static const struct habit {
        int first_key, last_key;
        float presses, releases; /* In a second. */
        bool is_switch;          /* It takes a second tap to undo. */
    } habits[] = {
        {KEY_MOUSE_LEFT, KEY_MOUSE_LEFT, 4, 3, false},
        {KEY_MOUSE_MIDDLE, KEY_MOUSE_RIGHT, 0.5f, 3, false},
        {KEY_WHEEL_UP, KEY_WHEEL_DOWN, 0.05f, 20, false},
        {SDL_SCANCODE_1, SDL_SCANCODE_0, 0.02f, 10, false},
        {SDL_SCANCODE_A, SDL_SCANCODE_A, 0.5f, 1, false},
        {SDL_SCANCODE_D, SDL_SCANCODE_F, 0.2f, 1, false},
        {SDL_SCANCODE_Q, SDL_SCANCODE_S, 0.15f, 1, false},
        {SDL_SCANCODE_W, SDL_SCANCODE_W, 1, 1, false},
        {SDL_SCANCODE_SPACE, SDL_SCANCODE_SPACE, 1, 3, false},
        {SDL_SCANCODE_RIGHT, SDL_SCANCODE_UP, 0.2f, 2, false},
        {SDL_SCANCODE_G, SDL_SCANCODE_H, 0.05f, 0.5f, true},
        {SDL_SCANCODE_P, SDL_SCANCODE_P, 0.05f, 3, true},
        {SDL_SCANCODE_T, SDL_SCANCODE_T, 0.05f, 2, true},
    };
    for (const struct habit *habit = habits; habit < habits + COUNT_OF(habits); habit++)
        for (int key = habit->first_key; key <= habit->last_key; key++) {
            if (!happens(player, player->is_held[key] ? habit->releases : habit->presses)) continue;
            player->is_held[key] = !player->is_held[key];
            if (habit->is_switch) push_key(key, true);
            push_key(key, player->is_held[key] && !habit->is_switch);
        }
    if (!happens(player, 10)) return;
    int width, height;
    SDL_GetWindowSize(window, &width, &height);
    SDL_Event event = {.motion = {.type = SDL_MOUSEMOTION}};
    event.motion.x = up_to(player, width);
    event.motion.y = up_to(player, height);
    event.motion.xrel = up_to(player, 161) - 80;
    event.motion.yrel = up_to(player, 41) - 20;
    SDL_PushEvent(&event);
}
