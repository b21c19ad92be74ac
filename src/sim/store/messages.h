/* The messages that the engine sends to a projectile's or a target's parts. A new one is a row here, and a
 * call of send_message, or for a target of the `message` hook, where it happens. */
#ifndef SALVO_SIM_STORE_MESSAGES_H
#define SALVO_SIM_STORE_MESSAGES_H

#include "salvo.h"

struct collision;

/* What follows `self` and the projectile or target in the call. */
enum message_argument_type {
    ARGUMENT_NONE,
    ARGUMENT_NUMBER,
    ARGUMENT_TEXT,
    ARGUMENT_COLLISION,
    ARGUMENT_DAMAGE,
    ARGUMENT_CROSSER,
    ARGUMENT_AIM /* The projectile's present aim, so the sender passes nothing. */
};

/* X(constant, the function's name in Lua, its argument) */
#define PROJECTILE_MESSAGES(X)                                                                               \
    X(MESSAGE_LAUNCH, "onLaunch", ARGUMENT_NONE)                                                             \
    X(MESSAGE_BEFORE_COLLISION, "onBeforeCollision", ARGUMENT_COLLISION)                                     \
    X(MESSAGE_COLLISION, "onCollision", ARGUMENT_COLLISION)                                                  \
    X(MESSAGE_COLLISION_ENTER, "onCollisionEnter", ARGUMENT_COLLISION)                                       \
    X(MESSAGE_EXPLODE, "onExplode", ARGUMENT_NONE)                                                           \
    X(MESSAGE_UPDATE, "onUpdate", ARGUMENT_NUMBER)                                                           \
    X(MESSAGE_DESTROY, "onDestroy", ARGUMENT_TEXT)                                                           \
    X(MESSAGE_AIM, "setAim", ARGUMENT_AIM)                                                                   \
    X(MESSAGE_SIDES_CHANGE, "onSidesChange", ARGUMENT_NONE)                                                  \
    X(MESSAGE_REFLECT, "onReflect", ARGUMENT_NONE)                                                           \
    X(MESSAGE_ACTIVATE, "onActivate", ARGUMENT_NONE)                                                         \
    X(MESSAGE_VELOCITY, "calculateVelocity", ARGUMENT_NUMBER)                                                \
    X(MESSAGE_RELOAD, "onReload", ARGUMENT_NONE)

/* A target also gets onUpdate and onReload. */
#define TARGET_MESSAGES(X)                                                                                   \
    X(MESSAGE_ADD, "onAdd", ARGUMENT_NONE)                                                                   \
    X(MESSAGE_BEFORE_DAMAGE, "onBeforeDamage", ARGUMENT_DAMAGE)                                              \
    X(MESSAGE_REVIVE, "onRevive", ARGUMENT_NONE)                                                             \
    X(MESSAGE_DAMAGE, "onDamage", ARGUMENT_DAMAGE)                                                           \
    X(MESSAGE_DEATH, "onDeath", ARGUMENT_DAMAGE)

/* A zone also gets onAdd, onUpdate and onReload. */
#define ZONE_MESSAGES(X)                                                                                     \
    X(MESSAGE_ENTER, "onEnter", ARGUMENT_CROSSER) X(MESSAGE_LEAVE, "onLeave", ARGUMENT_CROSSER)

#define MESSAGES(X) PROJECTILE_MESSAGES(X) TARGET_MESSAGES(X) ZONE_MESSAGES(X)

#define MESSAGE_CONSTANT(constant, name, argument) constant,
enum message {
    MESSAGES(MESSAGE_CONSTANT) MESSAGE_COUNT
};
#undef MESSAGE_CONSTANT

/* A bit for each message. */
typedef uint32_t message_set;

static inline message_set message_bit(enum message message) {
    return (message_set)1 << message;
}

union message_argument {
    double number;
    const char *text;
    salvo_id crosser;
    struct collision *collision;
    const salvo_damage_def *damage;
};

#define NO_ARGUMENT ((union message_argument){0})

#endif
