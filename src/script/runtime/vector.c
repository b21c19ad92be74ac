#include "script/runtime/vector.h"

#include "geometry/math/elementary.h"
#include "script/runtime/rotation.h"
#include "script/runtime/value_type.h"

#include <string.h>

#define VECTOR_FORMS "a vector (a vec3, {x, y, z} or {x, y})"

static const struct value_type vector_type;

/* ---- Between C and Lua ---- */

static inline void new_vector(lua_State *L, vector value) {
    memcpy(value_new(L, &vector_type), &value, sizeof value);
}

void push_vector(lua_State *L, vector value) {
    new_vector(L, value);
    value_push_metatable(L, &vector_type);
    lua_setmetatable(L, -2);
}

/* For functions whose first upvalue is the metatable. */
static inline int return_vector(lua_State *L, vector value) {
    new_vector(L, value);
    lua_pushvalue(L, lua_upvalueindex(1));
    lua_setmetatable(L, -2);
    return 1;
}

static inline int return_number(lua_State *L, double value) {
    lua_pushnumber(L, value);
    return 1;
}

const vector *test_vector(lua_State *L, int index) {
    return (const vector *)value_test(L, index, &vector_type);
}

bool to_vector(lua_State *L, int index, vector *value) {
    const vector *own = test_vector(L, index);
    if (own) {
        *value = *own;
        return true;
    }
    double fields[4] = {0};
    int count = value_read_table(L, index, fields);
    if (count != 2 && count != 3) return false;
    *value = vec(fields[0], fields[1], fields[2]);
    return true;
}

/* As in arithmetic on numbers, NaN and infinity pass through. */
static inline vector argument(lua_State *L, int index, const char *name) {
    const vector *own = test_vector(L, index);
    if (own) return *own;
    vector value = vec_zero();
    if (!to_vector(L, index, &value)) value_type_error(L, index, name, VECTOR_FORMS);
    return value;
}

vector check_vector(lua_State *L, int index, const char *name) {
    vector v = argument(L, index, name);
    if (!isfinite(v.x) || !isfinite(v.y) || !isfinite(v.z))
        luaL_error(L, "%s must be finite, got %s", name, value_text(L, "", (double[]){v.x, v.y, v.z}, 3));
    return v;
}

static inline vector divided(vector v, double divisor) {
    return vec(v.x / divisor, v.y / divisor, v.z / divisor);
}

/* Zero stays zero, and a length whose square is out of range still works. */
vector vector_normalized(vector v) {
    double length = vec_length(v);
    if (length > 1e-150 && length < 1e150) return divided(v, length);
    if (vec_is_zero(v)) return v;
    v = divided(v, vec_largest_magnitude(v));
    return divided(v, vec_length(v));
}

vector value_check_direction(lua_State *L, int index, const char *name) {
    vector v = check_vector(L, index, name);
    if (vec_is_zero(v)) luaL_error(L, "%s must not be zero", name);
    return vector_normalized(v);
}

static inline double number_argument(lua_State *L, int index, const char *name) {
    if (lua_type(L, index) != LUA_TNUMBER) value_type_error(L, index, name, "a number");
    return lua_tonumber(L, index);
}

static int construct(lua_State *L) {
    if (lua_gettop(L) == 1 && lua_type(L, 1) != LUA_TNUMBER)
        return return_vector(L, argument(L, 1, "vec3: the argument"));
    double x = number_argument(L, 1, "vec3: x"), y = number_argument(L, 2, "vec3: y");
    return return_vector(L, vec(x, y, lua_gettop(L) == 2 ? 0 : number_argument(L, 3, "vec3: z")));
}

/* ---- Operators ---- */

/* Gets two vectors. False if a foreign operand has pushed the result instead. */
static inline bool operands(lua_State *L, const char *event, char symbol, vector *a, vector *b) {
    const vector *right = test_vector(L, 2);
    if (right) {
        *b = *right;
    } else if (!test_rotation(L, 2) && value_defer(L, event)) {
        return false;
    }
    if (to_vector(L, 1, a) && (right || to_vector(L, 2, b))) return true;
    const char *left_kind = value_kind(L, 1);
    luaL_error(L, "cannot compute %s %c %s", left_kind, symbol, value_kind(L, 2));
    return false;
}

static int add(lua_State *L) {
    vector a, b;
    return operands(L, "__add", '+', &a, &b) ? return_vector(L, vec_add(a, b)) : 1;
}

static int subtract(lua_State *L) {
    vector a, b;
    return operands(L, "__sub", '-', &a, &b) ? return_vector(L, vec_sub(a, b)) : 1;
}

/* The vector at `index`, if the other operand is a number. */
static inline const vector *beside_number(lua_State *L, int index) {
    return lua_type(L, 3 - index) == LUA_TNUMBER ? test_vector(L, index) : NULL;
}

