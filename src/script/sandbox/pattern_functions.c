#include "script/sandbox/pattern_functions.h"

#include "script/sandbox/libraries.h"
#include "script/sandbox/pattern.h"
#include "script/sandbox/sandbox.h"

#include <string.h>

struct span {
    const char *start, *end;
};

static size_t subject_length(const struct matcher *matcher) {
    return (size_t)(matcher->subject_end - matcher->subject);
}

/* The offset that the third argument names. It may be past the end. */
static size_t starting_offset(const struct matcher *matcher) {
    lua_Integer position = luaL_optinteger(matcher->L, 3, 1);
    lua_Integer length = (lua_Integer)subject_length(matcher);
    if (position > length) return (size_t)length + (position - 1 > length);
    if (position < 0) position += length + 1;
    return position > 0 ? (size_t)position - 1 : 0;
}

/* The first match from `offset` on that does not end at `previous_end`. Its end is NULL if there is none. */
static struct span search(struct matcher *matcher, size_t offset, bool anchored, const char *previous_end) {
    for (; offset <= subject_length(matcher); offset++) {
        const char *start = matcher->subject + offset, *end = matcher_match(matcher, start);
        if (end && end != previous_end) return (struct span){start, end};
        if (anchored) break;
    }
    return (struct span){NULL, NULL};
}

static struct span search_plainly(const struct matcher *matcher, size_t offset) {
    size_t length = (size_t)(matcher->pattern_end - matcher->pattern);
    if (offset + length > subject_length(matcher)) return (struct span){NULL, NULL};
    const char *at = matcher->subject + offset, *last = matcher->subject_end - length;
    if (length == 0) return (struct span){at, at};
    while (at <= last) {
        const char *found = memchr(at, *matcher->pattern, (size_t)(last - at) + 1);
        size_t skipped = (size_t)((found ? found : last) - at);
        charge_instructions(matcher->L, 1 + (skipped + length) / BYTES_PER_INSTRUCTION);
        if (!found) break;
        if (memcmp(found, matcher->pattern, length) == 0) return (struct span){found, found + length};
        at = found + 1;
    }
    return (struct span){NULL, NULL};
}

static void push_span(lua_State *L, struct span span) {
    lua_pushlstring(L, span.start, (size_t)(span.end - span.start));
}

/* Without captures, the whole match stands for the first. */
static void push_capture(const struct matcher *matcher, int index, struct span match) {
    const struct capture *capture = &matcher->captures[index];
    if (matcher->capture_count == 0)
        push_span(matcher->L, match);
    else if (capture->is_position)
        lua_pushinteger(matcher->L, capture->start - matcher->subject + 1);
    else if (capture->end)
        push_span(matcher->L, (struct span){capture->start, capture->end});
    else
        luaL_error(matcher->L, "unfinished capture");
}

static int count_results(const struct matcher *matcher) {
    return matcher->capture_count > 0 ? matcher->capture_count : 1;
}

static int push_captures(const struct matcher *matcher, int count, struct span match) {
    luaL_checkstack(matcher->L, count, "too many captures");
    for (int i = 0; i < count; i++)
        push_capture(matcher, i, match);
    return count;
}

static bool is_plain_text(const struct matcher *matcher) {
    static const char special[] = "^$*+?.([%-";
    size_t length = (size_t)(matcher->pattern_end - matcher->pattern);
    charge_instructions(matcher->L, length);
    for (size_t i = 0; i < length; i++)
        if (memchr(special, matcher->pattern[i], sizeof special - 1)) return false;
    return true;
}

static int fail(lua_State *L) {
    luaL_pushfail(L);
    return 1;
}

static int string_find(lua_State *L) {
    struct matcher matcher;
    matcher_start(&matcher, L, 1, 2);
    size_t offset = starting_offset(&matcher);
    struct span match = lua_toboolean(L, 4) || is_plain_text(&matcher)
                            ? search_plainly(&matcher, offset)
                            : search(&matcher, offset, matcher_take_anchor(&matcher), NULL);
    if (!match.end) return fail(L);
    lua_pushinteger(L, match.start - matcher.subject + 1);
    lua_pushinteger(L, match.end - matcher.subject);
    return 2 + push_captures(&matcher, matcher.capture_count, match);
}

static int string_match(lua_State *L) {
    struct matcher matcher;
    matcher_start(&matcher, L, 1, 2);
    size_t offset = starting_offset(&matcher);
    struct span match = search(&matcher, offset, matcher_take_anchor(&matcher), NULL);
    return match.end ? push_captures(&matcher, count_results(&matcher), match) : fail(L);
}

