/* Runs snippets in a sandbox that has no engine. */
#ifndef SALVO_TESTS_SANDBOXED_H
#define SALVO_TESTS_SANDBOXED_H

#include "base/memory.h"
#include "base/random.h"
#include "script/sandbox/sandbox.h"

#include <check.h>
#include <lauxlib.h>
#include <stdio.h>
#include <string.h>

struct sandboxed {
    struct sandbox_host host;
    struct sandbox *sandbox;
    lua_State *L;
    uint64_t stream;
    char printed[256], message[512];
};

static inline uint64_t sandboxed_random(void *box) {
    return random_next(&((struct sandboxed *)box)->stream);
}

static inline void sandboxed_print(void *context, const char *line) {
    struct sandboxed *box = context;
    (void)snprintf(box->printed, sizeof box->printed, "%s", line);
}

static inline bool sandboxed_open_with(struct sandboxed *box, salvo_allocator allocator, size_t max_bytes) {
    *box = (struct sandboxed){.host = {box, sandboxed_random, sandboxed_print}};
    box->sandbox = sandbox_create(&allocator, max_bytes, &box->host);
    if (box->sandbox) box->L = sandbox_state(box->sandbox);
    return box->sandbox;
}

static inline void sandboxed_open(struct sandboxed *box) {
    ck_assert(sandboxed_open_with(box, memory_default_allocator(), (size_t)256 << 20));
}

/* Returns Lua's status, and keeps the message. */
static inline int sandboxed_run(struct sandboxed *box, const char *source, uint64_t budget) {
    int status = luaL_loadbuffer(box->L, source, strlen(source), "=snippet");
    sandbox_arm(box->sandbox, box->L, budget, "test_budget");
    if (status == LUA_OK) status = lua_pcall(box->L, 0, 0, 0);
    sandbox_disarm(box->sandbox);
    (void)snprintf(box->message, sizeof box->message, "%s", status ? lua_tostring(box->L, -1) : "");
    lua_settop(box->L, 0);
    return status;
}

static inline void sandboxed_expect(struct sandboxed *box, const char *source) {
    ck_assert_msg(sandboxed_run(box, source, 10000000) == LUA_OK, "%s: %s", source, box->message);
}

#endif
