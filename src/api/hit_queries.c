/* The queries that give many hits. */
#include "api/api.h"
#include "sim/query.h"

static salvo_status begin_hits(salvo_world *world, salvo_hits *hits) {
    if (hits) *hits = (salvo_hits){.stride = sizeof(salvo_hit)};
    TRY(api_check_world(world));
    return api_check_pointer(world->engine, hits, "hits");
}

static salvo_status give_hits(const salvo_world *world, salvo_hits *hits) {
    *hits = (salvo_hits){world->hits.items, world->hits.count, sizeof(salvo_hit)};
    return SALVO_OK;
}

salvo_status salvo_world_sweep_all(salvo_world *world, const salvo_sweep_def *def, salvo_hits *hits) {
    WORLD_ENTRY(world, salvo_world_sweep_all(world, def, hits));
    TRY(begin_hits(world, hits));
    salvo_sweep_def whole = salvo_sweep_def_default();
    TRY(api_read_def(&world->engine->catalog.error, def, &whole, sizeof whole));
    TRY(world_sweep_all(world->sim, &whole, &world->hits));
    return give_hits(world, hits);
}

void salvo_overlap_def_init(salvo_overlap_def *def, size_t size) {
    api_write_def(def, size, &(salvo_overlap_def){.rotation = {0, 0, 0, 1}, .mask = DEFAULT_MASK},
                  sizeof *def);
}

salvo_status salvo_world_overlap(salvo_world *world, const salvo_overlap_def *def, salvo_hits *hits) {
    WORLD_ENTRY(world, salvo_world_overlap(world, def, hits));
    TRY(begin_hits(world, hits));
    salvo_overlap_def whole = salvo_overlap_def_default();
    TRY(api_read_def(&world->engine->catalog.error, def, &whole, sizeof whole));
    TRY(world_overlap(world->sim, &whole, &world->hits));
    return give_hits(world, hits);
}

static salvo_status sweep_one(salvo_world *world, const salvo_sweep_def *def, salvo_hit *hit, bool *found) {
    if (def->size == sizeof *def) return world_sweep(world->sim, def, hit, found);
    salvo_sweep_def whole = salvo_sweep_def_default();
    TRY(api_read_def(&world->engine->catalog.error, def, &whole, sizeof whole));
    return world_sweep(world->sim, &whole, hit, found);
}

static salvo_status name_sweep(struct error *error, salvo_status status, size_t index) {
    struct error cause = *error;
    return error_set(error, status, "defs[%zu]: %s", index, cause.message);
}

salvo_status salvo_world_sweep_many(salvo_world *world, const salvo_sweep_def *defs, size_t count,
                                    const salvo_hit **hits) {
    WORLD_ENTRY(world, salvo_world_sweep_many(world, defs, count, hits));
    TRY(api_check_world(world));
    if (count == 0) return SALVO_OK;
    salvo_engine *engine = world->engine;
    TRY(api_check_pointer(engine, defs, "defs"));
    TRY(api_check_pointer(engine, (const void *)hits, "hits"));
    for (size_t i = 0; i < count; i++)
        hits[i] = NULL;
    if (!array_reserve(&engine->def.allocator, &world->hits, count))
        return error_out_of_memory(&engine->catalog.error);
    salvo_hit *next = world->hits.items;
    /* Casting together takes much stack, and a script's budget must not depend on whether this processor
     * does. */
    bool may_batch = defs->size == sizeof *defs && engine->entries == 0;
    for (size_t i = 0; i < count;) {
        /* The defs of an older program are smaller, and so closer together. */
        const salvo_sweep_def *def = (const void *)((const char *)defs + i * defs->size);
        size_t taken = may_batch ? world_sweep_rays(world->sim, def, count - i, hits + i, &next) : 0;
        i += taken;
        if (taken > 0) continue;
        bool found = false;
        salvo_status status = sweep_one(world, def, next, &found);
        if (status != SALVO_OK) return name_sweep(&engine->catalog.error, status, i);
        if (found) hits[i] = next++;
        i++;
    }
    return SALVO_OK;
}
