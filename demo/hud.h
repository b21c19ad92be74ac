/* Flat drawing over the scene. Its units are such that any window is at least 1280 by 720. */
#ifndef DEMO_HUD_H
#define DEMO_HUD_H

#include "font.h"
#include "picture.h"

struct hud {
    struct picture *picture;
    struct font *font;
    float scale; /* Pixels a unit. */
    float width, height;
};

enum alignment {
    ALIGN_LEFT,
    ALIGN_CENTER,
    ALIGN_RIGHT
};

struct lettering {
    float size;
    struct ink ink;
    enum face face;
    enum alignment alignment;
};

struct rectangle {
    float x, y, width, height;
};

struct hud hud_over(struct picture *picture, struct font *font);
void hud_rectangle(const struct hud *hud, struct rectangle area, struct ink ink);
void hud_line(const struct hud *hud, vec2s from, vec2s to, float width, struct ink ink);
/* One line of UTF-8 with its top at `y`. */
void hud_text(const struct hud *hud, float x, float y, struct lettering lettering, const char *text);
/* Breaks text into at most `max_lines` lines of a width, and gives their height. Clear ink only measures. */
float hud_paragraph(const struct hud *hud, float x, float y, float width, int max_lines,
                    struct lettering lettering, const char *text);

#endif
