/* The cull's body, written once for any vector width. Define WIDTH and CULL_NAME, then include it. */
#include "sim/space/cull.h"

#include <string.h>

#if WIDTH > 1 && defined(__SSE2__)
#include <immintrin.h>
#endif

#if WIDTH == 1
typedef float floats;
typedef int32_t flags;
typedef uint32_t words;
#else
typedef VECTOR_OF(float, WIDTH) floats;
typedef VECTOR_OF(double, WIDTH) doubles;
typedef VECTOR_OF(int32_t, WIDTH) flags;
typedef VECTOR_OF(uint32_t, WIDTH) words;
#endif

/* Well above what a few float operations can lose. */
#define ROUNDING 0x1p-20F

static inline floats load(const float *lanes) {
    floats value;
    memcpy(&value, lanes, sizeof value);
    return value;
}

static inline floats magnitude(floats value) {
#if WIDTH == 1
    return fabsf(value);
#else
    return (floats)((flags)value & INT32_MAX);
#endif
}

static inline floats largest(floats a, floats b) {
#if WIDTH == 8
    return _mm256_max_ps(a, b);
#elif WIDTH == 1
    return a > b ? a : b;
#elif defined(__SSE2__)
    return _mm_max_ps(a, b);
#else
    flags first = a > b;
    return (floats)((first & (flags)a) | (~first & (flags)b));
#endif
}

/* The cull only has to err on the safe side, so it may round as the processor likes. */
static inline floats multiply_add(floats a, floats b, floats c) {
#if WIDTH == 8
    return _mm256_fmadd_ps(a, b, c);
#else
    return a * b + c;
#endif
}

static inline floats all(float value) {
    return value - (floats){0};
}

static inline uint64_t bits_of(flags set) {
#if WIDTH == 8
    return (uint64_t)_mm256_movemask_ps((floats)set);
#elif WIDTH == 1
    return (uint64_t)set;
#elif defined(__SSE2__)
    return (uint64_t)_mm_movemask_ps((floats)set);
#else
    flags weights = set & (flags){1, 2, 4, 8};
    return (uint64_t)(weights[0] | weights[1] | weights[2] | weights[3]);
#endif
}

/* A cube that holds each flight for the whole tick. */
struct cubes {
    floats middle[3], reach;
};

/* Seconds from a flight's start to the middle of the tick. */
static inline floats ages_in(const struct flight_block *block, size_t lane, double middle) {
#if WIDTH == 1
    return (float)(middle - block->start[lane]);
#else
    doubles start;
    memcpy(&start, &block->start[lane], sizeof start);
    return __builtin_convertvector(middle - start, floats);
#endif
}

/* Rounding in proportion to the position is the map's to allow for, as it only matters near a body. */
static inline struct cubes measure(const struct flight_block *block, size_t lane, floats age,
                                   float half_tick) {
    struct cubes cubes;
    floats speed = {0};
    floats pull = {0};
#pragma GCC unroll 3
    for (int axis = 0; axis < 3; axis++) {
        floats first = load(&block->velocity[axis][lane]);
        floats acceleration = load(&block->acceleration[axis][lane]);
        floats velocity = multiply_add(acceleration, age, first);
        cubes.middle[axis] = multiply_add(first + velocity, age * 0.5F, load(&block->position[axis][lane]));
        speed = axis ? largest(speed, magnitude(velocity)) : magnitude(velocity);
        pull = axis ? largest(pull, magnitude(acceleration)) : magnitude(acceleration);
    }
    floats span = magnitude(age) + half_tick;
    floats lost = span * (4 * ROUNDING);
    floats reach = multiply_add(speed, half_tick + lost, load(&block->radius[lane]) * (1 + 4 * ROUNDING));
    cubes.reach = multiply_add(pull, multiply_add(lost, span, all(half_tick * half_tick * 0.5F)), reach);
    return cubes;
}

