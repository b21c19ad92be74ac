/* A shape made of other shapes, each with a pose and perhaps a name and a material. */
#ifndef SALVO_GEOMETRY_SHAPES_COMPOUND_H
#define SALVO_GEOMETRY_SHAPES_COMPOUND_H

#include "geometry/shapes/shape.h"

struct compound_part {
    salvo_shape *shape;
    struct pose pose;
    name_id name, material; /* In a flat part, the innermost ones given. */
    uint32_t given_part;    /* The given part that it is or came from, counted from 1. */
};

struct compound {
    struct tree tree;
    /* Flattened, so none is a compound. Planes have no bounds, so they come last and are not in the tree. */
    ARRAY(struct compound_part) parts;
    /* As they were given, in that order. One that is a compound has no compound among its own given parts:
     * deeper nests are replaced by flat copies, so that nothing recurses far. */
    ARRAY(struct compound_part) given;
};

/* Checks the parts, and makes a shape with one reference. */
salvo_status shape_compound(const struct shape_maker *maker, const salvo_compound_part *parts, size_t count,
                            salvo_shape **shape);
/* `materials` has a name or NULL for each part, or is NULL itself. */
salvo_status shape_compound_with_materials(const struct shape_maker *maker, const salvo_compound_part *parts,
                                           const char *const *materials, size_t count, salvo_shape **shape);
/* The same from another compound's parts, whose poses it keeps to the bit and does not check. */
salvo_status shape_compound_of_parts(const struct shape_maker *maker, const struct compound_part *parts,
                                     size_t count, salvo_shape **shape);

#endif
