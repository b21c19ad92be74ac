#include "zones.h"

#include "models.h"
#include "outlines.h"
#include "view.h"

#define MAX_ZONES_SHOWN 100
#define STREAKS 48
#define FILM_DETAIL 1

/* A sphere of light that is brightest at its rim, as a soap bubble is. */
static void draw_film(struct picture *picture, vec3s center, float radius, vec3s color) {
    static struct model_vertex sphere[MAX_MODEL_VERTICES];
    static size_t count;
    if (count == 0) count = model_build(MODEL_SPHERE, FILM_DETAIL, sphere);
    if (!list_reserve(&picture->sheets, picture->sheets.count + count)) return;
    for (const struct model_vertex *vertex = sphere; vertex < sphere + count; vertex++) {
        vec3s point = along(center, vertex->position, radius);
        vec3s sight = glms_vec3_normalize(glms_vec3_sub(point, picture->camera.pose.position));
        float slant = 1 - fabsf(glms_vec3_dot(sight, vertex->normal));
        picture->sheets.items[picture->sheets.count++] =
            (struct flat_vertex){.position = point, .ink = shine(color, 0.03f + 0.2f * slant * slant)};
    }
}

/* Streaks that fall to the centre, or fly from it if the pull is negative. */
static void draw_pull(struct picture *picture, vec3s center, float radius, float pull, vec3s color,
                      double time) {
    uint64_t random = 1;
    for (int index = 0; index < STREAKS; index++) {
        float height = 2 * random_fraction(&random) - 1, angle = FULL_TURN * random_fraction(&random);
        float width = sqrtf(1 - height * height), age = (float)fmod(time + random_fraction(&random), 1);
        vec3s way = xyz(width * cosf(angle), height, width * sinf(angle));
        float reach = radius * (pull > 0 ? 1 - age * age : age);
        picture_sprite(picture, SPRITE_GLOW, along(center, way, reach), along(center, way, 0.8f * reach),
                       0.012f * radius, shine(color, sinf(age * GLM_PIf)));
    }
}

static void draw_zone(salvo_world *world, salvo_id zone, struct picture *picture, double time) {
    const salvo_body_info *info;
    if (salvo_body_read(world, zone, &info) != SALVO_OK || !info->shape) return;
    const salvo_shape *shape = info->shape;
    struct pose pose = pose_of(info->position, info->rotation);
    pose.position = along(pose.position, vector_of(info->velocity), (float)(time - salvo_world_time(world)));

    struct view fields = {.world = world, .object = zone};
    struct view view = {.world = world, .object = zone, .path = "data.view"};
    if (view_value(&view, "").type == SALVO_NIL)
        view = (struct view){.world = world, .object = zone, .path = "definition.view"};
    if (!view_flag(&view, "", true)) return;
    vec3s color = view_color(&view, "color", rgb(0x52C8FF));
    outline_shape(picture, shape, pose, shine(color, 0.3f));

    salvo_shape_part part;
    for (size_t index = 0; salvo_shape_part_at(shape, index, &part); index++) {
        if (part.type != SALVO_SHAPE_SPHERE) continue;
        vec3s center = pose_point(pose, vector_of(part.position));
        float radius = (float)part.radius, pull = view_number(&fields, "pull", 0);
        /* Light cannot show a dark colour, so such a zone is a ball. */
        if (glms_vec3_max(color) < 0.2f)
            picture_solid(picture, MODEL_SPHERE, (struct pose){center, pose.rotation}, glms_vec3_fill(radius),
                          (struct surface){.color = color, .glow = 1});
        draw_film(picture, center, radius, color);
        if (pull != 0) draw_pull(picture, pose.position, radius, pull, color, time);
    }
}

void zones_draw(salvo_world *world, struct picture *picture, double time) {
    const salvo_id *ids;
    size_t count;
    if (salvo_world_zones(world, &ids, &count) != SALVO_OK) return;
    /* The list lasts only until the next call on the world. */
    salvo_id shown[MAX_ZONES_SHOWN];
    if (count > MAX_ZONES_SHOWN) count = MAX_ZONES_SHOWN;
    for (size_t index = 0; index < count; index++)
        shown[index] = ids[index];
    for (size_t index = 0; index < count; index++)
        draw_zone(world, shown[index], picture, time);
}
