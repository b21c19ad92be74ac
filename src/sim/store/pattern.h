/* A bullet pattern as the simulation runs it: a flat list of steps. The script layer makes and owns these. */
#ifndef SALVO_SIM_STORE_PATTERN_H
#define SALVO_SIM_STORE_PATTERN_H

#include "base/names.h"
#include "geometry/math/rotation.h"

enum {
    MAX_PATTERN_ARGUMENTS = 12,
    MAX_PATTERN_LOOPS = 8 /* One inside another. */
};

/* What an emitter or a shot can change over a time. Angles are in degrees. The drift is a second velocity. */
enum channel {
    CHANNEL_ANGLE,
    CHANNEL_PITCH,
    CHANNEL_SPEED,
    CHANNEL_DRIFT_X,
    CHANNEL_DRIFT_Y,
    CHANNEL_DRIFT_Z,
    CHANNEL_COUNT
};

/* The orders of these three enums are those of the lists in lua/salvo/patterns/compiler.lua. */
enum pattern_action {
    PATTERN_END,
    PATTERN_WAIT,
    PATTERN_FIRE,
    PATTERN_CHANGE,
    PATTERN_LOOP,
    PATTERN_LAP, /* The end of a loop's body. */
    PATTERN_CALL,
    PATTERN_TOGETHER,
    PATTERN_BRANCH, /* Never run: it lists a part of a `together`, and leads to the next. */
    PATTERN_VANISH
};

enum operand_source {
    OPERAND_CONSTANT,
    OPERAND_ARGUMENT,
    OPERAND_COUNTER,
    OPERAND_RANK,
    OPERAND_FUNCTION
};

/* What a number is measured from. */
enum operand_base {
    BASE_ABSOLUTE,
    BASE_AIMED,
    BASE_RELATIVE,
    BASE_FOLLOWING,
    BASE_PER_SECOND
};

/* A step's operands. A change has one for each channel, and then its duration. A call has its arguments. */
enum {
    CHANGE_OVER = CHANNEL_COUNT,
    FIRE_RING = CHANNEL_SPEED + 1,
    FIRE_CONE,
    FIRE_FAN,
    FIRE_ARC,
    FIRE_STACK,
    FIRE_SPEED_STEP,
    FIRE_DISTANCE,
    FIRE_ARGUMENTS,
    MAX_OPERANDS = FIRE_ARGUMENTS + MAX_PATTERN_ARGUMENTS
};

struct operand {
    double constant;
    uint32_t index;   /* Of the argument, the loop or the function. */
    uint8_t position; /* Among its step's. Those that are absent are not listed. */
    uint8_t source, base;
    name_id field;
};

struct pattern_step {
    enum pattern_action action;
    uint32_t next;
    uint32_t body; /* The first step of a loop, a branch or a shot's own steps, or 0. */
    uint32_t first_operand, operand_count;
    uint32_t loop; /* How many loops are round it. */
    uint32_t prefab;
    name_id callee; /* The pattern that it calls, or that its shots play. */
    name_id file;
    int line;
};

struct pattern {
    /* A step's index holds for as long as `shape` does, and an argument's for as long as `signature` does. */
    uint32_t shape, signature;
    salvo_plane plane; /* None for the world's. */
    vector direction;  /* Zero for angle 0. */
    uint32_t argument_count, step_count;
    name_id argument_names[MAX_PATTERN_ARGUMENTS];
    double defaults[MAX_PATTERN_ARGUMENTS];
    struct pattern_step *steps;
    struct operand *operands;
};

/* What a script's function is told. */
struct pattern_question {
    name_id pattern;
    uint32_t function;
    const double *arguments;
    const uint32_t *counters;
    double rank;
    uint64_t seed;
};

/* Where a weapon is, and whose side it is on. */
struct weapon_stance {
    vector eye, gaze;
    salvo_id owner;
    const char *team;
    double damage_scale;
};

/* These take the context of `struct hooks`, and follow its rules. */
struct pattern_hooks {
    /* NULL if there is none, with the reason in the catalog's error. It lasts until any script runs. */
    const struct pattern *(*find)(void *context, name_id name);
    /* False if the function failed, which has been reported. */
    bool (*ask)(void *context, const struct pattern_question *question, double *answer);
    /* False if the weapon can no longer fire. */
    bool (*find_weapon)(void *context, salvo_id weapon, struct weapon_stance *stance);
    /* Adds a weapon's shotComponents to the prefab. False if the play must stop. */
    bool (*arm)(void *context, salvo_id weapon, uint32_t *prefab);
    void (*failed)(void *context, name_id pattern, const struct pattern_step *step, const char *message);
};

#endif
