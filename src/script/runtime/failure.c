#include "script/runtime/failure.h"

#include "script/runtime/call.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    FRAMES_SEARCHED = 64,
    FRAMES_SHOWN = 12
};

static const char *frame_path(const lua_Debug *frame) {
    return frame->source[0] == '@' ? frame->source + 1 : frame->short_src;
}

static bool is_core(const lua_Debug *frame) {
    static const char start[] = "@salvo/core/";
    return strncmp(frame->source, start, sizeof start - 1) == 0;
}

/* The length of the path in a leading "path:12: ", or 0. */
static size_t path_length(const char *message) {
    for (const char *colon = message; *colon && *colon != '\n'; colon++) {
        size_t digits = *colon == ':' ? strspn(colon + 1, "0123456789") : 0;
        if (digits > 0 && strncmp(colon + 1 + digits, ": ", 2) == 0) return (size_t)(colon - message);
    }
    return 0;
}

bool failure_has_place(const char *message) {
    return path_length(message) > 0;
}

void push_with_full_path(lua_State *L, const char *message, const char *path) {
    size_t length = strncmp(message, "...", 3) == 0 ? path_length(message) : 0;
    lua_pushfstring(L, "%s%s", length ? path : "", message + length);
}

static void set_place(struct failure *failure, const char *path, size_t length, int line, const char *text) {
    (void)snprintf(failure->file, sizeof failure->file, "%.*s", (int)length, path);
    failure->line = line;
    (void)snprintf(failure->message, sizeof failure->message, "%s:%d: %s", failure->file, line, text);
}

static bool get_lua_frame(lua_State *L, int *level, lua_Debug *frame) {
    while (*level < FRAMES_SEARCHED && lua_getstack(L, (*level)++, frame))
        if (lua_getinfo(L, "Sln", frame) && frame->currentline > 0) return true;
    return false;
}

static void locate(struct failure *failure, lua_State *L, const char *message, bool may_blame_frames) {
    size_t length = path_length(message);
    lua_Debug frame;
    int level = 1;
    if (length == 0) {
        while (get_lua_frame(L, &level, &frame)) {
            if (!may_blame_frames || is_core(&frame)) continue;
            set_place(failure, frame_path(&frame), strlen(frame_path(&frame)), frame.currentline, message);
            return;
        }
        return;
    }
    char *text;
    int line = (int)strtol(message + length + 1, &text, 10);
    const char *path = message;
    while (path == message && get_lua_frame(L, &level, &frame))
        if (strlen(frame.short_src) == length && memcmp(frame.short_src, message, length) == 0)
            path = frame_path(&frame);
    set_place(failure, path, path == message ? length : strlen(path), line, text + 2);
}

static void trace_back(struct failure *failure, lua_State *L) {
    size_t room = sizeof failure->traceback;
    size_t used = (size_t)snprintf(failure->traceback, room, "stack traceback:");
    lua_Debug frame;
    for (int level = 1, shown = 0; used < room && get_lua_frame(L, &level, &frame); shown++) {
        if (is_core(&frame)) continue;
        char *end = failure->traceback + used;
        if (shown == FRAMES_SHOWN) {
            (void)snprintf(end, room - used, "\n\t...");
            return;
        }
        const char *path = frame_path(&frame);
        if (frame.name && strcmp(frame.what, "main") != 0)
            used +=
                (size_t)snprintf(end, room - used, "\n\t%s:%d: in '%s'", path, frame.currentline, frame.name);
        else
            used += (size_t)snprintf(end, room - used, "\n\t%s:%d", path, frame.currentline);
    }
}

static const char *error_text(lua_State *L, const salvo_engine *engine) {
    if (lua_isstring(L, 1)) return lua_tostring(L, 1);
    if (!budget_is_spent(engine) && luaL_getmetafield(L, 1, "__tostring") == LUA_TFUNCTION) {
        lua_pushvalue(L, 1);
        if (lua_pcall(L, 1, 1, 0) == LUA_OK && lua_isstring(L, -1)) return lua_tostring(L, -1);
    }
    lua_pushliteral(L, "message");
    if (lua_istable(L, 1) && lua_rawget(L, 1) == LUA_TSTRING) return lua_tostring(L, -1);
    return lua_pushfstring(L, "error was called with a %s value instead of a message", luaL_typename(L, 1));
}

