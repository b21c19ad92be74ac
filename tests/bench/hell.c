/* hell: turning rings fill a plane with bullets round one player, beside a plain loop. */
#include "bench.h"
#include "measure.h"
#include "report.h"
#include "scene.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#define EMITTER_COUNT 8
#define EMITTER_DISTANCE 12.0
#define RING 70
#define RING_TURN 1.7 /* Degrees from one ring to the next. Each emitter fires on every tick. */
#define VOLLEY ((size_t)EMITTER_COUNT * RING)
#define BULLET_TICKS 180
#define BULLET_SPEED 8.0
#define BULLET_RADIUS 0.1
#define PLAYER_RADIUS 0.4
#define TURN_TICK 60
#define TURN_DEGREES 40.0
#define TURN_SPEED 12.0
#define CURVE_RATE 30.0 /* Degrees a second. */
#define RADIANS (M_PI / 180)
/* The plain loop does not sweep, so it misses some grazes. */
#define HIT_TOLERANCE 0.04

enum variant {
    DRAWN,
    TURNING,
    CURVING,
    VARIANT_COUNT
};

/* Every ring has the same number of bullets, but a quick run has only some of the emitters. */
struct game {
    enum variant variant;
    size_t emitter_count, tick;
    float instances[VOLLEY * (BULLET_TICKS + 1)][3];
};

static salvo_vec3 emitter_position(size_t index) {
    double angle = 2 * M_PI * (double)index / EMITTER_COUNT;
    return (salvo_vec3){EMITTER_DISTANCE * cos(angle), EMITTER_DISTANCE * sin(angle), 0};
}

static salvo_vec3 player_position(size_t tick) {
    double angle = (double)tick * TICK_SECONDS;
    return (salvo_vec3){3 * cos(angle), 3 * sin(angle), 0};
}

struct hell {
    struct game game;
    salvo_engine *engine;
    salvo_world *world;
    salvo_id player;
};

static struct tick hell_tick(void *state) {
    struct hell *hell = state;
    struct tick tick = {.items = 1};
    require_ok(hell->engine,
               salvo_body_move_to(hell->world, hell->player, player_position(++hell->game.tick), NULL));
    require_ok(hell->engine, salvo_world_step(hell->world, TICK_SECONDS));
    salvo_events events = salvo_world_events(hell->world);
    for (size_t index = 0; index < events.count; index++)
        tick.hits += salvo_event_at(events, index)->type == SALVO_EVENT_DAMAGE;
    if (hell->game.variant != DRAWN) return tick;
    salvo_draw_def def = salvo_draw_def_default();
    def.capacity = VOLLEY * (BULLET_TICKS + 1);
    def.positions.first = hell->game.instances;
    size_t count;
    require_ok(hell->engine, salvo_world_draw(hell->world, &def, &count));
    return tick;
}

static salvo_engine *start_hell_engine(enum variant variant, uint32_t thread_count) {
    char source[2048];
    snprintf(source, sizeof source,
             "local salvo = require 'salvo'\n"
             "local steps = salvo.steps\n"
             "local Curve = salvo.component 'Curve' { rate = %.17g }\n"
             "Curve.calculateVelocity = salvo.kernel(function(self, p, dt)\n"
             "  return p.velocity:rotated({ 0, 0, 1 }, self.rate * dt)\n"
             "end)\n"
             "salvo.projectile 'bullet' {\n"
             "  startSpeed = %.17g, collisionRadius = %.17g, maxLifeTime = %.17g,\n"
             "  components = { salvo.ImpactDamage { damage = 1 }, %s },\n"
             "}\n"
             "local turn = {\n"
             "  steps.wait(%.17g),\n"
             "  steps.turn { angle = steps.relative(%.17g) }, steps.changeSpeed { speed = %.17g },\n"
             "}\n"
             "salvo.pattern 'rings' {\n"
             "  prefab = 'bullet',\n"
             "  steps.loop {\n"
             "    steps.fire { ring = %d, angle = steps.following(%.17g), play = %s },\n"
             "    steps.wait(%.17g),\n"
             "  },\n"
             "}\n",
             CURVE_RATE, BULLET_SPEED, BULLET_RADIUS, BULLET_TICKS * TICK_SECONDS,
             variant == CURVING ? "Curve {}" : "", TURN_TICK * TICK_SECONDS, TURN_DEGREES, TURN_SPEED, RING,
             RING_TURN, variant == TURNING ? "turn" : "nil", TICK_SECONDS);
    salvo_engine_def def = salvo_engine_def_default();
    def.thread_count = thread_count;
    return start_engine_from(def, source);
}

