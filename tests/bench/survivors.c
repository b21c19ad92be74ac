/* survivors: a flat field of walking enemies that die and respawn under piercing shots, beside a plain loop.
 */
#include "bench.h"
#include "measure.h"
#include "report.h"
#include "scene.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define ENEMY_COUNT 5000
#define ENEMY_RADIUS 0.4f
#define ENEMY_SPEED 2.0f
#define HEALTH 30
#define SHOT_COUNT 2000
#define SHOT_RADIUS 0.1f
#define SHOT_SPEED 20.0f
#define SHOT_LIFE_TICKS 120
#define DAMAGE 10
#define PIERCES 3
#define FIELD_SIDE 200.0f
/* A touch reaches half a cell, so a shot looks in four. */
#define CELL_SIDE (2 * (ENEMY_RADIUS + SHOT_RADIUS))
#define CELLS_A_SIDE 200
/* The plain loop does not sweep, so it misses some grazes, and from then on it plays a different game. */
#define HIT_TOLERANCE 0.06

struct walker {
    float x, y, step_x, step_y;
};

/* The game's own share, which is the same whoever finds the hits. */
struct game {
    struct walker enemies[ENEMY_COUNT];
    uint64_t enemy_random, shot_random;
    size_t tick;
};

static struct walker spawn(uint64_t *random, float speed) {
    float x = (float)uniform(random, 1, FIELD_SIDE - 1), y = (float)uniform(random, 1, FIELD_SIDE - 1);
    float heading = (float)uniform(random, 0, 2 * M_PI), step = speed * (float)TICK_SECONDS;
    return (struct walker){x, y, step * cosf(heading), step * sinf(heading)};
}

static void game_start(struct game *game) {
    game->enemy_random = 1;
    game->shot_random = 2;
    for (size_t index = 0; index < ENEMY_COUNT; index++)
        game->enemies[index] = spawn(&game->enemy_random, ENEMY_SPEED);
}

static void game_walk(struct game *game) {
    game->tick++;
    for (struct walker *enemy = game->enemies; enemy < game->enemies + ENEMY_COUNT; enemy++) {
        if (fabsf(enemy->x + enemy->step_x - FIELD_SIDE / 2) > FIELD_SIDE / 2 - 1) enemy->step_x *= -1;
        if (fabsf(enemy->y + enemy->step_y - FIELD_SIDE / 2) > FIELD_SIDE / 2 - 1) enemy->step_y *= -1;
        enemy->x += enemy->step_x;
        enemy->y += enemy->step_y;
    }
}

/* The first are spread over a lifetime, so that they do not all end together. */
static size_t shots_wanted(const struct game *game) {
    return game->tick < SHOT_LIFE_TICKS ? SHOT_COUNT * game->tick / SHOT_LIFE_TICKS : SHOT_COUNT;
}

struct horde {
    struct game game;
    bool is_pooled; /* The dead are teleported and revived, rather than replaced. */
    salvo_engine *engine;
    salvo_world *world;
    salvo_prefab shot;
    salvo_shape *shape;
    salvo_id ids[ENEMY_COUNT];
    salvo_vec3 positions[ENEMY_COUNT];
};

static salvo_vec3 position_of(const struct walker *walker) {
    return (salvo_vec3){walker->x, walker->y, 0};
}

static void add_enemy(struct horde *horde, size_t index) {
    salvo_body_def body = salvo_body_def_default();
    body.shape = horde->shape;
    body.position = position_of(&horde->game.enemies[index]);
    body.health = HEALTH;
    body.user_id = index;
    body.survives_death = horde->is_pooled;
    require_ok(horde->engine, salvo_target_add(horde->world, &body, &horde->ids[index]));
}

static void respawn(struct horde *horde, size_t index) {
    struct walker *enemy = &horde->game.enemies[index];
    *enemy = spawn(&horde->game.enemy_random, ENEMY_SPEED);
    if (!horde->is_pooled) {
        add_enemy(horde, index);
        return;
    }
    require_ok(horde->engine, salvo_body_teleport(horde->world, horde->ids[index], position_of(enemy), NULL));
    require_ok(horde->engine, salvo_target_revive(horde->world, horde->ids[index], HEALTH));
}