bool failure_is_about_memory(const char *message) {
    return strstr(message, "out of memory") || strstr(message, "not enough memory");
}

void failure_set(struct failure *failure, const char *message) {
    (void)snprintf(failure->message, sizeof failure->message, "%s", message);
    failure->line = 0;
    failure->file[0] = failure->traceback[0] = '\0';
}

/* Asks lua/salvo/core/advice.lua about a message of Lua's own. One that is raised again has its advice. */
static void add_advice(lua_State *L, salvo_engine *engine) {
    struct failure *failure = &engine->failure;
    if (!failure->line || budget_is_spent(engine) || !lua_checkstack(L, LUA_MINSTACK)) return;
    const char *after_line =
        strstr(failure->message + strnlen(failure->message, strlen(failure->file)), ": ");
    if (!after_line) return;
    const char *text = after_line + 2;
    bool is_raw = (strstr(text, "attempt to ") || strstr(text, " near ")) && !strstr(text, "; ");
    if (strchr(text, '\n') || !(is_raw || (strstr(text, "undeclared global") && !strstr(text, "salvo."))))
        return;
    engine_push_core(engine, L, "advise");
    lua_pushstring(L, text);
    lua_pushstring(L, failure->file);
    lua_pushinteger(L, failure->line);
    lua_Debug frame;
    int level = 1;
    const char *first = get_lua_frame(L, &level, &frame) ? lua_getlocal(L, &frame, 1) : NULL;
    if (first) {
        lua_pushstring(L, first);
        lua_insert(L, -2);
    }
    if (lua_pcall(L, first ? 5 : 3, 1, 0) != LUA_OK || lua_type(L, -1) != LUA_TSTRING) return;
    size_t used = strlen(failure->message);
    const char *joint = failure->message[used - 1] == '?' ? " Or" : ";";
    (void)snprintf(failure->message + used, sizeof failure->message - used, "%s %s", joint,
                   lua_tostring(L, -1));
}

int failure_capture(lua_State *L) {
    salvo_engine *engine = engine_find(L);
    if (!engine) return 1;
    const char *message = error_text(L, engine);
    struct failure *failure = &engine->failure;
    failure_set(failure, message);
    locate(failure, L, message, !engine->running || !engine->running->is_about_results);
    trace_back(failure, L);
    add_advice(L, engine);
    /* With no script to blame, the host gave a binding a bad argument. */
    failure->status = failure->line ? SALVO_ERROR_SCRIPT : SALVO_ERROR_ARGUMENT;
    if (failure_is_about_memory(message)) failure->status = SALVO_ERROR_MEMORY;
    lua_settop(L, 1);
    return 1;
}

void failure_finish(salvo_engine *engine, lua_State *L, int status) {
    if (L) lua_pop(L, 1);
    if (status == LUA_ERRRUN) return;
    struct failure *failure = &engine->failure;
    failure->status = status == LUA_ERRMEM ? SALVO_ERROR_MEMORY : SALVO_ERROR_SCRIPT;
    const char *text =
        engine->sandbox ? "out of memory; does a script keep more than max_script_bytes?" : "out of memory";
    failure_set(failure, status == LUA_ERRMEM ? text : "stack overflow; is there an endless recursion?");
}

void failure_blame_function(struct failure *failure, lua_State *L) {
    lua_Debug function;
    if (failure->line || !lua_isfunction(L, -1)) {
        lua_pop(L, 1);
    } else if (lua_getinfo(L, ">S", &function) && function.linedefined > 0) {
        char text[1024];
        (void)snprintf(text, sizeof text, "%.1000s", failure->message);
        set_place(failure, frame_path(&function), strlen(frame_path(&function)), function.linedefined, text);
    }
}
