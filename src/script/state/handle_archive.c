#include "script/state/handle_archive.h"

#include "script/runtime/call.h"
#include "script/world/handle_state.h"
#include "script/world/timer_handle.h"
#include "sim/save/key_archive.h"

#include <inttypes.h>
#include <stdio.h>

const struct class *const handle_classes[] = {
    &object_class, &target_class, &collider_class, &projectile_class, &timer_class, &zone_class, NULL};

unsigned handle_class_number(const struct class *class) {
    unsigned number = 0;
    while (handle_classes[number] != class)
        number++;
    return number;
}

size_t handle_class_size(const struct class *class) {
    if (class == &object_class) return sizeof(struct object_handle);
    if (class == &timer_class) return sizeof(struct timer_handle);
    return class == &projectile_class ? sizeof(struct projectile_handle) : sizeof(struct body_handle);
}

static void archive_last_flight(struct references *references, struct projectile_handle *projectile) {
    struct archive *archive = references->archive;
    salvo_projectile_info *last = &projectile->last;
    FLAG("being known only from events", projectile->is_from_events);
    NUMBER("health", projectile->health, -INFINITY, INFINITY);
    last->prefab = reference_definition(references, "prefab", last->prefab);
    last->state = (salvo_projectile_state)archive_integer(archive, "state", last->state, SALVO_RIGIDBODY);
    VECTOR("position", last->position);
    VECTOR("velocity", last->velocity);
    ROTATION("rotation", last->rotation);
    AMOUNT("age", last->age);
    AMOUNT("collisionRadius", last->collision_radius);
    NUMBER("maxLifeTime", last->max_life_time, 0, INFINITY);
    INTEGER("owner", last->owner, UINT64_MAX);
    INTEGER("aim", last->aim, UINT64_MAX);
    if (FLAG("aimPoint", last->has_aim_point)) VECTOR("aimPoint", last->aim_point);
    TEXT("team", last->team);
    INTEGER("userId", last->user_id, UINT64_MAX);
    last->damage_scale =
        archive_has(archive, 2) ? archive_number(archive, "damageScale", last->damage_scale, 0, INFINITY) : 1;
}

static void archive_projectile(struct references *references, struct projectile_handle *projectile) {
    struct archive *archive = references->archive;
    INTEGER("the steerings that have been written to", projectile->tuned, UINT64_MAX);
    if (!archive_stores(archive)) return;
    INTEGER("generation", projectile->generation, UINT32_MAX);
    if (projectile->handle.is_released) archive_last_flight(references, projectile);
}

static void archive_body(struct archive *archive, struct body_handle *body) {
    salvo_body_info *last = &body->last;
    if (!archive_stores(archive)) return;
    TEXT("layer", body->layer);
    INTEGER("userId", last->user_id, UINT64_MAX);
    last->is_target = body->handle.class == &target_class;
    if (!body->handle.is_released) return;
    VECTOR("position", last->position);
    VECTOR("velocity", last->velocity);
    VECTOR("center", last->center);
    ROTATION("rotation", last->rotation);
    NUMBER("health", last->health, -INFINITY, INFINITY);
    TEXT("team", last->team);
}

static void archive_object(struct archive *archive, struct object_handle *object) {
    TEXT("kind", object->kind);
    TEXT("team", object->team);
    INTEGER("userId", object->user_id, UINT64_MAX);
    INTEGER("its random stream", object->random_state, UINT64_MAX);
    object->key = archive_key(archive, object->key, UINT64_MAX);
    VECTOR("eye", object->eye);
    object->gaze = archive_vector(archive, "direction", object->gaze, 1.001);
    FLAG("wantSteps", object->wants_steps);
    FLAG("having been removed", object->is_leaving);
    FLAG("being the scene", object->handle.is_scene);
    if (!archive_require(archive, object->kind != NULL, "an object has no kind")) object->kind = "object";
}

static void archive_timer(struct archive *archive, struct timer_handle *timer) {
    INTEGER("its number", timer->serial, UINT64_MAX);
    if (!timer->handle.is_released)
        timer->part = (int)archive_integer(archive, "its receiver's part", (uint64_t)(timer->part - NO_PART),
                                           MAX_PARTS) +
                      NO_PART;
}

void archive_handle(struct references *references, struct handle *handle) {
    struct archive *archive = references->archive;
    part_set off = archive_integer(archive, "the parts that errors have switched off",
                                   handle_parts_off(handle), UINT64_MAX);
    if (archive_reads(archive)) {
        handle->switched_off = off;
        handle->switched_off_at = handle->world->engine->reloads;
    }
    if (handle->class == &projectile_class)
        archive_projectile(references, (struct projectile_handle *)handle);
    else if (handle->class == &object_class)
        archive_object(archive, (struct object_handle *)handle);
    else if (handle->class == &timer_class)
        archive_timer(archive, (struct timer_handle *)handle);
    else
        archive_body(archive, (struct body_handle *)handle);
}

void archive_hit(struct archive *archive, struct hit_value *value) {
    salvo_hit *hit = &value->hit;
    VECTOR("point", hit->point);
    VECTOR("normal", hit->normal);
    AMOUNT("fraction", hit->fraction);
    AMOUNT("time", value->time);
    INTEGER("body", hit->body, UINT64_MAX);
    INTEGER("userId", hit->user_id, UINT64_MAX);
    TEXT("part", hit->part);
    TEXT("material", hit->material);
    FLAG("being on a target", hit->is_target);
    FLAG("startedInside", hit->started_inside);
    TRIANGLE(hit);
    if (!FLAG("being a collision", value->is_collision)) return;
    VECTOR("velocity", value->velocity);
    value->response =
        (enum response)archive_integer(archive, "response", value->response, RESPONSE_RIGIDBODY);
}

static bool is_body(const struct handle *handle) {
    return handle->class == &target_class || handle->class == &collider_class || handle->class == &zone_class;
}

bool handle_slot_is_state(const struct handle *handle, int slot) {
    if (!handle->is_released) return true;
    return handle->class != &timer_class &&
           !(is_body(handle) && (slot == HANDLE_CALLBACKS || slot == HANDLE_STATUSES));
}

const char *handle_slot_name(const struct handle *handle, int slot) {
    static const char *const names[][3] = {{"data", "owner", "state"},      {"data", "options", "statuses"},
                                           {"data", "options", "statuses"}, {"data", "owner", "weapon"},
                                           {"receiver", "owner", "method"}, {"data", "options", "statuses"}};
    if (slot < HANDLE_FIRST_SELF) return names[handle_class_number(handle->class)][slot - HANDLE_DATA];
    unsigned part = (unsigned)(slot - HANDLE_FIRST_SELF);
    return part == handle->compiled->own_part ? "self" : handle->compiled->parts[part].name;
}

void handle_spell(const struct handle *handle, char *text, size_t size) {
    const char *name = handle->compiled ? handle->compiled->prefab.name : NULL;
    (void)snprintf(text, size, "%s%s %" PRIu64 "%s%s%s", handle->is_released ? "dead " : "",
                   handle_kind_name(handle), handle->id, name ? " \"" : "", name ? name : "",
                   name ? "\"" : "");
}
