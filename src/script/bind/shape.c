#include "script/bind/shape.h"

#include "base/little_endian.h"
#include "geometry/shapes/compound.h"
#include "geometry/shapes/convex.h"
#include "geometry/shapes/heightfield.h"
#include "geometry/shapes/mesh.h"
#include "geometry/shapes/polyhedron.h"
#include "script/defs/shape_value.h"
#include "script/runtime/arguments.h"
#include "script/runtime/files.h"
#include "script/runtime/vector.h"

enum {
    SHAPE_KIND,
    SHAPE_CENTER,
    SHAPE_SIZE,
    SHAPE_TRIANGLE_COUNT,
    MAX_LIST_LENGTH = 200000000,
    COST_OF_TRIANGLE = 10
};

static void get_field(lua_State *L, void *object, int field) {
    (void)object;
    const salvo_shape *shape = read_shape(L, 1, "the shape");
    switch (field) {
    case SHAPE_KIND: lua_pushstring(L, shape->type->name); break;
    case SHAPE_CENTER: push_vector(L, shape->center); break;
    case SHAPE_SIZE: push_vector(L, vec_scale(shape->extent, 2)); break;
    default: lua_pushinteger(L, (lua_Integer)shape->triangle_count);
    }
}

const struct binding shape_binding = {
    .class = &shape_class,
    .members = (const struct member[]){{"kind", .field = SHAPE_KIND},
                                       {"center", .field = SHAPE_CENTER},
                                       {"size", .field = SHAPE_SIZE},
                                       {"triangleCount", .field = SHAPE_TRIANGLE_COUNT},
                                       {0}},
    .get = get_field};

struct making {
    salvo_engine *engine;
    struct shape_maker maker;
    salvo_shape **shape;
};

/* Call it after reading the arguments: it pushes the result. */
static struct making start_shape(lua_State *L) {
    salvo_engine *engine = engine_of(L);
    return (struct making){engine, catalog_shape_maker(&engine->catalog), push_empty_shape(L)};
}

static int finish_shape(lua_State *L, const struct making *making, salvo_status status) {
    script_check(L, making->engine, status);
    const salvo_shape *shape = *making->shape;
    size_t bytes = shape->kind == SHAPE_HULL ? 300 * shape->as.polyhedron->points.count
                                             : shape->triangle_count * (shape->kind == SHAPE_MESH ? 64 : 3);
    /* The collector cannot see the memory behind the userdata, so it is told. */
    if (bytes > 0) lua_gc(L, LUA_GCSTEP, (int)(bytes / 1024 + 1));
    return 1;
}

static vector read_size(lua_State *L, int index) {
    vector size = check_vector(L, index, "size");
    /* In a 2D game a size is {width, height}, and any depth will do. */
    int top = lua_gettop(L);
    bool is_flat =
        lua_istable(L, index) && lua_geti(L, index, 3) == LUA_TNIL && lua_getfield(L, index, "z") == LUA_TNIL;
    lua_settop(L, top);
    if (is_flat) size.z = greater(size.x, size.y);
    return size;
}

/* The arguments are the dimensions of a convex type, whose number is the upvalue. */
static int new_convex(lua_State *L) {
    const struct shape_type *type = convex_type_at((size_t)lua_tointeger(L, lua_upvalueindex(1)));
    salvo_shape_part description = {.type = type->public_type};
    for (int index = 1; type->dimensions[index - 1]; index++) {
        switch (type->dimensions[index - 1]) {
        case DIMENSION_RADIUS: description.radius = read_number(L, index, "radius"); break;
        case DIMENSION_A: description.a = check_vector(L, index, "a"); break;
        case DIMENSION_B: description.b = check_vector(L, index, "b"); break;
        case DIMENSION_SIZE: description.size = read_size(L, index); break;
        case DIMENSION_NORMAL: description.normal = check_vector(L, index, "normal"); break;
        case DIMENSION_NONE: break;
        }
    }
    struct making making = start_shape(L);
    return finish_shape(L, &making, shape_convex(&making.maker, &description, making.shape));
}

static size_t list_length(lua_State *L, int index, const char *name) {
    if (!lua_istable(L, index)) script_type_error(L, index, name, "a list");
    lua_Integer length = luaL_len(L, index);
    if (length < 0 || length > MAX_LIST_LENGTH) script_error(L, "%s is too long", name);
    return (size_t)length;
}