static inline uint64_t overlaps(const struct cubes *cubes, const struct box *box) {
    floats outside = {0};
#pragma GCC unroll 3
    for (int axis = 0; axis < 3; axis++) {
        floats beyond = largest(box->low[axis] - cubes->middle[axis], cubes->middle[axis] - box->high[axis]);
        outside = axis ? largest(outside, beyond) : beyond;
    }
    return bits_of(outside <= cubes->reach);
}

/* A cube's corners are the square root of 3 times as far out as its faces. */
static inline uint64_t may_reach(const struct cubes *cubes, const struct moving_plane *plane) {
    floats height = {0}, distance = {0};
#pragma GCC unroll 3
    for (int axis = 0; axis < 3; axis++) {
        floats offset = cubes->middle[axis] - plane->origin[axis];
        height = multiply_add(offset, all(plane->normal[axis]), height);
        distance += magnitude(offset);
    }
    floats reach = cubes->reach * 1.74F + plane->travel;
    return bits_of(height <= reach + (reach + distance) * plane->turn);
}

/* A flight that is out of bounds is never looked up, so it may convert to anything. */
static inline words whole_part(floats value) {
#if WIDTH == 8
    return (words)_mm256_cvttps_epi32(value);
#elif WIDTH == 1
    return fabsf(value) < 0x1p30F ? (words)(flags)value : 0;
#elif defined(__SSE2__)
    return (words)_mm_cvttps_epi32(value);
#else
    return (words) __builtin_convertvector((floats)((flags)value & (magnitude(value) < 0x1p30F)), flags);
#endif
}

static inline words cells_of(const struct cubes *cubes, const struct tier *tier) {
    return whole_part((cubes->middle[0] - tier->origin[0]) * tier->cells_per_metre) +
           whole_part((cubes->middle[1] - tier->origin[1]) * tier->cells_per_metre) * tier->stride_y +
           whole_part((cubes->middle[2] - tier->origin[2]) * tier->cells_per_metre) * tier->stride_z;
}

/* The separating axes of a box and the flight's tangent at the middle of the tick. */
static inline bool crosses(const struct cull *cull, const struct page *page, size_t slot,
                           const struct box *box) {
    const struct flight_block *block = &page->blocks[slot / LANES];
    size_t lane = slot % LANES;
    float age = (float)(cull->middle - block->start[lane]);
    float span = fabsf(age) + cull->half_tick;
    float pad = block->radius[lane] * (1 + 4 * ROUNDING) + cull->movers->rounding;
    float offset[3];
    float size[3];
    float half[3];
    int apart = 0;
#pragma GCC unroll 3
    for (int axis = 0; axis < 3; axis++) {
        float first = block->velocity[axis][lane];
        float pull = block->acceleration[axis][lane];
        float velocity = first + pull * age;
        float middle = block->position[axis][lane] + (first + velocity) * (age * 0.5F);
        float bend = fabsf(pull) * (cull->half_tick * cull->half_tick * 0.5F);
        float lost = (fabsf(first) + fabsf(velocity)) * span * (4 * ROUNDING);
        offset[axis] = (box->low[axis] + box->high[axis]) * 0.5F - middle;
        size[axis] = (box->high[axis] - box->low[axis]) * 0.5F + pad + bend + lost;
        half[axis] = velocity * cull->half_tick;
        apart |= fabsf(offset[axis]) > size[axis] + fabsf(half[axis]);
    }
#pragma GCC unroll 3
    for (int axis = 0; axis < 3; axis++) {
        int next = (axis + 1) % 3;
        apart |= fabsf(offset[axis] * half[next] - offset[next] * half[axis]) >
                 size[axis] * fabsf(half[next]) + size[next] * fabsf(half[axis]);
    }
    return !apart;
}

/* What the first pass leaves for a tier: the flights that fit it, and their cells. */
struct lookups {
    uint64_t wanted[PAGE_WORDS];
    uint32_t cells[PAGE_SLOTS];
};

/* The cubes of a whole page. */
struct page_cubes {
    float middle[3][PAGE_SLOTS], reach[PAGE_SLOTS];
};

