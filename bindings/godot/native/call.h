/* A SalvoEngine object, and one call of a method of it. */
#ifndef SALVO_GODOT_CALL_H
#define SALVO_GODOT_CALL_H

#include "variant.h"

#include <salvo.h>

struct type;

struct call {
    struct instance *self;
    const variant *const *arguments;
    size_t argument_count, arguments_taken;
    variant result;
    struct block *scratch;
    const char *problem; /* The first failure. Nothing is asked of Salvo after it. */
};

/* Scripts get numbers for shapes and snapshots, so that one that is gone is an error and not a crash. */
struct handle {
    void *pointer;
    const struct type *type;
    uint32_t generation, next_free;
};

struct instance {
    GDExtensionObjectPtr object;
    salvo_engine *engine;
    salvo_world *world;
    variant host;       /* It has the methods of addons/salvo/host.gd. */
    variant last_error; /* A string, or null. */
    struct handle *handles;
    uint32_t handle_count, handle_capacity, first_free; /* Handles count from 1. */
    struct host_function *functions;
    struct call answer; /* Holds what a callback last gave to Salvo. */
    unsigned depth;     /* Of calls inside calls. */
    struct drawn *drawn;
    size_t drawn_capacity;
};

enum needs {
    NEEDS_NOTHING,
    NEEDS_ENGINE,
    NEEDS_WORLD,
    REPLACES_WORLD
};

struct method {
    const char *name;
    void (*run)(struct call *call);
};

struct constant {
    const char *name;
    int64_t value;
};

/* Zeros that last until the call ends, or NULL after a failure. */
void *call_allocate(struct call *call, size_t count, size_t size);
void call_fail(struct call *call, const char *format, ...);
/* The next argument, which is null past the last. */
const variant *call_next(struct call *call);
/* Whether every argument was taken and was good, and the object has what is needed. */
bool call_is_ready(struct call *call, enum needs needs);
bool call_check(struct call *call, salvo_status status);
/* Takes the place of the object's world, unless it is NULL. */
void call_adopt_world(struct call *call, salvo_world *world);
void call_end(struct call *call);

/* 0 for NULL. */
int64_t handle_add(struct call *call, const struct type *type, void *pointer);
struct handle *handle_find(struct instance *self, const struct type *type, int64_t number);
void handle_remove(struct instance *self, struct handle *handle);

#endif
