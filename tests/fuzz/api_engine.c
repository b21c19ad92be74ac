/* The calls that the API fuzzer makes on an engine, and the host that the engine sees. */
#include "api_session.h"
#include "arena.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    MAX_CALLS = 1000,
    MAX_SCRIPT_LENGTH = 16384
};

static const char *const SCRIPT_NAMES[SCRIPTS] = {"definitions.lua", "draw.lua", "rogue.lua"};

static void *resize(void *context, void *block, size_t old_size, size_t new_size) {
    struct session *session = context;
    /* Twice in a row, because Lua collects and tries again. */
    size_t *left = &session->allocations_until_failure;
    if (new_size > old_size && *left > 0 && --*left < 2) return NULL;
    void *resized = arena_resize(block, old_size, new_size);
    if (new_size && !resized) return NULL;
    session->bytes_held += new_size - old_size;
    return resized;
}

static size_t find_script(const char *path) {
    size_t index = 0;
    while (index < SCRIPTS && !(strncmp(path, "game/", 5) == 0 && strcmp(path + 5, SCRIPT_NAMES[index]) == 0))
        index++;
    return index;
}

/* Each edit adds a line, and every fourth one is a mistake. */
static const char *read_script(void *context, const char *path, size_t *size) {
    static char texts[SCRIPTS][MAX_SCRIPT_LENGTH], edited[MAX_SCRIPT_LENGTH + 64];
    const struct session *session = context;
    size_t index = find_script(path);
    if (index == SCRIPTS) return NULL;
    if (!texts[index][0]) {
        (void)snprintf(edited, sizeof edited, "tests/fuzz/scripts/%s", SCRIPT_NAMES[index]);
        FILE *file = fopen(edited, "rb");
        require(file, "the fuzzer runs from the top of the repository");
        require(fread(texts[index], 1, MAX_SCRIPT_LENGTH, file) < MAX_SCRIPT_LENGTH, "the script fits");
        (void)fclose(file);
    }
    unsigned edit = session->edits[index];
    *size = (size_t)snprintf(edited, sizeof edited, "%s%s %u", texts[index], edit % 4 == 3 ? "" : "--", edit);
    return edited;
}

static const char *list_scripts(void *context, const char *folder, size_t index) {
    (void)context;
    return strcmp(folder, "game") == 0 && index < SCRIPTS ? SCRIPT_NAMES[index] : NULL;
}

static bool sweep_host(void *context, const salvo_host_sweep *sweep, salvo_host_hit *hit) {
    struct session *session = context;
    (void)sweep;
    if (draw(session, 4) < 3) return false;
    hit->fraction = draw_size(session) / 4;
    hit->point = draw_vector(session);
    hit->normal = draw_vector(session);
    hit->target = draw_id(session);
    hit->material = hit->part = draw_name(session);
    hit->started_inside = draw(session, 8) == 7;
    return true;
}

static size_t track_host(void *context, salvo_vec3 center, double radius, salvo_id *targets,
                         size_t capacity) {
    const struct session *session = context;
    (void)center, (void)radius;
    for (size_t index = 0; index < IDS && index < capacity; index++)
        targets[index] = session->ids[index];
    return IDS;
}

static void replace_world(struct session *session, salvo_world **world) {
    if (*world && !succeeded(session, salvo_world_destroy(*world))) return;
    salvo_world_def def = salvo_world_def_default();
    def.max_projectiles = 48;
    def.max_event_chain = 40;
    def.max_timers = 100;
    def.plane = (salvo_plane)(draw(session, 16) / 5);
    def.context = session;
    size_t choice = draw(session, 16);
    if (choice == 15) def.up = draw_vector(session);
    if (choice == 14) def.wind = draw_vector(session);
    if (choice == 13) def.gravity = draw_number(session);
    if (choice == 12) def.air_density = def.speed_of_sound = draw_number(session);
    if (choice == 11) def.sweep = sweep_host;
    if (choice == 10) def.track = track_host;
    if (choice == 9) def.events = draw(session, 256);
    if (draw(session, 2)) def.history = draw_size(session) / 8;
    if (draw(session, 4) == 3)
        def.bounds_min = (salvo_vec3){-9, -9, 0}, def.bounds_max = draw_vector(session);
    salvo_world *made = *world = NULL;
    salvo_status status = choice >= 4 && choice < 9 && !session->is_brief
                              ? salvo_scene_start(session->engine, "arena", &made)
                              : salvo_world_create(session->engine, &def, &made);
    if (!succeeded(session, status)) return;
    /* The scene's setup may have called back and filled the place. */
    if (*world)
        require(salvo_world_destroy(*world) == SALVO_OK || session->depth > 0, "a world can be destroyed");
    *world = made;
}

