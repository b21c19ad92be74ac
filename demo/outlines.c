#include "outlines.h"

#define MAX_TRIANGLES 200
#define PLANE_RINGS 4
/* Lines stand this far off a surface, or it would hide half of them. */
#define MARGIN 0.012f

static void line(struct picture *picture, struct pose pose, vec3s from, vec3s to, struct ink ink) {
    picture_sprite(picture, SPRITE_LINE, pose_point(pose, from), pose_point(pose, to), 0, ink);
}

static void outline_sphere(struct picture *picture, struct pose pose, float radius, struct ink ink) {
    for (int axis = 0; axis < 3; axis++)
        picture_circle(picture, pose.position,
                       glms_quat_rotatev(pose.rotation, xyz(axis == 0, axis == 1, axis == 2)), radius, ink);
}

static void outline_capsule(struct picture *picture, vec3s a, vec3s b, float radius, struct ink ink) {
    vec3s span = glms_vec3_sub(b, a);
    struct pose pose = {a, glms_vec3_norm2(span) > 0 ? rotation_towards(span) : no_rotation()};
    outline_sphere(picture, pose, radius, ink);
    outline_sphere(picture, (struct pose){b, pose.rotation}, radius, ink);
    for (int side = 0; side < 4; side++) {
        vec3s start = xyz(radius * cosf(side * FULL_TURN / 4), radius * sinf(side * FULL_TURN / 4), 0);
        line(picture, pose, start, xyz(start.x, start.y, -glms_vec3_norm(span)), ink);
    }
}

static void outline_box(struct picture *picture, struct pose pose, vec3s size, struct ink ink) {
    vec3s half = glms_vec3_adds(glms_vec3_scale(size, 0.5f), MARGIN);
    for (int corner = 0; corner < 8; corner++) {
        vec3s from = glms_vec3_mul(half, xyz(corner & 1 ? 1 : -1, corner & 2 ? 1 : -1, corner & 4 ? 1 : -1));
        for (int axis = 0; axis < 3; axis++) {
            vec3s to = from;
            to.raw[axis] = half.raw[axis];
            if (!(corner >> axis & 1)) line(picture, pose, from, to, ink);
        }
    }
}

static void outline_mesh(struct picture *picture, struct pose pose, const salvo_shape *mesh, struct ink ink) {
    size_t count;
    const float *corners = salvo_shape_triangles(mesh, &count);
    if (!corners || count > MAX_TRIANGLES) return;
    for (size_t index = 0; index < 3 * count; index++)
        line(picture, pose, vector_at(corners, index),
             vector_at(corners, index % 3 == 2 ? index - 2 : index + 1), ink);
}

void outline_shape(struct picture *picture, const salvo_shape *shape, struct pose whole, struct ink ink) {
    salvo_shape_part part;
    for (size_t index = 0; salvo_shape_part_at(shape, index, &part); index++) {
        struct pose pose = pose_within(whole, pose_of(part.position, part.rotation));
        float radius = (float)part.radius + MARGIN;
        switch (part.type) {
        case SALVO_SHAPE_SPHERE: outline_sphere(picture, pose, radius, ink); break;
        case SALVO_SHAPE_CAPSULE:
            outline_capsule(picture, pose_point(pose, vector_of(part.a)), pose_point(pose, vector_of(part.b)),
                            radius, ink);
            break;
        case SALVO_SHAPE_BOX: outline_box(picture, pose, vector_of(part.size), ink); break;
        case SALVO_SHAPE_PLANE:
            for (int ring = 1; ring <= PLANE_RINGS; ring++)
                picture_circle(picture, pose.position,
                               glms_quat_rotatev(pose.rotation, vector_of(part.normal)), ring * ring, ink);
            break;
        case SALVO_SHAPE_MESH: outline_mesh(picture, pose, part.shape, ink);
        }
    }
}