static struct tick horde_tick(void *state) {
    struct horde *horde = state;
    struct tick tick = {.items = 1};
    game_walk(&horde->game);
    for (size_t index = 0; index < ENEMY_COUNT; index++)
        horde->positions[index] = position_of(&horde->game.enemies[index]);
    require_ok(horde->engine,
               salvo_body_move_many(horde->world, horde->ids, horde->positions, NULL, ENEMY_COUNT, NULL));
    for (size_t live = salvo_world_projectile_count(horde->world); live < shots_wanted(&horde->game);
         live++) {
        struct walker shot = spawn(&horde->game.shot_random, SHOT_SPEED);
        salvo_launch_def def = salvo_launch_def_default();
        def.position = position_of(&shot);
        def.direction = (salvo_vec3){shot.step_x, shot.step_y, 0};
        require_ok(horde->engine, salvo_launch(horde->world, horde->shot, &def, NULL));
    }
    require_ok(horde->engine, salvo_world_step(horde->world, TICK_SECONDS));
    salvo_events events = salvo_world_events(horde->world);
    for (size_t index = 0; index < events.count; index++) {
        const salvo_event *event = salvo_event_at(events, index);
        tick.hits += event->type == SALVO_EVENT_DAMAGE;
        if (event->type == SALVO_EVENT_DEATH) respawn(horde, event->body_user_id);
    }
    return tick;
}

static struct horde *horde_create(bool is_pooled) {
    char source[512];
    snprintf(source, sizeof source,
             "local salvo = require 'salvo'\n"
             "salvo.projectile 'shot' {\n"
             "  startSpeed = %g, collisionRadius = %g, maxLifeTime = %g,\n"
             "  components = {\n"
             "    salvo.ImpactDamage { damage = %d }, salvo.Piercing { maxPierces = %d, speedLoss = 0 },\n"
             "  },\n"
             "}\n",
             SHOT_SPEED, SHOT_RADIUS, SHOT_LIFE_TICKS * TICK_SECONDS, DAMAGE, PIERCES);
    struct horde *horde = allocate(1, sizeof *horde);
    horde->is_pooled = is_pooled;
    horde->engine = start_engine(source);
    salvo_world_def def = salvo_world_def_default();
    def.plane = SALVO_PLANE_XY;
    def.events = 1 << SALVO_EVENT_DAMAGE | 1 << SALVO_EVENT_DEATH;
    require_ok(horde->engine, salvo_world_create(horde->engine, &def, &horde->world));
    require_ok(horde->engine, salvo_prefab_find(horde->engine, "shot", &horde->shot));
    require_ok(horde->engine, salvo_shape_sphere(horde->engine, ENEMY_RADIUS, &horde->shape));
    game_start(&horde->game);
    for (size_t index = 0; index < ENEMY_COUNT; index++)
        add_enemy(horde, index);
    return horde;
}

static void horde_destroy(void *state) {
    struct horde *horde = state;
    salvo_shape_release(horde->shape);
    salvo_engine_destroy(horde->engine);
    free(horde);
}

struct plain_shot {
    struct walker flight;
    int ticks_left, hit_count;
    uint16_t hit[PIERCES + 1];
};

/* Enemies are counted from 1 in the cells' lists. */
struct plain {
    struct game game;
    int health[ENEMY_COUNT];
    struct plain_shot shots[SHOT_COUNT];
    size_t shot_count;
    uint16_t heads[CELLS_A_SIDE][CELLS_A_SIDE], next[ENEMY_COUNT];
};

static size_t strike_cell(struct plain *plain, struct plain_shot *shot, uint16_t first) {
    size_t hits = 0;
    for (uint16_t number = first; number && shot->hit_count <= PIERCES; number = plain->next[number - 1]) {
        struct walker *enemy = &plain->game.enemies[number - 1];
        float x = enemy->x - shot->flight.x, y = enemy->y - shot->flight.y;
        bool is_spared = x * x + y * y > CELL_SIDE * CELL_SIDE / 4;
        for (int index = 0; !is_spared && index < shot->hit_count; index++)
            is_spared = shot->hit[index] == number;
        if (is_spared) continue;
        shot->hit[shot->hit_count++] = number;
        hits++;
        if ((plain->health[number - 1] -= DAMAGE) > 0) continue;
        plain->health[number - 1] = HEALTH;
        *enemy = spawn(&plain->game.enemy_random, ENEMY_SPEED);
    }
    return hits;
}

