#include "bodies.h"

#include "outlines.h"
#include "view.h"

#include <stdlib.h>
#include <string.h>

#define PLANE_REACH 1500.0f
#define TELEPORT_DISTANCE 4.0f
#define PART_BITS 20
#define MAX_HITBOXES_SHOWN 300

static int compare_ids(const void *first, const void *second) {
    salvo_id a = ((const struct body *)first)->id, b = ((const struct body *)second)->id;
    return (a > b) - (a < b);
}

static const struct body *find(const struct bodies *bodies, salvo_id id) {
    if (bodies->known.count == 0) return NULL;
    return bsearch(&(struct body){.id = id}, bodies->known.items, bodies->known.count, sizeof(struct body),
                   compare_ids);
}

static uint32_t color_of_zone(const char *name) {
    if (!name || strcmp(name, "body") == 0) return 0x40FF70;
    return strcmp(name, "head") == 0 ? 0xFF2848 : 0x40D0FF;
}

/* `old` is what they glide from, or NULL. */
static void follow_hitboxes(struct bodies *bodies, salvo_world *world, struct body *body,
                            const struct body *old) {
    const salvo_compound_part *parts;
    size_t count;
    body->first_hitbox = bodies->hitboxes.count;
    if (!body->shape || salvo_body_hitboxes(world, body->id, NULL, &parts, &count) != SALVO_OK ||
        !list_reserve(&bodies->hitboxes, bodies->hitboxes.count + count))
        return;
    body->hitbox_count = count;
    for (size_t index = 0; index < count; index++) {
        struct pose pose = pose_of(parts[index].position, parts[index].rotation);
        struct hitbox hitbox = {parts[index].shape, pose, pose, color_of_zone(parts[index].name)};
        if (old && old->hitbox_count == count)
            hitbox.before = bodies->old_hitboxes.items[old->first_hitbox + index].after;
        bodies->hitboxes.items[bodies->hitboxes.count++] = hitbox;
    }
}

void bodies_follow(struct bodies *bodies, salvo_world *world) {
    const salvo_id *ids;
    size_t count;
    if (salvo_world_bodies(world, &ids, &count) != SALVO_OK || !list_reserve(&bodies->spare, count + 1) ||
        !list_reserve(&bodies->known, count + 1))
        return;
    hitbox_list emptied = {bodies->old_hitboxes.items, 0, bodies->old_hitboxes.capacity};
    bodies->old_hitboxes = bodies->hitboxes;
    bodies->hitboxes = emptied;
    struct body *fresh = bodies->spare.items;
    for (size_t index = 0; index < count; index++)
        fresh[index] = (struct body){.id = ids[index]};
    qsort(fresh, count, sizeof *fresh, compare_ids);
    for (struct body *body = fresh; body < fresh + count; body++) {
        const struct body *old = find(bodies, body->id);
        const salvo_body_info *info;
        if (salvo_body_read(world, body->id, &info) != SALVO_OK) continue;
        body->shape = info->shape;
        if (old && old->shape != body->shape) old = NULL;
        body->after = pose_of(info->position, info->rotation);
        bool has_glided =
            old && glms_vec3_distance(old->after.position, body->after.position) < TELEPORT_DISTANCE;
        body->before = has_glided ? old->after : body->after;
        body->serial = old ? old->serial : ++bodies->last_serial;
        if (!info->is_disabled) follow_hitboxes(bodies, world, body, has_glided ? old : NULL);
    }
    for (bodies->known.count = 0; bodies->known.count < count; bodies->known.count++)
        bodies->known.items[bodies->known.count] = fresh[bodies->known.count];
}

void bodies_free(struct bodies *bodies) {
    free(bodies->known.items);
    free(bodies->spare.items);
    free(bodies->hitboxes.items);
    free(bodies->old_hitboxes.items);
}

static struct pose blended(struct pose before, struct pose after, float blend) {
    return (struct pose){glms_vec3_lerp(before.position, after.position, blend),
                         glms_quat_nlerp(before.rotation, after.rotation, blend)};
}

bool bodies_pose(const struct bodies *bodies, salvo_id id, float blend, struct pose *pose) {
    const struct body *body = find(bodies, id);
    if (body) *pose = blended(body->before, body->after, blend);
    return body != NULL;
}

