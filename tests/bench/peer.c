#include "peer.h"

#include "bench.h"

#include <math.h>
#include <stdlib.h>

#define BATCH 256
#define MAX_BOUNCES_A_TICK 4
#define CLEARANCE 0.002f
/* Salvo sends no event for a slower rebound, so it is no hit here either. */
#define SLOWEST_REBOUND 0.1f

struct shot {
    float position[3], velocity[3];
    int ticks_left; /* 0 once it has ended. */
};

struct peer {
    const struct scene *scene;
    struct caster caster;
    struct shot *shots;
    struct target *targets;
    size_t shot_count, next_launch;
};

static void aim_cast(struct cast *cast, const struct shot *shot, float seconds) {
    for (int axis = 0; axis < 3; axis++) {
        cast->origin[axis] = shot->position[axis];
        cast->translation[axis] = shot->velocity[axis] * seconds;
    }
    cast->translation[1] -= (float)GRAVITY / 2 * seconds * seconds;
}

static void advance(struct shot *shot, const struct cast *cast, float fraction, float seconds) {
    for (int axis = 0; axis < 3; axis++)
        shot->position[axis] += cast->translation[axis] * fraction;
    shot->velocity[1] -= (float)GRAVITY * seconds * fraction;
}

static bool misses_bounds(const struct box *bounds, const struct cast *cast) {
    bool misses = false;
    for (int axis = 0; axis < 3; axis++) {
        float from = cast->origin[axis], to = from + cast->translation[axis];
        misses |= ((from < bounds->low[axis]) & (to < bounds->low[axis])) |
                  ((from > bounds->high[axis]) & (to > bounds->high[axis]));
    }
    return misses;
}

static float dot(const float a[3], const float b[3]) {
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
}

/* Returns the speed of the rebound. */
static float reflect(struct shot *shot, const struct cast *cast, float bounciness) {
    const float *normal = cast->normal;
    float scale = copysignf(1 / sqrtf(dot(normal, normal)), -dot(normal, cast->translation));
    float approach = fmaxf(0, -dot(normal, shot->velocity) * scale);
    for (int axis = 0; axis < 3; axis++) {
        shot->velocity[axis] += normal[axis] * scale * approach * (1 + bounciness);
        shot->position[axis] += normal[axis] * scale * CLEARANCE;
    }
    return approach * bounciness;
}

/* Flies the rest of the tick after a contact, as Salvo does. */
static void bounce(struct peer *peer, struct shot *shot, struct cast *cast, struct tick *tick) {
    float seconds = TICK_SECONDS;
    for (int bounces = 1; cast->hit; bounces++) {
        advance(shot, cast, cast->fraction, seconds);
        seconds *= 1 - cast->fraction;
        tick->hits += reflect(shot, cast, peer->scene->bounciness) >= SLOWEST_REBOUND;
        if (bounces == MAX_BOUNCES_A_TICK) return;
        aim_cast(cast, shot, seconds);
        peer->caster.cast_all(peer->caster.state, cast, 1);
    }
    advance(shot, cast, 1, seconds);
}

static void relaunch(struct peer *peer, struct shot *shot) {
    const struct launch *launch = &peer->scene->launches[peer->next_launch];
    if (++peer->next_launch == peer->scene->launch_count) peer->next_launch = 0;
    for (int axis = 0; axis < 3; axis++) {
        shot->position[axis] = launch->position[axis];
        shot->velocity[axis] = launch->direction[axis] * launch->speed;
    }
    shot->ticks_left = LIFE_TICKS;
}

static void fly_batch(struct peer *peer, struct shot *shots, size_t count, struct tick *tick) {
    const struct scene *scene = peer->scene;
    struct cast casts[BATCH];
    struct shot *cast_shots[BATCH];
    size_t cast_count = 0;
    for (struct shot *shot = shots; shot < shots + count; shot++) {
        aim_cast(&casts[cast_count], shot, TICK_SECONDS);
        if (misses_bounds(&scene->bounds, &casts[cast_count]))
            advance(shot, &casts[cast_count], 1, TICK_SECONDS);
        else
            cast_shots[cast_count++] = shot;
    }
    peer->caster.cast_all(peer->caster.state, casts, cast_count);
    for (size_t index = 0; index < cast_count; index++) {
        if (!casts[index].hit) {
            advance(cast_shots[index], &casts[index], 1, TICK_SECONDS);
        } else if (scene->bounciness > 0) {
            bounce(peer, cast_shots[index], &casts[index], tick);
        } else {
            tick->hits++;
            cast_shots[index]->ticks_left = 0;
        }
    }
    for (struct shot *shot = shots; shot < shots + count; shot++) {
        bool has_left = scene->bounciness > 0 && !box_contains(&scene->bounds, shot->position, 0);
        tick->expiries += --shot->ticks_left == 0;
        if (shot->ticks_left <= 0 || has_left) relaunch(peer, shot);
    }
}

static struct tick peer_tick(void *state) {
    struct peer *peer = state;
    struct tick tick = {.items = peer->shot_count};
    targets_move(peer->scene, peer->targets);
    peer->caster.move_targets(peer->caster.state, peer->targets);
    for (size_t first = 0; first < peer->shot_count; first += BATCH) {
        size_t left = peer->shot_count - first;
        fly_batch(peer, peer->shots + first, left < BATCH ? left : BATCH, &tick);
    }
    return tick;
}

static void copy_projectiles(struct peer *peer, const struct flight *flight) {
    const salvo_projectile_arrays *arrays;
    require_ok(flight->engine, salvo_world_projectiles(flight->world, &arrays));
    peer->shot_count = arrays->count;
    peer->shots = allocate(arrays->count, sizeof *peer->shots);
    for (size_t index = 0; index < peer->shot_count; index++) {
        const salvo_projectile_info *info;
        require_ok(flight->engine, salvo_projectile_read(flight->world, arrays->ids[index], &info));
        peer->shots[index] = (struct shot){{info->position.x, info->position.y, info->position.z},
                                           {info->velocity.x, info->velocity.y, info->velocity.z},
                                           LIFE_TICKS - (int)lround(info->age / TICK_SECONDS)};
    }
}

static void peer_destroy(void *state) {
    struct peer *peer = state;
    peer->caster.destroy(peer->caster.state);
    free(peer->shots);
    free(peer->targets);
    free(peer);
}

struct method peer_method(struct caster caster, const struct flight *flight, size_t ticks_per_round) {
    struct peer *peer = allocate(1, sizeof *peer);
    *peer = (struct peer){.scene = flight->scene,
                          .caster = caster,
                          .targets = targets_copy(flight->scene, flight->targets),
                          .next_launch = flight->next_launch};
    copy_projectiles(peer, flight);
    caster.move_targets(caster.state, peer->targets);
    return (struct method){.name = caster.name,
                           .state = peer,
                           .tick = peer_tick,
                           .destroy = peer_destroy,
                           .ticks_per_round = ticks_per_round};
}
