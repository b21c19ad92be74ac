/* What an engine's worlds share: the allocator, names, layers and prefabs. */
#ifndef SALVO_SIM_STORE_CATALOG_H
#define SALVO_SIM_STORE_CATALOG_H

#include "geometry/shapes/shape.h"
#include "sim/store/prefab.h"

enum {
    LAYER_WORLD,
    LAYER_TARGETS,
    LAYER_PROJECTILES,
    MAX_LAYERS = 64
};

#define DEFAULT_MASK (~((uint64_t)1 << LAYER_PROJECTILES))

struct cull;
struct page;
struct survivors;

/* See space/cull.h. `next` is only fetched. */
typedef void cull_function(const struct cull *cull, const struct page *page, const struct page *next,
                           struct survivors *survivors);

struct catalog {
    salvo_allocator allocator;
    struct error error; /* Why the last failing call failed. */
    struct names names;
    name_id layers[MAX_LAYERS];
    unsigned layer_count;
    ARRAY(struct prefab *) prefabs; /* Only grows. The script layer adds to it, and frees what it added. */
    bool uses_avx2;
    salvo_task_system tasks; /* With no `run`, steps use the caller's thread alone. */
    bool asking_host;        /* Inside a world's `sweep` or `track`, from which nothing may be called. */
    /* The fast path. None of these changes a result. */
    const struct tree_walker *walker;
    cull_function *cull; /* NULL for the processor's own. With another, no walk uses the grid. */
    unsigned look_ahead_ticks;
};

/* The catalog must not move afterwards. It needs catalog_free even if this fails. */
salvo_status catalog_init(struct catalog *catalog, salvo_allocator allocator, bool force_portable);
/* Takes the host's task system if it has a `run`, and otherwise starts threads if more than one is wanted. */
salvo_status catalog_use_threads(struct catalog *catalog, salvo_task_system tasks, uint32_t thread_count);
void catalog_free(struct catalog *catalog);

/* NULL gives no name. */
salvo_status catalog_name(struct catalog *catalog, const char *text, name_id *name);
/* A copy of the text that lasts as long as the catalog. NULL stays NULL. */
salvo_status catalog_keep_text(struct catalog *catalog, const char *text, const char **kept);
/* Makes the layer if it is new. */
salvo_status catalog_layer(struct catalog *catalog, const char *name, unsigned *layer);

static inline struct shape_maker catalog_shape_maker(struct catalog *catalog) {
    return (struct shape_maker){&catalog->allocator, &catalog->names, &catalog->error};
}

#endif
