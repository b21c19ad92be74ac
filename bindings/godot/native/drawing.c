/* Projectiles as the buffer of a MultiMesh. */
#include "methods.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum {
    FLOATS_2D = 8,
    FLOATS_3D = 12
};

struct drawn {
    float position[3], rotation[4], previous_position[3], previous_rotation[4];
    salvo_prefab prefab;
};

/* All the nodes that draw in one frame share this. The earlier poses are worked out only for those that blend. */
static bool capture(struct call *call, bool needs_previous) {
    struct instance *self = call->self;
    if (self->is_drawn && (self->has_previous || !needs_previous)) return true;
    size_t count = salvo_world_projectile_count(self->world);
    if (count >= self->drawn_capacity) {
        size_t capacity = count + count / 2 + 1;
        struct drawn *larger = realloc(self->drawn, capacity * sizeof *larger);
        if (!larger) {
            call_fail(call, "out of memory");
            return false;
        }
        self->drawn = larger;
        self->drawn_capacity = capacity;
    }
    struct drawn *first = self->drawn;
    salvo_draw_def def = salvo_draw_def_default();
    def.capacity = self->drawn_capacity;
    def.prefabs = (salvo_draw_array){&first->prefab, sizeof *first};
    def.positions = (salvo_draw_array){first->position, sizeof *first};
    def.rotations = (salvo_draw_array){first->rotation, sizeof *first};
    if (needs_previous) {
        def.previous_positions = (salvo_draw_array){first->previous_position, sizeof *first};
        def.previous_rotations = (salvo_draw_array){first->previous_rotation, sizeof *first};
    }
    self->has_previous = needs_previous;
    self->is_drawn = call_check(call, salvo_world_draw(self->world, &def, &self->drawn_count));
    return self->is_drawn;
}

/* The rotation is left a little short of unit length, which the writers allow for. */
static void blend(const struct drawn *from, float weight, float *position, float *rotation) {
    float alignment = 0;
    for (int i = 0; i < 3; i++)
        position[i] = from->previous_position[i] + (from->position[i] - from->previous_position[i]) * weight;
    for (int i = 0; i < 4; i++)
        alignment += from->previous_rotation[i] * from->rotation[i];
    float earlier = alignment < 0 ? weight - 1 : 1 - weight;
    for (int i = 0; i < 4; i++)
        rotation[i] = from->previous_rotation[i] * earlier + from->rotation[i] * weight;
}

static void write_3d(float *out, const float *position, const float *rotation) {
    float x = rotation[0], y = rotation[1], z = rotation[2], w = rotation[3];
    float s = 2 / (x * x + y * y + z * z + w * w);
    out[0] = 1 - s * (y * y + z * z), out[1] = s * (x * y - z * w), out[2] = s * (x * z + y * w);
    out[4] = s * (x * y + z * w), out[5] = 1 - s * (x * x + z * z), out[6] = s * (y * z - x * w);
    out[8] = s * (x * z - y * w), out[9] = s * (y * z + x * w), out[10] = 1 - s * (x * x + y * y);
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

static bool is_among(salvo_prefab prefab, const salvo_prefab *prefabs, size_t count) {
    for (size_t i = 0; i < count; i++)
        if (prefabs[i] == prefab) return true;
    return count == 0;
}

/* Writes as many as the buffer holds, and returns how many there are. A scale of 0 asks for 3D. */
static void world_draw(struct call *call) {
    const variant *buffer = call_next(call);
    size_t prefab_count, count = 0;
    double weight = 1, scale = 0;
    expect_type(call, "buffer", buffer, TYPE(PACKED_FLOAT32_ARRAY));
    const salvo_prefab *prefabs = take_list(call, "prefabs", &type_prefab, &prefab_count);
    take(call, "weight", &type_double, &weight);
    take(call, "pixels_per_metre", &type_double, &scale);
    if (call_is_ready(call, NEEDS_WORLD) && capture(call, weight < 1)) {
        size_t stride = scale == 0 ? FLOATS_3D : FLOATS_2D, room = variant_count(buffer) / stride;
        float *out = room ? godot.packed_float32_array_operator_index(variant_inside(buffer), 0) : NULL;
        for (size_t i = 0; i < call->self->drawn_count; i++) {
            const struct drawn *drawn = &call->self->drawn[i];
            if (!is_among(drawn->prefab, prefabs, prefab_count) || count++ >= room) continue;
            float position[3], rotation[4];
            memcpy(position, drawn->position, sizeof position);
            memcpy(rotation, drawn->rotation, sizeof rotation);
            if (weight < 1) blend(drawn, (float)weight, position, rotation);
            if (scale == 0)
                write_3d(out, position, rotation);
            else
                write_2d(out, position, rotation, (float)scale);
            out += stride;
        }
    }
    call->result = variant_int((int64_t)count);
}

const struct method drawing_methods[] = {{"world_draw", world_draw}, {0}};
