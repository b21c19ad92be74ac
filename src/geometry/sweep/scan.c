#include "geometry/sweep/scan.h"

#include "base/compiler.h"
#include "geometry/shapes/heightfield_walk.h"
#include "geometry/shapes/mesh.h"

/* A walk through one mesh, heightfield or compound. */
struct shape_walk {
    struct scan *scan;
    const struct mover *mover;
    const salvo_shape *shape;
    struct primitive_label label;
    double radius; /* Of a ball that holds the mover. */
};

static double walk_limit(const struct shape_walk *walk) {
    const struct scan *scan = walk->scan;
    return scan->at_start ? greater(scan->limit, 0) + walk->radius : scan->limit;
}

/* The arc of the mover's middle, and how far any corner gets from it. */
static double bound_mover(const struct mover *mover, double duration, struct arc *middle) {
    const struct arc *first = &mover->corners[0], *last = &mover->corners[mover->count - 1];
    *middle = (struct arc){vec_scale(vec_add(first->position, last->position), 0.5),
                           vec_scale(vec_add(first->velocity, last->velocity), 0.5),
                           vec_scale(vec_add(first->acceleration, last->acceleration), 0.5)};
    double furthest = 0;
    for (int i = 0; i < mover->count; i++) {
        const struct arc *corner = &mover->corners[i];
        double drift = vec_distance(corner->velocity, middle->velocity) +
                       vec_distance(corner->acceleration, middle->acceleration) * duration / 2;
        furthest = greater(furthest, vec_distance(corner->position, middle->position) + drift * duration);
    }
    return furthest;
}

/* Sets the walk's radius, and gives the ball's arc, which it may put in `middle`. */
static inline const struct arc *bound_walk(struct shape_walk *walk, struct arc *middle) {
    walk->radius = walk->mover->radius + walk->scan->margin;
    if (walk->mover->count == 1) return &walk->mover->corners[0];
    walk->radius += bound_mover(walk->mover, walk->scan->at_start ? 0 : walk->scan->limit, middle);
    return middle;
}

static inline void start_walk(struct shape_walk *walk, const struct tree *tree, tree_visit *visit) {
    const struct scan *scan = walk->scan;
    struct arc middle;
    const struct arc *arc = bound_walk(walk, &middle);
    if (scan->at_start)
        scan->walker->near(tree, arc->position, walk_limit(walk), visit, walk);
    else
        scan->walker->along(tree, arc, scan->limit, walk->radius, visit, walk);
}

/* Whether the mover stays out of reach on one side of a plane, whose normal need not be a unit vector. */
static inline bool stays_clear(const struct scan *scan, const struct mover *mover, vector point,
                               vector normal) {
    double side = copysign(1, vec_dot(vec_sub(mover->corners[0].position, point), normal));
    double lowest = INFINITY, reach = mover->radius + scan->margin;
    for (int i = 0; i < mover->count; i++) {
        const struct arc *arc = &mover->corners[i];
        double height = side * vec_dot(vec_sub(arc->position, point), normal);
        if (!scan->at_start)
            height = lowest_height(height, side * vec_dot(arc->velocity, normal),
                                   side * vec_dot(arc->acceleration, normal), scan->limit);
        lowest = lesser(lowest, height);
    }
    if (scan->at_start) reach += greater(scan->limit, 0);
    return lowest * fabs(lowest) > reach * reach * vec_dot(normal, normal);
}

ALWAYS_INLINE static inline double visit_corners(const struct shape_walk *walk, uint32_t item, vector a,
                                                 vector b, vector c) {
    vector normal = vec_cross(vec_sub(b, a), vec_sub(c, a));
    /* The tree has sifted a moving ball's triangles already, and its exact test begins with this same one. */
    bool is_sifted = walk->mover->count == 1 && !walk->scan->at_start && walk->shape->kind == SHAPE_MESH;
    if (is_sifted || !stays_clear(walk->scan, walk->mover, a, normal)) {
        struct primitive primitive = {
            SHAPE_MESH, 0, NULL, a, b, c, vec_scale(normal, 1 / vec_length(normal))};
        struct primitive_label label = {walk->label.part, walk->shape, walk->label.rank | item};
        walk->scan->visit(walk->scan, walk->mover, &primitive, &label);
    }
    return walk_limit(walk);
}

static double visit_triangle(void *context, uint32_t item) {
    const struct shape_walk *walk = context;
    const struct mesh *mesh = walk->shape->as.mesh;
    return visit_corners(walk, item, vec_from_floats(mesh_corner(mesh, item, 0)),
                         vec_from_floats(mesh_corner(mesh, item, 1)),
                         vec_from_floats(mesh_corner(mesh, item, 2)));
}

