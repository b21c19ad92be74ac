/* Everything in one frame, as lists that the renderer draws in a few instanced calls. */
#ifndef DEMO_PICTURE_H
#define DEMO_PICTURE_H

#include "list.h"
#include "maths.h"

#define MAX_LIGHTS 6
/* Each model comes in this many finenesses, for how large it looks. */
#define DETAIL_COUNT 3

/* Each fills the cube from -1 to 1. A cylinder lies along z, and a cone points to -z. */
enum model {
    MODEL_BOX,
    MODEL_SPHERE,
    MODEL_CYLINDER,
    MODEL_CONE,
    MODEL_COUNT
};

struct surface {
    vec3s color;
    float glow;    /* 0 is lit by the scene, and 1 shines by itself. */
    float grid;    /* Metres between lines, or 0. */
    float is_held; /* 1 for what is in the player's hands: it is in front of the world and has no shadow. */
};

struct solid {
    struct pose pose;
    vec3s scale;
    struct surface surface;
};

struct mesh_solid {
    uint64_t key; /* The same triangles always come with the same key. */
    const float *triangles;
    size_t triangle_count;
    struct solid solid;
};

/* Colour times opacity, and how much it hides of what is behind. Light hides nothing. */
struct ink {
    uint8_t red, green, blue, cover;
};

enum sprite_style {
    SPRITE_GLOW,   /* Round ends and a hot core. */
    SPRITE_RIBBON, /* Square ends, so that pieces join. */
    SPRITE_PUFF,
    SPRITE_RING,
    SPRITE_LINE
};

/* A strip between two points that faces the camera, and is never thinner than a pixel. */
struct sprite {
    struct sprite_end {
        vec3s position;
        float radius;
        struct ink ink;
    } from, to;
    float style;
};

struct flat_vertex {
    vec3s position;
    vec2s texel; /* In the font's atlas, whose corner is solid. */
    struct ink ink;
};
typedef LIST(struct flat_vertex) flat_list;

struct light {
    vec3s position;
    float radius;
    vec3s color;
};

struct camera {
    struct pose pose;
    float field_of_view; /* Degrees from top to bottom. */
};

struct scenery {
    vec3s sky, horizon, sunlight, ambient, sun_direction;
    float fog_distance, shadow_radius, stars;
};

struct picture {
    int width, height; /* Pixels. */
    struct camera camera;
    struct scenery scenery;
    LIST(struct solid) solids[MODEL_COUNT * DETAIL_COUNT];
    LIST(struct mesh_solid) meshes;
    LIST(struct sprite) sprites;
    flat_list sheets; /* Translucent triangles in the world. */
    flat_list hud;    /* Triangles in pixels. */
    struct light lights[MAX_LIGHTS];
    int light_count;
};

/* Empties the lists, and keeps the camera and the scenery. */
void picture_clear(struct picture *picture);
void picture_free(struct picture *picture);

void picture_solid(struct picture *picture, enum model model, struct pose pose, vec3s scale,
                   struct surface surface);
/* A cylinder, or a cone with its tip at `to`. */
void picture_rod(struct picture *picture, enum model model, vec3s from, vec3s to, float radius,
                 struct surface surface);
void picture_capsule(struct picture *picture, vec3s from, vec3s to, float radius, struct surface surface);
void picture_sprite(struct picture *picture, enum sprite_style style, vec3s from, vec3s to, float radius,
                    struct ink ink);
void picture_circle(struct picture *picture, vec3s center, vec3s axis, float radius, struct ink ink);
/* When there are too many, those that matter least to the camera are left out. */
void picture_light(struct picture *picture, struct light light);

/* The tangent of half the angle from top to bottom. It grows in a narrow window, so that the sides stay in.
 */
float picture_lens(const struct picture *picture);
/* Gives pixels from the top left, and the depth. False behind the camera. */
bool picture_project(const struct picture *picture, vec3s point, vec3s *pixel);

static inline struct ink ink_of(vec3s color, float opacity, float cover) {
    float scale = 255 * glm_clamp_zo(opacity);
    return (struct ink){(uint8_t)(glm_clamp_zo(color.x) * scale), (uint8_t)(glm_clamp_zo(color.y) * scale),
                        (uint8_t)(glm_clamp_zo(color.z) * scale), (uint8_t)(cover * scale)};
}

static inline struct ink paint(vec3s color, float opacity) {
    return ink_of(color, opacity, 1);
}

static inline struct ink shine(vec3s color, float strength) {
    return ink_of(color, strength, 0);
}

#endif
