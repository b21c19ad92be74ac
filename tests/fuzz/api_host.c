/* The API fuzzer's calls for subjects, drawing, anchors and the calls that take or give many at once. */
#include "api_session.h"

#include <math.h>
#include <stdlib.h>

static salvo_subject_def draw_subject(struct session *session) {
    static const char *const components[] = {NULL, NULL, "Rogue", "HomingMovement", "ImpactDamage", ""};
    salvo_subject_def def = salvo_subject_def_default();
    salvo_events events = salvo_world_events(session->world);
    size_t choice = draw(session, 8);
    if (choice != 0) def.world = session->world;
    if (choice < 2) def.kind = "projectile", def.name = "shot1";
    if (choice == 2 && events.count > 0) def.event = salvo_event_at(events, draw(session, events.count));
    if (choice > 2) def.object = draw_id(session);
    def.component = PICK(session, components);
    return def;
}

static salvo_status use_subject(struct session *session) {
    static const char *const paths[] = {"",       "data",         "data.x",   "damage",  "turnSpeed",
                                        "userId", "components.1", "onLaunch", "destroy", NULL};
    salvo_subject_def subject = draw_subject(session);
    const char *path = PICK(session, paths);
    salvo_value value = draw_value(session);
    size_t choice = draw(session, 4), count = 0;
    if (choice == 0) return salvo_value_get(session->engine, &subject, path, &value);
    if (choice == 1) return salvo_value_set(session->engine, &subject, path, value);
    if (choice == 2) return salvo_value_call(session->engine, &subject, path, &value, 1, NULL);
    const salvo_value *keys, *values;
    salvo_status status = salvo_value_list(session->engine, &subject, path, &keys, &values, &count);
    for (size_t index = 0; index < count; index++) {
        require(keys[index].type != SALVO_NIL && values[index].type != SALVO_NIL,
                "an entry has a key and a value");
        if (keys[index].type == SALVO_STRING) log_text(NULL, SALVO_LOG_PRINT, keys[index].as.string);
    }
    return status;
}

static salvo_status launch_with_data(struct session *session) {
    salvo_launch_def def = draw_launch(session);
    salvo_entry entry = {.key = draw_name(session)};
    entry.value = draw_value(session);
    def.data = &entry;
    def.data_count = 1;
    salvo_prefab prefab = draw_prefab(session);
    if (draw(session, 4) == 3) {
        salvo_prediction_def brief = salvo_prediction_def_default();
        brief.max_time = 0.1;
        const salvo_prediction *prediction;
        return salvo_world_predict(session->world, prefab, &def, &brief, &prediction);
    }
    salvo_id id = 0;
    salvo_status status = salvo_launch(session->world, prefab, &def, &id);
    keep_id(session, id);
    return status;
}

static salvo_status draw_projectiles(struct session *session) {
    salvo_draw_def def = salvo_draw_def_default();
    salvo_draw_array *arrays[] = {
        &def.ids,        &def.owners,    &def.user_ids,           &def.prefabs,           &def.positions,
        &def.velocities, &def.rotations, &def.previous_positions, &def.previous_rotations};
    size_t live = salvo_world_projectile_count(session->world), stride = 1 + draw(session, 32), count = 0;
    def.capacity = draw(session, 4) ? live : live / 2;
    /* Of the exact size, so that the sanitizer sees a write past it. */
    char *buffer = malloc(def.capacity * stride + 1);
    for (size_t index = 0; index < LENGTH(arrays); index++)
        if (buffer && draw(session, 2)) *arrays[index] = (salvo_draw_array){buffer + 1, stride};
    salvo_status status = salvo_world_draw(session->world, &def, &count);
    free(buffer);
    require(status != SALVO_OK || count == live, "every projectile is drawn");
    return status;
}

static salvo_status carry(struct session *session) {
    salvo_id id = draw_id(session);
    if (draw(session, 2)) return salvo_projectile_attach(session->world, id, draw_id(session));
    salvo_body_def def = salvo_body_def_default();
    def.position = draw_vector(session);
    def.velocity = draw_vector(session);
    salvo_status status = salvo_anchor_add(session->world, &def, &id);
    keep_id(session, id);
    return status;
}

static salvo_status move_many(struct session *session) {
    salvo_id ids[3];
    salvo_vec3 positions[LENGTH(ids)];
    salvo_quat rotations[LENGTH(ids)];
    for (size_t index = 0; index < LENGTH(ids); index++) {
        ids[index] = draw_id(session);
        positions[index] = draw_vector(session);
        rotations[index] = draw_rotation(session);
    }
    size_t count = 1 + draw(session, LENGTH(ids)), moved = 0;
    salvo_status status = salvo_body_move_many(session->world, ids, positions,
                                               draw(session, 2) ? rotations : NULL, count, &moved);
    require((moved == count) == (status == SALVO_OK), "all are moved unless one fails");
    return status;
}

static salvo_sweep_def draw_sweep(struct session *session) {
    salvo_sweep_def def = salvo_sweep_def_default();
    def.origin = draw_vector(session);
    def.translation = draw_vector(session);
    if (draw(session, 2)) def.radius = draw_size(session);
    def.ignore = draw_id(session);
    def.has_at = draw(session, 4) == 3;
    if (def.has_at) def.at = salvo_world_time(session->world) - draw_number(session) / 8;
    return def;
}

static salvo_status sweep_many(struct session *session) {
    salvo_sweep_def defs[3];
    const salvo_hit *hits[LENGTH(defs)];
    size_t count = draw(session, LENGTH(defs) + 1);
    for (size_t index = 0; index < count; index++)
        defs[index] = draw_sweep(session);
    salvo_status status = salvo_world_sweep_many(session->world, defs, count, hits);
    for (size_t index = 0; status == SALVO_OK && index < count; index++)
        require(!hits[index] || (hits[index]->fraction >= 0 && hits[index]->fraction <= 1),
                "a hit is on its sweep");
    return status;
}

static salvo_status list_hits(struct session *session) {
    salvo_sweep_def sweep = draw_sweep(session);
    salvo_overlap_def overlap = salvo_overlap_def_default();
    overlap.position = sweep.origin;
    overlap.radius = sweep.radius;
    overlap.at = sweep.at;
    overlap.has_at = sweep.has_at;
    overlap.rotation = draw_rotation(session);
    if (draw(session, 2)) overlap.shape = PICK(session, session->shapes);
    salvo_hits hits;
    uint64_t hash = salvo_world_hash(session->world);
    salvo_status status = draw(session, 2) ? salvo_world_sweep_all(session->world, &sweep, &hits)
                                           : salvo_world_overlap(session->world, &overlap, &hits);
    double fraction = 0;
    for (size_t index = 0; index < hits.count; index++) {
        const salvo_hit *hit = salvo_hit_at(hits, index);
        require(hit->fraction >= fraction && hit->fraction <= 1 && isfinite(hit->normal.x),
                "hits are in order");
        fraction = hit->fraction;
    }
    require(salvo_world_hash(session->world) == hash, "a query changes nothing");
    return status;
}

salvo_status call_host_extras(struct session *session) {
    static salvo_status (*const calls[])(struct session *) = {use_subject,      use_subject, launch_with_data,
                                                              draw_projectiles, carry,       move_many,
                                                              sweep_many,       list_hits,   list_hits};
    return PICK(session, calls)(session);
}