static double visit_ground(void *context, uint32_t item) {
    const struct shape_walk *walk = context;
    vector corners[3];
    heightfield_triangle(&walk->shape->as.heightfield->def, item, corners);
    return visit_corners(walk, item, corners[0], corners[1], corners[2]);
}

static void scan_heightfield(struct shape_walk *walk) {
    const struct scan *scan = walk->scan;
    const struct heightfield *field = walk->shape->as.heightfield;
    struct arc middle;
    const struct arc *arc = bound_walk(walk, &middle);
    if (scan->only_triangle != EVERY_TRIANGLE)
        visit_ground(walk, scan->only_triangle);
    else if (scan->at_start)
        heightfield_walk_near(field, arc->position, walk_limit(walk), visit_ground, walk);
    else
        heightfield_walk_along(field, arc, scan->limit, walk->radius, visit_ground, walk);
}

static inline void scan_simple_shape(struct shape_walk *walk) {
    if (walk->shape->kind == SHAPE_MESH) {
        if (walk->scan->only_triangle == EVERY_TRIANGLE)
            start_walk(walk, &walk->shape->as.mesh->tree, visit_triangle);
        else
            visit_triangle(walk, walk->scan->only_triangle);
        return;
    }
    if (walk->shape->kind == SHAPE_HEIGHTFIELD) {
        scan_heightfield(walk);
        return;
    }
    struct primitive primitive;
    primitive_of_shape(walk->shape, &primitive);
    walk->scan->visit(walk->scan, walk->mover, &primitive, &walk->label);
}

static double visit_part(void *context, uint32_t item) {
    const struct shape_walk *outer = context;
    const struct compound_part *part = &outer->shape->as.compound->parts.items[item];
    struct mover mover;
    mover.count = outer->mover->count;
    mover.topology = outer->mover->topology;
    mover.radius = outer->mover->radius;
    mover.half_thickness = outer->mover->half_thickness;
    int i = 0;
    do {
        struct arc arc = outer->mover->corners[i];
        arc.position = vec_sub(arc.position, part->pose.position);
        mover.corners[i] = quat_is_identity(part->pose.rotation)
                               ? arc
                               : arc_rotated(&arc, quat_inverse(part->pose.rotation));
    } while (++i < mover.count);
    struct shape_walk inner = {
        outer->scan, &mover, part->shape, {part, NULL, outer->label.rank | (uint64_t)item << 32}, 0};
    scan_simple_shape(&inner);
    return walk_limit(outer);
}

void scan_shape(struct scan *scan, const struct mover *mover, uint64_t rank, const salvo_shape *shape) {
    struct shape_walk walk = {scan, mover, shape, {NULL, NULL, rank << 48}, 0};
    if (shape->kind != SHAPE_COMPOUND) {
        scan_simple_shape(&walk);
        return;
    }
    const struct compound *compound = shape->as.compound;
    for (size_t plane = compound->tree.item_count; plane < compound->parts.count; plane++)
        visit_part(&walk, (uint32_t)plane);
    start_walk(&walk, &compound->tree, visit_part);
}

static inline void place_contact(const struct pose *pose, struct contact *contact) {
    if (!quat_is_identity(pose->rotation)) {
        contact->point = quat_rotate(pose->rotation, contact->point);
        contact->normal = quat_rotate(pose->rotation, contact->normal);
    }
    contact->point = vec_add(contact->point, pose->position);
}

static void name_triangle(const salvo_shape *surface, uint32_t item, struct contact *contact) {
    if (surface->kind == SHAPE_HEIGHTFIELD) {
        const struct heightfield *field = surface->as.heightfield;
        contact->triangle = item + 1;
        if (field->def.cells) contact->material = field->materials[field->def.cells[item / 2]];
        return;
    }
    const struct mesh *mesh = surface->as.mesh;
    contact->triangle = mesh->origins[item] + 1;
    if (mesh->materials) contact->material = mesh->materials[item];
}

void contact_from_separation(const struct separation *separation, const struct primitive_label *label,
                             const struct pose *pose, struct contact *contact) {
    contact->point = separation->point;
    /* Adding zero turns -0, which would be printed, into 0. */
    contact->normal = vec_add(separation->normal, vec_zero());
    contact->gap = separation->gap;
    contact->part = label->part ? label->part->name : 0;
    contact->given_part = label->part ? label->part->given_part : 0;
    contact->material = contact->triangle = 0;
    if (label->surface) name_triangle(label->surface, (uint32_t)label->rank, contact);
    if (label->part && !contact->material) contact->material = label->part->material;
    if (label->part) place_contact(&label->part->pose, contact);
    place_contact(pose, contact);
}
