/* Shapes and poses from Godot's packed arrays, and the ends of shapes and snapshots. */
#include "methods.h"

static float *take_floats(struct call *call, const char *name, size_t *count) {
    const variant *array = call_next(call);
    *count = expect_type(call, name, array, TYPE(PACKED_FLOAT32_ARRAY)) ? variant_count(array) : 0;
    return *count ? godot.packed_float32_array_operator_index(variant_inside(array), 0) : NULL;
}

/* Three corners a triangle, as Mesh.get_faces gives them. */
static void shape_mesh(struct call *call) {
    const variant *faces = call_next(call);
    size_t count = expect_type(call, "faces", faces, TYPE(PACKED_VECTOR3_ARRAY)) ? variant_count(faces) : 0;
    if (count == 0 || count % 3 != 0 || count > UINT32_MAX)
        call_fail(call, "faces must have three corners for each triangle, got %zu", count);
    uint32_t *indices = call_allocate(call, count, sizeof *indices);
    salvo_shape *shape = NULL;
    if (call_is_ready(call, NEEDS_ENGINE)) {
        for (size_t i = 0; i < count; i++)
            indices[i] = (uint32_t)i;
        const float *corners = godot.packed_vector3_array_operator_index(variant_inside(faces), 0);
        call_check(call, salvo_shape_mesh(call->self->engine, corners, count, indices, count / 3, &shape));
    }
    call->result = variant_int(handle_add(call, &type_shape, shape));
}

static void shape_heightfield(struct call *call) {
    size_t count, cell_count;
    const float *heights = take_floats(call, "heights", &count);
    salvo_heightfield_def def;
    take(call, "def", &type_heightfield_def, &def);
    def.heights = heights;
    def.cells = take_list(call, "cells", &type_void, &cell_count);
    if (def.columns == 0 || count % def.columns != 0 || count / def.columns != def.rows)
        call_fail(call, "%zu heights do not fill %zu columns and %zu rows", count, def.columns, def.rows);
    if (def.cells && cell_count != (def.columns - 1) * (def.rows - 1))
        call_fail(call, "there must be %zu cells, got %zu", (def.columns - 1) * (def.rows - 1), cell_count);
    salvo_shape *shape = NULL;
    if (call_is_ready(call, NEEDS_ENGINE))
        call_check(call, salvo_shape_heightfield(call->self->engine, &def, &shape));
    call->result = variant_int(handle_add(call, &type_shape, shape));
}

/* Seven floats a part: a position and a quaternion. */
static void body_pose(struct call *call) {
    enum {
        FLOATS = 7
    };
    salvo_id body = 0;
    size_t count;
    salvo_pose_def def = salvo_pose_def_default();
    take(call, "body", &type_uint64_t, &body);
    def.positions = take_floats(call, "parts", &count);
    take(call, "teleport", &type_bool, &def.teleport);
    if (count == 0 || count % FLOATS != 0)
        call_fail(call, "parts must have 7 numbers each, got %zu in all", count);
    if (call_is_ready(call, NEEDS_WORLD)) {
        def.count = count / FLOATS;
        def.rotations = def.positions + 3;
        def.position_stride = def.rotation_stride = FLOATS * sizeof(float);
        call_check(call, salvo_body_pose(call->self->world, body, &def));
    }
    call->result = variant_bool(!call->problem);
}

static struct handle *take_handle(struct call *call, const struct type *type) {
    int64_t number = 0;
    take(call, type->name, &type_uint64_t, &number);
    struct handle *handle = handle_find(call->self, type, number);
    if (!handle) call_fail(call, "that is not a live %s of this engine", type->name);
    return call_is_ready(call, NEEDS_ENGINE) ? handle : NULL;
}

static void shape_release(struct call *call) {
    struct handle *handle = take_handle(call, &type_shape);
    if (!handle) return;
    salvo_shape_release(handle->pointer);
    handle_remove(call->self, handle);
}

static void snapshot_destroy(struct call *call) {
    struct handle *handle = take_handle(call, &type_snapshot);
    if (!handle) return;
    salvo_snapshot_destroy(handle->pointer);
    handle_remove(call->self, handle);
}

/* Given a snapshot, it reuses that one. */
static void world_snapshot(struct call *call) {
    const variant *given = call_next(call);
    void *old = NULL;
    read_variant(call, "snapshot", &type_snapshot, given, (void *)&old);
    salvo_snapshot *snapshot = old;
    if (!call_is_ready(call, NEEDS_WORLD) ||
        !call_check(call, salvo_world_snapshot(call->self->world, &snapshot)))
        call->result = variant_int(0);
    else
        call->result = old ? variant_copy(given) : variant_int(handle_add(call, &type_snapshot, snapshot));
}

const struct method body_methods[] = {
    {"shape_mesh", shape_mesh},
    {"shape_heightfield", shape_heightfield},
    {"shape_release", shape_release},
    {"body_pose", body_pose},
    {"world_snapshot", world_snapshot},
    {"snapshot_destroy", snapshot_destroy},
    {0},
};
