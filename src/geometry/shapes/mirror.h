/* Designers draw a projectile's shape with forward along +z, and it flies along -z. */
#ifndef SALVO_GEOMETRY_SHAPES_MIRROR_H
#define SALVO_GEOMETRY_SHAPES_MIRROR_H

#include "geometry/shapes/shape.h"

/* Takes a shape that can fly, and makes a copy with z reversed and without its parts' names. */
salvo_status shape_mirror(const struct shape_maker *maker, const salvo_shape *shape, salvo_shape **image);

#endif
