/* A shape made of other shapes, each with a pose and perhaps a name. */
#ifndef SALVO_GEOMETRY_SHAPES_COMPOUND_H
#define SALVO_GEOMETRY_SHAPES_COMPOUND_H

#include "geometry/shapes/shape.h"

struct compound_part {
    salvo_shape *shape; /* Never a compound. */
    struct pose pose;
    name_id name; /* The innermost one given. */
};

/* Planes have no bounds, so they come last and are not in the tree. */
struct compound {
    struct tree tree;
    ARRAY(struct compound_part) parts;
};

/* Checks the parts, and makes a shape with one reference. */
salvo_status shape_compound(const struct shape_maker *maker, const salvo_compound_part *parts, size_t count,
                            salvo_shape **shape);
/* The same from another compound's parts, whose poses it keeps to the bit. It does not check them. */
salvo_status shape_compound_of_flat_parts(const struct shape_maker *maker, const struct compound_part *parts,
                                          size_t count, salvo_shape **shape);

#endif
