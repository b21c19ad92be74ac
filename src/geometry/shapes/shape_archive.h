/* Shapes in a save. */
#ifndef SALVO_GEOMETRY_SHAPES_SHAPE_ARCHIVE_H
#define SALVO_GEOMETRY_SHAPES_SHAPE_ARCHIVE_H

#include "base/archive.h"
#include "geometry/shapes/shape.h"

/* Of what it is, with names as their texts: the same on any machine, and for a shape that has been read back.
 * It is worked out once for each shape. */
uint64_t shape_hash(const salvo_shape *shape, const struct names *names);

/* Shapes that a save names by their hashes instead of holding, wherever they occur. So are the meshes and
 * heightfields in a known compound. */
struct known_shapes {
    const salvo_shape *const *items;
    size_t count;
};

/* The shape that is read gives every sweep the same bits as the one that was written. It has one reference,
 * and is NULL if the archive has failed. An archive that hashes or lists is given the shape's hash. */
void shape_write(struct archive *archive, const salvo_shape *shape, struct known_shapes known);
salvo_shape *shape_read(struct archive *archive, struct known_shapes known);

#endif
