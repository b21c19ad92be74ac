/* The window and its OpenGL 3.3 context. */
#ifndef DEMO_WINDOW_H
#define DEMO_WINDOW_H

#include <SDL.h>
#include <stdbool.h>

struct window {
    SDL_Window *handle;
    SDL_GLContext context;
    bool is_software; /* The processor does the drawing. */
};

/* Starts SDL, and says whether there is a screen to put a window on. */
bool window_find_display(void);
/* On failure it says what to install. */
bool window_open(struct window *window, int width, int height, bool waits_for_screen);
/* Also ends SDL. */
void window_close(struct window *window);
void window_toggle_full_screen(const struct window *window);
/* Writes the frame that has been drawn but not yet shown, or says why it cannot. */
bool window_save_png(const struct window *window, const char *path);

#endif