static inline void keep_cubes(const struct cubes *cubes, size_t slot, struct page_cubes *kept) {
#pragma GCC unroll 3
    for (int axis = 0; axis < 3; axis++)
        memcpy(&kept->middle[axis][slot], &cubes->middle[axis], sizeof(floats));
    memcpy(&kept->reach[slot], &cubes->reach, sizeof(floats));
}

static inline bool cube_overlaps(const struct page_cubes *cubes, size_t slot, const struct box *box,
                                 float rounding) {
    float outside = 0;
#pragma GCC unroll 3
    for (int axis = 0; axis < 3; axis++) {
        float below = box->low[axis] - cubes->middle[axis][slot];
        float above = cubes->middle[axis][slot] - box->high[axis];
        float beyond = below > above ? below : above;
        outside = axis && outside > beyond ? outside : beyond;
    }
    return outside <= cubes->reach[slot] + rounding;
}

/* Which of the wanted among 64 cells have any body. */
static inline uint64_t find_occupied(const struct tier *tier, const uint32_t *cells, uint64_t wanted) {
    uint64_t occupied = 0;
#if WIDTH == 8
    /* Indoors nearly all are wanted, and then only the loads need be made one by one. */
    if (count_bits(wanted) > 40) {
        uint32_t places[64], found[64];
        for (size_t i = 0; i < 64; i++)
            places[i] = (cells[i] & tier->bit_mask) / 32;
#pragma GCC unroll 16
        for (size_t i = 0; i < 64; i++)
            found[i] = tier->bits[places[i]];
        for (size_t i = 0; i < 64; i += WIDTH) {
            words bits, cell;
            memcpy(&bits, &found[i], sizeof bits);
            memcpy(&cell, &cells[i], sizeof cell);
            occupied |= bits_of((flags)(bits << (~cell & 31))) << i;
        }
        return occupied & wanted;
    }
#endif
    for (; wanted; wanted &= wanted - 1) {
        uint32_t cell = cells[lowest_bit(wanted)] & tier->bit_mask;
        occupied |= (uint64_t)(tier->bits[cell / 32] >> cell % 32 & 1) << lowest_bit(wanted);
    }
    return occupied;
}

/* All the flights take a step down their cells' lists together, so that no branch depends on one load. */
static inline void test_occupants(const struct cull *cull, const struct page *page, struct tier tier,
                                  const struct page_cubes *cubes, const struct lookups *lookups,
                                  uint64_t *near) {
    uint8_t slots[PAGE_SLOTS];
    uint32_t occupants[PAGE_SLOTS];
    size_t count = 0;
    for (size_t word = 0; word < PAGE_WORDS; word++) {
        uint64_t occupied = find_occupied(&tier, &lookups->cells[word * 64], lookups->wanted[word]);
        for (; occupied; occupied &= occupied - 1) {
            size_t slot = word * 64 + lowest_bit(occupied);
            slots[count] = (uint8_t)slot;
            occupants[count] = lookups->cells[slot] & tier.head_mask;
            memory_fetch(&tier.heads[occupants[count++]]);
        }
    }
    const struct mover_grid *movers = cull->movers;
    for (size_t i = 0; i < count; i++) {
        occupants[i] = tier.heads[occupants[i]];
        memory_fetch(&movers->occupants.items[occupants[i]]);
    }
    while (count > 0) {
        size_t kept = 0;
        for (size_t i = 0; i < count; i++) {
            struct occupant occupant = movers->occupants.items[occupants[i]];
            const struct box *box = &movers->boxes.items[occupant.box];
            uint8_t slot = slots[i];
            if (cube_overlaps(cubes, slot, box, movers->rounding) && crosses(cull, page, slot, box)) {
                page_set_bit(near, slot, true);
                continue;
            }
            slots[kept] = slot;
            occupants[kept] = occupant.next;
            kept += occupant.next != 0;
        }
        count = kept;
    }
}

static inline uint64_t due_among(const struct flight_block *block, size_t lane, floats age, float half_tick) {
    return bits_of(load(&block->wake[lane]) <= (magnitude(age) + half_tick) * (1 + ROUNDING));
}

