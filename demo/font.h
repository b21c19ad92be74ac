/* Glyphs, drawn by SDL2_ttf at their exact size in pixels and kept in one atlas. */
#ifndef DEMO_FONT_H
#define DEMO_FONT_H

#include <stdbool.h>
#include <stdint.h>

#define ATLAS_SIZE 2048

enum face {
    FACE_REGULAR,
    FACE_BOLD,
    FACE_CODE,
    FACE_COUNT
};

struct glyph {
    uint64_t key;
    int x, y, width, height; /* In the atlas. The top of the box is the top of the line. */
    int left, advance;
};

struct font;

/* Says what is wrong and gives NULL if it finds no font. */
struct font *font_open(void);
void font_close(struct font *font);
/* Call between frames: it starts afresh if the atlas filled up. */
void font_tidy(struct font *font);
struct glyph font_glyph(struct font *font, enum face face, int pixels, uint32_t character);
/* One byte a texel. `changed_rows` is how many rows from the top need uploading since the last call. */
const uint8_t *font_atlas(struct font *font, int *changed_rows);

#endif
