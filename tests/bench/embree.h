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

/* One ray, as far as `reach` times its direction. False on a miss. */
static inline bool embree_cast(RTCScene scene, const float origin[3], const float direction[3], float reach,
                               struct RTCRayHit *cast) {
    cast->ray = (struct RTCRay){.org_x = origin[0],
                                .org_y = origin[1],
                                .org_z = origin[2],
                                .dir_x = direction[0],
                                .dir_y = direction[1],
                                .dir_z = direction[2],
                                .tfar = reach,
                                .mask = ~0u};
    cast->hit.geomID = RTC_INVALID_GEOMETRY_ID;
#if RTC_VERSION_MAJOR >= 4
    rtcIntersect1(scene, cast, NULL);
#else
    struct RTCIntersectContext context;
    rtcInitIntersectContext(&context);
    rtcIntersect1(scene, &context, cast);
#endif
    return cast->hit.geomID != RTC_INVALID_GEOMETRY_ID;
}

#endif
