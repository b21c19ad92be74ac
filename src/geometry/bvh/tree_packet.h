/* The leaves of a tree of triangles. */
#ifndef SALVO_GEOMETRY_BVH_TREE_PACKET_H
#define SALVO_GEOMETRY_BVH_TREE_PACKET_H

#include "geometry/bvh/tree_node.h"

/* Edge normals are stored as 16-bit integers, scaled to at most this length. */
#define PACKET_UNIT 32767

/* Covers rounding to floats and the operations of a test, relative to the sum of the numbers in it. */
#define PACKET_ERROR 0x1p-20F

/* In a tree of triangles a node's items are packets: the planes that bound up to eight triangles, which a
 * walk tests all at once. A triangle is within the packet's rounding of its own plane, and behind those of
 * its edges. */
struct tree_packet {
    float origin[3]; /* The planes are relative to it. */
    float size;      /* No corner is further from the origin. */
    uint32_t first, count;
    float normals[3][TREE_WIDTH], offsets[TREE_WIDTH];
    int16_t edge_normals[3][3][TREE_WIDTH];
    float edge_offsets[3][TREE_WIDTH];
};

/* Makes every packet of a tree of triangles, which otherwise each walk must. That is quicker, and takes over
 * 50 bytes a triangle. They must all have an area. False if memory runs out. */
bool tree_pack_triangles(const salvo_allocator *allocator, struct tree *tree);

#endif
