#include "scene.h"

#include "base/random.h"
#include "bench.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

double uniform(uint64_t *state, double low, double high) {
    return low + (high - low) * (double)(random_next(state) >> 40) / (1 << 24);
}

void launch_aim(struct launch *launch, uint64_t *random, const double elevations[2], const double speeds[2]) {
    double heading = uniform(random, 0, 2 * M_PI);
    double elevation = uniform(random, elevations[0], elevations[1]) * M_PI / 180;
    launch->direction[0] = (float)(cos(elevation) * cos(heading));
    launch->direction[1] = (float)sin(elevation);
    launch->direction[2] = (float)(cos(elevation) * sin(heading));
    launch->speed = (float)uniform(random, speeds[0], speeds[1]);
}

/* They are used in a cycle, which is long enough that few are in the air twice at once. */
void scene_allocate_launches(struct scene *scene) {
    scene->launch_count = 4 * scene->projectile_count;
    scene->launches = allocate(scene->launch_count, sizeof *scene->launches);
}

static void box_include(struct box *box, const float point[3]) {
    const float margin = 2 * PROJECTILE_RADIUS;
    for (int axis = 0; axis < 3; axis++) {
        box->low[axis] = fminf(box->low[axis], point[axis] - margin);
        box->high[axis] = fmaxf(box->high[axis], point[axis] + margin);
    }
}

void scene_find_bounds(struct scene *scene) {
    scene->bounds = (struct box){{INFINITY, INFINITY, INFINITY}, {-INFINITY, -INFINITY, -INFINITY}};
    for (size_t index = 0; index < scene->mesh.vertex_count; index++)
        box_include(&scene->bounds, &scene->mesh.vertices[3 * index]);
    for (size_t index = 0; index < scene->box_count; index++) {
        box_include(&scene->bounds, scene->boxes[index].low);
        box_include(&scene->bounds, scene->boxes[index].high);
    }
}

bool box_contains(const struct box *box, const float point[3], float margin) {
    for (int axis = 0; axis < 3; axis++)
        if (point[axis] < box->low[axis] - margin || point[axis] > box->high[axis] + margin) return false;
    return true;
}

struct mesh mesh_with_room(size_t vertex_count, size_t triangle_count) {
    return (struct mesh){.vertices = allocate(vertex_count, 3 * sizeof(float)),
                         .indices = allocate(triangle_count, 3 * sizeof(uint32_t))};
}

struct mesh mesh_load(const char *path) {
    salvo_engine *engine = start_engine("");
    salvo_shape *shape;
    require_ok(engine, salvo_shape_load_mesh(engine, path, &shape));
    size_t count;
    const float *triangles = salvo_shape_triangles(shape, &count);
    struct mesh mesh = mesh_with_room(3 * count, count);
    memcpy(mesh.vertices, triangles, count * 9 * sizeof(float));
    for (; mesh.vertex_count < 3 * count; mesh.vertex_count++)
        mesh.indices[mesh.vertex_count] = (uint32_t)mesh.vertex_count;
    mesh.triangle_count = count;
    salvo_shape_release(shape);
    salvo_engine_destroy(engine);
    return mesh;
}

void mesh_add_box(struct mesh *mesh, const struct box *box) {
    /* Bit 0 of a corner's number picks the high x, bit 1 the high y and bit 2 the high z. */
    static const uint8_t corners[36] = {0, 4, 6, 0, 6, 2, 1, 3, 7, 1, 7, 5, 0, 1, 5, 0, 5, 4,
                                        2, 6, 7, 2, 7, 3, 0, 2, 3, 0, 3, 1, 4, 5, 7, 4, 7, 6};
    for (size_t index = 0; index < 36; index++)
        mesh->indices[3 * mesh->triangle_count + index] = (uint32_t)mesh->vertex_count + corners[index];
    mesh->triangle_count += 12;
    for (int corner = 0; corner < 8; corner++, mesh->vertex_count++)
        for (int axis = 0; axis < 3; axis++)
            mesh->vertices[3 * mesh->vertex_count + axis] = (corner >> axis & 1 ? box->high : box->low)[axis];
}

void mesh_free(struct mesh *mesh) {
    free(mesh->vertices);
    free(mesh->indices);
}

struct target *targets_copy(const struct scene *scene, const struct target *targets) {
    struct target *copy = allocate(scene->target_count, sizeof *copy);
    if (scene->target_count) memcpy(copy, targets, scene->target_count * sizeof *copy);
    return copy;
}

void scene_free(struct scene *scene) {
    mesh_free(&scene->mesh);
    free(scene->boxes);
    free(scene->targets);
    free(scene->launches);
}
