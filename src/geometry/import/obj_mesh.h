/* Makes a mesh shape from the text of an OBJ file. */
#ifndef SALVO_GEOMETRY_IMPORT_OBJ_MESH_H
#define SALVO_GEOMETRY_IMPORT_OBJ_MESH_H

#include "geometry/shapes/shape.h"

/* `path` is for messages. The shape has one reference. */
salvo_status shape_from_obj(const struct shape_maker *maker, const char *text, size_t length,
                            const char *path, salvo_shape **shape);

#endif
