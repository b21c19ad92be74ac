#include "script/runtime/files.h"

#include "base/system.h"

#include <errno.h>

enum {
    SCRATCH_BYTES_KEPT = 1 << 20
};

static salvo_status cannot_read(salvo_engine *engine, const char *path, int reason) {
    char text[256] = "";
    system_error_text(reason, text, sizeof text);
    return error_set(&engine->catalog.error, SALVO_ERROR_FILE, "cannot read '%s': %s", path, text);
}

static salvo_status check_size(salvo_engine *engine, const char *path, uint64_t size) {
    if (size <= engine->def.max_file_bytes) return SALVO_OK;
    return error_set(&engine->catalog.error, SALVO_ERROR_FILE,
                     "cannot read '%s': it is over %zu bytes (max_file_bytes)", path,
                     engine->def.max_file_bytes);
}

static salvo_status read_whole(salvo_engine *engine, const char *path, system_file file) {
    struct file_facts facts;
    int reason = system_file_facts(file, &facts);
    if (reason || facts.is_folder) return cannot_read(engine, path, reason ? reason : EISDIR);
    TRY(check_size(engine, path, facts.size));
    for (size_t room = (size_t)facts.size + 1, count;; room = engine->text.count + 1) {
        if (!array_reserve(&engine->def.allocator, &engine->text, room))
            return error_out_of_memory(&engine->catalog.error);
        reason = system_read(file, engine->text.items + engine->text.count,
                             engine->text.capacity - engine->text.count, &count);
        if (reason) return cannot_read(engine, path, reason);
        if (count == 0) return SALVO_OK;
        engine->text.count += count;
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
    system_file file;
    int reason = system_open(path, &file);
    if (reason) return cannot_read(engine, path, reason);
    engine->text.count = 0;
    salvo_status status = read_whole(engine, path, file);
    system_close(file);
    *bytes = engine->text.items;
    *size = engine->text.count;
    return status;
}

void file_trim_scratch(salvo_engine *engine) {
    if (engine->text.capacity > SCRATCH_BYTES_KEPT) array_free(&engine->def.allocator, &engine->text);
}

bool file_exists(salvo_engine *engine, const char *path) {
    size_t size;
    struct file_facts facts;
    if (!file_has_reader(engine)) return system_path_facts(path, &facts) == 0;
    return engine->def.file_reader.read(engine->def.file_reader.context, path, &size) != NULL;
}
