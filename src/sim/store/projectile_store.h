/* Where projectiles are stored. What every tick reads is in blocks of eight for vector code; the rest is in a
 * small record, and what few projectiles need is in a cold record that is made on demand. */
#ifndef SALVO_SIM_STORE_PROJECTILE_STORE_H
#define SALVO_SIM_STORE_PROJECTILE_STORE_H

#include "base/names.h"
#include "base/pool.h"
#include "geometry/math/rotation.h"
#include "sim/store/id.h"
#include "sim/store/keys.h"
#include "sim/store/replication.h"

enum {
    LANES = 8,
    PAGE_SLOTS = 256,
    PAGE_BLOCKS = PAGE_SLOTS / LANES,
    PAGE_WORDS = PAGE_SLOTS / 64,
    /* A prediction's ghost has a slot of its own, so that it changes no other projectile's id. */
    GHOST_SLOT = 0
};

/* Each flight is a parabola from its last change, so nothing is added up tick by tick. */
struct flight_block {
    double start[LANES];
    float wake[LANES]; /* Seconds after `start` before which only a moving body can disturb it. */
    float radius[LANES];
    float position[3][LANES], velocity[3][LANES], acceleration[3][LANES];
};

/* The only piece of the static bodies that is touched just after a look ahead ends. */
struct foreseen {
    uint32_t body; /* A slot, or 0 if there are several or none. */
    uint32_t triangle;
};

/* Enough for years at a million a second. */
#define MOST_LAUNCHES 0xffffffffffffU

struct projectile {
    double birth;
    /* These three share a word, since a larger record would slow every tick. */
    uint64_t serial : 48;
    uint64_t collisions : 4; /* Up to MAX_COUNTED_COLLISIONS. */
    uint64_t key_high : 12;  /* See projectile_key. */
    uint64_t user_id;
    salvo_id owner;
    float residual[3]; /* What the block's position lacks. */
    float clear_for;   /* Seconds after the flight's start in which it meets no static body. */
    struct foreseen foreseen;
    uint32_t slot, generation, prefab, cold, random_count;
    uint32_t next_event; /* Its next event in this step, or 0. */
    uint32_t key_low;
    name_id team;
    uint16_t lineage;
    uint8_t state, steering;
    uint8_t last_timed_steering;
    uint8_t quick_contacts; /* Contacts in a row with next to no flight between them. */
    bool alive : 1;
    bool ending : 1;    /* Its last messages have begun. */
    bool watched : 1;   /* Scripts want to know when it goes. */
    bool queued : 1;    /* It waits to be scheduled again. */
    bool unsteered : 1; /* Its steering has yet to act in this step. */
    bool updating : 1;
    bool bounced : 1;
    bool supported : 1; /* It slides or rests. */
    bool posed : 1;     /* Its orientation does not follow its velocity. */
    bool falling : 1;   /* It lost its carrier, and only gravity steers it. */
    bool lost_aim : 1;
    bool has_had_watch : 1;   /* Known without fetching its cold record. */
    bool expects_contact : 1; /* Its look ahead ended at a surface. */
    bool bars_kernels : 1;
    bool has_weapon : 1; /* See shot_weapons.h. */
    bool behind : 1;     /* It was launched in the past, and is catching up. */
};

enum link_role {
    LINK_AIM,
    LINK_SUPPORT, /* The carrier of an attached projectile, or the first thing that one rests on. */
    LINK_ROLES = 4
};

/* A place in a body's list of the projectiles that depend on it, numbered cold * LINK_ROLES + role. */
struct link {
    uint32_t body, previous, next;
};

/* A lob's height above its line. */
struct lift {
    double height, rate, acceleration, since;
};

/* See own_time.h. */
struct own_time {
    double scale, since;
    double lost; /* How far it had fallen behind the world's by then. */
};

