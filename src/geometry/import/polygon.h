/* Cuts polygons into triangles that cover them and no more. */
#ifndef SALVO_GEOMETRY_IMPORT_POLYGON_H
#define SALVO_GEOMETRY_IMPORT_POLYGON_H

#include "base/memory.h"

/* The time grows with corners times concave corners, which this keeps to about a second. */
#define POLYGON_MAX_CORNERS 20000

/* Working space that is kept from one polygon to the next. All zeros is ready for use. */
struct polygon_scratch {
    ARRAY(struct polygon_corner) corners;
    ARRAY(uint32_t) queue, blockers;
};

/* `corners` holds 3 to POLYGON_MAX_CORNERS indices into `vertices`, which has three floats each. The outline
 * may be concave or bent, repeat a point, and reach its holes along bridges. One that crosses itself has no
 * right answer, but gets one. `triangles` needs room for 3 * (corner_count - 2) indices, which keep the
 * outline's winding; triangles without area are left out. False if memory runs out. */
bool polygon_triangulate(const salvo_allocator *allocator, struct polygon_scratch *scratch,
                         const float *vertices, const uint32_t *corners, uint32_t corner_count,
                         uint32_t *triangles, size_t *triangle_count);
void polygon_scratch_free(const salvo_allocator *allocator, struct polygon_scratch *scratch);

#endif
