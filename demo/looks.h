/* What `view` tables say about prefabs, read once for each version of the scripts. */
#ifndef DEMO_LOOKS_H
#define DEMO_LOOKS_H

#include "picture.h"

#define MAX_TRAILS 4

enum projectile_model {
    LOOK_GLOW,
    LOOK_BALL,
    LOOK_ROCKET,
    LOOK_ARROW,
    LOOK_BLADES,
    LOOK_DISC
};

struct trail {
    vec3s color;
    float size, seconds;
    bool is_smoke;
};

struct look {
    bool is_known;
    enum projectile_model model;
    vec3s color;
    float size;
    struct trail trails[MAX_TRAILS];
    int trail_count;
    /* For the debug view. A radius is 0 if the prefab has no such component. */
    float seeker_radius, seeker_angle, fuse_radius;
};

struct looks {
    salvo_engine *engine;
    LIST(struct look) by_prefab;
};

const struct look *looks_read(struct looks *looks, salvo_prefab prefab);

/* Valid until the next call. */
static inline const struct look *looks_of(struct looks *looks, salvo_prefab prefab) {
    bool is_known = prefab < looks->by_prefab.count && looks->by_prefab.items[prefab].is_known;
    return is_known ? &looks->by_prefab.items[prefab] : looks_read(looks, prefab);
}

/* It stands until the scene's onDraw sets another. */
struct camera looks_camera(salvo_engine *engine, const char *scene);
struct scenery looks_scenery(salvo_engine *engine, const char *scene);

#endif
