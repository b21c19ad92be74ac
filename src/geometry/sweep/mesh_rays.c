#include "geometry/sweep/mesh_rays.h"

#include "geometry/shapes/mesh.h"
#include "geometry/sweep/substep.h"

/* A ray in the mesh's frame, and what it has met so far. */
struct local_ray {
    struct arc line;
    double skin;
    struct meeting meetings[2]; /* The first so far and a spare, which saves copying one. */
    bool first;
    uint32_t triangle;
};

struct volley {
    const struct mesh *mesh;
    struct tree_ray paths[MOST_RAYS];
    struct local_ray rays[MOST_RAYS];
};

enum {
    /* Triangles are set up this many at a time, so that the processor can overlap their roots and divisions.
     */
    BATCH = 16
};

static inline void set_triangle(struct primitive *triangle, const struct mesh *mesh, uint32_t item) {
    vector a = vec_from_floats(mesh_corner(mesh, item, 0)), b = vec_from_floats(mesh_corner(mesh, item, 1)),
           c = vec_from_floats(mesh_corner(mesh, item, 2));
    vector normal = vec_cross(vec_sub(b, a), vec_sub(c, a));
    *triangle = (struct primitive){SHAPE_MESH, 0, NULL, a, b, c, vec_scale(normal, 1 / vec_length(normal))};
}

static inline void meet_triangle(struct volley *volley, struct tree_find find,
                                 const struct primitive *triangle) {
    struct local_ray *ray = &volley->rays[find.ray];
    double *limit = &volley->paths[find.ray].limit;
    struct contact_rules rules = {.duration = 1, .skin = ray->skin};
    struct meeting *first = &ray->meetings[ray->first], *met = &ray->meetings[!ray->first];
    if (!cross_triangle(&ray->line, 0, triangle, &rules, *limit, met) ||
        (met->time == first->time && find.item > ray->triangle))
        return;
    *limit = met->time;
    ray->first = !ray->first;
    ray->triangle = find.item;
}

static void meet_triangles(void *context, const struct tree_find *finds, size_t count) {
    struct volley *volley = context;
    for (size_t i = 0; i < count; i++)
        memory_fetch(mesh_corner(volley->mesh, finds[i].item, 1));
    for (size_t first = 0; first < count; first += BATCH) {
        size_t size = count - first < BATCH ? count - first : BATCH;
        struct primitive triangles[BATCH];
        for (size_t i = 0; i < size; i++)
            set_triangle(&triangles[i], volley->mesh, finds[first + i].item);
        for (size_t i = 0; i < size; i++)
            meet_triangle(volley, finds[first + i], &triangles[i]);
    }
}

void sweep_mesh_rays(const struct tree_walker *walker, const salvo_shape *mesh, const struct pose *pose,
                     struct mesh_ray *rays, size_t count) {
    if (count == 0) return;
    struct volley volley;
    volley.mesh = mesh->as.mesh;
    /* Under link-time optimisation, gcc cannot see that the loop fills one. */
    volley.paths[0] = (struct tree_ray){0};
    for (size_t i = 0; i < count; i++) {
        struct arc line = {vec_sub(rays[i].line->position, pose->position), rays[i].line->velocity,
                           vec_zero()};
        /* Adding zero changes the sign of a zero as the sweep of one does. */
        if (!quat_is_identity(pose->rotation))
            line = arc_rotated(&(struct arc){vec_add(line.position, vec_zero()), line.velocity, vec_zero()},
                               quat_inverse(pose->rotation));
        double skin = rounding_at(rays[i].line->position);
        volley.rays[i].line = line;
        volley.rays[i].skin = skin;
        volley.rays[i].meetings[0].time = INFINITY;
        volley.rays[i].first = 0;
        volley.rays[i].triangle = 0;
        volley.paths[i] =
            (struct tree_ray){line.position, line.velocity, 2 * CONTACT_DEPTH + skin, rays[i].limit};
    }
    walker->rays(&volley.mesh->tree, volley.paths, count, meet_triangles, &volley);
    struct pose placed = {vec_add(pose->position, vec_zero()), pose->rotation};
    for (size_t i = 0; i < count; i++) {
        const struct local_ray *ray = &volley.rays[i];
        const struct meeting *first = &ray->meetings[ray->first];
        rays[i].found = first->time < INFINITY;
        if (!rays[i].found) continue;
        contact_from_separation(&first->separation, &(struct primitive_label){NULL, mesh, ray->triangle},
                                &placed, &rays[i].contact);
        rays[i].contact.time = first->time;
        rays[i].contact.started_inside = false;
    }
}
