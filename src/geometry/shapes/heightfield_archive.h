/* A heightfield's share of a save. */
#ifndef SALVO_GEOMETRY_SHAPES_HEIGHTFIELD_ARCHIVE_H
#define SALVO_GEOMETRY_SHAPES_HEIGHTFIELD_ARCHIVE_H

#include "base/archive.h"
#include "geometry/shapes/heightfield.h"

/* Writes or hashes it. */
void heightfield_put(struct archive *archive, const struct heightfield *field);
/* The status is that of making the shape, which is tried only if the archive has not failed. */
salvo_status heightfield_read(struct archive *archive, const struct shape_maker *maker, salvo_shape **shape);

#endif
