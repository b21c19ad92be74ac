#include "geometry/shapes/compound.h"

#include "geometry/shapes/shape_type.h"

#include <stdio.h>

static void compound_free(const salvo_allocator *allocator, struct compound *compound) {
    for (size_t i = 0; i < compound->parts.count; i++)
        shape_release(compound->parts.items[i].shape);
    for (size_t i = 0; i < compound->given.count; i++)
        shape_release(compound->given.items[i].shape);
    array_free(allocator, &compound->parts);
    array_free(allocator, &compound->given);
    tree_free(allocator, &compound->tree);
    memory_free(allocator, compound, 1, sizeof *compound);
}

static void free_contents(salvo_shape *shape) {
    compound_free(&shape->allocator, shape->as.compound);
}

static const struct shape_type compound_type = {
    .name = "compound", .kind = SHAPE_COMPOUND, .free_contents = free_contents};

static salvo_status check_part(const struct shape_maker *maker, const salvo_compound_part *part,
                               size_t number) {
    char name[64];
    snprintf(name, sizeof name, "the position of part %zu", number);
    if (!part->shape) return error_set(maker->error, SALVO_ERROR_ARGUMENT, "part %zu has no shape", number);
    quaternion q = part->rotation;
    if (!(fabs(q.x) + fabs(q.y) + fabs(q.z) + fabs(q.w) <= MAX_MAGNITUDE))
        return error_set(maker->error, SALVO_ERROR_ARGUMENT,
                         "the rotation of part %zu must be finite, not (%g, %g, %g, %g)", number, q.x, q.y,
                         q.z, q.w);
    return shape_check_vector(maker, name, part->position);
}

static salvo_status count_flat_parts(const struct shape_maker *maker, const struct compound_part *parts,
                                     size_t count, size_t *flat_count) {
    for (size_t i = 0; i < count; i++) {
        *flat_count += parts[i].shape->kind == SHAPE_COMPOUND ? parts[i].shape->as.compound->parts.count : 1;
        if (*flat_count > MAX_COMPOUND_PARTS)
            return error_set(maker->error, SALVO_ERROR_LIMIT,
                             "a compound may have at most %d parts, counting those of compounds inside it",
                             MAX_COMPOUND_PARTS);
    }
    return SALVO_OK;
}

/* Adds either the planes in `part` or everything else in it. The caller has reserved the room. */
static void add_flattened(struct compound *compound, struct compound_part part, bool planes) {
    if (part.shape->kind != SHAPE_COMPOUND) {
        if ((part.shape->kind == SHAPE_PLANE) != planes) return;
        shape_retain(part.shape);
        compound->parts.items[compound->parts.count++] = part;
        return;
    }
    const struct compound *nested = part.shape->as.compound;
    for (size_t i = 0; i < nested->parts.count; i++) {
        struct compound_part inner = nested->parts.items[i];
        inner.pose.position = pose_to_world(&part.pose, inner.pose.position);
        inner.pose.rotation = quat_normalize(quat_multiply(part.pose.rotation, inner.pose.rotation));
        if (!inner.name) inner.name = part.name;
        if (!inner.material) inner.material = part.material;
        inner.given_part = part.given_part;
        add_flattened(compound, inner, planes);
    }
}

static void add_parts(struct compound *compound, bool planes) {
    for (size_t i = 0; i < compound->given.count; i++)
        add_flattened(compound, compound->given.items[i], planes);
}

/* Builds the tree over the parts so far, and measures them. */
static bool bound_parts(const salvo_allocator *allocator, struct compound *compound, salvo_shape *model) {
    size_t count = compound->parts.count;
    if (count == 0) return true;
    struct box *boxes = memory_new(allocator, count, sizeof *boxes);
    if (!boxes) return false;
    vector low = vec(INFINITY, INFINITY, INFINITY), high = vec_negate(low);
    for (size_t i = 0; i < count; i++) {
        const struct compound_part *part = &compound->parts.items[i];
        vector center = pose_to_world(&part->pose, part->shape->center);
        vector extent = shape_turned_extent(part->shape, part->pose.rotation);
        boxes[i] = box_around(vec_sub(center, extent), vec_add(center, extent), 0);
        low = vec_min(low, vec_sub(center, extent));
        high = vec_max(high, vec_add(center, extent));
        model->reach = greater(model->reach, vec_length(part->pose.position) + part->shape->reach);
    }
    shape_set_bounds(model, low, high);
    bool built = tree_build(allocator, &compound->tree, boxes, count);
    memory_free(allocator, boxes, count, sizeof *boxes);
    return built;
}

