/* A twin is the C version of a stock component's or a weapon's functions. It keeps its state where the Lua
 * version does, in `self`, so either can take over from the other at any call. */
#ifndef SALVO_SCRIPT_DEFS_TWIN_H
#define SALVO_SCRIPT_DEFS_TWIN_H

#include "script/runtime/engine.h"

struct twin_call;

/* It may raise. For an unusual case it changes nothing and gives false, and the Lua function runs instead. */
typedef bool twin_function(struct twin_call *call);

struct twin {
    const char *component;
    twin_function *messages[MESSAGE_COUNT];
    struct {
        const char *name;
        twin_function *run;
    } timer_method; /* The one that its timers or watches call, if any. */
    /* The fields that are copied to C when a part is linked, ending with NULL. A twin that lists any is first
     * tried bare: without Lua, so it must give way instead of raising. */
    const char *const *fields;
};

/* What a part has for one of those fields. */
struct twin_value {
    double number; /* 0 for nil. */
    const char *text;
    bool is_true;
};

#endif
