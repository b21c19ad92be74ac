#include "script/world/runaway.h"

#include "base/random.h"
#include "script/world/handle.h"

enum {
    /* A failure that took less than the budget divided by this is an ordinary error, however often it comes.
     */
    COSTLY_DIVISOR = 100
};

/* A prediction has its own keys, since it must change nothing for the world's real projectiles. */
static uint64_t key_of(const struct callback *callback) {
    const struct compiled_def *compiled = callback->subject ? callback->subject->compiled : NULL;
    const uint64_t facts[] = {compiled ? compiled->prefab.number + 1 : 0, (uint64_t)callback->part,
                              names_hash(callback->name), callback->function,
                              world_is_predicting(callback->world->sim)};
    uint64_t key = 0;
    for (size_t i = 0; i < COUNT_OF(facts); i++)
        key = random_mix(key ^ facts[i]);
    return key;
}

static struct runaway *find(const struct callback *callback) {
    salvo_world *world = callback->world;
    if (world->runaways_reloads != world->engine->reloads) world->runaways.count = 0;
    world->runaways_reloads = world->engine->reloads;
    uint64_t key = key_of(callback);
    for (size_t i = 0; i < world->runaways.count; i++)
        if (world->runaways.items[i].key == key) return &world->runaways.items[i];
    return NULL;
}

const struct runaway *runaway_find(const struct callback *callback) {
    const struct runaway *runaway = find(callback);
    return runaway && runaway->is_barred ? runaway : NULL;
}

/* A budget may run out in an innocent callback that an endless loop keeps setting off. So each is blamed for
 * the work done since it began, and those around it only for the rest. */
void runaway_note_failure(const struct callback *callback, bool is_hoarder) {
    salvo_world *world = callback->world;
    const struct sandbox_meter *meter = world->engine->meter;
    uint64_t wasted = callback->budget_at_start - meter->remaining;
    if (wasted <= meter->budget / COSTLY_DIVISOR && !is_hoarder) return;
    for (struct callback *outer = callback->outer; outer; outer = outer->outer)
        outer->budget_at_start -= wasted;

    struct runaway *runaway = find(callback);
    if (!runaway) {
        if (!array_push(&world->engine->def.allocator, &world->runaways,
                        (struct runaway){.key = key_of(callback)}))
            return;
        runaway = &world->runaways.items[world->runaways.count - 1];
    }
    runaway->wasted += wasted;
    runaway->is_hoarder |= is_hoarder;
    runaway->is_barred = runaway->is_hoarder || runaway->wasted >= meter->budget / 2;
}
