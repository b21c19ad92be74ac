/* Many rays against one mesh that stands still. */
#ifndef SALVO_GEOMETRY_SWEEP_MESH_RAYS_H
#define SALVO_GEOMETRY_SWEEP_MESH_RAYS_H

#include "geometry/sweep/probe.h"

struct mesh_ray {
    const struct arc *line;
    double limit;
    bool found;
    struct contact contact;
};

/* For each of up to MOST_RAYS, the same bits as sweep_first_contact gives for a point that goes straight for
 * a time of 1. The walker must have `rays`. */
void sweep_mesh_rays(const struct tree_walker *walker, const salvo_shape *mesh, const struct pose *pose,
                     struct mesh_ray *rays, size_t count);

#endif
