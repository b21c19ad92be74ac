/* Lua's patterns, matched at a charge to the running budget. Character classes are ASCII in any locale. */
#ifndef SALVO_SCRIPT_SANDBOX_PATTERN_H
#define SALVO_SCRIPT_SANDBOX_PATTERN_H

#include <lua.h>
#include <stdbool.h>
#include <stddef.h>

enum {
    PATTERN_MAX_CAPTURES = 32
};

struct capture {
    const char *start;
    const char *end; /* NULL while it is open. */
    bool is_position;
};

struct matcher {
    lua_State *L;
    const char *subject, *subject_end;
    const char *pattern, *pattern_end;
    size_t unpaid_steps;
    int capture_count;
    struct capture captures[PATTERN_MAX_CAPTURES];
};

/* Takes the subject and the pattern from two stack slots, whose strings must outlive the matcher. */
void matcher_start(struct matcher *matcher, lua_State *L, int subject_index, int pattern_index);
/* Removes a leading '^' from the pattern, and says whether there was one. */
bool matcher_take_anchor(struct matcher *matcher);
/* The end of the match that starts at `at`, or NULL. It raises for a malformed pattern or a spent budget. */
const char *matcher_match(struct matcher *matcher, const char *at);

#endif
