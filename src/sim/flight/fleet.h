/* Where projectiles are stored. What every tick reads is in blocks of eight for vector code; the rest is in
 * a small record, and what few projectiles need is in an `extra` made on demand. */
#ifndef SALVO_SIM_FLIGHT_FLEET_H
#define SALVO_SIM_FLIGHT_FLEET_H

#include "base/pool.h"
#include "sim/store/id.h"
#include "sim/store/prefab.h"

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

/* The only piece of the settled bodies that is touched just after a look ahead ends. */
struct foreseen {
    uint32_t body; /* A slot, or 0 if there are several or none. */
    uint32_t triangle;
};

struct projectile {
    double birth;
    uint64_t serial, user_id;
    salvo_id owner;
    float residual[3]; /* What the block's position lacks. */
    float clear_for;   /* Seconds after the flight's start in which it meets no settled body. */
    struct foreseen foreseen;
    uint32_t slot, generation, prefab, extra, random_count;
    uint32_t plan; /* Its next event in this step, or 0. */
    name_id team;
    uint16_t lineage;
    uint8_t state, steering;
    uint8_t last_timed_steering;
    uint8_t quick_contacts; /* Contacts in a row with next to no flight between them. */
    bool alive : 1;
    bool ending : 1;    /* Its last messages have begun. */
    bool watched : 1;   /* Scripts want to know when it goes. */
    bool queued : 1;    /* It waits to be planned again. */
    bool unsteered : 1; /* Its steering has yet to act in this step. */
    bool updating : 1;
    bool bounced : 1;
    bool supported : 1; /* It slides or rests. */
    bool posed : 1;     /* Its orientation does not follow its velocity. */
    bool falling : 1;   /* It lost its carrier, and only gravity steers it. */
    bool lost_aim : 1;
    bool has_had_watch : 1;   /* Known without fetching its extra. */
    bool expects_contact : 1; /* Its look ahead ended at a surface. */
    bool bars_kernels : 1;
};

enum link_role {
    LINK_AIM,
    LINK_SUPPORT, /* The carrier of an attached projectile, or the first thing that one rests on. */
    LINK_ROLES = 4
};

/* A place in a body's list of the projectiles that depend on it, numbered extra * LINK_ROLES + role. */
struct link {
    uint32_t body, previous, next;
};

/* A body in one of a projectile's lists. */
struct mark {
    salvo_id body;
    uint32_t next;
    bool until_left; /* Passing: it counts again once the projectile is out of it. */
};

/* A lob's height above its line. */
struct lift {
    double height, rate, acceleration, since;
};

struct extra {
    uint32_t slot;
    uint32_t first_timer, first_watch;
    uint32_t passing; /* Marks of the bodies that it flies through. */
    uint32_t proxy;   /* The body that makes it a target. */
    uint32_t tuning;  /* Its own values for the active steering. */
    bool has_aim_point, has_life_time, has_radius;
    bool passes_host_surface;
    bool arriving;   /* The piece ends at the aim. */
    bool flying_out; /* Homing: making room to turn. */
    struct link links[LINK_ROLES];
    double piece_duration;  /* How long the parabola stands for the flight. May be infinite. */
    vector velocity_excess; /* What the parabola's velocity lacks at the piece's end. */
    vector standing_acceleration;
    vector aim_point;
    double life_time, radius, exploded_at;
    double steering_began;
    vector course; /* The launch direction, or the one that a tumble returns to. */
    struct lift lift;
    uint64_t passing_user_id; /* A surface of the host's that it flies through. */
    quaternion rotation;      /* In the carrier's frame while attached. */
    vector spin;
    double posed_at;
    vector attached_at; /* In the carrier's frame. */
};

typedef double page_column[PAGE_SLOTS];

struct page {
    struct flight_block blocks[PAGE_BLOCKS];
    uint64_t taken[PAGE_WORDS];
    uint64_t colliding[PAGE_WORDS]; /* Neither stopped nor attached. */
    uint64_t steered[PAGE_WORDS];   /* Steered on every tick. */
    uint64_t traced[PAGE_WORDS];    /* Those of them that a kernel steers, in batches. */
    page_column *columns;           /* What kernels keep of each `self`. NaN is no value. */
    uint32_t column_count;
    uint64_t left_over[PAGE_WORDS];  /* To be planned on the caller's thread. */
    uint64_t near_loose[PAGE_WORDS]; /* What the cull said of those. */
    struct projectile projectiles[PAGE_SLOTS];
};

/* Pages never move, so a pointer to a projectile outlasts any hook. Pools do move. */
struct fleet {
    ARRAY(struct page *) pages;
    size_t count;
    size_t steered_count, traced_count;
    size_t first_open_word; /* Slots are taken lowest first, which keeps blocks full. */
    uint64_t launches;
    struct pool extras, marks, tunings;
};

