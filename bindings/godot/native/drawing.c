/* Projectiles as the buffer of a MultiMesh. */
#include "methods.h"

#include <math.h>
#include <stdlib.h>

enum {
    FLOATS_2D = 8,
    FLOATS_3D = 12
};

struct drawn {
    float position[3], rotation[4];
};

/* Fills the object's own array, and returns how many are in it. A prefab of 0 stands for all. */
static size_t capture(struct call *call, salvo_prefab prefab, double alpha) {
    struct instance *self = call->self;
    size_t count = salvo_world_projectile_count(self->world);
    if (count >= self->drawn_capacity) {
        size_t capacity = count + count / 2 + 1;
        struct drawn *larger = realloc(self->drawn, capacity * sizeof *larger);
        if (!larger) {
            call_fail(call, "out of memory");
            return 0;
        }
        self->drawn = larger;
        self->drawn_capacity = capacity;
    }
    salvo_draw_def def = salvo_draw_def_default();
    def.capacity = self->drawn_capacity;
    def.positions = (salvo_draw_array){self->drawn->position, sizeof *self->drawn};
    def.rotations = (salvo_draw_array){self->drawn->rotation, sizeof *self->drawn};
    def.alpha = alpha;
    def.only = prefab;
    return call_check(call, salvo_world_draw(self->world, &def, &count)) ? count : 0;
}

static void write_3d(float *out, const float *position, const float *rotation) {
    float x = rotation[0], y = rotation[1], z = rotation[2], w = rotation[3];
    out[0] = 1 - 2 * (y * y + z * z), out[1] = 2 * (x * y - z * w), out[2] = 2 * (x * z + y * w);
    out[4] = 2 * (x * y + z * w), out[5] = 1 - 2 * (x * x + z * z), out[6] = 2 * (y * z - x * w);
    out[8] = 2 * (x * z - y * w), out[9] = 2 * (y * z + x * w), out[10] = 1 - 2 * (x * x + y * y);
    out[3] = position[0], out[7] = position[1], out[11] = position[2];
}

/* A sprite's +x points where the projectile's -z does, and a canvas has +y down. */
static void write_2d(float *out, const float *position, const float *rotation, float pixels_per_metre) {
    float x = rotation[0], y = rotation[1], z = rotation[2], w = rotation[3];
    float right = -(x * z + y * w), down = y * z - x * w, length = sqrtf(right * right + down * down);
    float cosine = length > 0 ? right / length : 1, sine = length > 0 ? down / length : 0;
    out[0] = cosine, out[1] = -sine, out[2] = 0, out[3] = position[0] * pixels_per_metre;
    out[4] = sine, out[5] = cosine, out[6] = 0, out[7] = -position[1] * pixels_per_metre;
}

/* Writes as many as the buffer holds, and returns how many there are. A scale of 0 asks for 3D. */
static void world_draw(struct call *call) {
    const variant *buffer = call_next(call);
    size_t prefab_count, total = 0;
    double alpha = 1, scale = 0;
    expect_type(call, "buffer", buffer, TYPE(PACKED_FLOAT32_ARRAY));
    const salvo_prefab *prefabs = take_list(call, "prefabs", &type_prefab, &prefab_count);
    take(call, "alpha", &type_double, &alpha);
    take(call, "pixels_per_metre", &type_double, &scale);
    size_t passes = prefab_count > 0 ? prefab_count : 1, stride = scale == 0 ? FLOATS_3D : FLOATS_2D;
    size_t room = call_is_ready(call, NEEDS_WORLD) ? variant_count(buffer) / stride : 0;
    float *out = room ? godot.packed_float32_array_operator_index(variant_inside(buffer), 0) : NULL;
    for (size_t pass = 0; pass < passes && !call->problem; pass++) {
        size_t count = capture(call, prefab_count > 0 ? prefabs[pass] : 0, alpha);
        const struct drawn *drawn = call->self->drawn;
        for (size_t i = 0; i < count && total + i < room; i++, out += stride) {
            if (scale == 0)
                write_3d(out, drawn[i].position, drawn[i].rotation);
            else
                write_2d(out, drawn[i].position, drawn[i].rotation, (float)scale);
        }
        total += count;
    }
    call->result = variant_int((int64_t)total);
}

const struct method drawing_methods[] = {{"world_draw", world_draw}, {0}};
