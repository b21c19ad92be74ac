/* The menu, the help, notices and errors. They are in C so that they work when no script does. */
#include "demo.h"
#include "view.h"

#define WHITE 0xF2F5F8
#define GREY 0xA4AFBF
#define AMBER 0xFFB23E
#define PANEL 0x0B101A
#define MARGIN 24
#define NOTICE_SECONDS 3
#define FAILURE_SECONDS 10
#define TIME_BAR_WIDTH 360
#define MENU_WIDTH 470
#define MENU_TOP 196
#define MENU_ROW 68
#define MENU_ROWS 6
#define HELP_ROW 27
#define MAX_HELP_ROWS 18
#define MAX_ERROR_LINES 12

static struct lettering lettering(enum face face, float size, uint32_t color, enum alignment alignment) {
    return (struct lettering){size, paint(rgb(color), 1), face, alignment};
}

static void panel(const struct hud *hud, struct rectangle area, uint32_t color, float opacity) {
    hud_rectangle(hud, area, paint(rgb(color), opacity));
}

/* For a text that names keys. */
static void draw_keys(const struct hud *hud, float x, float y, struct lettering style, const char *text) {
    char copy[256];
    hud_text(hud, x, y, style, input_relabel(text, copy, sizeof copy));
}

static struct view scene_view(const struct demo *demo, const char *scene, const char *path) {
    return view_of_definition(demo->engine, "scene", scene, path);
}

/* A long menu turns pages. */
static int first_menu_row(const struct demo *demo) {
    return demo->menu_choice / MENU_ROWS * MENU_ROWS;
}

int overlay_scene_at_pointer(const struct demo *demo) {
    float x = demo->input.pointer_x * demo->hud.width,
          y = demo->input.pointer_y * demo->hud.height - MENU_TOP;
    if (x > MENU_WIDTH || y < 0 || y >= MENU_ROWS * MENU_ROW) return -1;
    int index = first_menu_row(demo) + (int)(y / MENU_ROW);
    return index < demo->scripts.scene_count ? index : -1;
}

static void draw_menu_row(const struct demo *demo, int index, float y) {
    const struct hud *hud = &demo->hud;
    const char *scene = demo->scripts.scenes[index].name;
    bool is_chosen = index == demo->menu_choice;
    if (is_chosen) {
        panel(hud, (struct rectangle){0, y, MENU_WIDTH, MENU_ROW}, WHITE, 0.09f);
        panel(hud, (struct rectangle){0, y, 5, MENU_ROW}, AMBER, 1);
    }
    char number[16];
    snprintf(number, sizeof number, "%d", index + 1);
    hud_text(hud, 56, y + 13, lettering(FACE_BOLD, 17, is_chosen ? AMBER : GREY, ALIGN_CENTER), number);
    struct view view = scene_view(demo, scene, "view"), doc = scene_view(demo, scene, "doc");
    hud_text(hud, 84, y + 10, lettering(FACE_BOLD, 21, is_chosen ? AMBER : WHITE, ALIGN_LEFT),
             view_text(&view, "title", scene));
    hud_paragraph(hud, 84, y + 39, MENU_WIDTH - 100, 1, lettering(FACE_REGULAR, 14, GREY, ALIGN_LEFT),
                  view_text(&doc, "", ""));
}

static void draw_menu(const struct demo *demo) {
    const struct hud *hud = &demo->hud;
    panel(hud, (struct rectangle){0, 0, MENU_WIDTH, hud->height}, PANEL, 0.88f);
    hud_text(hud, 46, 52, lettering(FACE_BOLD, 62, WHITE, ALIGN_LEFT), "SALVO");
    hud_text(hud, 50, 130, lettering(FACE_REGULAR, 16, AMBER, ALIGN_LEFT),
             "Save a script, and see it fly at once.");
    int first = first_menu_row(demo), count = demo->scripts.scene_count;
    for (int row = 0; row < MENU_ROWS && first + row < count; row++)
        draw_menu_row(demo, first + row, MENU_TOP + row * MENU_ROW);
    struct lettering hint = lettering(FACE_REGULAR, 14, GREY, ALIGN_LEFT);
    if (first + MENU_ROWS < count) hud_text(hud, 84, MENU_TOP + MENU_ROWS * MENU_ROW + 8, hint, "More below");
    draw_keys(hud, 50, hud->height - 56, hint, "Enter  play       H  help       Esc  back       Q  quit");
}

