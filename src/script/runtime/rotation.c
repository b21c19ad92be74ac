#include "script/runtime/rotation.h"

#include "script/runtime/value_type.h"
#include "script/runtime/vector.h"

#include <string.h>

static const struct value_type rotation_type;

void push_rotation(lua_State *L, quaternion value) {
    memcpy(value_new(L, &rotation_type), &value, sizeof value);
    value_push_metatable(L, &rotation_type);
    lua_setmetatable(L, -2);
}

const quaternion *test_rotation(lua_State *L, int index) {
    return (const quaternion *)value_test(L, index, &rotation_type);
}

static bool read_fields(lua_State *L, int index, double fields[4]) {
    const quaternion *own = test_rotation(L, index);
    if (own) memcpy(fields, own, sizeof *own);
    return own || value_read_table(L, index, fields) == 4;
}

quaternion check_rotation(lua_State *L, int index, const char *name) {
    double q[4] = {0}, largest = 0, square = 0;
    if (!read_fields(L, index, q))
        value_type_error(L, index, name, "a rotation ({x, y, z, w}, salvo.axisAngle or salvo.lookRotation)");
    for (int i = 0; i < 4; i++) {
        if (!isfinite(q[i])) luaL_error(L, "%s must be finite, got %s", name, value_text(L, "", q, 4));
        largest = greater(largest, fabs(q[i]));
        square += q[i] * q[i];
    }
    if (largest == 0) luaL_error(L, "%s must not be all zeros; the identity is {0, 0, 0, 1}", name);
    /* One that is already of unit length keeps its bits, so that it reads back equal. */
    if (fabs(square - 1) < 1e-14) return (quaternion){q[0], q[1], q[2], q[3]};
    return quat_normalize((quaternion){q[0] / largest, q[1] / largest, q[2] / largest, q[3] / largest});
}

static int axis_angle(lua_State *L) {
    vector axis = value_check_direction(L, 1, "axisAngle: axis");
    push_rotation(L, quat_axis_angle(axis, value_check_angle(L, 2, "axisAngle: degrees")));
    return 1;
}

static int look_rotation(lua_State *L) {
    vector forward = value_check_direction(L, 1, "lookRotation: forward");
    vector up = lua_isnoneornil(L, 2) ? vec(0, 1, 0) : value_check_direction(L, 2, "lookRotation: up");
    push_rotation(L, quat_look(forward, up));
    return 1;
}

static int multiply(lua_State *L) {
    bool ours = test_vector(L, 2) || test_rotation(L, 2);
    if (!ours && value_defer(L, "__mul")) return 1;
    quaternion left = check_rotation(L, 1, "the left side of * rotation");
    vector v;
    double fields[4];
    if (to_vector(L, 2, &v)) {
        push_vector(L, quat_rotate(left, v));
    } else if (read_fields(L, 2, fields)) {
        push_rotation(L, quat_multiply(left, check_rotation(L, 2, "the right side of rotation *")));
    } else {
        return value_type_error(L, 2, "the right side of rotation *", "a rotation or a vector");
    }
    return 1;
}

static int read_field(lua_State *L) {
    return value_index(L, &rotation_type);
}

static quaternion self(lua_State *L) {
    const quaternion *own = test_rotation(L, 1);
    if (own) return *own;
    value_type_error(L, 1, "self", "a rotation (call methods with a colon, as in r:forward())");
    return quat_identity();
}

static int method_inverse(lua_State *L) {
    push_rotation(L, quat_inverse(self(L)));
    return 1;
}

static int method_forward(lua_State *L) {
    push_vector(L, quat_forward(self(L)));
    return 1;
}

static int method_up(lua_State *L) {
    push_vector(L, quat_rotate(self(L), vec(0, 1, 0)));
    return 1;
}

static int method_right(lua_State *L) {
    push_vector(L, quat_rotate(self(L), vec(1, 0, 0)));
    return 1;
}

static int method_unpack(lua_State *L) {
    quaternion q = self(L);
    lua_pushnumber(L, q.x);
    lua_pushnumber(L, q.y);
    lua_pushnumber(L, q.z);
    lua_pushnumber(L, q.w);
    return 4;
}

static const luaL_Reg metamethods[] = {{"__index", read_field}, {"__mul", multiply}, {NULL, NULL}};

static const luaL_Reg methods[] = {
    {"inverse", method_inverse}, {"forward", method_forward}, {"up", method_up},
    {"right", method_right},     {"unpack", method_unpack},   {NULL, NULL},
};

static const struct value_type rotation_type = {"rotation", "x, y, z, w", 4, metamethods, methods};

void open_rotations(lua_State *L) {
    static const luaL_Reg functions[] = {
        {"axisAngle", axis_angle}, {"lookRotation", look_rotation}, {NULL, NULL}};
    luaL_setfuncs(L, functions, 0);
}