static const char *item_name(lua_State *L, const char *list, size_t index) {
    return lua_pushfstring(L, "%s[%I]", list, (lua_Integer)index + 1);
}

/* The text at the top of the stack, which lasts as long as the engine. False is none. */
static const char *read_material(lua_State *L, size_t index) {
    int item = lua_gettop(L);
    if (lua_isboolean(L, item) && !lua_toboolean(L, item)) return NULL;
    if (lua_type(L, item) != LUA_TSTRING)
        script_type_error(L, item, item_name(L, "materials", index), "a string or false");
    salvo_engine *engine = engine_of(L);
    const char *kept = NULL;
    script_check(L, engine, catalog_keep_text(&engine->catalog, read_text(L, item, "a material"), &kept));
    return kept;
}

/* Pushes the array that it returns. */
static const char *const *read_materials(lua_State *L, int list, size_t count) {
    const char **materials = (const char **)lua_newuserdatauv(L, count * sizeof *materials, 0);
    for (size_t i = 0; i < count; i++) {
        lua_geti(L, list, (lua_Integer)i + 1);
        materials[i] = read_material(L, i);
        lua_pop(L, 1);
    }
    return materials;
}

static void require_length(lua_State *L, int list, const char *name, const char *unit, size_t count) {
    size_t length = list_length(L, list, name);
    if (length != count)
        script_error(L, "%s must have one for each %s, which is %I, got %I", name, unit, (lua_Integer)count,
                     (lua_Integer)length);
}

static int new_mesh(lua_State *L) {
    static const char *const options[] = {"materials", NULL};
    lua_settop(L, 3);
    size_t vertex_count = list_length(L, 1, "vertices"), index_count = list_length(L, 2, "indices");
    if (index_count % 3 != 0)
        script_error(L, "indices must have three for each triangle, got %I", (lua_Integer)index_count);
    engine_charge(engine_of(L), L, vertex_count + index_count / 3 * COST_OF_TRIANGLE);
    int named = push_options(L, 3, "salvo.mesh", options);
    const char *const *materials = NULL;
    if (!lua_isnil(L, named)) {
        require_length(L, named, "materials", "triangle", index_count / 3);
        materials = read_materials(L, named, index_count / 3);
    }
    float *vertices = lua_newuserdatauv(L, vertex_count * 3 * sizeof *vertices, 0);
    uint32_t *indices = lua_newuserdatauv(L, index_count * sizeof *indices, 0);
    int item = lua_gettop(L) + 1;
    for (size_t i = 0; i < vertex_count; i++) {
        vector vertex;
        lua_geti(L, 1, (lua_Integer)i + 1);
        if (!to_vector(L, item, &vertex) || !isfinite(vertex.x + vertex.y + vertex.z))
            vertex = check_vector(L, item, item_name(L, "vertices", i));
        vec_to_floats(vertex, &vertices[3 * i]);
        lua_settop(L, item - 1);
    }
    for (size_t i = 0; i < index_count; i++) {
        lua_Integer index = lua_geti(L, 2, (lua_Integer)i + 1) == LUA_TNUMBER ? lua_tointeger(L, item) : 0;
        if (index < 1 || index > (lua_Integer)vertex_count)
            read_integer(L, item, item_name(L, "indices", i), 1, (lua_Integer)vertex_count);
        indices[i] = (uint32_t)index - 1;
        lua_settop(L, item - 1);
    }
    struct making making = start_shape(L);
    struct mesh_source source = {vertices, vertex_count, indices, index_count / 3, NULL};
    return finish_shape(L, &making,
                        shape_mesh_with_materials(&making.maker, source, materials, making.shape));
}

static int new_hull(lua_State *L) {
    size_t count = list_length(L, 1, "points");
    if (count > MAX_HULL_POINTS)
        script_error(L, "a hull must have from 4 to %d points, not %I", MAX_HULL_POINTS, (lua_Integer)count);
    engine_charge(engine_of(L), L, count * (COST_OF_TRIANGLE + count));
    vector *points = lua_newuserdatauv(L, count * sizeof *points, 0);
    int item = lua_gettop(L) + 1;
    for (size_t i = 0; i < count; i++) {
        lua_geti(L, 1, (lua_Integer)i + 1);
        points[i] = check_vector(L, item, item_name(L, "points", i));
        lua_settop(L, item - 1);
    }
    struct making making = start_shape(L);
    return finish_shape(L, &making, shape_hull(&making.maker, points, count, making.shape));
}

