#include "sim/store/keys.h"

#include "base/compiler.h"
#include "sim/store/world_data.h"

#include <string.h>

enum {
    FIRST_CAPACITY = 16
};

void keys_clear(struct key_store *keys) {
    if (keys->used == 0) return;
    keys->used = 0;
    if (++keys->stamp != 0) return;
    memset(keys->siblings, 0, keys->capacity * sizeof *keys->siblings);
    keys->stamp = 1;
}

void keys_copy(struct key_store *to, const struct key_store *from) {
    ASSERT(from->used <= to->capacity / 2);
    keys_clear(to);
    for (const struct sibling *sibling = from->siblings; to->used < from->used; sibling++) {
        if (sibling->stamp != from->stamp) continue;
        *keys_find(to, sibling->description) =
            (struct sibling){sibling->description, sibling->count, to->stamp};
        to->used++;
    }
    to->epoch = from->epoch;
}

void keys_free(const salvo_allocator *allocator, struct key_store *keys) {
    memory_free(allocator, keys->siblings, keys->capacity, sizeof *keys->siblings);
    *keys = (struct key_store){.epoch = keys->epoch};
}

bool keys_reserve(const salvo_allocator *allocator, struct key_store *keys, size_t count) {
    if (count <= keys->capacity / 2) return true;
    struct key_store grown = {.capacity = FIRST_CAPACITY, .stamp = 1};
    while (grown.capacity / 2 < count)
        grown.capacity *= 2;
    grown.siblings = memory_new(allocator, grown.capacity, sizeof *grown.siblings);
    if (!grown.siblings) return false;
    keys_copy(&grown, keys);
    keys_free(allocator, keys);
    *keys = grown;
    return true;
}

salvo_status keys_prepare(struct world *world) {
    bool has_room = keys_reserve_one(world->env.allocator, &world->state.keys);
    return has_room ? SALVO_OK : error_out_of_memory(error_of(world));
}

uint64_t keys_of(const struct world *world, salvo_id object) {
    const struct hooks *hooks = &world->env.hooks;
    if (id_kind(object) == ID_SCRIPTED) return hooks->key_of ? hooks->key_of(hooks->context, object) : 0;
    if (id_kind(object) == ID_PROJECTILE) {
        const struct projectile *p = projectiles_find(&world->state.projectiles, object);
        return p ? projectile_key(p) : 0;
    }
    const struct body *body = object ? bodies_find_readable(world, object) : NULL;
    return body ? body->key : 0;
}

uint64_t keys_of_actor(const struct world *world) {
    const struct hooks *hooks = &world->env.hooks;
    return world->frame.defer_depth > 0 && hooks->actor ? keys_of(world, hooks->actor(hooks->context)) : 0;
}

static inline uint64_t count_sibling(struct key_store *keys, uint64_t description) {
    struct sibling *sibling = keys_find(keys, description);
    if (sibling->stamp == keys->stamp) return key_join(description, ++sibling->count);
    *sibling = (struct sibling){description, 1, keys->stamp};
    keys->used++;
    return description;
}

/* Apart, so that the usual path saves no registers. */
NEVER_INLINE static uint64_t grow_and_count(struct world *world, uint64_t description) {
    struct key_store *keys = &world->state.keys;
    bool has_room = remember_failure(world, keys_reserve(world->env.allocator, keys, keys->used + 1));
    return has_room ? count_sibling(keys, description) : description;
}

uint64_t keys_take(struct world *world, uint64_t description) {
    struct key_store *keys = &world->state.keys;
    description = key_join(present_cause(world), description);
    if (is_predicting(world)) return description;
    return keys->used < keys->capacity / 2 ? count_sibling(keys, description)
                                           : grow_and_count(world, description);
}

NEVER_INLINE static uint64_t take_for_maker(struct world *world, uint64_t sort, salvo_id owner,
                                            uint64_t anonymous) {
    uint64_t maker = owner ? keys_of(world, owner) : keys_of_actor(world);
    return keys_take(world, maker || world->frame.cause ? key_join(sort, maker) : anonymous);
}

uint64_t keys_take_for_object(struct world *world, uint64_t sort, salvo_id owner, uint64_t user_id,
                              const salvo_vec3 *place) {
    uint64_t anonymous = sort + (user_id || !place ? user_id : key_of_place(*place));
    if (owner || world->frame.defer_depth > 0) return take_for_maker(world, sort, owner, anonymous);
    return keys_take(world, anonymous);
}
