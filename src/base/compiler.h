/* Every compiler extension that Salvo uses, each with a meaning in plain C11. SALVO_PLAIN_C switches them
 * off, as a compiler without them would. `#pragma GCC unroll` is written as it is, since C ignores a pragma
 * that it does not know. */
#ifndef SALVO_BASE_COMPILER_H
#define SALVO_BASE_COMPILER_H

#include <stdint.h>
#include <stdlib.h>

#if defined(__GNUC__) && !defined(SALVO_PLAIN_C)

/* Vector code goes under `#if HAS_EXTENSIONS`, beside a plain path that gives the same results. */
#define HAS_EXTENSIONS 1
#define VECTOR_OF(type, count) type __attribute__((vector_size(sizeof(type) * (count))))

#define ALWAYS_INLINE __attribute__((always_inline))
#define NEVER_INLINE __attribute__((noinline))
/* Keeps a function, and the branches that lead to it, out of the way of the usual path. */
#define RARELY_CALLED __attribute__((cold, noinline))
#define MAYBE_UNUSED __attribute__((unused))
#define LIKELY(condition) __builtin_expect(!!(condition), 1)
#define UNREACHABLE() __builtin_unreachable()
#if defined(__MINGW32__) && !defined(__clang__)
#define PRINTF_LIKE(text, first) __attribute__((format(gnu_printf, text, first)))
#else
#define PRINTF_LIKE(text, first) __attribute__((format(printf, text, first)))
#endif

/* Asks for one cache line. Without the empty statement, gcc finds that a function which only does this has no
 * effect, and drops every call to it. */
static inline void memory_fetch(const void *address) {
    __builtin_prefetch(address);
#ifndef __wasm__
    __asm__ volatile("");
#endif
}

/* The place of a bit that is set, from 0 to 63. There must be one. */
static inline unsigned lowest_bit(uint64_t bits) {
    return (unsigned)__builtin_ctzll(bits);
}

static inline unsigned highest_bit(uint64_t bits) {
    return 63 - (unsigned)__builtin_clzll(bits);
}

static inline unsigned count_bits(uint64_t bits) {
    return (unsigned)__builtin_popcountll(bits);
}

#else

#define HAS_EXTENSIONS 0

#define ALWAYS_INLINE
#define NEVER_INLINE
#define RARELY_CALLED
#define MAYBE_UNUSED
#define LIKELY(condition) (condition)
#define UNREACHABLE() abort()
#define PRINTF_LIKE(text, first)

static inline void memory_fetch(const void *address) {
    (void)address;
}

/* Sums pairs, then fours, then eights, and lets a product add up the bytes. */
static inline unsigned count_bits(uint64_t bits) {
    bits -= bits >> 1 & 0x5555555555555555U;
    bits = (bits & 0x3333333333333333U) + (bits >> 2 & 0x3333333333333333U);
    bits = (bits + (bits >> 4)) & 0x0f0f0f0f0f0f0f0fU;
    return (unsigned)(bits * 0x0101010101010101U >> 56);
}

static inline unsigned lowest_bit(uint64_t bits) {
    return count_bits(~bits & (bits - 1));
}

static inline unsigned highest_bit(uint64_t bits) {
    for (unsigned shift = 1; shift < 64; shift *= 2)
        bits |= bits >> shift;
    return count_bits(bits) - 1;
}

#endif

#endif
