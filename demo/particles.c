#include "particles.h"

#include <stdlib.h>
#include <string.h>

#define MAX_PARTICLES 30000
#define MAX_FADED 60000

void particles_add(struct particles *particles, struct particle particle) {
    if (particles->live.count < MAX_PARTICLES) list_add(&particles->live, particle);
}

static bool has_ended(const struct particle *particle, double time) {
    return time >= particle->birth + particle->head_delay + particle->seconds;
}

static void keep_faded(struct particles *particles, const struct particle *particle) {
    if (particles->faded.count == MAX_FADED) {
        particles->faded.count = MAX_FADED - MAX_FADED / 4;
        memmove(particles->faded.items, particles->faded.items + MAX_FADED / 4,
                particles->faded.count * sizeof *particle);
    }
    list_add(&particles->faded, *particle);
}

void particles_expire(struct particles *particles, double time) {
    size_t kept = 0;
    for (size_t index = 0; index < particles->live.count; index++) {
        const struct particle *particle = &particles->live.items[index];
        /* A replay makes its own future, which may be another. */
        if (particles->is_recalled && particle->birth >= time) continue;
        if (has_ended(particle, time))
            keep_faded(particles, particle);
        else
            particles->live.items[kept++] = *particle;
    }
    particles->live.count = kept;
    particles->is_recalled = false;
}

void particles_recall(struct particles *particles, double time) {
    size_t kept = 0;
    for (size_t index = 0; index < particles->faded.count; index++) {
        const struct particle *particle = &particles->faded.items[index];
        if (has_ended(particle, time))
            particles->faded.items[kept++] = *particle;
        else
            list_add(&particles->live, *particle);
    }
    particles->faded.count = kept;
    particles->is_recalled = true;
}

void particles_clear(struct particles *particles) {
    particles->live.count = particles->faded.count = 0;
}

void particles_free(struct particles *particles) {
    free(particles->live.items);
    free(particles->faded.items);
}

static vec3s drifted(const struct particle *particle, float age) {
    float travel = particle->drag > 0 ? (1 - expf(-particle->drag * age)) / particle->drag : age;
    vec3s position = along(particle->position, particle->velocity, travel);
    position.y -= particle->gravity * age * age / 2;
    return position;
}

static float life_left(const struct particle *particle, float age) {
    return glm_clamp_zo(1 - age / particle->seconds);
}

/* `part` is 0 at the tail and 1 at the head. */
static struct sprite_end end_at(const struct particle *particle, float age, float part, float lag) {
    age -= part * particle->head_delay;
    float left = life_left(particle, age);
    return (struct sprite_end){
        along(drifted(particle, fmaxf(age - lag, 0)), particle->span, part),
        glm_lerp(particle->last_radius, particle->radius, left * left * left),
        ink_of(particle->color, particle->opacity * left * (0.3f + 0.7f * left), particle->cover),
    };
}

static void draw_one(const struct particle *particle, struct picture *picture, float age) {
    float tail = 0, head = 1;
    if (particle->head_delay > 0) {
        tail = glm_clamp_zo((age - particle->seconds) / particle->head_delay);
        head = glm_clamp_zo(age / particle->head_delay);
    }
    struct sprite sprite = {end_at(particle, age, tail, particle->blur), end_at(particle, age, head, 0),
                            particle->style};
    list_add(&picture->sprites, sprite);
    if (particle->light_radius <= 0) return;
    float left = life_left(particle, age);
    vec3s color = glms_vec3_scale(glms_vec3_mul(particle->color, particle->color), 5 * left * left);
    picture_light(picture, (struct light){sprite.to.position, particle->light_radius, color});
}

/* Smoke goes first, so that light shines through it without any sorting. */
void particles_draw(const struct particles *particles, struct picture *picture, double time) {
    for (int is_light = 0; is_light < 2; is_light++)
        for (size_t index = 0; index < particles->live.count; index++) {
            const struct particle *particle = &particles->live.items[index];
            if ((particle->cover == 0) == is_light && time >= particle->birth && !has_ended(particle, time))
                draw_one(particle, picture, (float)(time - particle->birth));
        }
}
