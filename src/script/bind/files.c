#include "script/bind/files.h"

#include "base/encoding.h"
#include "base/random.h"
#include "script/runtime/arguments.h"
#include "script/runtime/files.h"

#include <dirent.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <time.h>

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
    char *end = stpcpy(stpcpy(engine->text.items + engine->text.count, name), is_folder ? "/" : "");
    engine->text.count = (size_t)(end + 1 - engine->text.items);
    return true;
}

/* A name that ends in .lua is taken for a file, which spares each poll a system call for it. */
static bool add_entry(salvo_engine *engine, DIR *folder, const char *name) {
    size_t length = strlen(name);
    struct stat status;
    if (name[0] == '.') return true;
    if (length > 4 && strcmp(name + length - 4, ".lua") == 0) return add_name(engine, name, false);
    return fstatat(dirfd(folder), name, &status, 0) != 0 || !S_ISDIR(status.st_mode) ||
           add_name(engine, name, true);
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
        DIR *folder = opendir(path);
        if (!folder) return 0;
        for (const struct dirent *entry; has_room && (entry = readdir(folder));)
            has_room = add_entry(engine, folder, entry->d_name);
        closedir(folder);
    }
    if (!has_room) script_error(L, "out of memory");
    lua_pushlstring(L, engine->text.items, engine->text.count);
    return 1;
}

static int identify(lua_State *L) {
    char real[PATH_MAX];
    const char *path = read_text(L, 1, "path");
    lua_pushstring(L, !file_has_reader(engine_of(L)) && realpath(path, real) ? real : path);
    return 1;
}

static double seconds_since_change(const struct stat *status) {
    struct timespec now;
    if (clock_gettime(CLOCK_REALTIME, &now) != 0) return INFINITY;
    return fabs((double)(now.tv_sec - status->st_ctim.tv_sec) +
                (double)(now.tv_nsec - status->st_ctim.tv_nsec) * 1e-9);
}

static uint64_t stamp_of(const char *path) {
    struct stat status;
    if (stat(path, &status) != 0) return 0;
    if (seconds_since_change(&status) < (status.st_ctim.tv_nsec ? FINE_CLOCK_TICK : COARSE_CLOCK_TICK))
        return 0;
    uint64_t facts[] = {status.st_ino,
                        (uint64_t)status.st_size,
                        (uint64_t)status.st_mtim.tv_sec,
                        (uint64_t)status.st_mtim.tv_nsec,
                        (uint64_t)status.st_ctim.tv_sec,
                        (uint64_t)status.st_ctim.tv_nsec};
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
    struct stat status;
    const char *path = read_text(L, 1, "path");
    lua_pushboolean(L, !file_has_reader(engine_of(L)) && stat(path, &status) == 0 &&
                           seconds_since_change(&status) < SECONDS_TO_SAVE);
    return 1;
}

void open_file_bindings(lua_State *L) {
    static const luaL_Reg functions[] = {{"read", read_script},   {"list", list_folder},
                                         {"identify", identify},  {"stamp", stamp},
                                         {"isRecent", is_recent}, {NULL, NULL}};
    luaL_setfuncs(L, functions, 0);
}