static int multiply(lua_State *L) {
    for (int index = 1; index <= 2; index++) {
        const vector *v = beside_number(L, index);
        if (v) return return_vector(L, vec_scale(*v, lua_tonumber(L, 3 - index)));
    }
    vector a, b;
    return operands(L, "__mul", '*', &a, &b) ? return_vector(L, vec(a.x * b.x, a.y * b.y, a.z * b.z)) : 1;
}

static int divide(lua_State *L) {
    const vector *v = beside_number(L, 1);
    if (v) return return_vector(L, divided(*v, lua_tonumber(L, 2)));
    vector a, b;
    return operands(L, "__div", '/', &a, &b) ? return_vector(L, vec(a.x / b.x, a.y / b.y, a.z / b.z)) : 1;
}

static inline vector self(lua_State *L) {
    const vector *own = test_vector(L, 1);
    if (own) return *own;
    value_type_error(L, 1, "self", "a vec3 (call methods with a colon, as in v:length())");
    return vec_zero();
}

static int negate(lua_State *L) {
    return return_vector(L, vec_negate(self(L)));
}

static int read_field(lua_State *L) {
    return value_index(L, &vector_type);
}

/* ---- Methods ---- */

static int method_length(lua_State *L) {
    return return_number(L, vec_length(self(L)));
}

static int method_length_squared(lua_State *L) {
    vector v = self(L);
    return return_number(L, vec_dot(v, v));
}

static int method_normalized(lua_State *L) {
    return return_vector(L, vector_normalized(self(L)));
}

static int method_dot(lua_State *L) {
    vector v = self(L);
    return return_number(L, vec_dot(v, argument(L, 2, "dot: other")));
}

static int method_cross(lua_State *L) {
    vector v = self(L);
    return return_vector(L, vec_cross(v, argument(L, 2, "cross: other")));
}

static int method_distance(lua_State *L) {
    vector v = self(L);
    return return_number(L, vec_distance(v, argument(L, 2, "distance: other")));
}

static int method_angle_to(lua_State *L) {
    vector v = self(L);
    return return_number(L, vec_angle(v, argument(L, 2, "angleTo: other")) / RADIANS_PER_DEGREE);
}

static int method_lerp(lua_State *L) {
    vector from = self(L), to = argument(L, 2, "lerp: other");
    double fraction = number_argument(L, 3, "lerp: fraction");
    /* This form gives both ends exactly. */
    return return_vector(L, vec_add_scaled(vec_scale(from, 1 - fraction), to, fraction));
}

static int method_reflected(lua_State *L) {
    vector v = self(L), normal = value_check_direction(L, 2, "reflected: normal");
    return return_vector(L, vec_add_scaled(v, normal, -2 * vec_dot(v, normal)));
}

static int method_rotated_towards(lua_State *L) {
    vector from = self(L), to = argument(L, 2, "rotatedTowards: other");
    double degrees = number_argument(L, 3, "rotatedTowards: maxDegrees");
    if (!(degrees >= 0)) return luaL_error(L, "rotatedTowards: maxDegrees must be 0 or more");
    vector up = lua_isnoneornil(L, 4) ? vec(0, 1, 0) : value_check_direction(L, 4, "rotatedTowards: up");
    return return_vector(L, vec_rotate_towards(from, to, degrees * RADIANS_PER_DEGREE, up));
}

static int method_rotated(lua_State *L) {
    vector v = self(L), axis;
    if (lua_isnoneornil(L, 3) && !to_vector(L, 2, &axis))
        return return_vector(L, quat_rotate(check_rotation(L, 2, "rotated: rotation"), v));
    axis = value_check_direction(L, 2, "rotated: axis");
    return return_vector(L,
                         quat_rotate(quat_axis_angle(axis, value_check_angle(L, 3, "rotated: degrees")), v));
}

static int method_unpack(lua_State *L) {
    vector v = self(L);
    lua_pushnumber(L, v.x);
    lua_pushnumber(L, v.y);
    lua_pushnumber(L, v.z);
    return 3;
}

static const luaL_Reg metamethods[] = {
    {"__index", read_field}, {"__add", add},    {"__sub", subtract}, {"__mul", multiply},
    {"__div", divide},       {"__unm", negate}, {NULL, NULL},
};

static const luaL_Reg methods[] = {
    {"length", method_length},
    {"lengthSquared", method_length_squared},
    {"normalized", method_normalized},
    {"dot", method_dot},
    {"cross", method_cross},
    {"distance", method_distance},
    {"angleTo", method_angle_to},
    {"lerp", method_lerp},
    {"reflected", method_reflected},
    {"rotatedTowards", method_rotated_towards},
    {"rotated", method_rotated},
    {"unpack", method_unpack},
    {NULL, NULL},
};

static const struct value_type vector_type = {"vec3", "x, y, z", 3, metamethods, methods};

void open_vectors(lua_State *L) {
    value_push_metatable(L, &vector_type);
    lua_pushcclosure(L, construct, 1);
    lua_setfield(L, -2, "vec3");
    open_rotations(L);
}
