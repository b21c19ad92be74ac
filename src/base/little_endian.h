/* Floats as four bytes each, the least significant first, on any machine. */
#ifndef SALVO_BASE_LITTLE_ENDIAN_H
#define SALVO_BASE_LITTLE_ENDIAN_H

#include <stdint.h>
#include <string.h>

static inline void encode_floats(const float *values, uint8_t *bytes, size_t count) {
    for (size_t i = 0; i < count; i++) {
        uint32_t bits;
        memcpy(&bits, &values[i], sizeof bits);
        for (size_t byte = 0; byte < 4; byte++)
            bytes[4 * i + byte] = (uint8_t)(bits >> (8 * byte));
    }
}

static inline void decode_floats(const uint8_t *bytes, float *values, size_t count) {
    for (size_t i = 0; i < count; i++, bytes += 4) {
        uint32_t bits =
            bytes[0] | (uint32_t)bytes[1] << 8 | (uint32_t)bytes[2] << 16 | (uint32_t)bytes[3] << 24;
        memcpy(&values[i], &bits, sizeof bits);
    }
}

#endif
