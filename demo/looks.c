#include "looks.h"

#include "view.h"

#include <string.h>

#define MAX_TRAIL_SECONDS 60

static const struct look plain_look = {.color = {{1, 0.8f, 0.4f}}, .size = 0.15f};

static enum projectile_model model_named(const char *name) {
    static const char *const names[] = {"glow", "ball", "rocket", "arrow", "blades", "disc"};
    for (size_t model = 0; model < COUNT_OF(names); model++)
        if (strcmp(name, names[model]) == 0) return (enum projectile_model)model;
    return LOOK_GLOW;
}

static void add_trail(struct look *look, const struct view *view, float seconds, bool is_smoke) {
    seconds = view_number(view, "trail", seconds);
    if (seconds <= 0 || look->trail_count == MAX_TRAILS) return;
    look->trails[look->trail_count++] = (struct trail){
        .color = view_color(view, "color", look->color),
        .size = fmaxf(view_number(view, "size", look->size), 0.001f),
        .seconds = fminf(seconds, MAX_TRAIL_SECONDS),
        .is_smoke = view_flag(view, "smoke", is_smoke),
    };
}

static void read_senses(struct look *look, const struct view *components) {
    for (size_t index = 0, count = view_length(components); index < count; index++) {
        struct view component = view_item(components, index, "");
        look->fuse_radius = view_number(&component, "trackingRadius", look->fuse_radius);
        if (view_value(&component, "checkPeriod").type == SALVO_NIL) continue;
        look->seeker_radius = view_number(&component, "radius", 1000);
        look->seeker_angle = view_number(&component, "maxAngle", 180);
    }
}

static struct look read_look(salvo_engine *engine, const char *name) {
    struct view view = view_of_definition(engine, "projectile", name, "view");
    struct view children = view_of_definition(engine, "projectile", name, "children");
    struct view components = view_of_definition(engine, "projectile", name, "components");
    struct look look = {
        .is_known = true,
        .model = model_named(view_text(&view, "model", "")),
        .color = view_color(&view, "color", plain_look.color),
        .size = fmaxf(view_number(&view, "size", plain_look.size), 0.001f),
    };
    /* One that nobody has dressed yet still shows its path. */
    add_trail(&look, &view, view_value(&view, "").type == SALVO_NIL ? 0.2f : 0, false);
    for (size_t index = 0, count = view_length(&children); index < count; index++) {
        struct view child = view_item(&children, index, "view");
        add_trail(&look, &child, 0, true);
    }
    read_senses(&look, &components);
    return look;
}

const struct look *looks_read(struct looks *looks, salvo_prefab prefab) {
    if (!list_reserve(&looks->by_prefab, (size_t)prefab + 1)) return &plain_look;
    while (looks->by_prefab.count <= prefab)
        looks->by_prefab.items[looks->by_prefab.count++].is_known = false;
    struct look *look = &looks->by_prefab.items[prefab];
    const char *name = salvo_prefab_name(looks->engine, prefab);
    if (!name) return &plain_look;
    *look = read_look(looks->engine, name);
    return look;
}

struct camera looks_camera(salvo_engine *engine, const char *scene) {
    struct view view = view_of_definition(engine, "scene", scene, "view");
    vec3s eye = view_vector(&view, "eye", xyz(15, 18, 42));
    vec3s way = glms_vec3_sub(view_vector(&view, "focus", xyz(0, 3, 0)), eye);
    versors yaw = glms_quatv(atan2f(-way.x, -way.z), xyz(0, 1, 0));
    versors pitch = glms_quatv(atan2f(way.y, hypotf(way.x, way.z)), xyz(1, 0, 0));
    return (struct camera){{eye, glms_quat_mul(yaw, pitch)}, 55};
}

struct scenery looks_scenery(salvo_engine *engine, const char *scene) {
    struct view view = view_of_definition(engine, "scene", scene, "view");
    vec3s sun = glms_vec3_normalize(view_vector(&view, "sun", xyz(-0.7f, 0.5f, 0.35f)));
    return (struct scenery){
        .sky = view_color(&view, "sky", rgb(0x10244C)),
        .horizon = view_color(&view, "horizon", rgb(0x8C7C88)),
        .sunlight = view_color(&view, "sunlight", rgb(0xFFD2A0)),
        .ambient = view_color(&view, "ambient", rgb(0x7888B0)),
        .sun_direction = glms_vec3_norm2(sun) > 0 ? sun : xyz(0, 1, 0),
        .fog_distance = fmaxf(view_number(&view, "fog", 450), 1),
        .shadow_radius = fmaxf(view_number(&view, "shadowRadius", 40), 1),
        .stars = view_number(&view, "stars", 0),
    };
}
