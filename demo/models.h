/* The triangles of the basic solids. */
#ifndef DEMO_MODELS_H
#define DEMO_MODELS_H

#include "picture.h"

#define MAX_SIDES 56
#define MAX_MODEL_VERTICES (3 * MAX_SIDES * MAX_SIDES)

struct model_vertex {
    vec3s position, normal;
    float bevel; /* 1 on a box, whose edges are lightened. */
};

/* Gives the number of vertices, three to a triangle, anticlockwise from outside. */
size_t model_build(enum model model, int detail, struct model_vertex vertices[MAX_MODEL_VERTICES]);

#endif
