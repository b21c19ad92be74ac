#include "script/bind/held_file.h"

#include "script/runtime/arguments.h"
#include "script/runtime/files.h"
#include "script/runtime/gc_proxy.h"

#include <fcntl.h>
#include <math.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

/* Descriptors belong to the host. All engines together keep to the lowest quarter of those that it may have,
 * and stay well clear of the 1,024 that select() can name. */
enum {
    SHARE_OF_DESCRIPTORS = 4,
    DESCRIPTOR_LIMIT = 256
};

struct held_file {
    struct gc_resource resource;
    int descriptor; /* -1 once it is closed. */
};

static const struct class held_file_class = {"held file", gc_proxy_metamethods};

static void close_file(struct gc_resource *resource, bool by_finalizer) {
    struct held_file *file = (struct held_file *)resource;
    (void)by_finalizer;
    if (file->descriptor >= 0) close(file->descriptor);
    file->descriptor = -1;
}

static int release(lua_State *L) {
    close_file(gc_resource_self(L, &held_file_class), false);
    return 0;
}

/* A move sets a file's change time, and a deletion takes its last link. That gives infinity. */
static int seconds_since_moved(lua_State *L) {
    const struct held_file *file = gc_resource_self(L, &held_file_class);
    struct stat status;
    struct timespec now;
    if (file->descriptor < 0 || fstat(file->descriptor, &status) != 0 || status.st_nlink == 0 ||
        clock_gettime(CLOCK_REALTIME, &now) != 0)
        lua_pushnumber(L, INFINITY);
    else
        lua_pushnumber(L, fabs((double)(now.tv_sec - status.st_ctim.tv_sec) +
                               (double)(now.tv_nsec - status.st_ctim.tv_nsec) * 1e-9));
    return 1;
}

static const struct member members[] = {
    {"release", .method = release}, {"secondsSinceMoved", .method = seconds_since_moved}, {0}};

static int hold_file(lua_State *L) {
    const char *path = read_text(L, 1, "path");
    struct stat status;
    if (file_has_reader(engine_of(L)) || stat(path, &status) != 0 || !S_ISREG(status.st_mode)) return 0;
    struct held_file *file = gc_proxy_new(L, &held_file_class, 0, sizeof *file, close_file);
    file->descriptor = open(path, O_RDONLY | O_CLOEXEC);
    long allowed = sysconf(_SC_OPEN_MAX);
    if (file->descriptor >= DESCRIPTOR_LIMIT ||
        (allowed > 0 && file->descriptor >= allowed / SHARE_OF_DESCRIPTORS))
        close_file(&file->resource, false);
    return file->descriptor >= 0;
}

void open_held_files(lua_State *L) {
    static const struct binding binding = {.class = &held_file_class, .members = members};
    class_bind(L, &binding);
    lua_pushcfunction(L, hold_file);
    lua_setfield(L, -2, "holdFile");
}