/* From a list, or a string of floats. Pushes the array that it returns. */
static const float *read_heights(lua_State *L, int index, size_t *count) {
    size_t length = 0;
    const char *bytes = lua_type(L, index) == LUA_TSTRING ? lua_tolstring(L, index, &length) : NULL;
    if (!bytes && !lua_istable(L, index)) script_type_error(L, index, "heights", "a list or a string");
    if (length % sizeof(float) != 0)
        script_error(L, "heights as a string must have 4 bytes for each, got %I", (lua_Integer)length);
    *count = bytes ? length / sizeof(float) : list_length(L, index, "heights");
    if (*count > MAX_HEIGHTS)
        script_error(L, "a heightfield may have at most %d heights, not %I", MAX_HEIGHTS,
                     (lua_Integer)*count);
    engine_charge(engine_of(L), L, *count);
    float *heights = lua_newuserdatauv(L, *count * sizeof *heights, 0);
    if (bytes) decode_floats((const uint8_t *)bytes, heights, *count);
    int item = lua_gettop(L) + 1;
    for (size_t i = 0; !bytes && i < *count; i++) {
        double height = lua_geti(L, index, (lua_Integer)i + 1) == LUA_TNUMBER ? lua_tonumber(L, item) : NAN;
        if (!(fabs(height) <= MAX_MAGNITUDE))
            read_amount(L, item, item_name(L, "heights", i), -MAX_MAGNITUDE, MAX_MAGNITUDE);
        heights[i] = (float)height;
        lua_settop(L, item - 1);
    }
    return heights;
}

/* Lists the distinct names in `names`, and gives each cell the number of its own. */
static void read_cell_materials(lua_State *L, int list, salvo_heightfield_def *def, const char **names,
                                uint8_t *cells) {
    require_length(L, list, "materials", "cell", heightfield_cell_count(def));
    engine_charge(engine_of(L), L, heightfield_cell_count(def) * COST_OF_TRIANGLE);
    for (size_t i = 0; i < heightfield_cell_count(def); i++) {
        lua_geti(L, list, (lua_Integer)i + 1);
        const char *name = read_material(L, i);
        lua_pop(L, 1);
        if (!name) continue;
        size_t number = 0;
        while (number < def->material_count && names[number] != name)
            number++;
        if (number == MAX_HEIGHTFIELD_MATERIALS)
            script_error(L, "a heightfield may have at most %d materials", MAX_HEIGHTFIELD_MATERIALS);
        if (number == def->material_count) names[def->material_count++] = name;
        cells[i] = (uint8_t)(number + 1);
    }
}

static void read_holes(lua_State *L, int list, uint8_t *cells, size_t cell_count) {
    size_t count = list_length(L, list, "holes"), keys = 0;
    engine_charge(engine_of(L), L, count * COST_OF_TRIANGLE);
    for (lua_pushnil(L); keys <= count && lua_next(L, list); lua_pop(L, 1))
        keys++;
    if (keys > count) script_error(L, "holes must be a list of cell numbers, such as { 5, 6 }");
    int item = lua_gettop(L) + 1;
    for (size_t i = 0; i < count; i++) {
        lua_Integer cell = lua_geti(L, list, (lua_Integer)i + 1) == LUA_TNUMBER ? lua_tointeger(L, item) : 0;
        if (cell < 1 || cell > (lua_Integer)cell_count)
            cell = read_integer(L, item, item_name(L, "holes", i), 1, (lua_Integer)cell_count);
        cells[cell - 1] = SALVO_HOLE;
        lua_settop(L, item - 1);
    }
}

