/* Shapes as lines, for hitboxes and zones. */
#ifndef DEMO_OUTLINES_H
#define DEMO_OUTLINES_H

#include "picture.h"

/* A mesh of over 200 triangles gets no lines, which would only hide it. */
void outline_shape(struct picture *picture, const salvo_shape *shape, struct pose whole, struct ink ink);

#endif
