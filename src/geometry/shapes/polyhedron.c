#include "geometry/shapes/polyhedron.h"

#include "geometry/shapes/shape_type.h"
#include "geometry/shapes/wrap.h"

#include <stdio.h>

static void polyhedron_free(const salvo_allocator *allocator, struct polyhedron *solid) {
    array_free(allocator, &solid->points);
    array_free(allocator, &solid->corners);
    array_free(allocator, &solid->faces);
    array_free(allocator, &solid->edges);
    array_free(allocator, &solid->triangles);
    memory_free(allocator, solid, 1, sizeof *solid);
}

static void free_contents(salvo_shape *shape) {
    polyhedron_free(&shape->allocator, shape->as.polyhedron);
}

/* Each bit of a corner's number is an axis. */
static void box_corners(const salvo_shape *shape, vector corners[MAX_CORNERS]) {
    vector low = shape->as.polyhedron->low, high = vec_add(low, shape->as.polyhedron->size);
    for (int i = 0; i < 8; i++)
        corners[i] = vec(i & 1 ? high.x : low.x, i & 2 ? high.y : low.y, i & 4 ? high.z : low.z);
}

static double half_thickness(const salvo_shape *shape) {
    return shape->as.polyhedron->half_thickness;
}

/* The face whose plane the point is furthest above. The point is measured from `low`. */
static const struct polyhedron_face *highest_face(const struct polyhedron *solid, vector point,
                                                  double *height) {
    const struct polyhedron_face *highest = solid->faces.items;
    *height = -INFINITY;
    for (size_t i = 0; i < solid->faces.count; i++) {
        const struct polyhedron_face *face = &solid->faces.items[i];
        double above = vec_dot(point, face->normal) - face->offset;
        if (above <= *height) continue;
        *height = above;
        highest = face;
    }
    return highest;
}

static void separate_point(const salvo_shape *shape, const vector *point, struct separation *separation) {
    const struct polyhedron *solid = shape->as.polyhedron;
    double height;
    const struct polyhedron_face *face = highest_face(solid, vec_sub(*point, solid->low), &height);
    if (height > APART) {
        static const struct hull_topology lone = {.corner_count = 1};
        struct hull box = {.count = 8, .topology = &solid->box};
        box_corners(shape, box.corners);
        hull_separate(&(struct hull){1, &lone, {*point}}, &box, separation);
        /* Only an edge or a corner is further away than every plane. */
        if (separation->gap > height + 1e-14 * (1 + vec_largest_magnitude(*point) + shape->reach)) return;
    }
    set_separation(separation, *point, face->normal, height, true);
}

static bool is_face_normal(const salvo_shape *shape, vector normal) {
    const struct polyhedron *solid = shape->as.polyhedron;
    for (size_t i = 0; i < solid->faces.count; i++)
        if (vec_dot(solid->faces.items[i].normal, normal) > 1 - 1e-12) return true;
    return false;
}

static const float *triangles(const salvo_shape *shape, size_t *count) {
    *count = shape->as.polyhedron->faces.count;
    return shape->as.polyhedron->triangles.items;
}

static const struct shape_type hull_type = {.name = "hull",
                                            .kind = SHAPE_HULL,
                                            .public_type = SALVO_SHAPE_MESH,
                                            .corners = box_corners,
                                            .half_thickness = half_thickness,
                                            .separate_point = separate_point,
                                            .is_face_normal = is_face_normal,
                                            .triangles = triangles,
                                            .free_contents = free_contents};

/* What a build needs only while it runs. */
struct workspace {
    struct wrap_point *points;
    struct wrap_face *faces;
    size_t count;
    double spacing; /* Of the grid. */
};

