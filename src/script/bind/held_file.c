#include "script/bind/held_file.h"

#include "base/system.h"
#include "script/runtime/arguments.h"
#include "script/runtime/files.h"
#include "script/runtime/gc_proxy.h"

#include <math.h>

struct held_file {
    struct gc_resource resource;
    system_file descriptor; /* SYSTEM_NO_FILE once it is closed. */
};

static const struct class held_file_class = {"held file", gc_proxy_metamethods};

static void close_file(struct gc_resource *resource, bool by_finalizer) {
    struct held_file *file = (struct held_file *)resource;
    (void)by_finalizer;
    if (file->descriptor != SYSTEM_NO_FILE) system_close(file->descriptor);
    file->descriptor = SYSTEM_NO_FILE;
}

static int release(lua_State *L) {
    close_file(gc_resource_self(L, &held_file_class), false);
    return 0;
}

/* A move sets a file's change time, and a deletion takes its last link. That gives infinity. */
static int seconds_since_moved(lua_State *L) {
    const struct held_file *file = gc_resource_self(L, &held_file_class);
    struct file_facts facts;
    bool is_there = file->descriptor != SYSTEM_NO_FILE && system_file_facts(file->descriptor, &facts) == 0 &&
                    !facts.is_deleted;
    lua_pushnumber(L, is_there ? system_seconds_from(facts.changed) : INFINITY);
    return 1;
}

static const struct member members[] = {
    {"release", .method = release}, {"secondsSinceMoved", .method = seconds_since_moved}, {0}};

static int hold_file(lua_State *L) {
    const char *path = read_text(L, 1, "path");
    struct file_facts facts;
    if (file_has_reader(engine_of(L)) || system_path_facts(path, &facts) != 0 || !facts.is_regular) return 0;
    struct held_file *file = gc_proxy_new(L, &held_file_class, 0, sizeof *file, close_file);
    if (system_open(path, &file->descriptor) == 0 && !system_can_keep_open(file->descriptor))
        close_file(&file->resource, false);
    return file->descriptor != SYSTEM_NO_FILE;
}

void open_held_files(lua_State *L) {
    static const struct binding binding = {.class = &held_file_class, .members = members};
    class_bind(L, &binding);
    lua_pushcfunction(L, hold_file);
    lua_setfield(L, -2, "holdFile");
}
