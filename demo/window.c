#include "window.h"

#include <epoxy/gl.h>
#include <png.h>

bool window_find_display(void) {
    SDL_SetHint(SDL_HINT_VIDEO_ALLOW_SCREENSAVER, "1");
    /* A designer keeps an editor beside the window. */
    SDL_SetHint(SDL_HINT_VIDEO_X11_NET_WM_BYPASS_COMPOSITOR, "0");
    if (SDL_Init(SDL_INIT_VIDEO) != 0) return false;
    /* SDL falls back on drivers that show nothing. One that the user named is meant. */
    const char *driver = SDL_GetCurrentVideoDriver();
    return SDL_getenv("SDL_VIDEODRIVER") ||
           (strcmp(driver, "offscreen") != 0 && strcmp(driver, "dummy") != 0 && strcmp(driver, "evdev") != 0);
}

bool window_open(struct window *window, int width, int height, bool waits_for_screen) {
    SDL_GL_SetAttribute(SDL_GL_CONTEXT_MAJOR_VERSION, 3);
    SDL_GL_SetAttribute(SDL_GL_CONTEXT_MINOR_VERSION, 3);
    SDL_GL_SetAttribute(SDL_GL_CONTEXT_PROFILE_MASK, SDL_GL_CONTEXT_PROFILE_CORE);
    SDL_GL_SetAttribute(SDL_GL_RED_SIZE, 8);
    SDL_GL_SetAttribute(SDL_GL_GREEN_SIZE, 8);
    SDL_GL_SetAttribute(SDL_GL_BLUE_SIZE, 8);
    SDL_GL_SetAttribute(SDL_GL_DEPTH_SIZE, 0);
    window->handle = SDL_CreateWindow("Salvo", SDL_WINDOWPOS_CENTERED, SDL_WINDOWPOS_CENTERED, width, height,
                                      SDL_WINDOW_OPENGL | SDL_WINDOW_RESIZABLE | SDL_WINDOW_ALLOW_HIGHDPI);
    if (window->handle) window->context = SDL_GL_CreateContext(window->handle);
    if (!window->context) {
        fprintf(stderr,
                "salvo-demo: there is no OpenGL 3.3 (%s).\n"
                "Install your graphics driver, or on Debian and Ubuntu libgl1 and libgl1-mesa-dri.\n",
                SDL_GetError());
        return false;
    }
    SDL_GL_SetSwapInterval(waits_for_screen);
    SDL_StopTextInput();
    const char *renderer = (const char *)glGetString(GL_RENDERER);
    window->is_software = renderer && (strstr(renderer, "llvmpipe") || strstr(renderer, "softpipe"));
    return true;
}

void window_close(struct window *window) {
    if (window->context) SDL_GL_DeleteContext(window->context);
    if (window->handle) SDL_DestroyWindow(window->handle);
    SDL_Quit();
}

void window_toggle_full_screen(const struct window *window) {
    bool is_full = SDL_GetWindowFlags(window->handle) & SDL_WINDOW_FULLSCREEN;
    SDL_SetWindowFullscreen(window->handle, is_full ? 0 : SDL_WINDOW_FULLSCREEN_DESKTOP);
}

bool window_save_png(const struct window *window, const char *path) {
    int width, height;
    SDL_GL_GetDrawableSize(window->handle, &width, &height);
    png_image image = {
        .version = PNG_IMAGE_VERSION, .width = width, .height = height, .format = PNG_FORMAT_RGB};
    uint8_t *pixels = malloc((size_t)width * height * 3);
    bool saved = false;
    if (pixels) {
        glPixelStorei(GL_PACK_ALIGNMENT, 1);
        glReadPixels(0, 0, width, height, GL_RGB, GL_UNSIGNED_BYTE, pixels);
        /* A negative stride means that the rows run upwards, as OpenGL's do. */
        saved = png_image_write_to_file(&image, path, false, pixels, -3 * width, NULL);
    }
    if (!saved)
        fprintf(stderr, "salvo-demo: cannot write '%s': %s\n", path,
                pixels ? image.message : "out of memory");
    free(pixels);
    return saved;
}
