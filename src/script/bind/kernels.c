#include "script/bind/kernels.h"

#include "script/runtime/arguments.h"
#include "script/runtime/vector.h"
#include "script/world/handle_state.h"
#include "sim/kernel.h"

/* ---- What the tracer needs to look inside functions ---- */

struct dump {
    luaL_Buffer buffer;
    bool has_begun;
};

/* A buffer takes the top of the stack, where lua_dump first wants the function. */
static int add_to_dump(lua_State *L, const void *bytes, size_t size, void *context) {
    struct dump *dump = context;
    if (!dump->has_begun) luaL_buffinit(L, &dump->buffer);
    dump->has_begun = true;
    luaL_addlstring(&dump->buffer, bytes, size);
    return 0;
}

/* Gives nothing for a C function. */
static int dump_function(lua_State *L) {
    struct dump dump = {.has_begun = false};
    lua_settop(L, 1);
    if (lua_dump(L, add_to_dump, &dump, false) != 0) return 0;
    luaL_pushresult(&dump.buffer);
    return 1;
}

static int read_upvalue(lua_State *L) {
    return lua_getupvalue(L, 1, (int)luaL_checkinteger(L, 2)) != NULL;
}

static int read_metatable(lua_State *L) {
    if (!lua_getmetatable(L, 1)) lua_pushnil(L);
    return 1;
}

/* The same code and upvalues under another identity, so that the original can still be a plain steering. */
static int copy_function(lua_State *L) {
    if (!dump_function(L)) return 0;
    size_t size;
    const char *chunk = lua_tolstring(L, -1, &size);
    if (luaL_loadbufferx(L, chunk, size, "kernel", "b") != LUA_OK) return lua_error(L);
    for (int i = 1; lua_upvalueid(L, 1, i); i++)
        lua_upvaluejoin(L, -1, i, 1, i);
    return 1;
}

/* ---- Programs ---- */

/* Pushes a list of the program, which is the first argument, and returns its length. */
static size_t push_list(lua_State *L, const char *name) {
    lua_getfield(L, 1, name);
    return lua_rawlen(L, -1);
}

static double number_at(lua_State *L, int list, size_t position) {
    double number =
        lua_rawgeti(L, list, (lua_Integer)position + 1) == LUA_TNUMBER ? lua_tonumber(L, -1) : NAN;
    lua_pop(L, 1);
    return number;
}

static uint16_t index_at(lua_State *L, int list, size_t position) {
    return (uint16_t)number_at(L, list, position);
}

static size_t count_field(lua_State *L, const char *name) {
    lua_getfield(L, 1, name);
    size_t count = (size_t)lua_tointeger(L, -1);
    lua_pop(L, 1);
    return count;
}

enum {
    LIST_COLUMNS = 2,
    LIST_CONFIGURED,
    LIST_INSTRUCTIONS,
    LIST_CONSTANTS,
    LIST_WRITES,
    LIST_RESULTS
};

/* The arrays follow the struct, in order of alignment. */
static void fill_kernel(lua_State *L, struct kernel *kernel) {
    struct kernel_program *program = &kernel->program;
    struct kernel_field *fields = (struct kernel_field *)(kernel + 1);
    double *constants = (double *)(fields + program->field_count);
    struct kernel_instruction *code = (struct kernel_instruction *)(constants + program->constant_count);
    struct kernel_write *writes = (struct kernel_write *)(code + program->instruction_count);
    for (size_t i = 0; i < program->field_count; i++) {
        fields[i] = (struct kernel_field){number_at(L, LIST_CONFIGURED, i), index_at(L, LIST_COLUMNS, i)};
        if (fields[i].column >= kernel->column_count) kernel->column_count = fields[i].column + 1;
    }
    for (size_t i = 0; i < program->constant_count; i++)
        constants[i] = number_at(L, LIST_CONSTANTS, i);
    for (size_t i = 0; i < program->instruction_count; i++) {
        code[i].operation = index_at(L, LIST_INSTRUCTIONS, 5 * i);
        code[i].result = index_at(L, LIST_INSTRUCTIONS, 5 * i + 1);
        for (size_t operand = 0; operand < 3; operand++)
            code[i].operands[operand] = index_at(L, LIST_INSTRUCTIONS, 5 * i + 2 + operand);
    }
    for (size_t i = 0; i < program->write_count; i++)
        writes[i] =
            (struct kernel_write){index_at(L, LIST_WRITES, 2 * i), index_at(L, LIST_WRITES, 2 * i + 1)};
    for (size_t axis = 0; axis < 3; axis++)
        program->velocity[axis] = index_at(L, LIST_RESULTS, axis);
    program->steers = index_at(L, LIST_RESULTS, 3);
    kernel->fields = fields;
    program->constants = constants;
    program->instructions = code;
    program->writes = writes;
}