static inline struct page *fleet_page(const struct fleet *fleet, uint32_t slot) {
    return fleet->pages.items[slot / PAGE_SLOTS];
}

static inline struct projectile *fleet_at(const struct fleet *fleet, uint32_t slot) {
    return &fleet_page(fleet, slot)->projectiles[slot % PAGE_SLOTS];
}

static inline struct flight_block *fleet_block(const struct fleet *fleet, uint32_t slot) {
    return &fleet_page(fleet, slot)->blocks[slot % PAGE_SLOTS / LANES];
}

static inline void projectile_prefetch(const struct projectile *p) {
    memory_fetch(p);
    memory_fetch((const char *)p + sizeof *p / 2);
    memory_fetch((const char *)(p + 1) - 1);
}

static inline void fleet_prefetch(const struct fleet *fleet, uint32_t slot) {
    const char *block = (const char *)fleet_block(fleet, slot);
#pragma GCC unroll 7
    for (size_t offset = 0; offset < sizeof(struct flight_block); offset += 64)
        memory_fetch(block + offset);
    memory_fetch(&fleet_page(fleet, slot)->colliding[slot % PAGE_SLOTS / 64]);
    projectile_prefetch(fleet_at(fleet, slot));
}

/* NULL unless it is alive. */
static inline struct projectile *fleet_find(const struct fleet *fleet, salvo_id id) {
    if (id_kind(id) != ID_PROJECTILE || id_slot(id) / PAGE_SLOTS >= fleet->pages.count) return NULL;
    struct projectile *p = fleet_at(fleet, id_slot(id));
    return p->alive && p->generation == id_generation(id) ? p : NULL;
}

static inline salvo_id projectile_id(const struct projectile *p) {
    return id_make(ID_PROJECTILE, p->slot, p->generation);
}

static inline struct extra *fleet_extra(const struct fleet *fleet, uint32_t index) {
    return index ? (struct extra *)fleet->extras.items + index : NULL;
}

/* For a pass over most slots in order, which the processor's own prefetcher loses among the work between. */
static inline void fleet_fetch_ahead(const struct fleet *fleet, uint32_t slot) {
    slot += 2 * LANES;
    if (slot / PAGE_SLOTS >= fleet->pages.count) return;
    const char *record = (const char *)fleet_at(fleet, slot);
    memory_fetch(record);
    memory_fetch(record + sizeof(struct projectile) / 2);
    memory_fetch((const char *)fleet_block(fleet, slot) +
                 slot % LANES * (sizeof(struct flight_block) / LANES));
}

/* For a pass in slot order. It asks memory for the extra of a projectile well after `p`, and gives that of
 * one halfway there, which has arrived and can be followed further. May be NULL. */
static inline const struct extra *fleet_extra_ahead(const struct fleet *fleet, const struct projectile *p) {
    size_t left = PAGE_SLOTS - 1 - p->slot % PAGE_SLOTS;
    if (left >= 6 && p[6].alive && p[6].extra)
        memory_prefetch(fleet_extra(fleet, p[6].extra), offsetof(struct extra, life_time));
    return left >= 3 && p[3].alive ? fleet_extra(fleet, p[3].extra) : NULL;
}

static inline struct mark *fleet_mark(const struct fleet *fleet, uint32_t index) {
    return index ? (struct mark *)fleet->marks.items + index : NULL;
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
struct projectile *fleet_take(const salvo_allocator *allocator, struct fleet *fleet, bool ghost);
/* Its timers, links and proxy must be gone already. */
void fleet_give(struct fleet *fleet, struct projectile *p);
void fleet_free(const salvo_allocator *allocator, struct fleet *fleet);
/* The live projectile after `previous` in slot order, or the first for NULL. The ghost is left out. */
struct projectile *fleet_next(const struct fleet *fleet, const struct projectile *previous);
void fleet_set_steered(struct fleet *fleet, const struct projectile *p, bool steered);
void fleet_set_traced(struct fleet *fleet, const struct projectile *p, bool traced);
/* False if memory runs out. */
bool page_need_columns(const salvo_allocator *allocator, struct page *page, uint32_t count);

/* NULL if memory runs out. */
struct extra *fleet_need_extra(const salvo_allocator *allocator, struct fleet *fleet, struct projectile *p);
void fleet_drop_tuning(struct fleet *fleet, const struct projectile *p);

/* `list` must not point into the pool of marks. */
bool marks_add(const salvo_allocator *allocator, struct fleet *fleet, uint32_t *list, salvo_id body,
               bool until_left);
bool marks_contain(const struct fleet *fleet, uint32_t list, salvo_id body);
/* Removes the mark that `place` points at. */
void marks_unlink(struct fleet *fleet, uint32_t *place);
void marks_remove(struct fleet *fleet, uint32_t *list, salvo_id body);
void marks_clear(struct fleet *fleet, uint32_t *list);

#endif
