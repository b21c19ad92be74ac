/* Rules out most of a packet's triangles in floats, without a branch, and never one that is in reach. It is
 * part of tree_walk_lanes.h, and needs the same definitions. */
#include "geometry/bvh/tree_packet.h"

/* Keeps products finite. */
#define SIEVE_MAX 1e25F

/* The three axes in one register, with a zero after them. */
typedef float axes __attribute__((vector_size(16)));
typedef int32_t axes_bits __attribute__((vector_size(16)));

/* A ball at position + velocity * fraction + bend * fraction^2. */
struct sieve {
    vector position;
    axes velocity, bend;
    float radius, travel_error;
    bool is_straight;
    unsigned forced; /* All ones if the numbers are too large to test. */
};

static inline lanes lanes_of(float value) {
    return value - (lanes){0};
}

static inline lanes lanes_abs(lanes values) {
    return lanes_max(values, -values);
}

static inline axes axes_of(vector v) {
    return (axes){(float)v.x, (float)v.y, (float)v.z, 0};
}

static inline axes axes_abs(axes values) {
    return (axes)((axes_bits)values & INT32_MAX);
}

static inline float axes_sum(axes values) {
    return values[0] + values[1] + values[2];
}

static inline void sieve_along(struct sieve *sieve, const struct arc *arc, double duration, double radius) {
    sieve->position = arc->position;
    sieve->velocity = axes_of(vec_scale(arc->velocity, duration));
    sieve->bend = axes_of(vec_scale(arc->acceleration, duration * duration / 2));
    sieve->is_straight = axes_sum(axes_abs(sieve->bend)) == 0;
    sieve->radius = (float)radius;
    float travel = axes_sum(axes_abs(sieve->velocity) + axes_abs(sieve->bend));
    sieve->travel_error = PACKET_ERROR * travel;
    sieve->forced = travel + sieve->radius < SIEVE_MAX ? 0 : ~0U;
}

/* Sets the start relative to the packet, and gives the radius with room for the error in that. */
static inline float enter_packet(const struct sieve *sieve, const struct tree_packet *packet, float radius,
                                 axes *start) {
    *start = axes_of(vec_sub(sieve->position, vec_from_floats(packet->origin)));
    return radius + PACKET_ERROR * (axes_sum(axes_abs(*start)) + (packet->size + radius));
}

static inline lanes along_normals(const struct tree_packet *packet, int first, axes v) {
    return lanes_load(packet->normals[0] + first) * v[0] + lanes_load(packet->normals[1] + first) * v[1] +
           lanes_load(packet->normals[2] + first) * v[2];
}

/* In PACKET_UNITs. */
static inline lanes beyond_edge(const struct tree_packet *packet, int first, int edge, const lanes point[3]) {
    const int16_t(*normals)[TREE_WIDTH] = packet->edge_normals[edge];
    return (lanes_from_shorts(normals[0] + first) * point[0] +
            lanes_from_shorts(normals[1] + first) * point[1]) +
           (lanes_from_shorts(normals[2] + first) * point[2] -
            lanes_load(packet->edge_offsets[edge] + first));
}

__attribute__((always_inline)) static inline unsigned
sift_near(const struct sieve *sieve, const struct tree_packet *packet, int first, float distance) {
    axes start;
    float reach = enter_packet(sieve, packet, distance, &start);
    lanes point[] = {lanes_of(start[0]), lanes_of(start[1]), lanes_of(start[2])};
    lanes height = along_normals(packet, first, start) - lanes_load(packet->offsets + first);
    lanes beyond =
        lanes_max(beyond_edge(packet, first, 0, point),
                  lanes_max(beyond_edge(packet, first, 1, point), beyond_edge(packet, first, 2, point)));
    return lanes_at_most(lanes_max(lanes_abs(height), beyond * (1.0F / PACKET_UNIT)), lanes_of(reach));
}

/* The same as sift_along, for a ball that goes straight. */
__attribute__((always_inline)) static inline unsigned
sift_straight(const struct sieve *sieve, const struct tree_packet *packet, int first, float limit) {
    axes start;
    float reach = enter_packet(sieve, packet, sieve->radius, &start) + sieve->travel_error;
    lanes depth = lanes_load(packet->offsets + first) - along_normals(packet, first, start);
    lanes per_slope = 1 / along_normals(packet, first, sieve->velocity);
    lanes one = (depth - reach) * per_slope, other = (depth + reach) * per_slope;
    lanes enter = lanes_max(lanes_min(one, other), lanes_of(0)),
          leave = lanes_min(lanes_max(one, other), lanes_of(limit));
    lanes entry[3], exit[3];
#pragma GCC unroll 3
    for (int axis = 0; axis < 3; axis++) {
        entry[axis] = start[axis] + sieve->velocity[axis] * enter;
        exit[axis] = start[axis] + sieve->velocity[axis] * leave;
    }
    unsigned reached = lanes_at_most(enter, leave);
#pragma GCC unroll 3
    for (int edge = 0; edge < 3; edge++)
        reached &= lanes_at_most(
            lanes_min(beyond_edge(packet, first, edge, entry), beyond_edge(packet, first, edge, exit)),
            lanes_of(reach * (float)PACKET_UNIT));
    return reached;
}

/* Finds when the ball is near each triangle's plane, and whether it is beyond one edge for all that time. */
__attribute__((always_inline)) static inline unsigned
sift_along(const struct sieve *sieve, const struct tree_packet *packet, int first, float limit) {
    axes start;
    float start_reach = enter_packet(sieve, packet, sieve->radius, &start);
    float reach = start_reach + sieve->travel_error;
    lanes height = along_normals(packet, first, start) - lanes_load(packet->offsets + first);
    lanes rate = along_normals(packet, first, sieve->velocity),
          bend = along_normals(packet, first, sieve->bend);

    /* An arc lies between its control points. This rules out the surface that a bounce has just left. */
    lanes slope = rate + bend * limit, control = height + rate * (limit / 2), end = height + slope * limit;
    lanes above = lanes_min(height - start_reach, lanes_min(control, end) - reach);
    lanes below = lanes_max(height + start_reach, lanes_max(control, end) + reach);
    unsigned reached = lanes_at_most(lanes_max(above, -below), lanes_of(0));

    lanes half_sag = bend * (limit * limit / 8), width = lanes_abs(half_sag) + reach;
    lanes per_slope = 1 / slope, middle = half_sag - height;
    lanes one = (middle - width) * per_slope, other = (middle + width) * per_slope;
    lanes enter = lanes_max(lanes_min(one, other), lanes_of(0)),
          leave = lanes_min(lanes_max(one, other), lanes_of(limit));

    lanes entry[3], exit[3];
#pragma GCC unroll 3
    for (int axis = 0; axis < 3; axis++) {
        entry[axis] = start[axis] + (sieve->velocity[axis] + sieve->bend[axis] * enter) * enter;
        exit[axis] = start[axis] + (sieve->velocity[axis] + sieve->bend[axis] * leave) * leave;
    }
    float bulge = axes_sum(axes_abs(sieve->bend)) / 4;
    lanes room = (reach + bulge * (leave - enter) * (leave - enter)) * (float)PACKET_UNIT;
#pragma GCC unroll 3
    for (int edge = 0; edge < 3; edge++)
        reached &= lanes_at_most(
            lanes_min(beyond_edge(packet, first, edge, entry), beyond_edge(packet, first, edge, exit)), room);
    return reached & lanes_at_most(enter, leave);
}