static int new_heightfield(lua_State *L) {
    static const char *const options[] = {"heights", "columns", "cellSize", "materials", "holes", NULL};
    int first = push_options(L, 1, "salvo.heightfield", options), materials = first + 3, holes = first + 4;
    const char *names[MAX_HEIGHTFIELD_MATERIALS];
    salvo_heightfield_def def = {.materials = names};
    def.columns = (size_t)read_integer(L, first + 1, "columns", 2, MAX_HEIGHTS);
    def.cell_size = optional_number(L, first + 2, "cellSize", 1);
    size_t count = 0;
    def.heights = read_heights(L, first, &count);
    def.rows = count / def.columns;
    if (def.rows < 2 || count % def.columns != 0)
        script_error(L, "heights must fill 2 or more rows of %I, got %I", (lua_Integer)def.columns,
                     (lua_Integer)count);
    if (!lua_isnil(L, materials) || !lua_isnil(L, holes)) {
        size_t cell_count = heightfield_cell_count(&def);
        uint8_t *cells = memset(lua_newuserdatauv(L, cell_count, 0), 0, cell_count);
        if (!lua_isnil(L, materials)) read_cell_materials(L, materials, &def, names, cells);
        if (!lua_isnil(L, holes)) read_holes(L, holes, cells, cell_count);
        def.cells = cells;
    }
    struct making making = start_shape(L);
    return finish_shape(L, &making, shape_heightfield(&making.maker, &def, making.shape));
}

/* Takes { shape = s, position = p } and { s, position = p } alike, and a bare shape. */
static salvo_compound_part read_part(lua_State *L, salvo_engine *engine, int index, const char **material) {
    static const char *const names[] = {"shape", "position", "rotation", "name", "material", NULL};
    *material = NULL;
    if (!lua_istable(L, index))
        return (salvo_compound_part){read_shape(L, index, "each part"), .rotation = quat_identity()};
    lua_newtable(L);
    int named = lua_gettop(L);
    for (lua_pushnil(L); lua_next(L, index);) {
        lua_Integer position = lua_isinteger(L, -2) ? lua_tointeger(L, -2) : 0;
        if (position >= 1 && position < (lua_Integer)COUNT_OF(names))
            lua_pushstring(L, names[position - 1]);
        else
            lua_pushvalue(L, -2);
        lua_insert(L, -2);
        lua_rawset(L, named);
    }
    int first = push_options(L, lua_getmetatable(L, index) ? index : named, "a part of a compound", names);
    salvo_compound_part part = {read_shape(L, first, "shape"),
                                optional_vector(L, first + 1, "position", vec_zero()),
                                optional_rotation(L, first + 2, "rotation"), NULL};
    script_check(L, engine,
                 catalog_keep_text(&engine->catalog, optional_text(L, first + 3, "name"), &part.name));
    script_check(L, engine,
                 catalog_keep_text(&engine->catalog, optional_text(L, first + 4, "material"), material));
    lua_pushvalue(L, first);
    return part;
}

static int new_compound(lua_State *L) {
    salvo_engine *engine = engine_of(L);
    size_t count = list_length(L, 1, "the parts");
    engine_charge(engine, L, count * COST_OF_OBJECT);
    salvo_compound_part *parts = lua_newuserdatauv(L, count * sizeof *parts, 0);
    const char **materials = (const char **)lua_newuserdatauv(L, count * sizeof *materials, 0);
    lua_newtable(L);
    int shapes = lua_gettop(L);
    for (size_t i = 0; i < count; i++) {
        lua_geti(L, 1, (lua_Integer)i + 1);
        parts[i] = read_part(L, engine, shapes + 1, &materials[i]);
        lua_rawseti(L, shapes, (lua_Integer)i + 1);
        lua_settop(L, shapes);
    }
    struct making making = start_shape(L);
    return finish_shape(L, &making,
                        shape_compound_with_materials(&making.maker, parts, materials, count, making.shape));
}

/* (path, another path to try if there is no such file) */
int load_mesh(lua_State *L) {
    const char *path = read_text(L, 1, "path"), *other = optional_text(L, 2, "path");
    struct making making = start_shape(L);
    if (other && !file_exists(making.engine, path) && file_exists(making.engine, other)) path = other;
    return finish_shape(L, &making, file_load_mesh(making.engine, path, making.shape));
}

void open_shapes(lua_State *L) {
    static const luaL_Reg functions[] = {{"compound", new_compound},
                                         {"mesh", new_mesh},
                                         {"hull", new_hull},
                                         {"heightfield", new_heightfield},
                                         {NULL, NULL}};
    luaL_setfuncs(L, functions, 0);
    for (size_t i = 0; convex_type_at(i); i++) {
        lua_pushinteger(L, (lua_Integer)i);
        lua_pushcclosure(L, new_convex, 1);
        lua_setfield(L, -2, convex_type_at(i)->name);
    }
}
