/* Works out the planes by which a walk sifts triangles. */
#include "geometry/bvh/tree_packet.h"

/* Rounding the normal is safe, because the offset is measured from the corners along the rounded one. */
static void set_edge(struct tree_packet *packet, size_t lane, size_t edge, const vector corners[3],
                     vector normal) {
    vector outwards = vec_cross(vec_sub(corners[(edge + 1) % 3], corners[edge]), normal);
    outwards = vec_scale(outwards, PACKET_UNIT / (vec_length(outwards) + 1e-300));
    int16_t rounded[] = {(int16_t)outwards.x, (int16_t)outwards.y, (int16_t)outwards.z};
    for (int axis = 0; axis < 3; axis++)
        packet->edge_normals[edge][axis][lane] = rounded[axis];
    outwards = vec(rounded[0], rounded[1], rounded[2]);
    packet->edge_offsets[edge][lane] = (float)greater(
        vec_dot(outwards, corners[0]), greater(vec_dot(outwards, corners[1]), vec_dot(outwards, corners[2])));
}

static void set_triangle(struct tree_packet *packet, size_t lane, const vector triangle[3]) {
    vector origin = vec_from_floats(packet->origin), corners[3];
    for (size_t i = 0; i < 3; i++)
        corners[i] = triangle[i];
    vector normal = vec_cross(vec_sub(corners[1], corners[0]), vec_sub(corners[2], corners[0]));
    normal = vec_scale(normal, 1 / vec_length(normal));
    for (size_t i = 0; i < 3; i++)
        corners[i] = vec_sub(corners[i], origin);
    packet->normals[0][lane] = (float)normal.x;
    packet->normals[1][lane] = (float)normal.y;
    packet->normals[2][lane] = (float)normal.z;
    packet->offsets[lane] = (float)vec_dot(normal, corners[0]);
    for (size_t edge = 0; edge < 3; edge++)
        set_edge(packet, lane, edge, corners, normal);
}

static void fill_packet(struct tree_packet *packet, const struct tree *tree, uint32_t run) {
    *packet = (struct tree_packet){.first = (uint32_t)run_first(run), .count = (uint32_t)run_count(run)};
    vector triangles[TREE_WIDTH][3];
    vector low = vec_all(INFINITY), high = vec_all(-INFINITY);
    for (size_t lane = 0; lane < packet->count; lane++) {
        uint32_t triangle = tree_triangle_at(tree, packet->first + (uint32_t)lane);
        for (size_t i = 0; i < 3; i++) {
            triangles[lane][i] = vec_from_floats(triangle_corner(&tree->triangles, triangle, i));
            low = vec_min(low, triangles[lane][i]);
            high = vec_max(high, triangles[lane][i]);
        }
    }
    vec_to_floats(vec_scale(vec_add(low, high), 0.5), packet->origin);
    vector origin = vec_from_floats(packet->origin);
    packet->size = (float)vec_taxicab_length(vec_max(vec_sub(high, origin), vec_sub(origin, low)));
    for (size_t lane = 0; lane < packet->count; lane++)
        set_triangle(packet, lane, triangles[lane]);
}

static bool is_run(uint32_t child) {
    return child & TREE_ITEM_BIT && child != TREE_NO_CHILD;
}

bool tree_pack_triangles(const salvo_allocator *allocator, struct tree *tree) {
    size_t runs = 0;
    for (size_t number = 0; number < tree->nodes.count; number++)
        for (size_t slot = 0; slot < TREE_WIDTH; slot++)
            runs += is_run(tree->nodes.items[number].children[slot]);
    if (!array_reserve(allocator, &tree->packets, runs)) return false;
    for (size_t number = 0; number < tree->nodes.count; number++) {
        struct tree_node *node = &tree->nodes.items[number];
        for (size_t slot = 0; slot < TREE_WIDTH; slot++) {
            if (!is_run(node->children[slot])) continue;
            fill_packet(&tree->packets.items[tree->packets.count], tree, node->children[slot]);
            node->children[slot] = (uint32_t)tree->packets.count++ | TREE_ITEM_BIT;
        }
    }
    return true;
}
