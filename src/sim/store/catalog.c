#include "sim/store/catalog.h"

#include "base/workers.h"

enum {
    LOOK_AHEAD_TICKS = 256
};

salvo_status catalog_init(struct catalog *catalog, salvo_allocator allocator, bool force_portable) {
    *catalog = (struct catalog){.allocator = allocator, .look_ahead_ticks = LOOK_AHEAD_TICKS};
#ifdef SALVO_HAVE_AVX2
    catalog->uses_avx2 = !force_portable && processor_has_avx2();
#else
    (void)force_portable;
#endif
    catalog->walker = tree_walker_for(catalog->uses_avx2);
    unsigned layer = 0;
    TRY(catalog_layer(catalog, "world", &layer));
    TRY(catalog_layer(catalog, "targets", &layer));
    return catalog_layer(catalog, "projectiles", &layer);
}

salvo_status catalog_use_threads(struct catalog *catalog, salvo_task_system tasks, uint32_t thread_count) {
    catalog->tasks = tasks;
    if (tasks.run || thread_count == 1) return SALVO_OK;
    return workers_start(&catalog->allocator, thread_count, &catalog->tasks, &catalog->error);
}

void catalog_free(struct catalog *catalog) {
    workers_stop(&catalog->tasks);
    names_free(&catalog->allocator, &catalog->names);
    array_free(&catalog->allocator, &catalog->prefabs);
}

salvo_status catalog_name(struct catalog *catalog, const char *text, name_id *name) {
    if (names_intern(&catalog->allocator, &catalog->names, text, name)) return SALVO_OK;
    return error_out_of_memory(&catalog->error);
}

salvo_status catalog_keep_text(struct catalog *catalog, const char *text, const char **kept) {
    name_id name = 0;
    TRY(catalog_name(catalog, text, &name));
    *kept = names_text(&catalog->names, name);
    return SALVO_OK;
}

salvo_status catalog_layer(struct catalog *catalog, const char *name, unsigned *layer) {
    name_id wanted = 0;
    if (!name) return error_set(&catalog->error, SALVO_ERROR_ARGUMENT, "layer must be a name, not NULL");
    TRY(catalog_name(catalog, name, &wanted));
    for (*layer = 0; *layer < catalog->layer_count; ++*layer)
        if (catalog->layers[*layer] == wanted) return SALVO_OK;
    if (catalog->layer_count == MAX_LAYERS)
        return error_set(&catalog->error, SALVO_ERROR_LIMIT,
                         "layer '%s' is one too many: an engine has at most %d", name, MAX_LAYERS);
    catalog->layers[catalog->layer_count++] = wanted;
    return SALVO_OK;
}
