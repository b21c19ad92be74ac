/* Finds the scripts, loads them, and reloads them as they are saved. */
#include "base/system.h"
#include "host.h"
#include "view.h"

#ifndef DATA_FROM_PROGRAM
#define DATA_FROM_PROGRAM "../share"
#endif

#define RANGE_FILE "scenes/range.lua"
#define MAX_PATH 4096

static char *real_path(const char *path) {
    char real[SYSTEM_PATH_BYTES];
    return system_real_path(path, real) ? strdup(real) : NULL;
}

/* Messages name files, so a path is short if it can be. */
static char *shortest_path(const char *path) {
    char *full = real_path(path), here[SYSTEM_PATH_BYTES];
    size_t length = full && system_real_path(".", here) ? strlen(here) : 0;
    if (length && strncmp(full, here, length) == 0 && full[length] == '/')
        memmove(full, full + length + 1, strlen(full + length));
    return full;
}

static char *if_bundled(const char *start, const char *rest) {
    char path[MAX_PATH];
    snprintf(path, sizeof path, "%s%s/" RANGE_FILE, start, rest);
    if (system_check_readable(path) != 0) return NULL;
    snprintf(path, sizeof path, "%s%s", start, rest);
    return shortest_path(path);
}

static char *find_bundled(void) {
    static const char *const places[] = {DATA_FROM_PROGRAM "/salvo/scripts", "../scripts", "../../scripts"};
    const char *named = getenv("SALVO_SCRIPTS");
    if (named && *named) return if_bundled(named, "");
    char *program = SDL_GetBasePath(), *found = NULL;
    for (size_t index = 0; program && !found && index < COUNT_OF(places); index++)
        found = if_bundled(program, places[index]);
    SDL_free(program);
    return found;
}

static void *resize_counted(void *context, void *block, size_t old_size, size_t new_size) {
    size_t *total = context;
    void *moved = NULL;
    if (new_size == 0)
        free(block);
    else if (!(moved = realloc(block, new_size)))
        return NULL;
    *total += new_size - old_size;
    return moved;
}

void scripts_report(struct demo *demo, salvo_log_level level, const char *text) {
    struct scripts *scripts = &demo->scripts;
    if (level != SALVO_LOG_ERROR) {
        bool is_repeat = !scripts->are_loaded && *scripts->load_error;
        if (!is_repeat) announce(demo, text);
        return;
    }
    fprintf(stderr, "%s\n", text);
    /* The first is the cause more often than the last. */
    if (!*scripts->callback_error) snprintf(scripts->callback_error, MAX_MESSAGE, "%s", text);
    scripts->have_failed = true;
}

static void log_message(void *context, salvo_log_level level, const char *text) {
    scripts_report(context, level, text);
}

static int compare_scenes(const void *first, const void *second) {
    const struct scene_entry *a = first, *b = second;
    return a->order == b->order ? strcmp(a->name, b->name) : a->order < b->order ? -1 : 1;
}

void scripts_list_scenes(struct demo *demo) {
    struct scripts *scripts = &demo->scripts;
    const char *name;
    for (scripts->scene_count = 0; scripts->scene_count < MAX_SCENES; scripts->scene_count++) {
        struct scene_entry *entry = &scripts->scenes[scripts->scene_count];
        if (salvo_definition_name(demo->engine, "scene", scripts->scene_count, &name) != SALVO_OK || !name)
            break;
        snprintf(entry->name, sizeof entry->name, "%s", name);
        struct view view = view_of_definition(demo->engine, "scene", entry->name, "view");
        entry->order = view_number(&view, "order", 100);
    }
    qsort(scripts->scenes, scripts->scene_count, sizeof *scripts->scenes, compare_scenes);
    demo->menu_choice = SDL_max(0, SDL_min(demo->menu_choice, scripts->scene_count - 1));
}

/* A designer's folder may reuse any name, so of the bundled scripts it gets only the range, which needs none.
 */
static salvo_status load_all(struct demo *demo) {
    const char *folder = demo->options.folder;
    salvo_status status = salvo_load(demo->engine, folder ? folder : demo->scripts.bundled);
    if (status != SALVO_OK) return status;
    scripts_list_scenes(demo);
    for (int index = 0; index < demo->scripts.scene_count; index++)
        if (strcmp(demo->scripts.scenes[index].name, "range") == 0) return SALVO_OK;
    char path[MAX_PATH];
    snprintf(path, sizeof path, "%s/" RANGE_FILE, demo->scripts.bundled);
    return salvo_load(demo->engine, path);
}

