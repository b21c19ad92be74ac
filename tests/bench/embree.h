/* Embree 3 or 4, on one thread. */
#ifndef SALVO_BENCH_EMBREE_H
#define SALVO_BENCH_EMBREE_H

#if __has_include(<embree4/rtcore.h>)
#include <embree4/rtcore.h>
#else
#include <embree3/rtcore.h>
#endif

#include "scene.h"

/* Any error on it ends the program. */
RTCDevice embree_open(void);
/* Copies the mesh into the scene, which is left to commit. */
void embree_add_mesh(RTCDevice device, RTCScene scene, const struct mesh *mesh);

#endif
