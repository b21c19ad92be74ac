/* The match as plain data: where every bone is, and where every weapon points, at any tick. Salvo and Bullet
 * both play it, so they fire the same shots, and neither pays for the animation. */
#ifndef SALVO_BENCH_MATCH_PLAN_H
#define SALVO_BENCH_MATCH_PLAN_H

#ifdef __cplusplus
extern "C" {
#endif

#include "scene.h"

#define CHARACTER_COUNT 64
#define BONES_EACH 16
#define BONE_COUNT (CHARACTER_COUNT * BONES_EACH)
/* Each character has a rifle, and the first few a rocket launcher too. */
#define WEAPON_COUNT (CHARACTER_COUNT + 8)
#define HEAD_BONE 0
#define CHEST_BONE 2
/* Blasts are measured to this far above a character's feet. */
#define CENTER_HEIGHT 1.3

#define AIM_DISTANCE 1000.0
#define MUZZLE_RIGHT 0.15
#define MUZZLE_UP (-0.1)
#define MUZZLE_FORWARD 0.5

/* A capsule along its own y axis, with its middle at its origin. */
struct bone {
    float length, radius;
};

struct bone_pose {
    float position[3], rotation[4];
};

/* The same pose as an animation system has it. */
struct figure {
    struct bone_pose root, bones[BONES_EACH];
};

struct arms {
    const char *name;
    size_t reload_ticks, life_ticks;
    double speed, gravity, damage, blast_radius;
};

struct eye {
    float position[3], direction[3];
};

struct match_plan {
    struct mesh ground;
    struct box bounds; /* Around everything that can be hit. */
    struct bone bones[BONES_EACH];
    struct bone_pose *poses;
    struct figure *figures;
};

/* What the shots have done since the first tick. */
struct match_score {
    size_t shots, ground_hits, bone_hits, own_bone_hits, blast_victims;
};

extern const struct arms rifle_arms, launcher_arms;

/* Generates the ground if the path is NULL. */
struct match_plan match_plan_create(const char *obj_path);
void match_plan_free(struct match_plan *plan);
/* All BONE_COUNT, a character at a time, at the start of a tick. */
const struct bone_pose *match_poses(const struct match_plan *plan, size_t tick);
const struct figure *match_figures(const struct match_plan *plan, size_t tick);
/* It is ahead of all its character's bones, which is what keeps a character from shooting itself. */
struct eye match_eye(const struct match_plan *plan, size_t weapon, size_t tick);

static inline const struct arms *arms_of(size_t weapon) {
    return weapon < CHARACTER_COUNT ? &rifle_arms : &launcher_arms;
}

static inline size_t character_of(size_t weapon) {
    return weapon % CHARACTER_COUNT;
}

/* When its trigger is pulled, to be held from then on. Every tick gets its share of the shots. */
static inline size_t first_shot_tick(size_t weapon) {
    return weapon * 7 % arms_of(weapon)->reload_ticks;
}

#ifdef __cplusplus
}
#endif

#endif
