/* Immutable, reference-counted geometry in its own frame. */
#ifndef SALVO_GEOMETRY_SHAPES_SHAPE_H
#define SALVO_GEOMETRY_SHAPES_SHAPE_H

#include "base/error.h"
#include "base/names.h"
#include "geometry/bvh/tree_walker.h"

/* The largest coordinate, size or speed that anything accepts. */
#define MAX_MAGNITUDE 1e9

/* A radius or half size is raised to this, because a hit needs some depth. */
#define MIN_HALF_THICKNESS 5e-6
/* Thicker than this, a shape is pushed out on the right side after an overlap that counts as being inside. */
#define THIN_HALF_THICKNESS 2e-3
/* Counted after nested compounds are flattened. */
#define MAX_COMPOUND_PARTS 65536

/* For the code that has a direct path for one type of shape. The rest goes through struct shape_type. */
enum shape_kind {
    SHAPE_SPHERE,
    SHAPE_CAPSULE,
    SHAPE_BOX,
    SHAPE_PLANE,
    SHAPE_MESH,
    SHAPE_COMPOUND,
    SHAPE_OTHER_CONVEX,
    SHAPE_HULL,
    SHAPE_HEIGHTFIELD
};

struct shape_type;
struct mesh;
struct compound;
struct polyhedron;
struct heightfield;

struct salvo_shape {
    enum shape_kind kind;
    const struct shape_type *type;
    double radius; /* Of a convex shape: how far its surface lies outside the hull of its corners. */
    union {
        struct {
            vector a, b;
        } ends;
        vector half_size;
        vector normal;
        struct mesh *mesh;
        struct compound *compound;
        struct polyhedron *polyhedron;
        struct heightfield *heightfield;
    } as;
    vector center;         /* Of its bounds; the origin for a plane. */
    vector extent;         /* Half the size of its bounds, leaving out planes. */
    double reach;          /* No part is further from the origin. Infinite if it holds a plane. */
    bool can_fly;          /* Whether a projectile can have it: it holds no plane, mesh or heightfield. */
    bool is_thin;          /* Whether some part is a triangle, or thinner than THIN_HALF_THICKNESS. */
    size_t triangle_count; /* Of a mesh or a heightfield, counting those of holes. Others have none. */
    uint64_t hash;         /* 0 until shape_hash works it out. */
    size_t references;
    salvo_allocator allocator;
};

struct shape_maker {
    const salvo_allocator *allocator;
    struct names *names;
    struct error *error;
};

/* For the functions that make shapes: a copy of `model` with one reference, and a check whose error names the
 * argument. */
salvo_status shape_new(const struct shape_maker *maker, salvo_shape model, salvo_shape **shape);
salvo_status shape_check_vector(const struct shape_maker *maker, const char *name, vector value);
/* Sets `center` and `extent`. */
void shape_set_bounds(salvo_shape *shape, vector low, vector high);

/* Both take NULL. */
salvo_shape *shape_retain(const salvo_shape *shape);
void shape_release(salvo_shape *shape);

static inline bool shape_can_fly(const salvo_shape *shape) {
    return shape->can_fly;
}

/* For drawing: nine floats each. NULL unless it is a mesh, a hull or a heightfield. */
const float *shape_triangles(const salvo_shape *shape, size_t *count);

/* Half the size of bounds about its centre, once it is turned. */
vector shape_turned_extent(const salvo_shape *shape, quaternion rotation);
/* Holds the shape for the whole of the motion. Only for a finite reach. */
struct box shape_swept_box(const salvo_shape *shape, const struct motion *motion, double duration);

#endif