/* (program, the column of each double of its fields, the configured value of each) gives a struct kernel. */
static int new_kernel(lua_State *L) {
    lua_settop(L, LIST_CONFIGURED);
    struct kernel_program program = {.field_count = count_field(L, "fieldCount")};
    program.register_count = count_field(L, "registerCount");
    program.steady_count = count_field(L, "steadyCount");
    program.inputs_read = (uint32_t)count_field(L, "inputsRead");
    program.instruction_count = push_list(L, "instructions") / 5;
    program.constant_count = push_list(L, "constants");
    program.write_count = push_list(L, "writes") / 2;
    push_list(L, "results");
    size_t size = sizeof(struct kernel) + program.field_count * sizeof(struct kernel_field) +
                  program.constant_count * sizeof(double) +
                  program.instruction_count * sizeof(struct kernel_instruction) +
                  program.write_count * sizeof(struct kernel_write);
    struct kernel *kernel = lua_newuserdatauv(L, size, 0);
    *kernel = (struct kernel){.program = program};
    fill_kernel(L, kernel);
    return 1;
}

/* ---- Columns ---- */

/* (projectile, first column, width) gives a number, a vector or nil. */
static int read_columns(lua_State *L) {
    const struct handle *handle = class_self(L, &projectile_class);
    uint32_t first = (uint32_t)lua_tointeger(L, 2);
    const struct world *sim = handle->world->sim;
    double x = handle->is_released ? NAN : projectile_column(sim, handle->id, first);
    if (isnan(x))
        lua_pushnil(L);
    else if (lua_tointeger(L, 3) == 1)
        lua_pushnumber(L, x);
    else
        push_vector(L, vec(x, projectile_column(sim, handle->id, first + 1),
                           projectile_column(sim, handle->id, first + 2)));
    return 1;
}

/* (projectile, first column, width, value or nil) gives whether the columns can hold such a value. */
static int write_columns(lua_State *L) {
    const struct handle *handle = class_self(L, &projectile_class);
    uint32_t first = (uint32_t)lua_tointeger(L, 2), width = (uint32_t)lua_tointeger(L, 3);
    vector value = vec(NAN, NAN, NAN);
    if (width == 1 && lua_type(L, 4) == LUA_TNUMBER) value = vec(lua_tonumber(L, 4), 0, 0);
    if (width == 3) to_vector(L, 4, &value);
    bool fits = lua_isnil(L, 4) || !(isnan(value.x) || isnan(value.y) || isnan(value.z));
    const double numbers[] = {value.x, value.y, value.z};
    if (fits && !handle->is_released &&
        !projectile_set_columns(handle->world->sim, handle->id, first, numbers, width))
        script_error(L, "out of memory");
    lua_pushboolean(L, fits);
    return 1;
}

void open_kernel_bindings(lua_State *L) {
    static const luaL_Reg functions[] = {{"copy", copy_function},         {"dump", dump_function},
                                         {"metatable", read_metatable},   {"new", new_kernel},
                                         {"upvalue", read_upvalue},       {"readColumns", read_columns},
                                         {"writeColumns", write_columns}, {NULL, NULL}};
    lua_newtable(L);
    luaL_setfuncs(L, functions, 0);
    /* A weak set, which the sandbox does not let Lua make. */
    lua_newtable(L);
    lua_newtable(L);
    lua_pushliteral(L, "k");
    lua_setfield(L, -2, "__mode");
    lua_setmetatable(L, -2);
    lua_setfield(L, -2, "marked");
    lua_setfield(L, -2, "kernels");
}