struct projectile_cold {
    uint32_t slot;
    uint32_t first_timer, first_watch;
    uint32_t passing;      /* Marks of the bodies that it flies through. */
    uint32_t proxy;        /* The body that makes it a target. */
    uint32_t tuning;       /* Its own values for the active steering. */
    uint32_t tuned_layers; /* A list of the same for layered steerings. */
    uint32_t zones;        /* Marks of those that it is in. */
    uint32_t sensings;     /* How often its watches have fired. */
    bool has_aim_point, has_life_time, has_radius, has_damage_scale;
    bool carries_zone; /* Or once did. */
    bool passes_host_surface, has_teleported;
    bool is_ray;     /* It has yet to fly the rest of its instant range. */
    bool arriving;   /* The segment ends at the aim. */
    bool flying_out; /* Homing: making room to turn. */
    struct link links[LINK_ROLES];
    double segment_duration; /* How long the parabola stands for the flight. May be infinite. */
    vector velocity_excess;  /* What the parabola's velocity lacks at the segment's end. */
    vector standing_acceleration;
    struct own_time own_time;
    vector aim_point;
    double life_time, radius, exploded_at;
    double steering_began;
    double crossed_at;  /* Only for maxEventChain, so it is not saved. */
    salvo_id left_zone; /* The last that it left. */
    double left_at;
    double rim_margin; /* How far past a zone that acts on it it must get, to be out. */
    vector course;     /* The launch direction, or the one that a tumble returns to. */
    struct lift lift;
    uint64_t passing_user_id; /* A surface of the host's that it flies through. */
    quaternion rotation;      /* In the carrier's frame while attached. */
    vector spin;
    double posed_at;
    vector attached_at; /* In the carrier's frame: see body_seat_motion. */
    uint32_t carrier_part;
    struct shot_tag tag;
    /* Where its first teleport began and its last ended, and the straight lines between teleports. */
    vector first_teleport_from, last_teleport_to;
    double range_between_teleports;
    double range_left; /* Of a ray. */
    double damage_scale;
};

/* What steering reads on every tick. */
#define COLD_STEERING_BYTES offsetof(struct projectile_cold, aim_point)

typedef double page_column[PAGE_SLOTS];

struct page {
    struct flight_block blocks[PAGE_BLOCKS];
    uint64_t taken[PAGE_WORDS];
    uint64_t colliding[PAGE_WORDS]; /* Neither stopped nor attached. */
    uint64_t steered[PAGE_WORDS];   /* Steered on every tick. */
    uint64_t traced[PAGE_WORDS];    /* Those of them that a kernel steers, in batches. */
    page_column *columns;           /* What kernels keep of each `self`. NaN is no value. */
    uint32_t column_count;
    uint64_t left_over[PAGE_WORDS];   /* To be scheduled on the caller's thread. */
    uint64_t near_moving[PAGE_WORDS]; /* What the cull said of those. */
    struct projectile projectiles[PAGE_SLOTS];
};

/* Pages never move, so a pointer to a projectile outlasts any hook. Pools do move. */
struct projectile_store {
    ARRAY(struct page *) pages;
    size_t pages_made; /* A restore may leave some beyond the count, for reuse. */
    size_t count;
    size_t steered_count, traced_count;
    size_t first_open_word; /* Slots are taken lowest first, which keeps blocks full. */
    uint64_t launches;
    struct pool colds, marks, tunings;
    ARRAY(uint32_t) mark_buckets; /* A hash table of all marks, by list and body. */
    uint64_t mark_lists;
    ARRAY(salvo_id) weapons; /* By slot. It is empty until a weapon launches something. */
};

static inline struct page *projectiles_page(const struct projectile_store *store, uint32_t slot) {
    ASSERT(slot / PAGE_SLOTS < store->pages.count);
    return store->pages.items[slot / PAGE_SLOTS];
}

static inline struct projectile *projectiles_at(const struct projectile_store *store, uint32_t slot) {
    return &projectiles_page(store, slot)->projectiles[slot % PAGE_SLOTS];
}

static inline struct flight_block *projectiles_block(const struct projectile_store *store, uint32_t slot) {
    return &projectiles_page(store, slot)->blocks[slot % PAGE_SLOTS / LANES];
}

static inline void projectile_prefetch(const struct projectile *p) {
    memory_fetch(p);
    memory_fetch((const char *)p + sizeof *p / 2);
    memory_fetch((const char *)(p + 1) - 1);
}

static inline void projectiles_prefetch(const struct projectile_store *store, uint32_t slot) {
    const char *block = (const char *)projectiles_block(store, slot);
#pragma GCC unroll 7
    for (size_t offset = 0; offset < sizeof(struct flight_block); offset += 64)
        memory_fetch(block + offset);
    memory_fetch(&projectiles_page(store, slot)->colliding[slot % PAGE_SLOTS / 64]);
    projectile_prefetch(projectiles_at(store, slot));
}

