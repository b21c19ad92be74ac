#include "base/encoding.h"

#include <stdint.h>
#include <string.h>

enum {
    HIGH_SURROGATE = 0xd800,
    LOW_SURROGATE = 0xdc00,
    AFTER_SURROGATES = 0xe000,
    REPLACEMENT = 0xfffd,
    LAST_CODE = 0x10ffff
};

static size_t utf8_length(uint32_t code) {
    return 1U + (code >= 0x80) + (code >= 0x800) + (code >= 0x10000);
}

static bool is_character(uint32_t code) {
    return code < HIGH_SURROGATE || (code >= AFTER_SURROGATES && code <= LAST_CODE);
}

/* Returns where the next character goes. */
static size_t put(char *utf8, size_t at, uint32_t code) {
    static const uint32_t leads[] = {0, 0xc0, 0xe0, 0xf0};
    size_t length = utf8_length(code);
    if (!utf8) return at + length;
    for (size_t i = length - 1; i > 0; i--, code >>= 6)
        utf8[at + i] = (char)(0x80 | (code & 0x3f));
    utf8[at] = (char)(leads[length - 1] | code);
    return at + length;
}

bool encoding_has_utf16_mark(const char *text, size_t length) {
    return length >= 2 && (memcmp(text, "\xff\xfe", 2) == 0 || memcmp(text, "\xfe\xff", 2) == 0);
}

bool encoding_is_utf8(const char *text, size_t length) {
    const unsigned char *bytes = (const unsigned char *)text;
    for (size_t at = 0; at < length;) {
        uint32_t code = bytes[at++];
        if (code < 0x80) continue;
        size_t more = 1U + (code >= 0xe0) + (code >= 0xf0);
        if (code < 0xc0 || code >= 0xf8 || more > length - at) return false;
        code &= 0x3fU >> more;
        for (size_t i = 0; i < more; i++, at++) {
            if ((bytes[at] & 0xc0) != 0x80) return false;
            code = code << 6 | (bytes[at] & 0x3fU);
        }
        if (!is_character(code) || utf8_length(code) != more + 1) return false;
    }
    return true;
}

static uint32_t unit_at(const char *text, size_t at) {
    const unsigned char *bytes = (const unsigned char *)text;
    size_t high = bytes[0] == 0xff;
    return (uint32_t)bytes[at + high] << 8 | bytes[at + 1 - high];
}

size_t encoding_from_utf16(const char *text, size_t length, char *utf8) {
    size_t written = 0;
    for (size_t at = 2; at + 2 <= length; at += 2) {
        uint32_t code = unit_at(text, at), next = at + 4 <= length ? unit_at(text, at + 2) : 0;
        if (code >= HIGH_SURROGATE && code < LOW_SURROGATE && next >= LOW_SURROGATE &&
            next < AFTER_SURROGATES) {
            code = 0x10000 + ((code - HIGH_SURROGATE) << 10) + (next - LOW_SURROGATE);
            at += 2;
        }
        written = put(utf8, written, is_character(code) ? code : REPLACEMENT);
    }
    return written;
}

size_t encoding_from_windows_1252(const char *text, size_t length, char *utf8) {
    /* Every other byte is its own code. */
    static const uint16_t from_0x80[] = {0x20ac, 0xfffd, 0x201a, 0x0192, 0x201e, 0x2026, 0x2020, 0x2021,
                                         0x02c6, 0x2030, 0x0160, 0x2039, 0x0152, 0xfffd, 0x017d, 0xfffd,
                                         0xfffd, 0x2018, 0x2019, 0x201c, 0x201d, 0x2022, 0x2013, 0x2014,
                                         0x02dc, 0x2122, 0x0161, 0x203a, 0x0153, 0xfffd, 0x017e, 0x0178};
    size_t written = 0;
    for (size_t at = 0; at < length; at++) {
        uint32_t byte = (unsigned char)text[at];
        written = put(utf8, written, byte >= 0x80 && byte < 0xa0 ? from_0x80[byte - 0x80] : byte);
    }
    return written;
}