static void draw_help_row(const struct hud *hud, float x, float y, const char *keys, const char *action) {
    if (keys) draw_keys(hud, x, y, lettering(FACE_BOLD, 15, AMBER, ALIGN_LEFT), keys);
    if (action) hud_text(hud, x + 150, y, lettering(FACE_REGULAR, 15, WHITE, ALIGN_LEFT), action);
}

static void draw_help(const struct demo *demo) {
    static const char *const general[][2] = {
        {"Esc", "Menu, and free the mouse"},
        {"P", "Pause"},
        {"N", "One step"},
        {"T", "Slow motion"},
        {"J, L or F7, F8", "Hold to rewind, or go forward"},
        {"F6, F9", "Quick save and quick load"},
        {"G", "Debug view"},
        {"M", "Mute"},
        {"B", "Let the scene play itself"},
        {"F5", "Restart the scene"},
        {"F11", "Full screen"},
        {"H or F1", "This help"},
    };
    const struct hud *hud = &demo->hud;
    struct view help = scene_view(demo, demo->stage.scene, "view.help");
    size_t own = SDL_min(view_length(&help), MAX_HELP_ROWS), rows = SDL_max(own, COUNT_OF(general));
    float height = 150 + rows * HELP_ROW, left = hud->width / 2 - 460, top = (hud->height - height) / 2;
    panel(hud, (struct rectangle){left, top, 920, height}, PANEL, 0.92f);
    struct lettering heading = lettering(FACE_BOLD, 21, WHITE, ALIGN_LEFT);
    hud_text(hud, left + 36, top + 28, heading, "This scene");
    hud_text(hud, left + 520, top + 28, heading, "Everywhere");
    for (size_t row = 0; row < rows; row++) {
        float y = top + 72 + row * HELP_ROW;
        struct view item = view_item(&help, row, "");
        draw_help_row(hud, left + 36, y, view_text(&item, "1", NULL), NULL);
        draw_help_row(hud, left + 36, y, NULL, view_text(&item, "2", NULL));
        if (row < COUNT_OF(general)) draw_help_row(hud, left + 520, y, general[row][0], general[row][1]);
    }
    char text[512];
    snprintf(text, sizeof text, "Save a script in %s and it reloads at once.",
             demo->options.folder ? demo->options.folder : demo->scripts.bundled);
    hud_paragraph(hud, left + 36, top + height - 54, 850, 2, lettering(FACE_REGULAR, 14, GREY, ALIGN_LEFT),
                  text);
}

static void draw_debug_key(const struct hud *hud) {
    static const struct {
        const char *name;
        uint32_t color;
    } keys[] = {
        {"sweeps", 0x30FFFF},     {"normals", 0xFF40C0}, {"seeker cones", 0x50FF70},
        {"fuse radii", 0xFF5030}, {"aims", 0xFFE040},    {"hitboxes", 0x40D0FF},
    };
    for (size_t row = 0; row < COUNT_OF(keys); row++)
        hud_text(hud, hud->width - MARGIN, 66 + row * 19,
                 lettering(FACE_BOLD, 13, keys[row].color, ALIGN_RIGHT), keys[row].name);
}

/* Where the present is in what has been recorded. */
static void draw_time_bar(const struct demo *demo) {
    const struct hud *hud = &demo->hud;
    const struct history *history = &demo->stage.history;
    uint64_t first = history->moments.count ? history->moments.items[0].step : history->now;
    float left = (hud->width - TIME_BAR_WIDTH) / 2;
    float filled = TIME_BAR_WIDTH * (float)(history->now - first) / (float)(history->end - first);
    panel(hud, (struct rectangle){left - 16, 14, TIME_BAR_WIDTH + 32, 56}, PANEL, 0.8f);
    panel(hud, (struct rectangle){left, 28, TIME_BAR_WIDTH, 5}, GREY, 0.5f);
    panel(hud, (struct rectangle){left, 28, filled, 5}, AMBER, 1);
    panel(hud, (struct rectangle){left + filled - 2, 23, 4, 15}, WHITE, 1);
    char text[32];
    snprintf(text, sizeof text, "%.2f s back", (double)(history->end - history->now) * STEP_SECONDS);
    hud_text(hud, left, 45, lettering(FACE_BOLD, 13, AMBER, ALIGN_LEFT), text);
    draw_keys(hud, left + TIME_BAR_WIDTH, 45, lettering(FACE_REGULAR, 13, WHITE, ALIGN_RIGHT),
              demo->is_paused ? "J, L  move     P  replay from here" : "Press a key or click to take over");
}

