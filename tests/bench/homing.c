/* homing: seekers dive on a field of moving targets, beside a plain loop. */
#include "bench.h"
#include "measure.h"
#include "report.h"
#include "scene.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define TARGET_COUNT 1000
#define TARGET_RADIUS 1.0F
#define TARGET_SPEED 5.0F
#define SEEKER_COUNT 10000
#define SEEKER_RADIUS 0.1F
#define SEEKER_SPEED 30.0F
#define TURN_RATE 180.0 /* Degrees a second. */
#define LAUNCH_HEIGHT 60.0F
#define RAMP_TICKS                                                                                           \
    140 /* About a flight. The first are spread over it, so that they do not land together.                  \
         */
#define FIELD_SIDE 400.0F
#define CELL_SIDE 16.0F
#define CELLS_A_SIDE 25
#define HIT_TOLERANCE 0.03

struct point {
    float x, y, z;
};

/* The game's own share, which is the same whoever steers. */
struct game {
    struct point targets[TARGET_COUNT], steps[TARGET_COUNT];
    uint64_t random;
    size_t tick, seeker_count;
};

static struct point draw_place(uint64_t *random, float height) {
    float x = (float)uniform(random, 2, FIELD_SIDE - 2), z = (float)uniform(random, 2, FIELD_SIDE - 2);
    return (struct point){x, height, z};
}

static struct point draw_heading(uint64_t *random, float length) {
    float angle = (float)uniform(random, 0, 2 * M_PI);
    return (struct point){length * cosf(angle), 0, length * sinf(angle)};
}

static void game_start(struct game *game, size_t seeker_count) {
    game->random = 1;
    game->seeker_count = seeker_count;
    for (size_t index = 0; index < TARGET_COUNT; index++) {
        game->targets[index] = draw_place(&game->random, 0);
        game->steps[index] = draw_heading(&game->random, TARGET_SPEED * (float)TICK_SECONDS);
    }
}

static void game_walk(struct game *game) {
    game->tick++;
    for (size_t index = 0; index < TARGET_COUNT; index++) {
        struct point *target = &game->targets[index], *step = &game->steps[index];
        if (fabsf(target->x + step->x - FIELD_SIDE / 2) > FIELD_SIDE / 2 - 2) step->x *= -1;
        if (fabsf(target->z + step->z - FIELD_SIDE / 2) > FIELD_SIDE / 2 - 2) step->z *= -1;
        target->x += step->x;
        target->z += step->z;
    }
}

static size_t seekers_wanted(const struct game *game) {
    return game->tick < RAMP_TICKS ? game->seeker_count * game->tick / RAMP_TICKS : game->seeker_count;
}

struct raid {
    struct game game;
    salvo_engine *engine;
    salvo_world *world;
    salvo_prefab seeker;
    salvo_id ids[TARGET_COUNT];
    salvo_vec3 positions[TARGET_COUNT];
};

static salvo_vec3 widen(struct point point) {
    return (salvo_vec3){point.x, point.y, point.z};
}

static struct tick raid_tick(void *state) {
    struct raid *raid = state;
    struct tick tick = {.items = 1};
    game_walk(&raid->game);
    for (size_t index = 0; index < TARGET_COUNT; index++)
        raid->positions[index] = widen(raid->game.targets[index]);
    require_ok(raid->engine,
               salvo_body_move_many(raid->world, raid->ids, raid->positions, NULL, TARGET_COUNT, NULL));
    for (size_t live = salvo_world_projectile_count(raid->world); live < seekers_wanted(&raid->game);
         live++) {
        salvo_launch_def def = salvo_launch_def_default();
        def.position = widen(draw_place(&raid->game.random, LAUNCH_HEIGHT));
        def.direction = widen(draw_heading(&raid->game.random, 1));
        require_ok(raid->engine, salvo_launch(raid->world, raid->seeker, &def, NULL));
    }
    require_ok(raid->engine, salvo_world_step(raid->world, TICK_SECONDS));
    salvo_events events = salvo_world_events(raid->world);
    for (size_t index = 0; index < events.count; index++)
        tick.hits += salvo_event_at(events, index)->type == SALVO_EVENT_DAMAGE;
    return tick;
}

