#include "bodies.h"

#include "view.h"

#include <stdlib.h>

#define PLANE_REACH 1500.0f
#define TELEPORT_DISTANCE 4.0f
#define PART_BITS 20

static int compare_ids(const void *first, const void *second) {
    salvo_id a = ((const struct body *)first)->id, b = ((const struct body *)second)->id;
    return (a > b) - (a < b);
}

static const struct body *find(const struct bodies *bodies, salvo_id id) {
    if (bodies->known.count == 0) return NULL;
    return bsearch(&(struct body){.id = id}, bodies->known.items, bodies->known.count, sizeof(struct body),
                   compare_ids);
}

void bodies_follow(struct bodies *bodies, salvo_world *world) {
    const salvo_id *ids;
    size_t count;
    if (salvo_world_bodies(world, &ids, &count) != SALVO_OK || !list_reserve(&bodies->spare, count + 1) ||
        !list_reserve(&bodies->known, count + 1))
        return;
    struct body *fresh = bodies->spare.items;
    for (size_t index = 0; index < count; index++)
        fresh[index] = (struct body){.id = ids[index]};
    qsort(fresh, count, sizeof *fresh, compare_ids);
    for (struct body *body = fresh; body < fresh + count; body++) {
        const struct body *old = find(bodies, body->id);
        const salvo_body_info *info;
        if (salvo_body_read(world, body->id, &info) != SALVO_OK) continue;
        body->after = (struct pose){vector_of(info->position), rotation_of(info->rotation)};
        bool has_glided =
            old && glms_vec3_distance(old->after.position, body->after.position) < TELEPORT_DISTANCE;
        body->before = has_glided ? old->after : body->after;
        body->serial = old ? old->serial : ++bodies->last_serial;
    }
    for (bodies->known.count = 0; bodies->known.count < count; bodies->known.count++)
        bodies->known.items[bodies->known.count] = fresh[bodies->known.count];
}

void bodies_free(struct bodies *bodies) {
    free(bodies->known.items);
    free(bodies->spare.items);
}

static struct pose blended(const struct body *body, float blend) {
    return (struct pose){glms_vec3_lerp(body->before.position, body->after.position, blend),
                         glms_quat_nlerp(body->before.rotation, body->after.rotation, blend)};
}

bool bodies_pose(const struct bodies *bodies, salvo_id id, float blend, struct pose *pose) {
    const struct body *body = find(bodies, id);
    if (body) *pose = blended(body, blend);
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
    struct pose pose =
        pose_within(body, (struct pose){vector_of(part->position), rotation_of(part->rotation)});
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
        list_add(&picture->meshes, mesh);
    }
    }
}

static void draw_body(const struct body *body, salvo_world *world, struct picture *picture, float blend) {
    const salvo_body_info *info;
    if (salvo_body_read(world, body->id, &info) != SALVO_OK) return;
    const salvo_shape *shape = info->shape;
    struct surface surface = {.color = rgb(info->is_target ? 0xE8853C : 0x565E6E), .grid = !info->is_target};
    struct view view = {.world = world, .object = body->id, .path = "data.view"};
    salvo_value given = view_value(&view, "");
    if (given.type == SALVO_BOOLEAN && !given.as.boolean) return;
    if (given.type == SALVO_TABLE)
        surface =
            (struct surface){view_color(&view, "color", surface.color),
                             glm_clamp_zo(view_number(&view, "glow", 0)), view_number(&view, "grid", 0), 0};
    struct pose pose = blended(body, blend);
    if (!shape) picture_solid(picture, MODEL_SPHERE, pose, glms_vec3_fill(0.25f), surface);
    salvo_shape_part part;
    for (size_t index = 0; shape && salvo_shape_part_at(shape, index, &part); index++)
        draw_part(picture, &part, pose, body->serial << PART_BITS | index, surface);
}

void bodies_draw(const struct bodies *bodies, salvo_world *world, struct picture *picture, float blend) {
    for (size_t index = 0; index < bodies->known.count; index++)
        draw_body(&bodies->known.items[index], world, picture, blend);
}