static void draw_status(const struct demo *demo) {
    const struct hud *hud = &demo->hud;
    struct view view = scene_view(demo, demo->stage.scene, "view");
    struct lettering small = lettering(FACE_REGULAR, 13, 0xC9D2DE, ALIGN_LEFT);
    hud_text(hud, MARGIN, 16, lettering(FACE_BOLD, 20, WHITE, ALIGN_LEFT),
             view_text(&view, "title", demo->stage.scene));
    draw_keys(hud, MARGIN, 43, small,
              demo->input.stance.has_player ? "H  help     Esc  menu"
                                            : "Playing itself: click to take over     H  help");

    char text[128];
    snprintf(text, sizeof text, "step %.2f ms    frame %.1f ms%s", demo->step_time * 1e3,
             demo->frame_time * 1e3, demo->window.is_software ? " (no GPU)" : "");
    small.alignment = ALIGN_RIGHT;
    hud_text(hud, hud->width - MARGIN, 20, small, text);
    const char *pace = demo->is_paused ? "PAUSED" : demo->is_slow ? "SLOW MOTION" : "";
    hud_text(hud, hud->width - MARGIN, 40, lettering(FACE_BOLD, 16, AMBER, ALIGN_RIGHT), pace);
    if (history_is_replaying(&demo->stage.history)) draw_time_bar(demo);
    if (demo->shows_debug) draw_debug_key(hud);
}

/* Gives the place for the next one. */
static float draw_card(const struct hud *hud, float y, float width, uint32_t color, const char *title,
                       const char *text) {
    float left = (hud->width - width) / 2, inner = width - 44;
    struct lettering body = lettering(FACE_CODE, 15, WHITE, ALIGN_LEFT),
                     unseen = {.size = 15, .face = FACE_CODE};
    float top = *title ? 42 : 12;
    float height = top + hud_paragraph(hud, 0, 0, inner, MAX_ERROR_LINES, unseen, text) + 8;
    panel(hud, (struct rectangle){left, y, width, height}, PANEL, 0.93f);
    panel(hud, (struct rectangle){left, y, 8, height}, color, 1);
    hud_text(hud, left + 26, y + 13, lettering(FACE_BOLD, 16, color, ALIGN_LEFT), title);
    hud_paragraph(hud, left + 26, y + top, inner, MAX_ERROR_LINES, body, text);
    return y + height + 10;
}

static bool is_recent(const struct notice *notice, double seconds) {
    return *notice->text && clock_seconds() - notice->time < seconds;
}

static void draw_messages(const struct demo *demo) {
    const struct hud *hud = &demo->hud;
    const struct scripts *scripts = &demo->scripts;
    float y = 84;
    if (*scripts->load_error)
        y = draw_card(hud, y, 1000, 0xFF5050,
                      scripts->are_loaded ? "Not reloaded. The last good version plays on."
                                          : "The scripts do not load. Mend them and save.",
                      scripts->load_error);
    if (*scripts->callback_error)
        y = draw_card(hud, y, 1000, 0xFF5050, "A script failed. That part is off until you save again.",
                      scripts->callback_error);
    if (is_recent(&demo->failure, FAILURE_SECONDS))
        y = draw_card(hud, y, 1000, 0xFF5050, demo->failure.heading, demo->failure.text);
    if (is_recent(&demo->notice, NOTICE_SECONDS))
        draw_card(hud, y, fminf(1000, 60 + 9.5f * strlen(demo->notice.text)), 0x50E090, "",
                  demo->notice.text);
}

static void post(struct notice *notice, const char *heading, const char *text) {
    snprintf(notice->text, sizeof notice->text, "%s", text);
    notice->heading = heading;
    notice->time = clock_seconds();
}

void announce(struct demo *demo, const char *text) {
    fprintf(stderr, "%s\n", text);
    post(&demo->notice, "", text);
}

void announce_failure(struct demo *demo, const char *heading, const char *text) {
    fprintf(stderr, "%s: %s\n", heading, text);
    post(&demo->failure, heading, text);
}

void overlay_draw(struct demo *demo) {
    if (demo->shows_menu)
        draw_menu(demo);
    else
        draw_status(demo);
    if (demo->shows_help) draw_help(demo);
    draw_messages(demo);
}
