#include "script/bind/files.h"

#include "base/encoding.h"
#include "base/random.h"
#include "base/system.h"
#include "script/runtime/arguments.h"
#include "script/runtime/files.h"

#include <string.h>

/* How long an editor may take between emptying a file, or moving it aside, and writing it. */
#define SECONDS_TO_SAVE 0.5
/* A second write within one tick of the file system's clock leaves the file's times as they were. */
#define FINE_CLOCK_TICK 0.05
#define COARSE_CLOCK_TICK 2.5

static void push_as_utf8(lua_State *L) {
    size_t length;
    const char *bytes = lua_tolstring(L, -1, &length);
    bool is_utf16 = encoding_has_utf16_mark(bytes, length);
    if (!is_utf16 && encoding_is_utf8(bytes, length)) return;
    size_t (*convert)(const char *, size_t, char *) =
        is_utf16 ? encoding_from_utf16 : encoding_from_windows_1252;
    char *utf8 = lua_newuserdatauv(L, convert(bytes, length, NULL), 0);
    lua_pushlstring(L, utf8, convert(bytes, length, utf8));
}

static int read_script(lua_State *L) {
    salvo_engine *engine = engine_of(L);
    const char *bytes = NULL;
    size_t size = 0;
    salvo_status status = file_read(engine, read_text(L, 1, "path"), &bytes, &size);
    if (status == SALVO_OK) lua_pushlstring(L, bytes, size);
    file_trim_scratch(engine);
    if (status == SALVO_OK) {
        push_as_utf8(L);
        return 1;
    }
    if (status == SALVO_ERROR_MEMORY) script_error(L, "out of memory");
    lua_pushnil(L);
    lua_pushstring(L, engine->catalog.error.message);
    return 2;
}

static bool add_name(salvo_engine *engine, const char *name, bool is_folder) {
    size_t length = strlen(name);
    if (!array_reserve(&engine->def.allocator, &engine->text, engine->text.count + length + 2)) return false;
    char *end = engine->text.items + engine->text.count;
    memcpy(end, name, length + 1);
    if (is_folder) memcpy(end + length, "/", 2);
    engine->text.count += length + is_folder + 1;
    return true;
}

struct listing {
    salvo_engine *engine;
    bool has_room;
};

/* A name that ends in .lua is taken for a file, which spares each poll a system call for it. */
static bool add_entry(void *context, const char *name, const struct folder_entry *entry) {
    struct listing *listing = context;
    size_t length = strlen(name);
    bool is_script = length > 4 && strcmp(name + length - 4, ".lua") == 0;
    if (name[0] != '.' && (is_script || system_entry_is_folder(entry)))
        listing->has_room = add_name(listing->engine, name, !is_script);
    return listing->has_room;
}

/* Gives the names, each ended by a zero, or nil if it is not a folder. */
static int list_folder(lua_State *L) {
    salvo_engine *engine = engine_of(L);
    const salvo_file_reader *reader = &engine->def.file_reader;
    const char *path = read_text(L, 1, "path"), *name;
    engine_charge(engine, L, COST_OF_FILE);
    bool has_room = true;
    engine->text.count = 0;
    if (file_has_reader(engine)) {
        for (size_t i = 0; has_room && reader->list && (name = reader->list(reader->context, path, i)); i++)
            has_room = add_name(engine, name, false);
        if (has_room && engine->text.count == 0) return 0;
    } else {
        struct listing listing = {engine, true};
        if (!system_list(path, add_entry, &listing)) return 0;
        has_room = listing.has_room;
    }
    if (!has_room) script_error(L, "out of memory");
    lua_pushlstring(L, engine->text.items, engine->text.count);
    return 1;
}

static int identify(lua_State *L) {
    char real[SYSTEM_PATH_BYTES];
    const char *path = read_text(L, 1, "path");
    lua_pushstring(L, !file_has_reader(engine_of(L)) && system_real_path(path, real) ? real : path);
    return 1;
}

static uint64_t stamp_of(const char *path) {
    struct file_facts file;
    if (system_path_facts(path, &file) != 0) return 0;
    if (system_seconds_from(file.changed) < (file.changed.nanoseconds ? FINE_CLOCK_TICK : COARSE_CLOCK_TICK))
        return 0;
    uint64_t facts[] = {file.identity,
                        file.size,
                        (uint64_t)file.written.seconds,
                        (uint64_t)file.written.nanoseconds,
                        (uint64_t)file.changed.seconds,
                        (uint64_t)file.changed.nanoseconds};
    uint64_t stamp = 0;
    for (size_t i = 0; i < COUNT_OF(facts); i++)
        stamp = random_mix(stamp ^ facts[i]);
    return stamp | 1;
}

static int stamp(lua_State *L) {
    const salvo_engine *engine = engine_of(L);
    const salvo_file_reader *reader = &engine->def.file_reader;
    const char *path = read_text(L, 1, "path");
    uint64_t version = !file_has_reader(engine) ? stamp_of(path)
                       : reader->version        ? reader->version(reader->context, path)
                                                : 0;
    lua_pushinteger(L, (lua_Integer)version);
    return 1;
}

static int is_recent(lua_State *L) {
    struct file_facts file;
    const char *path = read_text(L, 1, "path");
    lua_pushboolean(L, !file_has_reader(engine_of(L)) && system_path_facts(path, &file) == 0 &&
                           system_seconds_from(file.changed) < SECONDS_TO_SAVE);
    return 1;
}

void open_file_bindings(lua_State *L) {
    static const luaL_Reg functions[] = {{"read", read_script},   {"list", list_folder},
                                         {"identify", identify},  {"stamp", stamp},
                                         {"isRecent", is_recent}, {NULL, NULL}};
    luaL_setfuncs(L, functions, 0);
    lua_pushboolean(L, IS_WINDOWS);
    lua_setfield(L, -2, "isWindows");
}