/* A slab under the camera. It casts no shadow on itself, as its top is level with the plane. */
static void draw_plane(struct picture *picture, struct pose pose, vec3s normal, struct surface surface) {
    vec3s up = glms_quat_rotatev(pose.rotation, normal), eye = picture->camera.pose.position;
    float height = glms_vec3_dot(glms_vec3_sub(eye, pose.position), up);
    if (height < 0) return;
    struct pose slab = {along(eye, up, -height - 1), rotation_towards(up)};
    picture_solid(picture, MODEL_BOX, slab, xyz(PLANE_REACH, PLANE_REACH, 1), surface);
}

static void draw_part(struct picture *picture, const salvo_shape_part *part, struct pose body, uint64_t key,
                      struct surface surface) {
    struct pose pose = pose_within(body, pose_of(part->position, part->rotation));
    float radius = (float)part->radius;
    switch (part->type) {
    case SALVO_SHAPE_SPHERE:
        picture_solid(picture, MODEL_SPHERE, pose, glms_vec3_fill(radius), surface);
        break;
    case SALVO_SHAPE_CAPSULE:
        picture_capsule(picture, pose_point(pose, vector_of(part->a)), pose_point(pose, vector_of(part->b)),
                        radius, surface);
        break;
    case SALVO_SHAPE_BOX:
        picture_solid(picture, MODEL_BOX, pose, glms_vec3_scale(vector_of(part->size), 0.5f), surface);
        break;
    case SALVO_SHAPE_PLANE: draw_plane(picture, pose, vector_of(part->normal), surface); break;
    case SALVO_SHAPE_MESH: {
        struct mesh_solid mesh = {.key = key, .solid = {pose, xyz(1, 1, 1), surface}};
        mesh.triangles = salvo_shape_triangles(part->shape, &mesh.triangle_count);
        if (mesh.triangles) list_add(&picture->meshes, mesh);
    }
    }
}

/* A script may have changed it since the step, and then the shapes of its hitboxes may be gone. */
static const salvo_body_info *read_if_present(const struct body *body, salvo_world *world) {
    const salvo_body_info *info;
    if (salvo_body_read(world, body->id, &info) != SALVO_OK) return NULL;
    return info->is_disabled || info->shape != body->shape ? NULL : info;
}

static void draw_body(const struct bodies *bodies, const struct body *body, salvo_world *world,
                      struct picture *picture, float blend) {
    const salvo_body_info *info = read_if_present(body, world);
    if (!info) return;
    const salvo_shape *shape = info->shape;
    struct surface surface = {.color = rgb(info->is_target ? 0xE8853C : 0x565E6E), .grid = !info->is_target};
    struct view view = {.world = world, .object = body->id, .path = "data.view"};
    salvo_value given = view_value(&view, "");
    if (given.type == SALVO_BOOLEAN && !given.as.boolean) return;
    if (given.type == SALVO_TABLE)
        surface =
            (struct surface){view_color(&view, "color", surface.color),
                             glm_clamp_zo(view_number(&view, "glow", 0)), view_number(&view, "grid", 0), 0};
    if (!shape)
        picture_solid(picture, MODEL_SPHERE, blended(body->before, body->after, blend), glms_vec3_fill(0.25f),
                      surface);
    uint64_t key = body->serial << PART_BITS;
    for (size_t index = 0; index < body->hitbox_count; index++) {
        const struct hitbox *hitbox = &bodies->hitboxes.items[body->first_hitbox + index];
        struct pose pose = blended(hitbox->before, hitbox->after, blend);
        salvo_shape_part part;
        for (size_t piece = 0; salvo_shape_part_at(hitbox->shape, piece, &part); piece++)
            draw_part(picture, &part, pose, key++, surface);
    }
}

void bodies_draw(const struct bodies *bodies, salvo_world *world, struct picture *picture, float blend) {
    for (size_t index = 0; index < bodies->known.count; index++)
        draw_body(bodies, &bodies->known.items[index], world, picture, blend);
}

void bodies_draw_hitboxes(const struct bodies *bodies, salvo_world *world, struct picture *picture,
                          float blend) {
    size_t shown = 0;
    for (size_t index = 0; index < bodies->known.count; index++) {
        const struct body *body = &bodies->known.items[index];
        const salvo_body_info *info = read_if_present(body, world);
        if (!info || !info->is_target) continue;
        for (size_t part = 0; part < body->hitbox_count && shown < MAX_HITBOXES_SHOWN; part++, shown++) {
            const struct hitbox *hitbox = &bodies->hitboxes.items[body->first_hitbox + part];
            outline_shape(picture, hitbox->shape, blended(hitbox->before, hitbox->after, blend),
                          paint(rgb(hitbox->color), 1));
        }
    }
}
