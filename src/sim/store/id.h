/* An id is a generation, a kind and a slot. Generations start at 1, so zero names nothing. */
#ifndef SALVO_SIM_STORE_ID_H
#define SALVO_SIM_STORE_ID_H

#include "salvo.h"

enum id_kind {
    ID_NONE,
    ID_PROJECTILE,
    ID_BODY,
    ID_TIMER,
    ID_SCRIPTED /* Objects that only scripts know, such as weapons. */
};

#define MAX_SLOTS 200000000U

static inline salvo_id id_make(enum id_kind kind, uint32_t slot, uint32_t generation) {
    return (uint64_t)generation << 32 | (uint64_t)kind << 28 | slot;
}

static inline enum id_kind id_kind(salvo_id id) {
    return (enum id_kind)(id >> 28 & 15);
}

static inline uint32_t id_slot(salvo_id id) {
    return (uint32_t)id & 0x0fffffffU;
}

static inline uint32_t id_generation(salvo_id id) {
    return (uint32_t)(id >> 32);
}

static inline uint32_t id_next_generation(uint32_t generation) {
    return generation == UINT32_MAX ? 1 : generation + 1;
}

#endif
