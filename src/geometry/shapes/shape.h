/* Immutable, reference-counted geometry in its own frame. */
#ifndef SALVO_GEOMETRY_SHAPES_SHAPE_H
#define SALVO_GEOMETRY_SHAPES_SHAPE_H

#include "base/error.h"
#include "base/names.h"
#include "geometry/bvh/tree.h"

/* The largest coordinate, size or speed that anything accepts. */
#define MAX_MAGNITUDE 1e9

/* A radius or half size is raised to this, because a hit needs some depth. */
#define MIN_HALF_THICKNESS 5e-6
/* Counted after nested compounds are flattened. */
#define MAX_COMPOUND_PARTS 65536

enum shape_kind {
    SHAPE_SPHERE,
    SHAPE_CAPSULE,
    SHAPE_BOX,
    SHAPE_PLANE,
    SHAPE_MESH,
    SHAPE_COMPOUND
};

struct mesh;
struct compound;

struct salvo_shape {
    enum shape_kind kind;
    double radius; /* Of a sphere or capsule. */
    union {
        struct {
            vector a, b;
        } capsule;
        vector half_size;
        vector normal;
        struct mesh *mesh;
        struct compound *compound;
    } as;
    vector center; /* Of its bounds; the origin for a plane. */
    vector extent; /* Half the size of its bounds, leaving out planes. */
    double reach;  /* No part is further from the origin. Infinite if it holds a plane. */
    size_t references;
    salvo_allocator allocator;
};

struct shape_maker {
    const salvo_allocator *allocator;
    struct names *names;
    struct error *error;
};

/* These check their arguments, and give a shape with one reference. */
salvo_status shape_sphere(const struct shape_maker *maker, double radius, salvo_shape **shape);
salvo_status shape_capsule(const struct shape_maker *maker, vector a, vector b, double radius,
                           salvo_shape **shape);
salvo_status shape_box(const struct shape_maker *maker, vector size, salvo_shape **shape);
salvo_status shape_plane(const struct shape_maker *maker, vector normal, salvo_shape **shape);
salvo_status shape_mesh(const struct shape_maker *maker, const float *vertices, size_t vertex_count,
                        const uint32_t *indices, size_t triangle_count, salvo_shape **shape);
/* `path` is for messages. */
salvo_status shape_from_obj(const struct shape_maker *maker, const char *text, size_t length,
                            const char *path, salvo_shape **shape);
salvo_status shape_compound(const struct shape_maker *maker, const salvo_compound_part *parts, size_t count,
                            salvo_shape **shape);

/* A shape that can fly, with z reversed and without its parts' names. */
salvo_status shape_mirror(const struct shape_maker *maker, const salvo_shape *shape, salvo_shape **image);

/* For the functions above: a copy of `model` with one reference, and a check that names the argument. */
salvo_status shape_new(const struct shape_maker *maker, salvo_shape model, salvo_shape **shape);
salvo_status shape_check_vector(const struct shape_maker *maker, const char *name, vector value);
/* Sets `center` and `extent`. */
void shape_set_bounds(salvo_shape *shape, vector low, vector high);

/* Both take NULL. */
salvo_shape *shape_retain(const salvo_shape *shape);
void shape_release(salvo_shape *shape);

/* Nine floats each. NULL unless it is a mesh. */
const float *shape_triangles(const salvo_shape *shape, size_t *count);
/* Whether a projectile can have it: it holds no plane and no mesh. */
bool shape_can_fly(const salvo_shape *shape);
/* Half the size of bounds about its centre, once it is turned. */
vector shape_turned_extent(const salvo_shape *shape, quaternion rotation);
/* Holds the shape for the whole of the motion. Only for a finite reach. */
struct box shape_swept_box(const salvo_shape *shape, const struct motion *motion, double duration);

#endif
