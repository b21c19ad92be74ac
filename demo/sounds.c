#include "sounds.h"

#include "list.h"
#include "view.h"

#define MAX_OF_A_TYPE 2 /* In one step. */
#define HALF_VOLUME_DISTANCE 25.0f

/* The columns are seconds, volume, pitch, last pitch, noise, brightness and pan. */
static const struct sound launch = {0.06f, 0.08f, 900, 450, 0.2f, 3000, 0};
static const struct sound beam = {0.08f, 0.12f, 120, 120, 0.35f, 7000, 0};
static const struct sound tracer = {0.35f, 0.2f, 2400, 200, 0.1f, 5000, 0};
static const struct sound hurt = {0.05f, 0.15f, 1500, 1300, 0, 1000, 0};
static const struct sound death = {0.35f, 0.3f, 520, 110, 0.1f, 1000, 0};
static const struct sound click = {0.04f, 0.15f, 700, 500, 0.6f, 5000, 0};

static const struct {
    const char *model;
    struct sound sound;
} shots[] = {
    {"rifle", {0.14f, 0.35f, 260, 70, 0.65f, 2600, 0}},  {"pistol", {0.12f, 0.35f, 420, 110, 0.6f, 3600, 0}},
    {"shotgun", {0.35f, 0.5f, 150, 45, 0.75f, 1500, 0}}, {"launcher", {0.4f, 0.35f, 130, 50, 0.55f, 600, 0}},
    {"bow", {0.2f, 0.3f, 330, 190, 0.15f, 2000, 0}},     {"sword", {0.22f, 0.2f, 200, 600, 0.9f, 1800, 0}},
};

/* Weapons of one model are told apart by a pitch that comes from the name. */
static struct sound shot_of(salvo_engine *engine, const char *weapon) {
    struct view view = view_of_definition(engine, "weapon", weapon, "view");
    float detune = 0.75f + SDL_crc32(0, weapon, SDL_strlen(weapon)) % 64 / 100.0f;
    const char *model = view_text(&view, "model", "");
    struct sound sound = shots[0].sound;
    for (size_t index = 0; index < COUNT_OF(shots); index++)
        if (SDL_strcmp(model, shots[index].model) == 0) sound = shots[index].sound;
    sound.pitch *= detune;
    sound.brightness *= detune;
    return sound;
}

/* The larger it is, the longer, louder and deeper. */
static struct sound blast_of(salvo_engine *engine, const char *effect) {
    struct view view = view_of_definition(engine, "effect", effect, "view");
    float radius = glm_clamp(view_number(&view, "radius", 1.5f), 0.2f, 6);
    return (struct sound){0.25f * radius, 0.16f * radius, 60 + 120 / radius, 30, 0.75f, 1400 / radius, 0};
}

static struct sound sound_of(salvo_engine *engine, const salvo_event *event) {
    switch (event->type) {
    case SALVO_EVENT_FIRE: return shot_of(engine, event->name ? event->name : "");
    case SALVO_EVENT_EFFECT: return blast_of(engine, event->name);
    case SALVO_EVENT_LAUNCH: return launch;
    case SALVO_EVENT_RAY: return event->projectile ? tracer : beam;
    case SALVO_EVENT_DAMAGE: return hurt;
    case SALVO_EVENT_DEATH: return death;
    case SALVO_EVENT_ANIM:
        return event->name && SDL_strcmp(event->name, "reload") == 0 ? click : (struct sound){0};
    default: return (struct sound){0};
    }
}

void sounds_play_step(struct speaker *speaker, salvo_engine *engine, salvo_world *world,
                      struct pose listener) {
    if (!speaker->device || speaker->is_muted) return;
    salvo_events events = salvo_world_events(world);
    vec3s right = glms_quat_rotatev(listener.rotation, xyz(1, 0, 0));
    int heard[SALVO_EVENT_RAY + 1] = {0};
    for (size_t index = 0; index < events.count; index++) {
        const salvo_event *event = salvo_event_at(events, index);
        if (event->type >= COUNT_OF(heard) || heard[event->type] == MAX_OF_A_TYPE) continue;
        struct sound sound = sound_of(engine, event);
        if (sound.seconds == 0) continue;
        heard[event->type]++;
        /* An animation has no place. */
        vec3s way = event->type == SALVO_EVENT_ANIM
                        ? xyz(0, 0, 0)
                        : glms_vec3_sub(vector_of(event->position), listener.position);
        float distance = glms_vec3_norm(way);
        if (!isfinite(distance)) continue;
        sound.volume /= 1 + distance / HALF_VOLUME_DISTANCE;
        sound.pan = 0.9f * glms_vec3_dot(way, right) / (distance + 1);
        speaker_play(speaker, sound);
    }
}
