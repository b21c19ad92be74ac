/* A game that uses only salvo.h: an engine with a counting allocator and a log, and one world. */
#ifndef SALVO_TESTS_HOST_H
#define SALVO_TESTS_HOST_H

#include "salvo.h"
#include "suite.h"

#include <string.h>

#define SCRIPT(text) "local salvo = require 'salvo' " text

struct host {
    salvo_engine *engine;
    salvo_world *world;
    size_t bytes, allocations;
    size_t error_count;
    char log[8192]; /* The last message. */
};

/* A def that counts and logs into the host, for a test to add to. */
salvo_engine_def host_def(struct host *host);
/* `def` and `source` may be NULL. The source is loaded as "game.lua". */
void host_start(struct host *host, const salvo_engine_def *def, const char *source);
/* Fails the test if anything has leaked. */
void host_stop(struct host *host);

/* From the origin along +x. */
salvo_id host_launch(struct host *host, const char *prefab);
void host_run(struct host *host, int steps, double dt);
salvo_value host_get(struct host *host, salvo_id object, const char *path);

#define ASSERT_OK(host, call) ck_assert_msg((call) == SALVO_OK, "%s", salvo_engine_error((host)->engine))
#define ASSERT_HAS(text, part) ck_assert_msg(strstr(text, part), "\"%s\" is not in \"%s\"", part, text)
#define ASSERT_FAILS(host, call, status, part)                                                               \
    do {                                                                                                     \
        ck_assert_int_eq(call, status);                                                                      \
        ASSERT_HAS(salvo_engine_error((host)->engine), part);                                                \
    } while (0)

#endif
