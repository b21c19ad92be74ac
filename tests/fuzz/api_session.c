#include "api_session.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

void require(bool condition, const char *what) {
    if (condition) return;
    (void)fprintf(stderr, "It is not true that %s.\n", what);
    abort();
}

void log_text(void *context, salvo_log_level level, const char *text) {
    (void)context;
    if (getenv("SALVO_FUZZ_LOG")) (void)fprintf(stderr, "%d: %s\n", level, text);
}

size_t draw(struct session *session, size_t count) {
    if (session->left == 0) return 0;
    session->left--;
    return *session->bytes++ % count;
}

double draw_number(struct session *session) {
    static const double extremes[] = {NAN,  INFINITY, -INFINITY, 1e300, 1e-300, -0.0, 1e9,  -1e9,
                                      1e-9, 1e-6,     1e4,       -1e4,  1e6,    3600, 1e-3, 2000};
    size_t choice = draw(session, 256);
    if (choice >= 256 - LENGTH(extremes)) return extremes[255 - choice];
    return choice < 80 ? 0 : ((double)choice - 150) / 8;
}

double draw_size(struct session *session) {
    return draw(session, 8) == 7 ? draw_number(session) : 0.25 * (double)(1 + draw(session, 16));
}

salvo_vec3 draw_vector(struct session *session) {
    salvo_vec3 vector;
    vector.x = draw_number(session);
    vector.y = draw_number(session);
    vector.z = draw_number(session);
    return vector;
}

salvo_quat draw_rotation(struct session *session) {
    if (draw(session, 4) < 3) return (salvo_quat){0, 0, 0, 1};
    salvo_vec3 axis = draw_vector(session);
    return (salvo_quat){axis.x, axis.y, axis.z, draw_number(session)};
}

salvo_id draw_id(struct session *session) {
    size_t choice = draw(session, 256);
    if (choice < 32) return 0;
    size_t known = session->ids_seen < IDS ? session->ids_seen : IDS;
    salvo_id id = known ? session->ids[choice % known] : 0;
    return choice < 248 ? id : id ^ UINT64_C(1) << draw(session, 64);
}

void keep_id(struct session *session, salvo_id id) {
    for (size_t index = 0; index < IDS; index++)
        if (session->ids[index] == id) return;
    session->ids[session->ids_seen++ % IDS] = id;
}

const char *draw_name(struct session *session) {
    static const char *const names[] = {NULL,  NULL,   NULL,          NULL, "world",    "targets",
                                        "red", "blue", "projectiles", "",   "\xff\"\n", "head"};
    return PICK(session, names);
}

salvo_value draw_value(struct session *session) {
    static const char *const texts[] = {"shot1", "shot2",          "gun1", "gun2",
                                        "Rogue", "HomingMovement", "act",  ""};
    static const salvo_entry entries[] = {{NULL, {SALVO_STRING, {.string = "gun1"}}},
                                          {NULL, {SALVO_STRING, {.string = "gun2"}}},
                                          {"fireRate", {SALVO_NUMBER, {.number = 30}}}};
    salvo_value value = {.type = (salvo_value_type)draw(session, SALVO_INTEGER + 2)};
    if (value.type == SALVO_INTEGER) value.as.integer = (int64_t)(UINT64_MAX << draw(session, 64));
    if (value.type == SALVO_BOOLEAN) value.as.boolean = draw(session, 2);
    if (value.type == SALVO_NUMBER) value.as.number = draw_number(session);
    if (value.type == SALVO_STRING)
        value.as.string = draw(session, 4) ? PICK(session, texts) : draw_name(session);
    if (value.type == SALVO_VECTOR) value.as.vector = draw_vector(session);
    if (value.type == SALVO_ROTATION) value.as.rotation = draw_rotation(session);
    if (value.type == SALVO_OBJECT) value.as.object = draw_id(session);
    if (value.type == SALVO_ENTRIES) {
        size_t first = draw(session, LENGTH(entries));
        value.as.entries.items = entries + first;
        value.as.entries.count = draw(session, LENGTH(entries) - first + 1);
    }
    return value;
}

bool succeeded(const struct session *session, salvo_status status) {
    if (status != SALVO_OK) log_text(NULL, SALVO_LOG_ERROR, salvo_engine_error(session->engine));
    require(status == SALVO_OK || salvo_engine_error(session->engine)[0], "a failure leaves a message");
    return status == SALVO_OK;
}
