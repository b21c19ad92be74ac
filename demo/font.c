#include "font.h"

#include <SDL_ttf.h>
#include <fontconfig/fontconfig.h>

#define TABLE_SIZE 4096
#define SOLID_CORNER 4
#define MAX_PIXELS 256

struct font {
    TTF_Font *faces[FACE_COUNT];
    struct glyph glyphs[TABLE_SIZE];
    int glyph_count;
    int shelf_x, shelf_y, shelf_height;
    bool is_full, has_changed;
    uint8_t atlas[ATLAS_SIZE][ATLAS_SIZE];
};

static TTF_Font *open_face(FcConfig *config, const char *description) {
    FcPattern *wanted = FcNameParse((const FcChar8 *)description);
    if (!wanted) return NULL;
    FcConfigSubstitute(config, wanted, FcMatchPattern);
    FcDefaultSubstitute(wanted);
    FcResult result;
    FcPattern *found = FcFontMatch(config, wanted, &result);
    FcPatternDestroy(wanted);
    if (!found) return NULL;
    FcChar8 *path;
    TTF_Font *face = NULL;
    if (FcPatternGetString(found, FC_FILE, 0, &path) == FcResultMatch) face = TTF_OpenFont((char *)path, 16);
    FcPatternDestroy(found);
    if (face) TTF_SetFontHinting(face, TTF_HINTING_LIGHT);
    return face;
}

static bool open_faces(struct font *font) {
    static const char *const descriptions[FACE_COUNT] = {
        "DejaVu Sans,sans-serif:scalable=true",
        "DejaVu Sans,sans-serif:bold:scalable=true",
        "DejaVu Sans Mono,monospace:scalable=true",
    };
    FcConfig *config = FcInitLoadConfigAndFonts();
    if (!config) return false;
    bool has_all = true;
    for (int face = 0; face < FACE_COUNT && has_all; face++) {
        font->faces[face] = open_face(config, descriptions[face]);
        has_all = font->faces[face] != NULL;
    }
    FcConfigDestroy(config);
    return has_all;
}

struct font *font_open(void) {
    struct font *font = calloc(1, sizeof *font);
    if (!font || TTF_Init() != 0) {
        fprintf(stderr, "salvo-demo: cannot start SDL2_ttf: %s\n", font ? TTF_GetError() : "out of memory");
        free(font);
        return NULL;
    }
    if (!open_faces(font)) {
        fprintf(stderr, "salvo-demo: there is no font. On Debian and Ubuntu, install fonts-dejavu-core.\n");
        font_close(font);
        return NULL;
    }
    font->is_full = true;
    font_tidy(font);
    return font;
}

void font_close(struct font *font) {
    if (!font) return;
    for (int face = 0; face < FACE_COUNT; face++)
        if (font->faces[face]) TTF_CloseFont(font->faces[face]);
    TTF_Quit();
    free(font);
}

void font_tidy(struct font *font) {
    if (!font->is_full) return;
    memset(font->glyphs, 0, sizeof font->glyphs);
    memset(font->atlas, 0, sizeof font->atlas);
    for (int row = 0; row < SOLID_CORNER; row++)
        memset(font->atlas[row], 255, SOLID_CORNER);
    font->glyph_count = font->shelf_y = 0;
    font->shelf_x = font->shelf_height = SOLID_CORNER;
    font->is_full = false;
    font->has_changed = true;
}

static void pack(struct font *font, const SDL_Surface *image, struct glyph *glyph) {
    if (font->shelf_x + image->w > ATLAS_SIZE) {
        font->shelf_y += font->shelf_height;
        font->shelf_x = font->shelf_height = 0;
    }
    if (font->shelf_y + image->h > ATLAS_SIZE || image->w > ATLAS_SIZE) {
        font->is_full = true;
        return;
    }
    glyph->x = font->shelf_x;
    glyph->y = font->shelf_y;
    glyph->width = image->w;
    glyph->height = image->h;
    for (int row = 0; row < image->h; row++)
        memcpy(&font->atlas[glyph->y + row][glyph->x], (uint8_t *)image->pixels + row * image->pitch,
               image->w);
    font->shelf_x += image->w;
    font->shelf_height = SDL_max(font->shelf_height, image->h);
    font->has_changed = true;
}

static void render(struct font *font, TTF_Font *face, int pixels, uint32_t character, struct glyph *glyph) {
    if (TTF_SetFontSize(face, pixels) != 0 ||
        TTF_GlyphMetrics32(face, character, &glyph->left, NULL, NULL, NULL, &glyph->advance) != 0)
        return;
    glyph->left = SDL_min(glyph->left, 0);
    /* A shaded glyph's palette runs from background to foreground, so its indices are its coverage. */
    SDL_Surface *image =
        TTF_RenderGlyph32_Shaded(face, character, (SDL_Color){255, 255, 255, 255}, (SDL_Color){0, 0, 0, 255});
    if (!image) return;
    pack(font, image, glyph);
    SDL_FreeSurface(image);
}

struct glyph font_glyph(struct font *font, enum face face, int pixels, uint32_t character) {
    pixels = SDL_clamp(pixels, 1, MAX_PIXELS);
    uint64_t key = (uint64_t)character << 16 | (uint64_t)pixels << 2 | face;
    size_t slot = (key * 0x9E3779B97F4A7C15u >> 32) % TABLE_SIZE;
    while (font->glyphs[slot].key && font->glyphs[slot].key != key)
        slot = (slot + 1) % TABLE_SIZE;
    struct glyph *glyph = &font->glyphs[slot];
    if (glyph->key) return *glyph;
    if (font->glyph_count >= TABLE_SIZE * 3 / 4) font->is_full = true;
    if (font->is_full) return (struct glyph){0};
    glyph->key = key;
    font->glyph_count++;
    render(font, font->faces[face], pixels, character, glyph);
    return *glyph;
}

const uint8_t *font_atlas(struct font *font, int *changed_rows) {
    *changed_rows = font->has_changed ? font->shelf_y + font->shelf_height : 0;
    font->has_changed = false;
    return font->atlas[0];
}
