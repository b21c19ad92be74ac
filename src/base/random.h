/* splitmix64 (Steele, Lea and Flood, 2014). Its nth value needs no state but n, so a stream costs a counter.
 */
#ifndef SALVO_BASE_RANDOM_H
#define SALVO_BASE_RANDOM_H

#include <stdint.h>

#define RANDOM_INCREMENT 0x9e3779b97f4a7c15U

static inline uint64_t random_mix(uint64_t bits) {
    bits = (bits ^ (bits >> 30)) * 0xbf58476d1ce4e5b9U;
    bits = (bits ^ (bits >> 27)) * 0x94d049bb133111ebU;
    return bits ^ (bits >> 31);
}

static inline uint64_t random_next(uint64_t *state) {
    return random_mix(*state += RANDOM_INCREMENT);
}

static inline uint64_t random_nth(uint64_t seed, uint64_t n) {
    return random_mix(seed + (n + 1) * RANDOM_INCREMENT);
}

/* From 0 up to, but not including, 1. */
static inline double random_unit(uint64_t bits) {
    return (double)(bits >> 11) * 0x1p-53;
}

#endif
