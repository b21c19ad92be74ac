#include "script/sandbox/math_library.h"

#include "base/compiler.h"
#include "base/random.h"
#include "geometry/math/elementary.h"
#include "script/sandbox/libraries.h"

#include <lualib.h>
#include <math.h>

#define UNARY(name)                                                                                          \
    static int math_##name(lua_State *L) {                                                                   \
        lua_pushnumber(L, elementary_##name(luaL_checknumber(L, 1)));                                        \
        return 1;                                                                                            \
    }

UNARY(sin)
UNARY(cos)
UNARY(tan)
UNARY(asin)
UNARY(acos)
UNARY(exp)

static int math_atan(lua_State *L) {
    double y = luaL_checknumber(L, 1);
    lua_pushnumber(L, elementary_atan2(y, luaL_optnumber(L, 2, 1)));
    return 1;
}

static int math_pow(lua_State *L) {
    double base = luaL_checknumber(L, 1);
    lua_pushnumber(L, elementary_pow(base, luaL_checknumber(L, 2)));
    return 1;
}

/* Scripts count digits with floor(log(x, 10)), so a whole power must give a whole answer. */
static double logarithm_in_base(double value, double base) {
    double quotient = elementary_log(value) / elementary_log(base);
    double whole = floor(quotient + 0.5);
    return fabs(quotient - whole) < 1e-6 && elementary_pow(base, whole) == value ? whole : quotient;
}

static int math_log(lua_State *L) {
    double value = luaL_checknumber(L, 1);
    lua_pushnumber(L, lua_isnoneornil(L, 2) ? elementary_log(value)
                                            : logarithm_in_base(value, luaL_checknumber(L, 2)));
    return 1;
}

/* From 0 to `span` without bias: draws as many bits as that takes until they fit. */
static uint64_t draw_up_to(const struct sandbox_host *host, uint64_t span) {
    uint64_t mask = span > 0 ? UINT64_MAX >> (63 - highest_bit(span)) : 0;
    uint64_t bits = host->random(host->context);
    /* Retries have a stream of their own, so that each call takes one value from the host's. */
    uint64_t retries = bits;
    while ((bits & mask) > span)
        bits = random_next(&retries);
    return bits & mask;
}

static int math_random(lua_State *L) {
    const struct sandbox_host *host = lua_touserdata(L, lua_upvalueindex(1));
    int count = lua_gettop(L);
    if (count == 0) {
        lua_pushnumber(L, random_unit(host->random(host->context)));
        return 1;
    }
    if (count > 2) return luaL_error(L, "wrong number of arguments");
    lua_Integer low = count == 2 ? luaL_checkinteger(L, 1) : 1;
    lua_Integer high = luaL_checkinteger(L, count);
    if (count == 1 && high == 0) {
        low = LUA_MININTEGER;
        high = LUA_MAXINTEGER;
    }
    luaL_argcheck(L, low <= high, count, "interval is empty");
    uint64_t drawn = (uint64_t)low + draw_up_to(host, (uint64_t)high - (uint64_t)low);
    lua_pushinteger(L, (lua_Integer)drawn);
    return 1;
}

static int math_randomseed(lua_State *L) {
    return luaL_error(L, "math.random is seeded by the world; use salvo.newWorld { seed = ... }");
}

void sandbox_push_math(lua_State *L, const struct sandbox_host *host) {
    static const luaL_Reg members[] = {
        {"abs", NULL},        {"acos", math_acos},  {"asin", math_asin},
        {"atan", math_atan},  {"ceil", NULL},       {"cos", math_cos},
        {"deg", NULL},        {"exp", math_exp},    {"floor", NULL},
        {"fmod", NULL},       {"huge", NULL},       {"log", math_log},
        {"max", NULL},        {"maxinteger", NULL}, {"min", NULL},
        {"mininteger", NULL}, {"modf", NULL},       {"pi", NULL},
        {"pow", math_pow},    {"rad", NULL},        {"sin", math_sin},
        {"sqrt", NULL},       {"tan", math_tan},    {"tointeger", NULL},
        {"type", NULL},       {"ult", NULL},        {"randomseed", math_randomseed},
        {NULL, NULL},
    };
    push_allowed(L, luaopen_math, members);
    lua_pushlightuserdata(L, (void *)host);
    lua_pushcclosure(L, math_random, 1);
    lua_setfield(L, -2, "random");
}
