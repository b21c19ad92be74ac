/* The file is one line of the demo's own, and then the bytes of salvo_world_save. */
#include "quick_save.h"

#include "base/system.h"
#include "cli/process.h"
#include "demo.h"

#include <errno.h>

#define MAX_PATH 4096
#define MAX_HEADER 256
#define SIGNATURE "salvo-demo 1 "

/* Each of these gives NULL, or why it failed. */

static const char *find_path(const struct demo *demo, char path[MAX_PATH]) {
    const char *given = demo->options.save_file;
    char *folder = given ? NULL : SDL_GetPrefPath("", "salvo");
    *path = '\0';
    if (!given && !folder) return "there is no folder for saves; name a file with --save-file";
    int length = snprintf(path, MAX_PATH, "%s%s", given ? given : folder, given ? "" : "quick.save");
    SDL_free(folder);
    return length < MAX_PATH ? NULL : strerror(ENAMETOOLONG);
}

/* The old save stays whole until the new one is on the disk. */
static const char *replace_file(const char *path, const char *header, const void *bytes, size_t size) {
    char temporary[MAX_PATH + 10];
    snprintf(temporary, sizeof temporary, "%s.%08x", path, (unsigned)SDL_GetPerformanceCounter());
    FILE *file = process_make_file(temporary);
    if (!file) return strerror(errno);
    bool is_written =
        fputs(header, file) >= 0 && fwrite(bytes, 1, size, file) == size && process_flush_file(file);
    int error = is_written ? 0 : errno;
    if (fclose(file) != 0 && !error) error = errno;
    if (!error && !process_move_file(temporary, path)) error = errno;
    if (!error) return NULL;
    process_remove(temporary);
    return strerror(error);
}

static const char *save_to(struct demo *demo, const char *path) {
    const struct stage *stage = &demo->stage;
    if (!stage->world) return "no scene is playing";
    const salvo_shape *level = demo->scripts.level_shape;
    salvo_save_def def = salvo_save_def_default();
    def.shapes = &level;
    def.shape_count = level != NULL;
    const void *bytes;
    size_t size;
    if (salvo_world_save(stage->world, &def, &bytes, &size) != SALVO_OK)
        return salvo_engine_error(demo->engine);
    struct stance stance = demo->input.stance;
    char header[MAX_HEADER];
    snprintf(header, sizeof header, SIGNATURE "%d %.0f %.0f %s\n", stance.has_player, stance.travelled_x,
             stance.travelled_y, stage->scene);
    return replace_file(path, header, bytes, size);
}

/* Gives the scene's name, or NULL. */
static const char *read_header(char *line, struct stance *stance) {
    if (strncmp(line, SIGNATURE, strlen(SIGNATURE)) != 0) return NULL;
    line += strlen(SIGNATURE);
    long long numbers[3];
    for (size_t index = 0; index < COUNT_OF(numbers); index++) {
        char *end;
        numbers[index] = strtoll(line, &end, 10);
        if (end == line || *end != ' ') return NULL;
        line = end + 1;
    }
    *stance = (struct stance){numbers[0] != 0, (double)numbers[1], (double)numbers[2]};
    return line;
}

static const char *load_bytes(struct demo *demo, char *bytes, size_t size) {
    char *line_end = memchr(bytes, '\n', SDL_min(size, MAX_HEADER));
    if (line_end) *line_end = '\0';
    struct stance stance;
    const char *scene = line_end ? read_header(bytes, &stance) : NULL;
    if (!scene) return "it is not a save of this demo";
    const salvo_shape *level = demo->scripts.level_shape;
    salvo_load_def def = salvo_load_def_default();
    def.shapes = &level;
    def.shape_count = level != NULL;
    salvo_world *world;
    size_t header_size = (size_t)(line_end + 1 - bytes);
    if (salvo_world_load(demo->engine, bytes + header_size, size - header_size, &def, &world) != SALVO_OK)
        return salvo_engine_error(demo->engine);
    stage_adopt(demo, scene, world, stance);
    demo->shows_menu = false;
    return NULL;
}

static const char *load_from(struct demo *demo, const char *path) {
    int reason = system_check_readable(path);
    if (reason) return strerror(reason);
    size_t size;
    char *bytes = SDL_LoadFile(path, &size);
    if (!bytes) return SDL_GetError();
    const char *failure = load_bytes(demo, bytes, size);
    SDL_free(bytes);
    return failure;
}

static void attempt(struct demo *demo, const char *(*action)(struct demo *demo, const char *path),
                    const char *done, const char *not_done) {
    char path[MAX_PATH], text[MAX_PATH + MAX_MESSAGE];
    *demo->failure.text = *demo->notice.text = '\0';
    const char *failure = find_path(demo, path);
    if (!failure) failure = action(demo, path);
    if (failure) {
        snprintf(text, sizeof text, "%s%s%s", path, *path ? ": " : "", failure);
        announce_failure(demo, not_done, text);
    } else {
        snprintf(text, sizeof text, "%s %s", done, path);
        announce(demo, text);
    }
}

void quick_save(struct demo *demo) {
    attempt(demo, save_to, "Saved to", "Not saved");
}

void quick_load(struct demo *demo) {
    attempt(demo, load_from, "Loaded", "Not loaded");
}