static struct hell *hell_create(enum variant variant, size_t emitter_count, uint32_t thread_count) {
    struct hell *hell = allocate(1, sizeof *hell);
    hell->game.variant = variant;
    salvo_engine *engine = hell->engine = start_hell_engine(variant, thread_count);
    salvo_world_def def = salvo_world_def_default();
    def.plane = SALVO_PLANE_XY;
    def.events = 1 << SALVO_EVENT_DAMAGE;
    require_ok(engine, salvo_world_create(engine, &def, &hell->world));

    salvo_shape *shape;
    require_ok(engine, salvo_shape_sphere(engine, PLAYER_RADIUS, &shape));
    salvo_body_def body = salvo_body_def_default();
    body.shape = shape;
    body.position = player_position(0);
    body.health = 1e9;
    require_ok(engine, salvo_target_add(hell->world, &body, &hell->player));
    salvo_shape_release(shape);

    for (size_t index = 0; index < emitter_count; index++) {
        salvo_play_def play = salvo_play_def_default();
        play.position = emitter_position(index);
        play.direction = (salvo_vec3){0, 1, 0};
        require_ok(engine, salvo_play(hell->world, "rings", &play, NULL));
    }
    return hell;
}

static void hell_destroy(void *state) {
    salvo_engine_destroy(((struct hell *)state)->engine);
    free(state);
}

/* One tick's bullets. They all end together, so the next volley takes their place. */
struct volley {
    float x[VOLLEY], y[VOLLEY], step_x[VOLLEY], step_y[VOLLEY];
};

struct plain {
    struct game game;
    struct volley volleys[BULLET_TICKS];
};

/* Where a bullet waits once it has hit. */
#define NOWHERE 1e9F

static void fire(const struct game *game, struct volley *volley) {
    const float step = (float)(BULLET_SPEED * TICK_SECONDS);
    float first = (float)(fmod(RING_TURN * (double)game->tick, 360) * RADIANS);
    for (size_t index = 0; index < RING; index++) {
        float angle = first + (float)index * (float)(2 * M_PI / RING);
        volley->step_x[index] = step * sinf(angle);
        volley->step_y[index] = step * cosf(angle);
    }
    for (size_t emitter = 0; emitter < EMITTER_COUNT; emitter++) {
        salvo_vec3 from =
            emitter < game->emitter_count ? emitter_position(emitter) : (salvo_vec3){NOWHERE, 0, 0};
        for (size_t index = 0; index < RING; index++) {
            volley->x[emitter * RING + index] = (float)from.x;
            volley->y[emitter * RING + index] = (float)from.y;
            volley->step_x[emitter * RING + index] = volley->step_x[index];
            volley->step_y[emitter * RING + index] = volley->step_y[index];
        }
    }
}

/* Anticlockwise. */
static void turn(struct volley *volley, double degrees, double scale) {
    float cosine = (float)(scale * cos(degrees * RADIANS)), sine = (float)(scale * sin(degrees * RADIANS));
    for (size_t index = 0; index < VOLLEY; index++) {
        float x = volley->step_x[index], y = volley->step_y[index];
        volley->step_x[index] = x * cosine - y * sine;
        volley->step_y[index] = x * sine + y * cosine;
    }
}

static inline bool touches(const struct volley *volley, size_t index, float player_x, float player_y) {
    const float reach = (float)(BULLET_RADIUS + PLAYER_RADIUS);
    float x = volley->x[index] - player_x, y = volley->y[index] - player_y;
    return x * x + y * y < reach * reach;
}

/* The first loop has no branch, so that the compiler makes vector code of it. */
static size_t fly(struct volley *volley, float player_x, float player_y) {
    unsigned hits = 0;
    for (size_t index = 0; index < VOLLEY; index++) {
        volley->x[index] += volley->step_x[index];
        volley->y[index] += volley->step_y[index];
        hits += touches(volley, index, player_x, player_y);
    }
    for (size_t index = 0, left = hits; left > 0; index++) {
        if (!touches(volley, index, player_x, player_y)) continue;
        volley->x[index] = NOWHERE;
        left--;
    }
    return hits;
}

