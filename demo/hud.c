#include "hud.h"

#include <string.h>

#define LEAST_WIDTH 1280.0f
#define LEAST_HEIGHT 720.0f
#define LINE_SPACING 1.4f
#define REPLACEMENT_CHARACTER 0xFFFD

struct hud hud_over(struct picture *picture, struct font *font) {
    float scale = fminf(picture->width / LEAST_WIDTH, picture->height / LEAST_HEIGHT);
    return (struct hud){picture, font, scale, picture->width / scale, picture->height / scale};
}

static void add_quad(const struct hud *hud, const struct flat_vertex corners[4]) {
    static const int order[] = {0, 1, 2, 2, 1, 3};
    flat_list *list = &hud->picture->hud;
    if (!list_reserve(list, list->count + COUNT_OF(order))) return;
    for (size_t index = 0; index < COUNT_OF(order); index++)
        list->items[list->count++] = corners[order[index]];
}

static void add_box(const struct hud *hud, struct rectangle pixels, struct rectangle texels, struct ink ink) {
    struct flat_vertex corners[4];
    for (int corner = 0; corner < 4; corner++) {
        int right = corner & 1, down = corner >> 1;
        corners[corner] = (struct flat_vertex){
            xyz(pixels.x + right * pixels.width, pixels.y + down * pixels.height, 0),
            {{texels.x + right * texels.width, texels.y + down * texels.height}},
            ink,
        };
    }
    add_quad(hud, corners);
}

void hud_rectangle(const struct hud *hud, struct rectangle area, struct ink ink) {
    if (area.width <= 0 || area.height <= 0) return;
    float left = roundf(area.x * hud->scale), top = roundf(area.y * hud->scale);
    float width = roundf((area.x + area.width) * hud->scale) - left;
    float height = roundf((area.y + area.height) * hud->scale) - top;
    add_box(hud, (struct rectangle){left, top, fmaxf(width, 1), fmaxf(height, 1)}, (struct rectangle){0},
            ink);
}

void hud_line(const struct hud *hud, vec2s from, vec2s to, float width, struct ink ink) {
    vec3s ends[] = {xyz(from.x * hud->scale, from.y * hud->scale, 0),
                    xyz(to.x * hud->scale, to.y * hud->scale, 0)};
    vec3s side = glms_vec3_normalize(xyz(to.y - from.y, from.x - to.x, 0));
    float half = fmaxf(width * hud->scale, 1) / 2;
    struct flat_vertex corners[4];
    for (int corner = 0; corner < 4; corner++)
        corners[corner] = (struct flat_vertex){
            .position = along(ends[corner >> 1], side, corner & 1 ? half : -half), .ink = ink};
    add_quad(hud, corners);
}

static uint32_t next_character(const char **text) {
    unsigned char first = (unsigned char)*(*text)++;
    if (first < 0x80) return first < ' ' ? ' ' : first;
    int following = first >= 0xF0 ? 3 : first >= 0xE0 ? 2 : 1;
    uint32_t character = first & (0x3F >> following);
    for (; first >= 0xC0 && following > 0 && (**text & 0xC0) == 0x80; following--)
        character = character << 6 | (*(*text)++ & 0x3F);
    return following == 0 && character <= 0x10FFFF ? character : REPLACEMENT_CHARACTER;
}

static struct glyph next_glyph(const struct hud *hud, const struct lettering *lettering, const char **text) {
    int pixels = (int)lroundf(lettering->size * hud->scale);
    return font_glyph(hud->font, lettering->face, pixels, next_character(text));
}

static void add_glyphs(const struct hud *hud, float x, float y, struct lettering lettering, const char *text,
                       const char *end) {
    while (text < end) {
        struct glyph glyph = next_glyph(hud, &lettering, &text);
        add_box(hud, (struct rectangle){x + glyph.left, y, glyph.width, glyph.height},
                (struct rectangle){glyph.x, glyph.y, glyph.width, glyph.height}, lettering.ink);
        x += glyph.advance;
    }
}

static void add_line(const struct hud *hud, float x, float y, struct lettering lettering, const char *text,
                     const char *end) {
    if (lettering.ink.cover == 0) return;
    float width = 0;
    for (const char *rest = text; lettering.alignment != ALIGN_LEFT && rest < end;)
        width += next_glyph(hud, &lettering, &rest).advance;
    float left = roundf(x * hud->scale - width * lettering.alignment / 2), top = roundf(y * hud->scale);
    struct lettering shadow = lettering;
    shadow.ink = (struct ink){.cover = lettering.ink.cover / 2};
    add_glyphs(hud, left + 1, top + 1, shadow, text, end);
    add_glyphs(hud, left, top, lettering, text, end);
}

void hud_text(const struct hud *hud, float x, float y, struct lettering lettering, const char *text) {
    add_line(hud, x, y, lettering, text, text + strlen(text));
}

/* After the last space that fits, or inside a word that is longer than a line. */
static const char *line_end(const struct hud *hud, const struct lettering *lettering, float width,
                            const char *text) {
    const char *rest = text, *after_space = NULL;
    for (float used = 0; *rest && *rest != '\n';) {
        const char *start = rest;
        used += next_glyph(hud, lettering, &rest).advance;
        if (*start == ' ')
            after_space = rest;
        else if (used > width * hud->scale && start > text)
            return after_space ? after_space : start;
    }
    return rest;
}

float hud_paragraph(const struct hud *hud, float x, float y, float width, int max_lines,
                    struct lettering lettering, const char *text) {
    float height = 0;
    for (int line = 0; *text && line < max_lines; line++) {
        const char *end = line_end(hud, &lettering, width, text);
        add_line(hud, x, y + height, lettering, text, end);
        height += lettering.size * LINE_SPACING;
        text = *end == '\n' ? end + 1 : end;
    }
    return height;
}