static size_t fly(struct plain *plain, struct plain_shot *shot) {
    shot->flight.x += shot->flight.step_x;
    shot->flight.y += shot->flight.step_y;
    float x = shot->flight.x / CELL_SIDE - 0.5f, y = shot->flight.y / CELL_SIDE - 0.5f;
    if (x < 0 || y < 0 || x >= CELLS_A_SIDE - 1 || y >= CELLS_A_SIDE - 1) return 0;
    size_t hits = 0;
    for (int corner = 0; corner < 4; corner++)
        hits += strike_cell(plain, shot, plain->heads[(int)y + corner / 2][(int)x + corner % 2]);
    return hits;
}

static struct tick plain_tick(void *state) {
    struct plain *plain = state;
    struct tick tick = {.items = 1};
    game_walk(&plain->game);
    memset(plain->heads, 0, sizeof plain->heads);
    for (uint16_t index = 0; index < ENEMY_COUNT; index++) {
        const struct walker *enemy = &plain->game.enemies[index];
        uint16_t *head = &plain->heads[(int)(enemy->y / CELL_SIDE)][(int)(enemy->x / CELL_SIDE)];
        plain->next[index] = *head;
        *head = index + 1;
    }
    while (plain->shot_count < shots_wanted(&plain->game))
        plain->shots[plain->shot_count++] =
            (struct plain_shot){spawn(&plain->game.shot_random, SHOT_SPEED), .ticks_left = SHOT_LIFE_TICKS};
    for (struct plain_shot *shot = plain->shots; shot < plain->shots + plain->shot_count;) {
        tick.hits += fly(plain, shot);
        if (--shot->ticks_left > 0 && shot->hit_count <= PIERCES)
            shot++;
        else
            *shot = plain->shots[--plain->shot_count];
    }
    return tick;
}

static struct plain *plain_create(void) {
    struct plain *plain = allocate(1, sizeof *plain);
    game_start(&plain->game);
    for (size_t index = 0; index < ENEMY_COUNT; index++)
        plain->health[index] = HEALTH;
    return plain;
}

void bench_survivors(const struct settings *settings, struct report *report) {
    enum {
        REPLACED,
        POOLED,
        PLAIN,
        METHOD_COUNT
    };
    printf("\nsurvivors: %d enemies and %d piercing shots\n", ENEMY_COUNT, SHOT_COUNT);
    size_t ticks = settings->quick ? 5 : 60;
    struct method methods[METHOD_COUNT] = {
        {"Salvo", horde_create(false), horde_tick, horde_destroy, .ticks_per_round = ticks},
        {"Salvo, pooled", horde_create(true), horde_tick, horde_destroy, .ticks_per_round = ticks},
        {"A plain loop", plain_create(), plain_tick, free, .ticks_per_round = ticks}};
    for (struct method *method = methods; method < methods + METHOD_COUNT; method++)
        for (size_t tick = 0; tick < (size_t)(settings->quick ? 1 : 2) * SHOT_LIFE_TICKS; tick++)
            method->tick(method->state);
    measure(methods, METHOD_COUNT, settings->rounds);
    methods_print(methods, METHOD_COUNT, "tick");

    double expected = (double)tick_total(&methods[PLAIN], methods[PLAIN].tick_count).hits;
    for (const struct method *method = methods; method < methods + PLAIN; method++) {
        const char *name = method == methods ? "survivors" : "survivors, pooled";
        double hits = (double)tick_total(method, method->tick_count).hits;
        /* A short run also has the scatter of a small count. */
        report->invalid |= fabs(hits - expected) > HIT_TOLERANCE * expected + 2 * sqrt(expected);
        report_add(report, cost_ratio(method, &methods[PLAIN]), AT_MOST, 8, "x", "%s: against a plain loop",
                   name);
        report_add(report, method->p99_tick / method->median_tick, AT_MOST, 2, "x",
                   "%s: 99th-percentile tick against the median", name);
    }
    methods_destroy(methods, METHOD_COUNT);
}
