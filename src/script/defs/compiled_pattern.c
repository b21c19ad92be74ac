#include "script/defs/compiled_pattern.h"

#include "script/defs/compiled_def.h"
#include "script/runtime/arguments.h"
#include "script/runtime/call.h"
#include "sim/store/pattern.h"

/* What lua/salvo/patterns/compiler.lua made, which it has checked. */
enum {
    PROGRAM = 1,
    STEPS,
    OPERANDS
};

/* These read a field of the table on top of the stack, and give 0 for nil. */
static double number_field(lua_State *L, const char *key) {
    lua_getfield(L, -1, key);
    double number = lua_tonumber(L, -1);
    lua_pop(L, 1);
    return number;
}

static uint32_t index_field(lua_State *L, const char *key) {
    return (uint32_t)number_field(L, key);
}

static name_id name_field(lua_State *L, salvo_engine *engine, const char *key) {
    name_id name = 0;
    lua_getfield(L, -1, key);
    script_check(L, engine, catalog_name(&engine->catalog, lua_tostring(L, -1), &name));
    lua_pop(L, 1);
    return name;
}

static struct pattern_step read_step(lua_State *L, salvo_engine *engine) {
    struct pattern_step step = {.action = (enum pattern_action)index_field(L, "action")};
    step.next = index_field(L, "next");
    step.body = index_field(L, "body");
    step.first_operand = index_field(L, "firstOperand");
    step.operand_count = index_field(L, "operandCount");
    step.loop = index_field(L, "loop");
    step.callee = name_field(L, engine, "callee");
    step.file = name_field(L, engine, "file");
    step.line = (int)index_field(L, "line");
    if (lua_getfield(L, -1, "prefab") != LUA_TNIL)
        step.prefab = compiled_def_of_projectile(L, engine, lua_gettop(L))->prefab.number;
    lua_pop(L, 1);
    return step;
}

static struct operand read_operand(lua_State *L, salvo_engine *engine) {
    struct operand operand = {.constant = number_field(L, "constant")};
    operand.index = index_field(L, "index");
    operand.position = (uint8_t)index_field(L, "position");
    operand.source = (uint8_t)index_field(L, "source");
    operand.base = (uint8_t)index_field(L, "base");
    operand.field = name_field(L, engine, "field");
    return operand;
}

static void read_head(lua_State *L, salvo_engine *engine, struct pattern *pattern) {
    lua_pushvalue(L, PROGRAM);
    pattern->shape = index_field(L, "shape");
    pattern->signature = index_field(L, "signature");
    pattern->plane = (salvo_plane)index_field(L, "plane");
    lua_getfield(L, PROGRAM, "direction");
    pattern->direction = optional_vector(L, -1, "direction", vec_zero());
    lua_getfield(L, PROGRAM, "arguments");
    for (; lua_rawgeti(L, -1, pattern->argument_count + 1) != LUA_TNIL; lua_pop(L, 1)) {
        pattern->argument_names[pattern->argument_count] = name_field(L, engine, "name");
        pattern->defaults[pattern->argument_count++] = number_field(L, "default");
    }
    lua_pop(L, 4);
}

/* It is a userdata, with the list of its functions as the user value. */
static struct pattern *push_pattern(lua_State *L, salvo_engine *engine) {
    lua_getfield(L, PROGRAM, "steps");
    lua_getfield(L, PROGRAM, "operands");
    size_t steps = lua_rawlen(L, STEPS), operands = lua_rawlen(L, OPERANDS);
    struct pattern *pattern = lua_newuserdatauv(
        L, sizeof *pattern + operands * sizeof(struct operand) + steps * sizeof(struct pattern_step), 1);
    *pattern = (struct pattern){.step_count = (uint32_t)steps, .operands = (void *)(pattern + 1)};
    pattern->steps = (void *)(pattern->operands + operands);
    lua_getfield(L, PROGRAM, "functions");
    lua_setiuservalue(L, -2, 1);
    read_head(L, engine, pattern);
    for (size_t i = 0; i < steps; i++, lua_pop(L, 1)) {
        lua_rawgeti(L, STEPS, (lua_Integer)i + 1);
        pattern->steps[i] = read_step(L, engine);
    }
    for (size_t i = 0; i < operands; i++, lua_pop(L, 1)) {
        lua_rawgeti(L, OPERANDS, (lua_Integer)i + 1);
        pattern->operands[i] = read_operand(L, engine);
    }
    return pattern;
}

struct compiling {
    salvo_engine *engine;
    name_id name;
    bool is_missing;
};

static salvo_status compile(lua_State *L, void *context) {
    struct compiling *job = context;
    salvo_engine *engine = job->engine;
    engine_push_core(engine, L, "compilePattern");
    lua_pushstring(L, names_text(&engine->catalog.names, job->name));
    lua_call(L, 1, 2);
    job->is_missing = lua_isnil(L, PROGRAM);
    if (job->is_missing)
        return error_set(&engine->catalog.error, SALVO_ERROR_ARGUMENT, "%s", lua_tostring(L, -1));
    lua_settop(L, PROGRAM);
    const struct pattern *pattern = push_pattern(L, engine);
    while (engine->patterns.count <= job->name)
        if (!array_push(&engine->def.allocator, &engine->patterns,
                        (struct linked_pattern){.reference = LUA_NOREF}))
            return error_out_of_memory(&engine->catalog.error);
    int reference = luaL_ref(L, LUA_REGISTRYINDEX);
    luaL_unref(L, LUA_REGISTRYINDEX, engine->patterns.items[job->name].reference);
    engine->patterns.items[job->name] = (struct linked_pattern){pattern, reference, engine->revision};
    return SALVO_OK;
}

const struct pattern *compiled_pattern_find(salvo_engine *engine, name_id name) {
    if (name < engine->patterns.count && engine->patterns.items[name].linked_at == engine->revision)
        return engine->patterns.items[name].pattern;
    struct compiling job = {engine, name, false};
    salvo_status status = call_from_host(engine, BUDGET_LOAD, compile, &job);
    if (status == SALVO_ERROR_ARGUMENT && !job.is_missing) engine->catalog.error.status = SALVO_ERROR_SCRIPT;
    return status == SALVO_OK ? engine->patterns.items[name].pattern : NULL;
}

const struct pattern *compiled_pattern_push_function(lua_State *L, const salvo_engine *engine, name_id name,
                                                     uint32_t function) {
    lua_rawgeti(L, LUA_REGISTRYINDEX, engine->patterns.items[name].reference);
    lua_getiuservalue(L, -1, 1);
    lua_rawgeti(L, -1, function);
    lua_remove(L, -2);
    return engine->patterns.items[name].pattern;
}
