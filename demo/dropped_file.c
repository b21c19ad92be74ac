#include "dropped_file.h"

#include "cli/bulletml.h"
#include "demo.h"

#define SCENE "bulletml"

/* The scene's script knows these names and this scale. One name for every file makes each drop a reload. */
static const struct bulletml_options options = {"droppedPattern", "droppedBullet", 0.05};

/* A designer's folder comes without the bundled scenes. */
static salvo_status load_scene(struct demo *demo) {
    salvo_value name;
    if (salvo_definition_get(demo->engine, "projectile", options.prefab, "name", &name) == SALVO_OK)
        return SALVO_OK;
    char path[4096];
    snprintf(path, sizeof path, "%s/scenes/" SCENE ".lua", demo->scripts.bundled);
    return salvo_load(demo->engine, path);
}

/* Gives what went wrong, or NULL. */
static const char *load(struct demo *demo, const char *path, struct bulletml_error *error) {
    if (!demo->scripts.are_loaded) return "Mend the scripts first, and then drop it again.";
    char *source = bulletml_import(path, &options, error);
    if (!source) return error->message;
    salvo_status status = load_scene(demo);
    if (status == SALVO_OK) status = salvo_load_string(demo->engine, source, "dropped BulletML");
    free(source);
    scripts_list_scenes(demo);
    return status == SALVO_OK ? NULL : salvo_engine_error(demo->engine);
}

void dropped_file_play(struct demo *demo, const char *path) {
    struct bulletml_error error;
    const char *failure = load(demo, path, &error);
    if (failure) {
        announce_failure(demo, "The file was not played", failure);
        demo->scripts.have_failed = true;
        return;
    }
    char text[MAX_MESSAGE];
    snprintf(text, sizeof text, "Playing %s", path);
    *demo->failure.text = '\0';
    demo->shows_menu = false;
    announce(demo, text);
    stage_start(demo, SCENE);
}