/* Rounds the points to a grid whose spacing is a power of two, so that round numbers stay as they are. */
static void snap_points(struct polyhedron *solid, struct workspace *work) {
    const vector *points = solid->points.items;
    vector low = points[0], high = low;
    for (size_t i = 0; i < work->count; i++) {
        low = vec_min(low, points[i]);
        high = vec_max(high, points[i]);
    }
    int exponent;
    (void)frexp(greater(vec_largest_magnitude(vec_sub(high, low)), MIN_HALF_THICKNESS), &exponent);
    double spacing = work->spacing = ldexp(1, exponent - WRAP_BITS);
    vector first = vec(round(low.x / spacing), round(low.y / spacing), round(low.z / spacing));
    solid->low = vec_scale(first, spacing);
    for (size_t i = 0; i < work->count; i++)
        work->points[i] = (struct wrap_point){.x = (int64_t)(round(points[i].x / spacing) - first.x),
                                              .y = (int64_t)(round(points[i].y / spacing) - first.y),
                                              .z = (int64_t)(round(points[i].z / spacing) - first.z)};
}

/* Numbers a corner when it is first used. */
static uint16_t keep_corner(struct polyhedron *solid, struct wrap_point *point, double spacing) {
    if (point->number < 0) {
        point->number = (int)solid->corners.count;
        solid->corners.items[solid->corners.count++] =
            vec_scale(vec((double)point->x, (double)point->y, (double)point->z), spacing);
    }
    return (uint16_t)point->number;
}

static void keep_faces(struct polyhedron *solid, const struct workspace *work) {
    for (size_t i = 0; i < work->count; i++)
        work->points[i].number = -1;
    for (size_t i = 0; i < wrap_capacity(work->count); i++) {
        struct wrap_face *from = &work->faces[i];
        if (!from->is_live) continue;
        from->number = (int)solid->faces.count;
        struct polyhedron_face *face = &solid->faces.items[solid->faces.count++];
        for (int corner = 0; corner < 3; corner++) {
            face->corners[corner] = keep_corner(solid, &work->points[from->corners[corner]], work->spacing);
            vec_to_floats(vec_add(solid->low, solid->corners.items[face->corners[corner]]),
                          solid->triangles.items + solid->triangles.count);
            solid->triangles.count += 3;
        }
        face->normal = vec_unit_or(
            vec((double)from->normal[0], (double)from->normal[1], (double)from->normal[2]), vec_zero());
        face->offset = vec_dot(face->normal, solid->corners.items[face->corners[0]]);
    }
}

static void keep_edges(struct polyhedron *solid, const struct workspace *work) {
    for (size_t i = 0; i < wrap_capacity(work->count); i++) {
        const struct wrap_face *from = &work->faces[i];
        for (int edge = 0; from->is_live && edge < 3; edge++) {
            int own = from->number, other = work->faces[from->neighbours[edge]].number;
            const struct polyhedron_face *face = &solid->faces.items[own];
            if (other < own || vec_distance(face->normal, solid->faces.items[other].normal) < 1e-14) continue;
            solid->edges.items[solid->edges.count++] = (struct polyhedron_edge){
                {face->corners[edge], face->corners[(edge + 1) % 3]}, {(uint16_t)own, (uint16_t)other}};
        }
    }
}

/* The centre of mass is at least a quarter of the way in from any side. */
static double depth_of_centroid(const struct polyhedron *solid) {
    const vector *corners = solid->corners.items;
    vector moment = vec_zero();
    double volume = 0, height;
    for (size_t i = 0; i < solid->faces.count; i++) {
        const uint16_t *numbers = solid->faces.items[i].corners;
        vector a = vec_sub(corners[numbers[0]], corners[0]), b = vec_sub(corners[numbers[1]], corners[0]),
               c = vec_sub(corners[numbers[2]], corners[0]);
        double share = vec_dot(a, vec_cross(b, c));
        volume += share;
        moment = vec_add_scaled(moment, vec_add(a, vec_add(b, c)), share / 4);
    }
    if (!(volume > 0)) return 0;
    highest_face(solid, vec_add_scaled(corners[0], moment, 1 / volume), &height);
    return -height;
}