/* NULL unless it is alive. */
static inline struct projectile *projectiles_find(const struct projectile_store *store, salvo_id id) {
    if (id_kind(id) != ID_PROJECTILE || id_slot(id) / PAGE_SLOTS >= store->pages.count) return NULL;
    struct projectile *p = projectiles_at(store, id_slot(id));
    return p->alive && p->generation == id_generation(id) ? p : NULL;
}

static inline salvo_id projectile_id(const struct projectile *p) {
    return id_make(ID_PROJECTILE, p->slot, p->generation);
}

static inline uint64_t projectile_key(const struct projectile *p) {
    return (uint64_t)p->key_high << 32 | p->key_low;
}

/* The key has PROJECTILE_KEY_BITS. */
static inline void projectile_set_key(struct projectile *p, uint64_t key) {
    p->key_high = key >> 32 & 0xfff;
    p->key_low = (uint32_t)key;
}

static inline struct projectile_cold *projectiles_cold(const struct projectile_store *store, uint32_t index) {
    return index ? (struct projectile_cold *)store->colds.items + index : NULL;
}

/* For a pass over most slots in order, which the processor's own prefetcher loses among the work between. */
static inline void projectiles_fetch_ahead(const struct projectile_store *store, uint32_t slot) {
    slot += 2 * LANES;
    if (slot / PAGE_SLOTS >= store->pages.count) return;
    const char *record = (const char *)projectiles_at(store, slot);
    memory_fetch(record);
    memory_fetch(record + sizeof(struct projectile) / 2);
    memory_fetch((const char *)projectiles_block(store, slot) +
                 slot % LANES * (sizeof(struct flight_block) / LANES));
}

/* For a pass in slot order. It asks memory for the cold record of a projectile well after `p`, and gives that
 * of one halfway there, which has arrived and can be followed further. May be NULL. */
static inline const struct projectile_cold *projectiles_cold_ahead(const struct projectile_store *store,
                                                                   const struct projectile *p) {
    size_t left = PAGE_SLOTS - 1 - p->slot % PAGE_SLOTS;
    if (left >= 6 && p[6].alive && p[6].cold)
        memory_prefetch(projectiles_cold(store, p[6].cold), COLD_STEERING_BYTES);
    return left >= 3 && p[3].alive ? projectiles_cold(store, p[3].cold) : NULL;
}

static inline bool page_bit(const uint64_t *words, uint32_t slot) {
    return words[slot % PAGE_SLOTS / 64] >> slot % 64 & 1;
}

static inline void page_set_bit(uint64_t *words, uint32_t slot, bool value) {
    uint64_t *word = &words[slot % PAGE_SLOTS / 64];
    *word = (*word & ~((uint64_t)1 << slot % 64)) | (uint64_t)value << slot % 64;
}

static inline bool page_is_empty(const struct page *page) {
    uint64_t any = 0;
    for (size_t word = 0; word < PAGE_WORDS; word++)
        any |= page->taken[word];
    return any == 0;
}

/* A blank projectile that is alive, or NULL if memory runs out. */
struct projectile *projectiles_take(const salvo_allocator *allocator, struct projectile_store *store,
                                    bool ghost);
/* Its timers, links and proxy must be gone already. */
void projectiles_give(struct projectile_store *store, struct projectile *p);
void projectiles_free(const salvo_allocator *allocator, struct projectile_store *store);
/* The live projectile after `previous` in slot order, or the first for NULL. The ghost is left out. */
struct projectile *projectiles_next(const struct projectile_store *store, const struct projectile *previous);
void projectiles_set_steered(struct projectile_store *store, const struct projectile *p, bool steered);
void projectiles_set_traced(struct projectile_store *store, const struct projectile *p, bool traced);
/* False if memory runs out. */
bool page_need_columns(const salvo_allocator *allocator, struct page *page, uint32_t count);

/* NULL if memory runs out. */
struct projectile_cold *projectiles_need_cold(const salvo_allocator *allocator,
                                              struct projectile_store *store, struct projectile *p);
void projectiles_drop_tuning(struct projectile_store *store, const struct projectile *p);
/* Both give false if memory runs out. The first only makes pages, for a caller that fills them. */
bool projectiles_reserve_pages(const salvo_allocator *allocator, struct projectile_store *store,
                               size_t count);
bool projectiles_add_page(const salvo_allocator *allocator, struct projectile_store *store);
/* Takes every value out of the columns from `first` on. */
void page_clear_columns(struct page *page, uint32_t first);

#endif