bool scripts_poll(struct demo *demo) {
    struct scripts *scripts = &demo->scripts;
    size_t changed = 0;
    salvo_status status = scripts->are_loaded ? salvo_reload(demo->engine, &changed) : load_all(demo);
    if (status != SALVO_OK) {
        const char *message = salvo_engine_error(demo->engine);
        if (strncmp(message, scripts->load_error, MAX_MESSAGE - 1) != 0) fprintf(stderr, "%s\n", message);
        snprintf(scripts->load_error, MAX_MESSAGE, "%s", message);
        if (changed) *demo->notice.text = '\0';
        scripts->have_failed = true;
        return false;
    }
    char text[64];
    snprintf(text, sizeof text, "Reloaded %zu script%s", changed, changed == 1 ? "" : "s");
    if (changed || *scripts->load_error) announce(demo, changed ? text : "The scripts are in order");
    *scripts->load_error = '\0';
    if (scripts->are_loaded && !changed) return false;
    *scripts->callback_error = '\0';
    scripts->are_loaded = true;
    scripts_list_scenes(demo);
    return true;
}

/* It is read here too, so that a bad file is refused before a window opens. */
static bool check_level(struct demo *demo) {
    if (salvo_shape_load_mesh(demo->engine, demo->options.level, &demo->scripts.level_shape) != SALVO_OK) {
        fprintf(stderr, "%s\n", salvo_engine_error(demo->engine));
        return false;
    }
    free(demo->scripts.level);
    demo->scripts.level = real_path(demo->options.level);
    return true;
}

static bool start_engine(struct demo *demo) {
    salvo_engine_def def = salvo_engine_def_default();
    def.allocator = (salvo_allocator){resize_counted, &demo->scripts.heap_bytes};
    def.log = log_message;
    def.log_context = demo;
    def.seed = demo->options.seed;
    def.import_mesh = mesh_files_import;
    def.import_mesh_context = &demo->scripts.mesh_files;
    salvo_status status = salvo_engine_create(&def, &demo->engine);
    if (status == SALVO_OK) status = host_register(demo);
    if (status != SALVO_OK)
        fprintf(stderr, "salvo-demo: cannot start the engine: %s\n", salvo_status_text(status));
    return status == SALVO_OK;
}

static void stop_engine(struct demo *demo) {
    stage_stop(demo);
    if (demo->engine) salvo_engine_destroy(demo->engine);
    free(demo->bindings);
    demo->engine = NULL;
    demo->bindings = NULL;
    demo->scripts.level_shape = NULL;
    demo->scripts.are_loaded = false;
    mesh_files_forget(&demo->scripts.mesh_files);
}

/* A script may keep a shape anywhere, so only a new engine is sure to hold none of the old mesh. */
void scripts_follow_meshes(struct demo *demo) {
    struct scripts *scripts = &demo->scripts;
    if (!mesh_files_were_saved(&scripts->mesh_files)) return;
    if (mesh_files_try(&scripts->mesh_files, demo->engine) != SALVO_OK) {
        announce_failure(demo, "The mesh was not reloaded", salvo_engine_error(demo->engine));
        return;
    }
    stop_engine(demo);
    if (!start_engine(demo)) {
        demo->is_ending = scripts->have_failed = true;
        return;
    }
    if (demo->options.level) check_level(demo);
    scripts_poll(demo);
    stage_start(demo, demo->stage.scene);
    announce(demo, "Reloaded the meshes");
}

enum exit_status scripts_open(struct demo *demo) {
    demo->scripts.bundled = find_bundled();
    if (!demo->scripts.bundled) {
        fprintf(
            stderr,
            "salvo-demo: cannot find Salvo's scripts. Set SALVO_SCRIPTS to the folder that holds " RANGE_FILE
            ".\n");
        return STATUS_FAILURE;
    }
    if (!start_engine(demo) || (demo->options.level && !check_level(demo))) return STATUS_FAILURE;
    scripts_poll(demo);
    return STATUS_SUCCESS;
}

void scripts_close(struct demo *demo) {
    stop_engine(demo);
    free(demo->scripts.bundled);
    free(demo->scripts.level);
}
