/* The keys and the mouse, as a scene sees them. A press between two steps is never lost. */
#ifndef DEMO_INPUT_H
#define DEMO_INPUT_H

#include <SDL.h>
#include <stdbool.h>

/* These go on from SDL's scancodes. */
enum {
    KEY_MOUSE_LEFT = SDL_NUM_SCANCODES,
    KEY_MOUSE_MIDDLE,
    KEY_MOUSE_RIGHT,
    KEY_WHEEL_UP,
    KEY_WHEEL_DOWN,
    KEY_COUNT
};

/* The part of the input that lasts, and so goes back and forth with the world. */
struct stance {
    bool has_player;                 /* False while the scene plays itself. */
    double travelled_x, travelled_y; /* The sum of the mouse's moves. */
};

struct input {
    bool is_held[KEY_COUNT], was_pressed[KEY_COUNT];
    float pointer_x, pointer_y; /* As parts of the window, from its top left. */
    struct stance stance;
};

/* The key that an event presses, or 0. */
int input_pressed_key(const SDL_Event *event);
/* 0 if there is none of that name. */
int input_key_named(const char *name);
/* What is printed on a key in the player's layout. It lasts until the next call. */
const char *input_key_label(int key);
/* Copies a text in which each lone capital, and each letter of "WASD", is a place on a US keyboard, and puts
 * the player's labels in their stead. The copy is cut to fit. */
const char *input_relabel(const char *text, char *copy, size_t size);
void input_press(struct input *input, int key);
/* Follows releases and the mouse. */
void input_follow(struct input *input, const SDL_Event *event, SDL_Window *window);
void input_end_step(struct input *input);

/* Someone who presses anything, for testing. */
struct random_player {
    uint64_t random;
    bool is_held[KEY_COUNT];
};

/* Puts one frame's events in SDL's queue. */
void random_player_act(struct random_player *player, SDL_Window *window);

#endif
