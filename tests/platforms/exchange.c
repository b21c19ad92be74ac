/* Plays scene.lua by the rules at its top. Usage: exchange SCENE HASHES NEW_SAVE [SAVE...] */
#include <inttypes.h>
#include <salvo.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static salvo_engine *engine;

static void require(bool holds, const char *subject, const char *problem) {
    if (holds) return;
    fprintf(stderr, "%s: %s\n", subject, problem);
    exit(EXIT_FAILURE);
}

static void call(salvo_status status, const char *subject) {
    require(status == SALVO_OK, subject, salvo_engine_error(engine));
}

static void play(salvo_world *world, int steps, const char *wanted, const char *subject) {
    for (int i = 0; i < steps; i++)
        call(salvo_world_step(world, 1.0 / 60), subject);
    char hash[17], problem[80];
    snprintf(hash, sizeof hash, "%016" PRIx64, salvo_world_hash(world));
    snprintf(problem, sizeof problem, "the hash is %s, not %s", hash, wanted);
    require(strcmp(hash, wanted) == 0, subject, problem);
}

static void write_save(salvo_world *world, const char *path) {
    const void *bytes;
    size_t size;
    call(salvo_world_save(world, NULL, &bytes, &size), path);
    FILE *file = fopen(path, "wb");
    require(file && fwrite(bytes, 1, size, file) == size && fclose(file) == 0, path, "cannot write it");
}

static salvo_world *read_save(const char *path) {
    static char bytes[4 << 20];
    FILE *file = fopen(path, "rb");
    require(file, path, "cannot read it");
    size_t size = fread(bytes, 1, sizeof bytes, file);
    fclose(file);
    salvo_world *world;
    call(salvo_world_load(engine, bytes, size, NULL, &world), path);
    return world;
}

int main(int count, char **arguments) {
    require(count >= 4, "usage", "exchange SCENE HASHES NEW_SAVE [SAVE...]");
    const char *scene = arguments[1];
    char first[17], last[17];
    FILE *hashes = fopen(arguments[2], "r");
    require(hashes && fscanf(hashes, "60 %16s 180 %16s", first, last) == 2, arguments[2], "cannot read it");
    fclose(hashes);

    salvo_world *world;
    require(salvo_engine_create(NULL, &engine) == SALVO_OK, scene, "cannot start an engine");
    call(salvo_load(engine, scene), scene);
    call(salvo_scene_start(engine, "exchange", &world), scene);
    play(world, 60, first, scene);
    write_save(world, arguments[3]);
    play(world, 120, last, scene);
    for (int i = 3; i < count; i++) {
        world = read_save(arguments[i]);
        play(world, 0, first, arguments[i]);
        play(world, 120, last, arguments[i]);
        printf("  opened %s\n", arguments[i]);
    }
    salvo_engine_destroy(engine);
    return 0;
}