static void find_due(const struct cull *cull, const struct page *page, const struct page *next,
                     uint64_t *due) {
    double middle = cull->middle;
    float half_tick = cull->half_tick;
    for (size_t word = 0; word < PAGE_WORDS; word++) {
        uint64_t bits = 0;
        for (size_t bit = 0; bit < 64; bit += WIDTH) {
            size_t index = (word * 64 + bit) / LANES;
            const struct flight_block *block = &page->blocks[index];
            if (bit % LANES == 0) memory_prefetch(&next->blocks[index], 128);
            bits |= due_among(block, bit % LANES, ages_in(block, bit % LANES, middle), half_tick) << bit;
        }
        due[word] = bits;
    }
}

/* It is inlined for each number of tiers and of large boxes, so that the usual case has no inner loop. */
ALWAYS_INLINE static inline void find_due_and_near(const struct cull *cull, const struct page *page,
                                                   const struct page *next, size_t tier_count,
                                                   size_t large_count, size_t plane_count,
                                                   struct survivors *survivors) {
    const struct mover_grid *movers = cull->movers;
    const struct tier tiers[MAX_TIERS] = {movers->tiers[0], movers->tiers[1]};
    const struct box bounds = movers->bounds;
    double middle = cull->middle;
    float half_tick = cull->half_tick;
    struct lookups lookups[MAX_TIERS];
    struct page_cubes kept;
    for (size_t word = 0; word < PAGE_WORDS; word++) {
        uint64_t due = 0, inside = 0, near = 0, fits[MAX_TIERS] = {0};
        for (size_t bit = 0; bit < 64; bit += WIDTH) {
            size_t slot = word * 64 + bit;
            const struct flight_block *block = &page->blocks[slot / LANES];
            /* The processor's own prefetcher loses the stream at each page. */
            if (slot % LANES == 0) memory_prefetch(&next->blocks[slot / LANES], sizeof *block);
            floats age = ages_in(block, slot % LANES, middle);
            struct cubes cubes = measure(block, slot % LANES, age, half_tick);
            keep_cubes(&cubes, slot, &kept);
            due |= due_among(block, slot % LANES, age, half_tick) << bit;
            inside |= overlaps(&cubes, &bounds) << bit;
            for (size_t i = 0; i < large_count; i++)
                near |= overlaps(&cubes, &movers->large[i]) << bit;
            for (size_t i = 0; i < plane_count; i++)
                near |= may_reach(&cubes, &movers->planes[i]) << bit;
            for (size_t i = 0; i < tier_count; i++) {
                words cells = cells_of(&cubes, &tiers[i]);
                memcpy(&lookups[i].cells[slot], &cells, sizeof cells);
                fits[i] |= bits_of(cubes.reach <= tiers[i].reach) << bit;
            }
        }
        inside &= page->colliding[word];
        for (size_t i = 0; i < tier_count; i++) {
            lookups[i].wanted[word] = inside & fits[i];
            inside &= ~fits[i];
        }
        survivors->due[word] = due;
        survivors->near[word] = near | inside;
    }
    for (size_t i = 0; i < tier_count; i++)
        test_occupants(cull, page, tiers[i], &kept, &lookups[i], survivors->near);
}

void CULL_NAME(const struct cull *cull, const struct page *page, const struct page *next,
               struct survivors *survivors) {
    const struct mover_grid *movers = cull->movers;
    if (!movers->any || movers->unbounded) {
        for (size_t word = 0; word < PAGE_WORDS; word++)
            survivors->near[word] = movers->unbounded ? UINT64_MAX : 0;
        find_due(cull, page, next, survivors->due);
    } else if (movers->tier_count == 1 && movers->large_count + movers->plane_count == 0) {
        find_due_and_near(cull, page, next, 1, 0, 0, survivors);
    } else {
        find_due_and_near(cull, page, next, movers->tier_count, movers->large_count, movers->plane_count,
                          survivors);
    }
}
