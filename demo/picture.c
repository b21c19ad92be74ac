#include "picture.h"

#include <stdlib.h>

#define CIRCLE_SIDES 40
#define USUAL_ASPECT (16.0f / 9)

void picture_clear(struct picture *picture) {
    for (int model = 0; model < MODEL_COUNT * DETAIL_COUNT; model++)
        picture->solids[model].count = 0;
    picture->meshes.count = picture->sprites.count = picture->sheets.count = picture->hud.count = 0;
    picture->light_count = 0;
}

void picture_free(struct picture *picture) {
    for (int model = 0; model < MODEL_COUNT * DETAIL_COUNT; model++)
        free(picture->solids[model].items);
    free(picture->meshes.items);
    free(picture->sprites.items);
    free(picture->sheets.items);
    free(picture->hud.items);
}

void picture_solid(struct picture *picture, enum model model, struct pose pose, vec3s scale,
                   struct surface surface) {
    struct solid solid = {pose, scale, surface};
    float pixels = scale.x * picture->height / glm_rad(picture->camera.field_of_view) /
                   glms_vec3_distance(pose.position, picture->camera.pose.position);
    int detail = model == MODEL_BOX || !(pixels > 7) ? 0 : pixels < 40 ? 1 : 2;
    list_add(&picture->solids[model * DETAIL_COUNT + detail], solid);
}

void picture_rod(struct picture *picture, enum model model, vec3s from, vec3s to, float radius,
                 struct surface surface) {
    vec3s axis = glms_vec3_sub(to, from);
    float length = glms_vec3_norm(axis);
    if (length == 0) return;
    struct pose pose = {along(from, axis, 0.5f), rotation_towards(axis)};
    picture_solid(picture, model, pose, xyz(radius, radius, length / 2), surface);
}

void picture_capsule(struct picture *picture, vec3s from, vec3s to, float radius, struct surface surface) {
    versors rotation = rotation_towards(glms_vec3_sub(to, from));
    vec3s scale = xyz(radius, radius, radius);
    picture_rod(picture, MODEL_CYLINDER, from, to, radius, surface);
    picture_solid(picture, MODEL_SPHERE, (struct pose){from, rotation}, scale, surface);
    picture_solid(picture, MODEL_SPHERE, (struct pose){to, rotation}, scale, surface);
}

void picture_sprite(struct picture *picture, enum sprite_style style, vec3s from, vec3s to, float radius,
                    struct ink ink) {
    struct sprite sprite = {{from, radius, ink}, {to, radius, ink}, style};
    list_add(&picture->sprites, sprite);
}

void picture_circle(struct picture *picture, vec3s center, vec3s axis, float radius, struct ink ink) {
    vec3s first = across(axis), second = glms_vec3_normalize(glms_vec3_cross(axis, first));
    vec3s last = along(center, first, radius);
    for (int side = 1; side <= CIRCLE_SIDES; side++) {
        float angle = FULL_TURN * side / CIRCLE_SIDES;
        vec3s next = along(along(center, first, radius * cosf(angle)), second, radius * sinf(angle));
        picture_sprite(picture, SPRITE_LINE, last, next, 0, ink);
        last = next;
    }
}

static float importance(const struct picture *picture, const struct light *light) {
    float distance = glms_vec3_distance(light->position, picture->camera.pose.position);
    return glms_vec3_max(light->color) * light->radius / (light->radius + distance);
}

void picture_light(struct picture *picture, struct light light) {
    if (picture->light_count < MAX_LIGHTS) {
        picture->lights[picture->light_count++] = light;
        return;
    }
    struct light *least = picture->lights;
    for (int index = 1; index < MAX_LIGHTS; index++)
        if (importance(picture, &picture->lights[index]) < importance(picture, least))
            least = &picture->lights[index];
    if (importance(picture, &light) > importance(picture, least)) *least = light;
}

float picture_lens(const struct picture *picture) {
    float narrowness = USUAL_ASPECT * picture->height / picture->width;
    return tanf(glm_rad(picture->camera.field_of_view) / 2) * fmaxf(1, narrowness);
}

bool picture_project(const struct picture *picture, vec3s point, vec3s *pixel) {
    struct pose eye = picture->camera.pose;
    vec3s local = glms_quat_rotatev(glms_quat_conjugate(eye.rotation), glms_vec3_sub(point, eye.position));
    float depth = -local.z;
    if (depth < 0.01f) return false;
    float scale = picture->height / (2 * picture_lens(picture) * depth);
    *pixel = xyz(picture->width / 2.0f + local.x * scale, picture->height / 2.0f - local.y * scale, depth);
    return true;
}