static struct raid *raid_create(size_t seeker_count) {
    char source[512];
    snprintf(source, sizeof source,
             "local salvo = require 'salvo'\n"
             "salvo.projectile 'seeker' {\n"
             "  startSpeed = %g, collisionRadius = %g,\n"
             "  components = {\n"
             "    salvo.EnemySeeker { radius = 100 }, salvo.HomingMovement { angularTrackingSpeed = %g },\n"
             "    salvo.ImpactDamage { damage = 1 },\n"
             "  },\n"
             "}\n",
             SEEKER_SPEED, SEEKER_RADIUS, TURN_RATE);
    struct raid *raid = allocate(1, sizeof *raid);
    salvo_engine *engine = raid->engine = start_engine(source);
    salvo_world_def def = salvo_world_def_default();
    def.events = 1 << SALVO_EVENT_DAMAGE;
    require_ok(engine, salvo_world_create(engine, &def, &raid->world));
    require_ok(engine, salvo_prefab_find(engine, "seeker", &raid->seeker));
    game_start(&raid->game, seeker_count);
    salvo_shape *shape;
    require_ok(engine, salvo_shape_sphere(engine, TARGET_RADIUS, &shape));
    for (size_t index = 0; index < TARGET_COUNT; index++) {
        salvo_body_def body = salvo_body_def_default();
        body.shape = shape;
        body.position = widen(raid->game.targets[index]);
        body.health = 1e9;
        require_ok(engine, salvo_target_add(raid->world, &body, &raid->ids[index]));
    }
    salvo_shape_release(shape);
    return raid;
}

static void raid_destroy(void *state) {
    salvo_engine_destroy(((struct raid *)state)->engine);
    free(state);
}

struct plain_seeker {
    struct point position, heading;
    uint16_t aim;
};

/* Targets are counted from 1 in the cells' lists. */
struct plain {
    struct game game;
    struct plain_seeker seekers[SEEKER_COUNT];
    size_t count;
    uint16_t heads[CELLS_A_SIDE][CELLS_A_SIDE], next[TARGET_COUNT];
};

