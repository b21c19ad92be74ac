/* Makes and describes the shapes that a few dimensions define: spheres, capsules, boxes and planes. */
#ifndef SALVO_GEOMETRY_SHAPES_CONVEX_H
#define SALVO_GEOMETRY_SHAPES_CONVEX_H

#include "geometry/shapes/shape_type.h"

/* The table of convex types, by number from 0. NULL past the last. */
const struct shape_type *convex_type_at(size_t index);

/* Checks the dimensions that the type takes, and makes a shape with one reference. The type must be in the
 * table. */
salvo_status shape_convex(const struct shape_maker *maker, const salvo_shape_part *description,
                          salvo_shape **shape);
/* The same, from what shape_describe gave. It keeps a normal's bits, which normalizing again could change. */
salvo_status shape_convex_as_described(const struct shape_maker *maker, const salvo_shape_part *description,
                                       salvo_shape **shape);
/* The reverse, for any shape but a compound: sets the description's type and the dimensions that it has. */
void shape_describe(const salvo_shape *shape, salvo_shape_part *description);

static inline salvo_status shape_sphere(const struct shape_maker *maker, double radius, salvo_shape **shape) {
    return shape_convex(maker, &(salvo_shape_part){SALVO_SHAPE_SPHERE, .radius = radius}, shape);
}

#endif
