/* The inside of a compound shape. */
#ifndef SALVO_GEOMETRY_SHAPES_COMPOUND_H
#define SALVO_GEOMETRY_SHAPES_COMPOUND_H

#include "geometry/shapes/shape.h"

struct compound_part {
    salvo_shape *shape; /* Never a compound. */
    struct pose pose;
    name_id name; /* The innermost one given. */
};

/* The tree holds the first parts. Those after them are planes. */
struct compound {
    struct tree tree;
    ARRAY(struct compound_part) parts;
    bool can_fly;
};

void compound_free(const salvo_allocator *allocator, struct compound *compound);

#endif
