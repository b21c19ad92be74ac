/* A headless server: each thread has one engine, which runs several matches. Engines share nothing, so there
 * are no locks. Every thread plays the same seeds here, to show that they come out the same. */
#include <salvo.h>

#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>

enum {
    THREADS = 4,
    MATCHES = 8,
    TICKS = 180
};

static const char rules[] =
    "local salvo = require 'salvo'\n"
    "salvo.scene 'match' {\n"
    "  onUpdate = function(self, world)\n"
    "    local heading = salvo.vec3(math.random() - 0.5, 0.2, math.random() - 0.5)\n"
    "    world:addTarget { shape = salvo.sphere(1), position = heading * 80, health = 50 }\n"
    "    world:launch('missile', { direction = heading:rotated({ 0, 1, 0 }, 40) })\n"
    "  end,\n"
    "}\n";

struct shard {
    pthread_t thread;
    uint64_t hashes[MATCHES];
    size_t deaths;
    bool failed;
};

static size_t count_deaths(const salvo_world *world) {
    salvo_events events = salvo_world_events(world);
    size_t deaths = 0;
    for (size_t i = 0; i < events.count; i++)
        deaths += salvo_event_at(events, i)->type == SALVO_EVENT_DEATH;
    return deaths;
}

static bool play(salvo_engine *engine, struct shard *shard) {
    salvo_world *worlds[MATCHES] = {NULL};
    if (salvo_load(engine, "arsenal.lua") != SALVO_OK ||
        salvo_load_string(engine, rules, "rules") != SALVO_OK)
        return false;
    for (int tick = 0; tick < TICKS; tick++) {
        /* Matches start at different times, as players arrive. */
        for (int match = 0; match < MATCHES && match * 10 <= tick; match++) {
            if (!worlds[match] && salvo_scene_start(engine, "match", &worlds[match]) != SALVO_OK)
                return false;
            if (salvo_world_step(worlds[match], 1.0 / 60) != SALVO_OK) return false;
            shard->deaths += count_deaths(worlds[match]);
            shard->hashes[match] = salvo_world_hash(worlds[match]);
        }
    }
    return salvo_engine_unhandled_errors(engine) == 0;
}

static void *run_shard(void *context) {
    struct shard *shard = context;
    salvo_engine *engine = NULL;
    shard->failed = salvo_engine_create(NULL, &engine) != SALVO_OK || !play(engine, shard);
    if (shard->failed) fprintf(stderr, "a shard failed: %s\n", salvo_engine_error(engine));
    (void)salvo_engine_destroy(engine);
    return NULL;
}

int main(void) {
    struct shard shards[THREADS] = {0};
    for (int i = 0; i < THREADS; i++)
        if (pthread_create(&shards[i].thread, NULL, run_shard, &shards[i]) != 0) return EXIT_FAILURE;
    bool agree = true;
    for (int i = 0; i < THREADS; i++) {
        pthread_join(shards[i].thread, NULL);
        for (int match = 0; match < MATCHES; match++)
            agree = agree && !shards[i].failed && shards[i].hashes[match] == shards[0].hashes[match];
    }
    printf("%d threads played %d matches each, with %zu deaths. They %s.\n", THREADS, MATCHES,
           shards[0].deaths, agree ? "agree" : "DISAGREE");
    return agree ? EXIT_SUCCESS : EXIT_FAILURE;
}
