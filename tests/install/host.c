/* A host that is both C99 and C++, built against an installed Salvo. */
#include <salvo.h>
#include <stdio.h>

/* The library has a function of this name too, which must not clash with a host's. */
void error_set(const char *text) {
    fprintf(stderr, "%s\n", text);
}

static void print_line(void *context, salvo_log_level level, const char *text) {
    (void)context;
    (void)level;
    puts(text);
}

int main(void) {
    salvo_engine_def def = salvo_engine_def_default();
    def.log = print_line;
    salvo_engine *engine;
    if (salvo_engine_create(&def, &engine) != SALVO_OK) return 1;
    salvo_world *world;
    bool flew = salvo_load(engine, "shell.lua") == SALVO_OK &&
                salvo_scene_start(engine, "drop", &world) == SALVO_OK &&
                salvo_world_step(world, 3) == SALVO_OK;
    if (!flew) error_set(salvo_engine_error(engine));
    salvo_engine_destroy(engine);
    return flew ? 0 : 1;
}