static bool holds_a_compound(const salvo_shape *shape) {
    for (size_t i = 0; shape->kind == SHAPE_COMPOUND && i < shape->as.compound->given.count; i++)
        if (shape->as.compound->given.items[i].shape->kind == SHAPE_COMPOUND) return true;
    return false;
}

static bool keep_given(const struct shape_maker *maker, struct compound *compound,
                       const struct compound_part *parts, size_t count) {
    if (!array_reserve(maker->allocator, &compound->given, count)) return false;
    for (size_t i = 0; i < count; i++) {
        struct compound_part part = parts[i];
        part.given_part = (uint32_t)i + 1;
        if (holds_a_compound(part.shape)) {
            const struct compound *nest = part.shape->as.compound;
            if (shape_compound_of_parts(maker, nest->parts.items, nest->parts.count, &part.shape) != SALVO_OK)
                return false;
        } else {
            shape_retain(part.shape);
        }
        compound->given.items[compound->given.count++] = part;
    }
    return true;
}

salvo_status shape_compound_of_parts(const struct shape_maker *maker, const struct compound_part *parts,
                                     size_t count, salvo_shape **shape) {
    size_t flat_count = 0;
    TRY(count_flat_parts(maker, parts, count, &flat_count));
    struct compound *compound = memory_new(maker->allocator, 1, sizeof *compound);
    if (!compound) return error_out_of_memory(maker->error);
    salvo_shape model = {.type = &compound_type, .as.compound = compound, .can_fly = true};
    for (size_t i = 0; i < count; i++) {
        model.can_fly &= parts[i].shape->can_fly;
        model.is_thin |= parts[i].shape->is_thin;
    }
    bool built = keep_given(maker, compound, parts, count) &&
                 array_reserve(maker->allocator, &compound->parts, flat_count);
    if (built) {
        add_parts(compound, false);
        built = bound_parts(maker->allocator, compound, &model);
        add_parts(compound, true);
    }
    if (compound->tree.item_count < flat_count) model.reach = INFINITY;
    salvo_status status = built ? shape_new(maker, model, shape) : error_out_of_memory(maker->error);
    if (status != SALVO_OK) compound_free(maker->allocator, compound);
    return status;
}

salvo_status shape_compound_with_materials(const struct shape_maker *maker, const salvo_compound_part *parts,
                                           const char *const *materials, size_t count, salvo_shape **shape) {
    if (count == 0 || !parts)
        return error_set(maker->error, SALVO_ERROR_ARGUMENT, "a compound must have at least one part");
    for (size_t i = 0; i < count; i++)
        TRY(check_part(maker, &parts[i], i + 1));
    struct compound_part *posed = memory_new(maker->allocator, count, sizeof *posed);
    bool has_memory = posed != NULL;
    for (size_t i = 0; has_memory && i < count; i++) {
        posed[i] = (struct compound_part){.shape = (salvo_shape *)parts[i].shape,
                                          .pose = {parts[i].position, quat_normalize(parts[i].rotation)}};
        has_memory =
            names_intern(maker->allocator, maker->names, parts[i].name, &posed[i].name) &&
            names_intern(maker->allocator, maker->names, materials ? materials[i] : NULL, &posed[i].material);
    }
    salvo_status status =
        has_memory ? shape_compound_of_parts(maker, posed, count, shape) : error_out_of_memory(maker->error);
    memory_free(maker->allocator, posed, count, sizeof *posed);
    return status;
}

salvo_status shape_compound(const struct shape_maker *maker, const salvo_compound_part *parts, size_t count,
                            salvo_shape **shape) {
    return shape_compound_with_materials(maker, parts, NULL, count, shape);
}
