/* Splits the text of an OBJ file into statements, words and numbers, whatever the locale. */
#ifndef SALVO_GEOMETRY_IMPORT_OBJ_WORDS_H
#define SALVO_GEOMETRY_IMPORT_OBJ_WORDS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

struct obj_cursor {
    const char *at, *end;
    size_t line;
};

struct obj_word {
    const char *start, *end;
};

static inline size_t obj_word_length(struct obj_word word) {
    return (size_t)(word.end - word.start);
}

/* The statement's next word, following continued lines. False at its end or at a comment. */
bool obj_next_word(struct obj_cursor *cursor, struct obj_word *word);
/* The same for part of a name, where # starts a comment only after a blank and not before a digit: 3ds Max
 * writes "Material #25". */
bool obj_next_name_word(struct obj_cursor *cursor, struct obj_word *word);
/* Passes the rest of the statement and its line break. False if nothing follows. */
bool obj_next_statement(struct obj_cursor *cursor);
/* The line that a byte of the text is on. */
size_t obj_line_of(const char *text, const char *byte);

/* Ignores case; `lowercase` is ASCII. */
bool obj_word_is(struct obj_word word, const char *lowercase);
/* A decimal number. The ways in which C libraries print NaN and infinity all give NaN. */
bool obj_word_to_number(struct obj_word word, double *number);
/* The first index of v, v/vt, v//vn or v/vt/vn. One too large for any file comes back smaller, but still so.
 */
bool obj_word_to_index(struct obj_word word, int64_t *index);

#endif
