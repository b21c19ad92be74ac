/* Finds the triangles of a heightfield that lie along an arc or near a point, by the rules of a tree_walker.
 */
#ifndef SALVO_GEOMETRY_SHAPES_HEIGHTFIELD_WALK_H
#define SALVO_GEOMETRY_SHAPES_HEIGHTFIELD_WALK_H

#include "geometry/shapes/heightfield.h"

void heightfield_walk_along(const struct heightfield *field, const struct arc *arc, double duration,
                            double radius, tree_visit *visit, void *context);
void heightfield_walk_near(const struct heightfield *field, vector point, double distance, tree_visit *visit,
                           void *context);

#endif
