#include "script/runtime/files.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum {
    SCRATCH_BYTES_KEPT = 1 << 20
};

static salvo_status cannot_read(salvo_engine *engine, const char *path, int reason) {
    char text[256] = "";
    if (strerror_r(reason, text, sizeof text) != 0) text[0] = '\0';
    return error_set(&engine->catalog.error, SALVO_ERROR_FILE, "cannot read '%s': %s", path, text);
}

static salvo_status check_size(salvo_engine *engine, const char *path, uint64_t size) {
    if (size <= engine->def.max_file_bytes) return SALVO_OK;
    return error_set(&engine->catalog.error, SALVO_ERROR_FILE,
                     "cannot read '%s': it is over %zu bytes (max_file_bytes)", path,
                     engine->def.max_file_bytes);
}

static salvo_status read_descriptor(salvo_engine *engine, const char *path, int file) {
    struct stat status;
    if (fstat(file, &status) != 0) return cannot_read(engine, path, errno);
    if (S_ISDIR(status.st_mode)) return cannot_read(engine, path, EISDIR);
    TRY(check_size(engine, path, (uint64_t)status.st_size));
    for (size_t room = (size_t)status.st_size + 1;; room = engine->text.count + 1) {
        if (!array_reserve(&engine->def.allocator, &engine->text, room))
            return error_out_of_memory(&engine->catalog.error);
        ssize_t count =
            read(file, engine->text.items + engine->text.count, engine->text.capacity - engine->text.count);
        if (count == 0) return SALVO_OK;
        if (count < 0 && errno != EINTR) return cannot_read(engine, path, errno);
        engine->text.count += count > 0 ? (size_t)count : 0;
        TRY(check_size(engine, path, engine->text.count));
    }
}

salvo_status file_read(salvo_engine *engine, const char *path, const char **bytes, size_t *size) {
    engine_spend_on_request(engine, COST_OF_FILE);
    if (file_has_reader(engine)) {
        *size = 0;
        *bytes = engine->def.file_reader.read(engine->def.file_reader.context, path, size);
        return *bytes ? check_size(engine, path, *size) : cannot_read(engine, path, ENOENT);
    }
    int file = open(path, O_RDONLY | O_CLOEXEC);
    if (file < 0) return cannot_read(engine, path, errno);
    engine->text.count = 0;
    salvo_status status = read_descriptor(engine, path, file);
    close(file);
    *bytes = engine->text.items;
    *size = engine->text.count;
    return status;
}

void file_trim_scratch(salvo_engine *engine) {
    if (engine->text.capacity > SCRATCH_BYTES_KEPT) array_free(&engine->def.allocator, &engine->text);
}

bool file_exists(salvo_engine *engine, const char *path) {
    size_t size;
    if (!file_has_reader(engine)) return access(path, F_OK) == 0;
    return engine->def.file_reader.read(engine->def.file_reader.context, path, &size) != NULL;
}