static salvo_status make_shape(struct session *session, salvo_shape **shape) {
    salvo_engine *engine = session->engine;
    size_t choice = draw(session, 9);
    if (choice == 0) return salvo_shape_sphere(engine, draw_size(session), shape);
    salvo_vec3 vector = draw_vector(session);
    if (choice == 1) return salvo_shape_plane(engine, vector, shape);
    if (choice == 2) return salvo_shape_capsule(engine, vector, (salvo_vec3){0}, draw_size(session), shape);
    if (choice == 3) return salvo_shape_box(engine, (salvo_vec3){draw_size(session), vector.y, 2}, shape);
    if (choice == 6) {
        const salvo_vec3 points[] = {{-2, -2, -2}, {2, -2, -2}, {0, -2, 2}, {0, 2, 0}, vector};
        return salvo_shape_hull(engine, points, LENGTH(points), shape);
    }
    if (choice == 7) {
        float heights[9] = {0};
        PICK(session, heights) = fabs(vector.y) > 1e30 ? INFINITY : (float)vector.y;
        salvo_heightfield_def def = salvo_heightfield_def_default();
        def.heights = heights;
        def.columns = def.rows = 3;
        def.cell_size = draw_size(session);
        return salvo_shape_heightfield(engine, &def, shape);
    }
    if (choice == 4 || choice == 8) {
        salvo_compound_part parts[] = {{.shape = session->shapes[0], .name = "head"}, {.position = vector}};
        parts[1].shape = PICK(session, session->shapes);
        parts[1].rotation = draw_rotation(session);
        return salvo_shape_compound(engine, parts, choice == 8 ? 2 : draw(session, 3), shape);
    }
    float vertices[] = {-9, 0, -9, 9, 0, -9, 0, 0, 9, 0, 9, 0};
    vertices[draw(session, LENGTH(vertices))] = vector.x > 1e30 ? 1e30F : (float)vector.x;
    const uint32_t indices[] = {0, 1, 2, 0, 1, 3, 1, 2, 3, 2, 0, (uint32_t)draw(session, 5)};
    return salvo_shape_mesh(engine, vertices, 4, indices, draw(session, 5), shape);
}

static void replace_shape(struct session *session) {
    salvo_shape *shape;
    if (!succeeded(session, make_shape(session, &shape))) return;
    salvo_shape **place = &PICK(session, session->shapes);
    if (*place) salvo_shape_release(*place);
    *place = shape;
}

static void load(struct session *session) {
    static const char *const sources[] = {
        "require('salvo').projectile 'none' { extends = 'shot1' }",
        "",
        "require('salvo').component 'TimedFuse' { extends = 'TimedFuse', delay = 0 }",
        "require('salvo').projectile 'shot1' {}",
        "while true do end",
        "require('salvo').host.callBack()",
    };
    size_t choice = draw(session, 4);
    if (choice < 2) PICK(session, session->edits)++;
    salvo_status status = choice < 2    ? salvo_reload(session->engine, NULL)
                          : choice == 2 ? salvo_load(session->engine, "game")
                                        : salvo_load_string(session->engine, PICK(session, sources), "text");
    succeeded(session, status);
}

static void call_any(struct session *session) {
    size_t choice = draw(session, 64);
    salvo_world *outer = session->world;
    session->world = session->worlds[choice % 8 == 7];
    if (choice == 63) {
        replace_world(session, &PICK(session, session->worlds));
    } else if (choice == 62) {
        session->allocations_until_failure = 2 + draw(session, 256);
    } else if (choice == 61) {
        if (session->world) succeeded(session, salvo_scene_finish(session->world));
    } else if (choice >= 58 && !session->is_brief) {
        load(session);
    } else if (choice >= 54) {
        replace_shape(session);
    } else if (session->world) {
        call_world(session);
    }
    session->world = outer;
}

static const char *draw_for_script(void *context, const salvo_value *arguments, size_t count,
                                   salvo_value *result) {
    struct session *session = context;
    result->type = SALVO_NUMBER;
    result->as.number = count ? (double)draw(session, (size_t)arguments[0].as.number) : draw_number(session);
    return NULL;
}

static const char *call_back(void *context, const salvo_value *arguments, size_t count, salvo_value *result) {
    struct session *session = context;
    (void)arguments, (void)count;
    session->depth++;
    session->calls_back++;
    call_any(session);
    session->depth--;
    *result = draw_value(session);
    return draw(session, 8) == 7 ? "the host refuses" : NULL;
}

void session_start(struct session *session) {
    salvo_engine_def def = salvo_engine_def_default();
    def.allocator = (salvo_allocator){resize, session};
    def.file_reader = (salvo_file_reader){.read = read_script, .list = list_scripts, .context = session};
    def.log = log_text;
    def.callback_budget = 50000;
    def.load_budget = 1000000;
    def.max_script_bytes = 16 << 20;
    def.force_portable = draw(session, 2);
    require(salvo_engine_create(&def, &session->engine) == SALVO_OK &&
                salvo_register_function(session->engine, "draw", draw_for_script, session) == SALVO_OK &&
                salvo_register_function(session->engine, "callBack", call_back, session) == SALVO_OK,
            "an engine starts");
    /* Drawn fields may contradict each other. Those that come once the bytes have run out never do. */
    bool is_plain = session->left == 0;
    for (; !succeeded(session, salvo_load(session->engine, "game")); is_plain = session->left == 0)
        require(!is_plain, salvo_engine_error(session->engine));
    for (size_t index = 0; index < SHAPES; index++)
        succeeded(session, make_shape(session, &session->shapes[index]));
    for (size_t index = 0; index < WORLDS; index++)
        replace_world(session, &session->worlds[index]);
}

void session_finish(struct session *session) {
    require(salvo_engine_destroy(session->engine) == SALVO_OK, "the engine can be destroyed");
    require(session->bytes_held == 0, "everything is freed, at the size that it was allocated with");
}

void session_play(struct session *session) {
    for (int calls = 0; calls < MAX_CALLS && session->left > 0; calls++)
        call_any(session);
}
