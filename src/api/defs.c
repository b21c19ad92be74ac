/* Defaults, and the checks that every call starts with. */
#include "api/api.h"
#include "script/lifecycle.h"

#include <string.h>

salvo_status api_check_engine(salvo_engine *engine) {
    if (!engine) return SALVO_ERROR_ARGUMENT;
    if (!engine->catalog.asking_host) return SALVO_OK;
    return error_set(&engine->catalog.error, SALVO_ERROR_STATE,
                     "Salvo cannot be called from a world's sweep or track callback");
}

salvo_status api_check_world(salvo_world *world) {
    return world && world->sim ? api_check_engine(world->engine) : SALVO_ERROR_ARGUMENT;
}

salvo_status api_check_change(salvo_world *world) {
    TRY(api_check_world(world));
    return script_world_check_changeable(world);
}

salvo_status api_check_pointer(salvo_engine *engine, const void *pointer, const char *name) {
    return pointer ? SALVO_OK
                   : error_set(&engine->catalog.error, SALVO_ERROR_ARGUMENT, "%s must not be NULL", name);
}

salvo_status api_read_def(struct error *error, const void *given, void *def, size_t size) {
    enum {
        LARGEST_DEF = 4096
    };
    size_t given_size;
    if (!given) return SALVO_OK;
    memcpy(&given_size, given, sizeof given_size);
    if (given_size <= sizeof given_size || given_size > LARGEST_DEF)
        return error_set(error, SALVO_ERROR_ARGUMENT,
                         "the def's size is %zu; start from its ..._default() function", given_size);
    memcpy(def, given, given_size < size ? given_size : size);
    memcpy(def, &size, sizeof size);
    return SALVO_OK;
}

void api_write_def(void *def, size_t size, const void *defaults, size_t defaults_size) {
    if (!def || size < sizeof size) return;
    memset(def, 0, size);
    memcpy(def, defaults, size < defaults_size ? size : defaults_size);
    memcpy(def, &size, sizeof size);
}

salvo_launch_def api_default_launch_def(void) {
    return (salvo_launch_def){.size = sizeof(salvo_launch_def), .direction = {0, 0, -1}, .speed = -1};
}

#define DEFINE_INIT(type, ...)                                                                               \
    void type##_init(type *def, size_t size) {                                                               \
        type defaults = __VA_ARGS__;                                                                         \
        api_write_def(def, size, &defaults, sizeof defaults);                                                \
    }

DEFINE_INIT(salvo_engine_def, engine_default_def())
DEFINE_INIT(salvo_world_def, world_default_def())
DEFINE_INIT(salvo_launch_def, api_default_launch_def())
DEFINE_INIT(salvo_body_def, {.rotation = {0, 0, 0, 1}})
DEFINE_INIT(salvo_intercept_def, {.up = {0, 1, 0}})
DEFINE_INIT(salvo_aim_def, {.dt = PREDICTION_DT, .max_time = PREDICTION_MAX_TIME})
DEFINE_INIT(salvo_prediction_def, {.dt = PREDICTION_DT, .max_time = PREDICTION_MAX_TIME})
DEFINE_INIT(salvo_damage_def, {0})
DEFINE_INIT(salvo_heightfield_def, {.cell_size = 1})
DEFINE_INIT(salvo_apply_def, {0})
DEFINE_INIT(salvo_reflect_def, {.speed = -1})
DEFINE_INIT(salvo_sweep_def, {.mask = DEFAULT_MASK})
DEFINE_INIT(salvo_search_def, {.max_angle = 180, .mask = DEFAULT_MASK})