static struct tick plain_tick(void *state) {
    struct plain *plain = state;
    struct game *game = &plain->game;
    struct tick tick = {.items = 1};
    fire(game, &plain->volleys[game->tick % BULLET_TICKS]);
    if (game->variant == TURNING && game->tick >= TURN_TICK)
        turn(&plain->volleys[(game->tick - TURN_TICK) % BULLET_TICKS], -TURN_DEGREES,
             TURN_SPEED / BULLET_SPEED);
    salvo_vec3 player = player_position(++game->tick);
    for (size_t number = 0; number < BULLET_TICKS && number < game->tick; number++) {
        struct volley *volley = &plain->volleys[number];
        if (game->variant == CURVING) turn(volley, CURVE_RATE * TICK_SECONDS, 1);
        tick.hits += fly(volley, (float)player.x, (float)player.y);
        for (size_t index = 0; game->variant == DRAWN && index < VOLLEY; index++) {
            game->instances[number * VOLLEY + index][0] = volley->x[index];
            game->instances[number * VOLLEY + index][1] = volley->y[index];
        }
    }
    return tick;
}

static struct plain *plain_create(enum variant variant, size_t emitter_count) {
    struct plain *plain = allocate(1, sizeof *plain);
    plain->game.variant = variant;
    plain->game.emitter_count = emitter_count;
    return plain;
}

static void warm_up(struct method *methods, size_t count, size_t ticks) {
    for (struct method *method = methods; method < methods + count; method++)
        for (size_t tick = 0; tick < ticks; tick++)
            method->tick(method->state);
}

static void run_variant(enum variant variant, const struct settings *settings, struct report *report) {
    static const struct {
        const char *name;
        double target;
    } rows[VARIANT_COUNT] = {{"hell, drawn", 15}, {"hell, turning", 10}, {"hell, curving", 20}};
    size_t emitters = settings->quick ? 1 : EMITTER_COUNT, ticks = settings->quick ? 10 : 30;
    printf("\n%s: %zu bullets\n", rows[variant].name, emitters * RING * BULLET_TICKS);
    struct method methods[] = {
        {"Salvo", hell_create(variant, emitters, 1), hell_tick, hell_destroy, .ticks_per_round = ticks},
        {"A plain loop", plain_create(variant, emitters), plain_tick, free, .ticks_per_round = ticks}};
    warm_up(methods, 2, settings->quick ? BULLET_TICKS * 2 / 3 : BULLET_TICKS + TURN_TICK);
    measure(methods, 2, settings->rounds);
    methods_print(methods, 2, "tick");

    double hits = (double)tick_total(&methods[0], methods[0].tick_count).hits;
    double expected = (double)tick_total(&methods[1], methods[1].tick_count).hits;
    /* A hit at a tick's end may be counted on either side of the start of a short run. */
    report->invalid |= fabs(hits - expected) > HIT_TOLERANCE * expected + 3;
    report_add(report, cost_ratio(&methods[0], &methods[1]), AT_MOST, rows[variant].target, "x",
               "%s: against a plain loop", rows[variant].name);
    report_add(report, methods[0].p99_tick / methods[0].median_tick, AT_MOST, 2, "x",
               "%s: 99th-percentile tick against the median", rows[variant].name);
    methods_destroy(methods, 2);
}

static void compare_threads(const struct settings *settings, struct report *report) {
    size_t emitters = settings->quick ? 1 : EMITTER_COUNT, ticks = settings->quick ? 3 : 30;
    printf("\nhell, curving, by the wall clock\n");
    struct method methods[2];
    for (uint32_t index = 0; index < 2; index++)
        methods[index] = (struct method){index ? "Two threads" : "One thread",
                                         hell_create(CURVING, emitters, index + 1),
                                         hell_tick,
                                         hell_destroy,
                                         .ticks_per_round = ticks,
                                         .wall_clock = true};
    warm_up(methods, 2, settings->quick ? TURN_TICK : BULLET_TICKS);
    measure(methods, 2, settings->rounds);
    methods_print(methods, 2, "tick");
    report->invalid |= salvo_world_hash(((struct hell *)methods[0].state)->world) !=
                       salvo_world_hash(((struct hell *)methods[1].state)->world);
    report_add(report, cost_ratio(&methods[0], &methods[1]), AT_LEAST, 1.6, "x",
               "hell, curving: two threads against one");
    methods_destroy(methods, 2);
}

void bench_hell(const struct settings *settings, struct report *report) {
    for (enum variant variant = 0; variant < VARIANT_COUNT; variant++)
        run_variant(variant, settings, report);
    compare_threads(settings, report);
}