static salvo_shape measure(struct polyhedron *solid) {
    salvo_shape model = {.type = &hull_type, .as.polyhedron = solid, .can_fly = true};
    vector size = vec_zero();
    for (size_t i = 0; i < solid->corners.count; i++) {
        size = vec_max(size, solid->corners.items[i]);
        model.reach = greater(model.reach, vec_length(vec_add(solid->low, solid->corners.items[i])));
    }
    shape_set_bounds(&model, solid->low, vec_add(solid->low, size));
    /* The box's edges give the solid's axes, which a very short one would give roughly. */
    solid->size = vec_max(size, vec_all(vec_largest_magnitude(size) / 16));
    solid->box = (struct hull_topology){.corner_count = 8, .polyhedron = solid};
    solid->half_thickness = depth_of_centroid(solid);
    model.is_thin = solid->half_thickness < THIN_HALF_THICKNESS;
    return model;
}

static salvo_status build(const struct shape_maker *maker, struct polyhedron *solid, struct workspace *work,
                          salvo_shape **shape) {
    snap_points(solid, work);
    if (wrap_points(work->points, (int)work->count, work->faces)) {
        size_t faces = 0;
        for (size_t i = 0; i < wrap_capacity(work->count); i++)
            faces += work->faces[i].is_live;
        /* By Euler's formula. */
        if (!array_reserve(maker->allocator, &solid->corners, faces / 2 + 2) ||
            !array_reserve(maker->allocator, &solid->faces, faces) ||
            !array_reserve(maker->allocator, &solid->edges, faces / 2 * 3) ||
            !array_reserve(maker->allocator, &solid->triangles, 9 * faces))
            return error_out_of_memory(maker->error);
        keep_faces(solid, work);
        keep_edges(solid, work);
        salvo_shape model = measure(solid);
        /* Rounding to the grid gives points on a slanted plane a little depth. */
        if (solid->half_thickness >= greater(MIN_HALF_THICKNESS, 4 * work->spacing))
            return shape_new(maker, model, shape);
    }
    return error_set(maker->error, SALVO_ERROR_ARGUMENT,
                     "a hull's points must enclose a volume, but these are all in one plane or nearly so");
}

static salvo_status check_points(const struct shape_maker *maker, const vector *points, size_t count) {
    if (count < 4 || count > MAX_HULL_POINTS)
        return error_set(maker->error, count < 4 ? SALVO_ERROR_ARGUMENT : SALVO_ERROR_LIMIT,
                         "a hull must have from 4 to %d points, not %zu", MAX_HULL_POINTS, count);
    for (size_t i = 0; i < count; i++) {
        char name[48];
        (void)snprintf(name, sizeof name, "point %zu of the hull", i + 1);
        TRY(shape_check_vector(maker, name, points[i]));
    }
    return SALVO_OK;
}

salvo_status shape_hull(const struct shape_maker *maker, const vector *points, size_t count,
                        salvo_shape **shape) {
    TRY(check_points(maker, points, count));
    const salvo_allocator *allocator = maker->allocator;
    struct polyhedron *solid = memory_new(allocator, 1, sizeof *solid);
    if (!solid) return error_out_of_memory(maker->error);
    struct workspace work = {memory_new(allocator, count, sizeof *work.points),
                             memory_new(allocator, wrap_capacity(count), sizeof *work.faces), count, 0};
    salvo_status status;
    if (work.points && work.faces && array_reserve(allocator, &solid->points, count)) {
        for (size_t i = 0; i < count; i++)
            solid->points.items[solid->points.count++] = points[i];
        status = build(maker, solid, &work, shape);
    } else {
        status = error_out_of_memory(maker->error);
    }
    memory_free(allocator, work.points, count, sizeof *work.points);
    memory_free(allocator, work.faces, wrap_capacity(count), sizeof *work.faces);
    if (status != SALVO_OK) polyhedron_free(allocator, solid);
    return status;
}
