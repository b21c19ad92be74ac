/* Makes a leaf's packet when a walk reaches it, for a tree that keeps none. It is in a header so that each
 * walker compiles its loops for its own vectors. */
#ifndef SALVO_GEOMETRY_BVH_TREE_UNPACK_H
#define SALVO_GEOMETRY_BVH_TREE_UNPACK_H

#include "geometry/bvh/tree_packet.h"

/* By corner, axis and lane, from the packet's origin. */
typedef float packet_corners[3][3][TREE_WIDTH];

static inline float larger(float a, float b) {
    return a > b ? a : b;
}

static inline float largest_lane(const float row[TREE_WIDTH]) {
    return larger(larger(larger(row[0], row[1]), larger(row[2], row[3])),
                  larger(larger(row[4], row[5]), larger(row[6], row[7])));
}

static inline void gather_corners(const struct tree *tree, struct tree_packet *packet,
                                  packet_corners corners) {
    for (uint32_t lane = 0; lane < TREE_WIDTH; lane++) {
        uint32_t triangle = tree_triangle_at(tree, packet->first + (lane < packet->count ? lane : 0));
#pragma GCC unroll 3
        for (size_t corner = 0; corner < 3; corner++) {
            const float *vertex = triangle_corner(&tree->triangles, triangle, corner);
            corners[corner][0][lane] = vertex[0];
            corners[corner][1][lane] = vertex[1];
            corners[corner][2][lane] = vertex[2];
        }
    }
    float sizes[TREE_WIDTH] = {0};
#pragma GCC unroll 3
    for (int axis = 0; axis < 3; axis++) {
        float origin = packet->origin[axis] = corners[0][axis][0];
        for (int lane = 0; lane < TREE_WIDTH; lane++) {
            float a = corners[0][axis][lane] -= origin, b = corners[1][axis][lane] -= origin,
                  c = corners[2][axis][lane] -= origin;
            sizes[lane] += larger(fabsf(a), larger(fabsf(b), fabsf(c)));
        }
    }
    packet->size = largest_lane(sizes);
}

static inline float corner_height(packet_corners corners, int corner, int lane, float x, float y, float z) {
    return corners[corner][0][lane] * x + corners[corner][1][lane] * y + corners[corner][2][lane] * z;
}

/* Returns how far any corner is from its triangle's plane. */
static inline float set_faces(struct tree_packet *restrict packet, packet_corners corners, float scale) {
    float strays[TREE_WIDTH];
    for (int lane = 0; lane < TREE_WIDTH; lane++) {
        float u[3], v[3];
#pragma GCC unroll 3
        for (int axis = 0; axis < 3; axis++) {
            u[axis] = (corners[1][axis][lane] - corners[0][axis][lane]) * scale;
            v[axis] = (corners[2][axis][lane] - corners[0][axis][lane]) * scale;
        }
        float x = u[1] * v[2] - u[2] * v[1], y = u[2] * v[0] - u[0] * v[2], z = u[0] * v[1] - u[1] * v[0];
        float unit = 1 / sqrtf(x * x + y * y + z * z + 1e-30F);
        packet->normals[0][lane] = x *= unit;
        packet->normals[1][lane] = y *= unit;
        packet->normals[2][lane] = z *= unit;
        float height = packet->offsets[lane] = corner_height(corners, 0, lane, x, y, z);
        strays[lane] = larger(fabsf(corner_height(corners, 1, lane, x, y, z) - height),
                              fabsf(corner_height(corners, 2, lane, x, y, z) - height));
    }
    return largest_lane(strays);
}

static inline void set_edges(struct tree_packet *restrict packet, packet_corners corners, float scale,
                             int edge) {
    int end = (edge + 1) % 3;
    int32_t normals[3][TREE_WIDTH];
    for (int lane = 0; lane < TREE_WIDTH; lane++) {
        float u[3], v[3];
#pragma GCC unroll 3
        for (int axis = 0; axis < 3; axis++) {
            u[axis] = (corners[end][axis][lane] - corners[edge][axis][lane]) * scale;
            v[axis] = packet->normals[axis][lane];
        }
        float x = u[1] * v[2] - u[2] * v[1], y = u[2] * v[0] - u[0] * v[2], z = u[0] * v[1] - u[1] * v[0];
        float unit = (PACKET_UNIT - 1) / sqrtf(x * x + y * y + z * z + 1e-30F);
        x = (float)(normals[0][lane] = (int32_t)(x * unit));
        y = (float)(normals[1][lane] = (int32_t)(y * unit));
        z = (float)(normals[2][lane] = (int32_t)(z * unit));
        packet->edge_offsets[edge][lane] = larger(
            corner_height(corners, 0, lane, x, y, z),
            larger(corner_height(corners, 1, lane, x, y, z), corner_height(corners, 2, lane, x, y, z)));
    }
#pragma GCC unroll 3
    for (int axis = 0; axis < 3; axis++)
        for (int lane = 0; lane < TREE_WIDTH; lane++)
            packet->edge_normals[edge][axis][lane] = (int16_t)normals[axis][lane];
}

/* In floats, a thin triangle's normal may be far out. That is safe, because every plane is measured from the
 * corners, and the packet's size, by which a walk judges rounding, grows to cover them. */
NEVER_INLINE static void unpack_run(const struct tree *tree, uint32_t run,
                                    struct tree_packet *restrict packet) {
    packet_corners corners;
    packet->first = (uint32_t)run_first(run);
    packet->count = (uint32_t)run_count(run);
    gather_corners(tree, packet, corners);
    float scale = 1 / (packet->size + 1e-30F);
    packet->size = 2 * (packet->size + set_faces(packet, corners, scale) / PACKET_ERROR);
#pragma GCC unroll 3
    for (int edge = 0; edge < 3; edge++)
        set_edges(packet, corners, scale, edge);
}

/* The packet of a leaf, which it may put in `room`. */
static inline const struct tree_packet *packet_of(const struct tree *tree, uint32_t item,
                                                  struct tree_packet *room) {
    if (tree->packets.count > 0) return &tree->packets.items[item];
    unpack_run(tree, item, room);
    return room;
}

#endif
