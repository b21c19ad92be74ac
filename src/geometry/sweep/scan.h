/* Finds the primitives of a shape that a mover may reach. */
#ifndef SALVO_GEOMETRY_SWEEP_SCAN_H
#define SALVO_GEOMETRY_SWEEP_SCAN_H

#include "geometry/shapes/compound.h"
#include "geometry/sweep/advance.h"
#include "geometry/sweep/probe.h"

/* Which primitive of a shape it is. */
struct primitive_label {
    const struct compound_part *part; /* NULL outside a compound. */
    const salvo_shape *surface;       /* What it is a triangle of, or NULL. */
    uint64_t rank;                    /* Breaks ties: the probe's part, the shape's part, the triangle. */
};

static inline bool is_nearer(double gap, uint64_t rank, double other_gap, uint64_t other_rank) {
    return gap != other_gap ? gap < other_gap : rank < other_rank;
}

struct scan;

/* The mover and the primitive are in the part's frame. It may lower the scan's limit. */
typedef void scan_visit(struct scan *scan, const struct mover *mover, const struct primitive *primitive,
                        const struct primitive_label *label);

/* Each search embeds this as its first member, so that `visit` can cast back to the search. Which primitives
 * it visits beyond those in reach, and in what order, depends on the walker. */
struct scan {
    const struct tree_walker *walker;
    scan_visit *visit;
    bool at_start; /* Whether `limit` is a gap at time 0, rather than a time. */
    double limit;
    double margin; /* More than any gap that counts as touching. */
    uint32_t only_triangle;
};

#define EVERY_TRIANGLE UINT32_MAX

/* The mover is in the shape's frame. */
void scan_shape(struct scan *scan, const struct mover *mover, uint64_t rank, const salvo_shape *shape);

/* All of a contact but its time and whether it started inside, for a shape with this pose. */
void contact_from_separation(const struct separation *separation, const struct primitive_label *label,
                             const struct pose *pose, struct contact *contact);

#endif