struct progress {
    size_t offset;
    const char *previous_end;
};

static int continue_gmatch(lua_State *L) {
    struct matcher matcher;
    matcher_start(&matcher, L, lua_upvalueindex(1), lua_upvalueindex(2));
    struct progress *progress = lua_touserdata(L, lua_upvalueindex(3));
    struct span match = search(&matcher, progress->offset, false, progress->previous_end);
    if (!match.end) return 0;
    *progress = (struct progress){(size_t)(match.end - matcher.subject), match.end};
    return push_captures(&matcher, count_results(&matcher), match);
}

static int string_gmatch(lua_State *L) {
    struct matcher matcher;
    matcher_start(&matcher, L, 1, 2);
    size_t offset = starting_offset(&matcher);
    lua_settop(L, 2);
    struct progress *progress = lua_newuserdatauv(L, sizeof *progress, 0);
    *progress = (struct progress){offset, NULL};
    lua_pushcclosure(L, continue_gmatch, 3);
    return 1;
}

enum {
    REPLACEMENT = 3
};

static void add_span(luaL_Buffer *result, struct span span) {
    luaL_addlstring(result, span.start, (size_t)(span.end - span.start));
}

static void add_template(const struct matcher *matcher, luaL_Buffer *result, struct span match) {
    lua_State *L = matcher->L;
    size_t length;
    const char *template = lua_tolstring(L, REPLACEMENT, &length);
    charge_instructions(L, length / 2);
    for (size_t i = 0; i < length; i++) {
        if (template[i] != '%' || template[++i] == '%') {
            luaL_addchar(result, template[i]);
        } else if (template[i] == '0') {
            add_span(result, match);
        } else if (template[i] < '1' || template[i] > '9') {
            luaL_error(L, "invalid use of '%%' in replacement string");
        } else if (template[i] - '0' > count_results(matcher)) {
            luaL_error(L, "invalid capture index %%%c", template[i]);
        } else {
            push_capture(matcher, template[i] - '1', match);
            luaL_addvalue(result);
        }
    }
}

static void add_looked_up(const struct matcher *matcher, luaL_Buffer *result, struct span match) {
    lua_State *L = matcher->L;
    if (lua_istable(L, REPLACEMENT)) {
        push_capture(matcher, 0, match);
        get_weighed_down(L, REPLACEMENT);
    } else {
        lua_pushvalue(L, REPLACEMENT);
        lua_call(L, weigh_down_call(L, push_captures(matcher, count_results(matcher), match)), 1);
    }
    if (lua_isstring(L, -1)) {
        luaL_addvalue(result);
        return;
    }
    if (lua_toboolean(L, -1)) luaL_error(L, "invalid replacement value (a %s)", luaL_typename(L, -1));
    lua_pop(L, 1);
    add_span(result, match);
}

static int string_gsub(lua_State *L) {
    struct matcher matcher;
    matcher_start(&matcher, L, 1, 2);
    bool is_template = lua_isstring(L, REPLACEMENT);
    lua_Integer limit = luaL_optinteger(L, 4, LUA_MAXINTEGER), count = 0;
    luaL_argexpected(L, is_template || lua_istable(L, REPLACEMENT) || lua_isfunction(L, REPLACEMENT),
                     REPLACEMENT, "string/function/table");
    bool anchored = matcher_take_anchor(&matcher);
    if (anchored && limit > 1) limit = 1;

    luaL_Buffer result;
    luaL_buffinit(L, &result);
    const char *copied = matcher.subject;
    for (; count < limit; count++) {
        size_t offset = (size_t)(copied - matcher.subject);
        struct span match = search(&matcher, offset, anchored, count > 0 ? copied : NULL);
        if (!match.end) break;
        add_span(&result, (struct span){copied, match.start});
        (is_template ? add_template : add_looked_up)(&matcher, &result, match);
        copied = match.end;
    }
    add_span(&result, (struct span){copied, matcher.subject_end});
    luaL_pushresult(&result);
    lua_pushinteger(L, count);
    return 2;
}

void add_pattern_functions(lua_State *L) {
    static const luaL_Reg functions[] = {
        {"find", string_find}, {"gmatch", string_gmatch}, {"gsub", string_gsub}, {"match", string_match},
        {NULL, NULL},
    };
    luaL_setfuncs(L, functions, 0);
}