static float dot(struct point a, struct point b) {
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

static struct point add_scaled(struct point a, struct point b, float factor) {
    return (struct point){a.x + b.x * factor, a.y + b.y * factor, a.z + b.z * factor};
}

static struct point scaled(struct point a, float factor) {
    return (struct point){a.x * factor, a.y * factor, a.z * factor};
}

static int cell_of(float coordinate) {
    int cell = (int)(coordinate / CELL_SIDE);
    return cell < 0 ? 0 : cell < CELLS_A_SIDE ? cell : CELLS_A_SIDE - 1;
}

/* The number of the nearest target within `reach`, or 0. */
static uint16_t nearest(const struct plain *plain, struct point from, float reach) {
    uint16_t found = 0;
    float least = reach * reach;
    for (int z = cell_of(from.z - reach); z <= cell_of(from.z + reach); z++) {
        for (int x = cell_of(from.x - reach); x <= cell_of(from.x + reach); x++) {
            for (uint16_t number = plain->heads[z][x]; number; number = plain->next[number - 1]) {
                struct point offset = add_scaled(plain->game.targets[number - 1], from, -1);
                if (dot(offset, offset) >= least) continue;
                least = dot(offset, offset);
                found = number;
            }
        }
    }
    return found;
}

static struct plain_seeker launch(struct plain *plain) {
    struct plain_seeker seeker = {.position = draw_place(&plain->game.random, LAUNCH_HEIGHT)};
    seeker.heading = draw_heading(&plain->game.random, 1);
    for (int cells = 1; !seeker.aim; cells++)
        seeker.aim =
            nearest(plain, (struct point){seeker.position.x, 0, seeker.position.z}, (float)cells * CELL_SIDE);
    return seeker;
}

static void steer(struct plain_seeker *seeker, struct point aim, float turn_cosine, float turn_sine) {
    struct point wanted = add_scaled(aim, seeker->position, -1);
    wanted = scaled(wanted, 1 / sqrtf(dot(wanted, wanted)));
    float cosine = dot(wanted, seeker->heading);
    if (cosine >= turn_cosine) {
        seeker->heading = wanted;
        return;
    }
    struct point side = add_scaled(wanted, seeker->heading, -cosine);
    seeker->heading =
        add_scaled(scaled(seeker->heading, turn_cosine), side, turn_sine / sqrtf(dot(side, side)));
}

static struct tick plain_tick(void *state) {
    const float turn = (float)(TURN_RATE * M_PI / 180 * TICK_SECONDS), reach = TARGET_RADIUS + SEEKER_RADIUS;
    struct plain *plain = state;
    struct tick tick = {.items = 1};
    game_walk(&plain->game);
    memset(plain->heads, 0, sizeof plain->heads);
    for (uint16_t index = 0; index < TARGET_COUNT; index++) {
        struct point target = plain->game.targets[index];
        uint16_t *head = &plain->heads[cell_of(target.z)][cell_of(target.x)];
        plain->next[index] = *head;
        *head = index + 1;
    }
    while (plain->count < seekers_wanted(&plain->game))
        plain->seekers[plain->count++] = launch(plain);
    for (struct plain_seeker *seeker = plain->seekers; seeker < plain->seekers + plain->count;) {
        steer(seeker, plain->game.targets[seeker->aim - 1], cosf(turn), sinf(turn));
        seeker->position = add_scaled(seeker->position, seeker->heading, SEEKER_SPEED * (float)TICK_SECONDS);
        if (fabsf(seeker->position.y) > reach || !nearest(plain, seeker->position, reach)) {
            seeker++;
            continue;
        }
        tick.hits++;
        *seeker = plain->seekers[--plain->count];
    }
    return tick;
}

static struct plain *plain_create(size_t seeker_count) {
    struct plain *plain = allocate(1, sizeof *plain);
    game_start(&plain->game, seeker_count);
    return plain;
}

void bench_homing(const struct settings *settings, struct report *report) {
    size_t count = settings->quick ? SEEKER_COUNT / 10 : SEEKER_COUNT, ticks = settings->quick ? 5 : 60;
    printf("\nhoming: %zu seekers and %d targets\n", count, TARGET_COUNT);
    struct method methods[] = {
        {"Salvo", raid_create(count), raid_tick, raid_destroy, .ticks_per_round = ticks},
        {"A plain loop", plain_create(count), plain_tick, free, .ticks_per_round = ticks}};
    for (struct method *method = methods; method < methods + 2; method++)
        for (size_t tick = 0; tick < (size_t)2 * RAMP_TICKS; tick++)
            method->tick(method->state);
    measure(methods, 2, settings->rounds);
    methods_print(methods, 2, "tick");

    double hits = (double)tick_total(&methods[0], methods[0].tick_count).hits;
    double expected = (double)tick_total(&methods[1], methods[1].tick_count).hits;
    /* A short run also has the scatter of a small count. */
    report->invalid |= fabs(hits - expected) > HIT_TOLERANCE * expected + 2 * sqrt(expected);
    report_add(report, cost_ratio(&methods[0], &methods[1]), AT_MOST, 2, "x", "homing: against a plain loop");
    report_add(report, methods[0].p99_tick / methods[0].median_tick, AT_MOST, 2, "x",
               "homing: 99th-percentile tick against the median");
    methods_destroy(methods, 2);
}
