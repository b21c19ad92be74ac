#include "geometry/import/obj_words.h"

#include "geometry/math/elementary.h"

#include <math.h>
#include <string.h>

/* ---- Words ---- */

static bool is_digit(char character) {
    return character >= '0' && character <= '9';
}

static bool is_break(char character) {
    return character == '\n' || character == '\r';
}

/* Joining files leaves byte order marks inside, and pasting from a web page leaves no-break spaces. */
static inline size_t blank_length(const char *at, const char *end) {
    if (at == end) return 0;
    if (*at == ' ' || *at == '\t' || *at == '\f' || *at == '\v') return 1;
    if ((unsigned char)*at < 0x80) return 0;
    if (end - at >= 2 && memcmp(at, "\xc2\xa0", 2) == 0) return 2;
    return end - at >= 3 && memcmp(at, "\xef\xbb\xbf", 3) == 0 ? 3 : 0;
}

static const char *after_blanks(const char *at, const char *end) {
    for (size_t length; (length = blank_length(at, end)) > 0;)
        at += length;
    return at;
}

static bool is_continuation(const char *at, const char *end) {
    if (at == end || *at != '\\') return false;
    at = after_blanks(at + 1, end);
    return at == end || is_break(*at);
}

static void pass_line(struct obj_cursor *cursor) {
    while (cursor->at < cursor->end && !is_break(*cursor->at))
        cursor->at++;
    if (cursor->at == cursor->end) return;
    /* Converting a file to CRLF twice gives CR CR LF, which is still one break. */
    if (cursor->end - cursor->at >= 3 && memcmp(cursor->at, "\r\r\n", 3) == 0) cursor->at++;
    if (cursor->end - cursor->at >= 2 && memcmp(cursor->at, "\r\n", 2) == 0) cursor->at++;
    if (++cursor->at < cursor->end) cursor->line++;
}

static inline bool next_word(struct obj_cursor *cursor, struct obj_word *word, bool in_name) {
    const char *end = cursor->end;
    for (cursor->at = after_blanks(cursor->at, end); is_continuation(cursor->at, end);) {
        pass_line(cursor);
        cursor->at = after_blanks(cursor->at, end);
    }
    const char *start = cursor->at, *at = start;
    for (; at < end && !is_break(*at) && !blank_length(at, end) && !is_continuation(at, end); at++) {
        if (*at != '#') continue;
        bool more = at + 1 < end;
        bool names_something = in_name && (at > start || (more && is_digit(at[1])));
        /* Microsoft's C library prints 1.#INF and 1.#QNAN. */
        bool spoils_number = at > start && at[-1] == '.' && more && at[1] >= 'A' && at[1] <= 'Z';
        if (!names_something && !spoils_number) break;
    }
    cursor->at = at;
    *word = (struct obj_word){start, at};
    return at > start;
}

bool obj_next_word(struct obj_cursor *cursor, struct obj_word *word) {
    return next_word(cursor, word, false);
}

bool obj_next_name_word(struct obj_cursor *cursor, struct obj_word *word) {
    return next_word(cursor, word, true);
}

bool obj_next_statement(struct obj_cursor *cursor) {
    while (cursor->at < cursor->end && !is_break(*cursor->at) && *cursor->at != '#') {
        if (is_continuation(cursor->at, cursor->end)) {
            pass_line(cursor);
        } else {
            cursor->at++;
        }
    }
    pass_line(cursor);
    return cursor->at < cursor->end;
}

size_t obj_line_of(const char *text, const char *byte) {
    struct obj_cursor cursor = {text, byte + 1, 1};
    while (cursor.at < cursor.end)
        pass_line(&cursor);
    return cursor.line;
}

static bool starts_with(struct obj_word word, const char *lowercase) {
    for (; *lowercase; lowercase++, word.start++) {
        if (word.start == word.end) return false;
        bool capital = *word.start >= 'A' && *word.start <= 'Z';
        if ((capital ? *word.start - 'A' + 'a' : *word.start) != *lowercase) return false;
    }
    return true;
}

bool obj_word_is(struct obj_word word, const char *lowercase) {
    return obj_word_length(word) == strlen(lowercase) && starts_with(word, lowercase);
}

/* ---- Numbers. Each take_ function removes what it reads from the front of the word. ---- */

static bool take(struct obj_word *word, char character) {
    if (word->start == word->end || *word->start != character) return false;
    word->start++;
    return true;
}

static int take_sign(struct obj_word *word) {
    return !take(word, '+') && take(word, '-') ? -1 : 1;
}

static bool at_digit(const struct obj_word *word) {
    return word->start < word->end && is_digit(*word->start);
}

static bool take_integer(struct obj_word *word, int64_t *value) {
    int sign = take_sign(word);
    if (!at_digit(word)) return false;
    int64_t magnitude = 0;
    for (; at_digit(word); word->start++) {
        if (magnitude < INT64_C(1) << 40) magnitude = magnitude * 10 + (*word->start - '0');
    }
    *value = sign * magnitude;
    return true;
}

/* digits * 10^exponent. Digits that a double could not hold are dropped. */
struct decimal {
    int64_t digits, exponent;
};

static bool take_digits(struct obj_word *word, struct decimal *decimal, bool after_point) {
    bool any = at_digit(word);
    for (; at_digit(word); word->start++) {
        if (decimal->digits < INT64_MAX / 10) {
            decimal->digits = decimal->digits * 10 + (*word->start - '0');
        } else {
            decimal->exponent++;
        }
        if (after_point) decimal->exponent--;
    }
    return any;
}

bool obj_word_to_number(struct obj_word word, double *number) {
    int sign = take_sign(&word);
    if (starts_with(word, "nan") || starts_with(word, "inf") || starts_with(word, "1.#")) {
        *number = NAN;
        return true;
    }
    struct decimal decimal = {0, 0};
    bool whole = take_digits(&word, &decimal, false);
    bool fraction = take(&word, '.') && take_digits(&word, &decimal, true);
    int64_t exponent = 0;
    if ((take(&word, 'e') || take(&word, 'E')) && !take_integer(&word, &exponent)) return false;
    if (!(whole || fraction) || word.start != word.end) return false;

    exponent += decimal.exponent;
    double digits = (double)(sign * decimal.digits), scale = elementary_pow(10, fabs((double)exponent));
    *number = exponent < 0 || digits == 0 ? digits / scale : digits * scale;
    return true;
}

bool obj_word_to_index(struct obj_word word, int64_t *index) {
    if (!take_integer(&word, index)) return false;
    int64_t unused;
    for (int i = 0; i < 2 && take(&word, '/'); i++)
        (void)take_integer(&word, &unused);
    return word.start == word.end;
}
