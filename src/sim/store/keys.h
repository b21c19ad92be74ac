/* A key names an object or a happening by its causes. Ids and serials are handed out differently once any
 * input changes, and keys are not, so a host knows an event again in a replay. No result depends on one. */
#ifndef SALVO_SIM_STORE_KEYS_H
#define SALVO_SIM_STORE_KEYS_H

#include "base/random.h"
#include "salvo.h"

struct world;

enum {
    EVENT_KEY_BITS = 53, /* So that a double holds it, and any reader of JSON. */
    PROJECTILE_KEY_BITS = 44,
    MAX_COUNTED_COLLISIONS = 15
};

/* How often one description has come up. */
struct sibling {
    uint64_t description;
    uint32_t count;
    uint32_t stamp; /* The place is empty unless this is the store's, so emptying them all costs nothing. */
};

/* An epoch is a step and the calls that lead up to it. */
struct key_store {
    uint64_t epoch;
    struct sibling *siblings; /* A hash table of this epoch's descriptions. */
    size_t capacity, used;
    uint32_t stamp;
};

/* The high bits are the best mixed, so a shorter key takes those. */
static inline uint64_t key_join(uint64_t key, uint64_t part) {
    uint64_t sum = key * RANDOM_INCREMENT + part;
    return (sum ^ sum >> 32) * 0xbf58476d1ce4e5b9U;
}

/* Never 0. */
static inline uint64_t key_for_event(uint64_t key) {
    return key * RANDOM_INCREMENT >> (64 - EVENT_KEY_BITS) | 1;
}

/* For what nothing but its place tells from others. The sum rounds each coordinate to a quarter of a metre,
 * so that most moves of a hair change nothing. */
static inline uint64_t key_of_place(salvo_vec3 place) {
    union {
        double number;
        uint64_t bits;
    } x = {place.x + 0x1.8p50}, y = {place.y + 0x1.8p50}, z = {place.z + 0x1.8p50};
    return ((x.bits * RANDOM_INCREMENT + y.bits) * RANDOM_INCREMENT + z.bits) * RANDOM_INCREMENT;
}

/* The description's place, which is empty if it is new. There must be room. */
static inline struct sibling *keys_find(const struct key_store *keys, uint64_t description) {
    for (size_t index = (size_t)(description >> 32);; index++) {
        struct sibling *sibling = &keys->siblings[index & (keys->capacity - 1)];
        if (sibling->stamp != keys->stamp || sibling->description == description) return sibling;
    }
}

/* Of a projectile, body or scripted object, or 0 if it is gone. */
uint64_t keys_of(const struct world *world, salvo_id object);
/* Of the object whose callback is running, or 0 for the host, the world and the scene. */
uint64_t keys_of_actor(const struct world *world);
/* Joins the description to the present cause, and to its place among those that are equal in both. */
uint64_t keys_take(struct world *world, uint64_t description);
/* For a new object. What tells it from others of its sort is its owner, or else the object whose script makes
 * it, its user id or its place. `place` may be NULL. */
uint64_t keys_take_for_object(struct world *world, uint64_t sort, salvo_id owner, uint64_t user_id,
                              const salvo_vec3 *place);

/* Makes room for this many descriptions. False if memory runs out. */
bool keys_reserve(const salvo_allocator *allocator, struct key_store *keys, size_t count);
/* For a call that can report a lack of memory itself: after this, the next key needs none. */
static inline bool keys_reserve_one(const salvo_allocator *allocator, struct key_store *keys) {
    return keys->used < keys->capacity / 2 || keys_reserve(allocator, keys, keys->used + 1);
}

/* The same with an error. */
salvo_status keys_prepare(struct world *world);
void keys_clear(struct key_store *keys);
/* `to` must have room. */
void keys_copy(struct key_store *to, const struct key_store *from);
void keys_free(const salvo_allocator *allocator, struct key_store *keys);

#endif
