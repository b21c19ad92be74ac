#include "script/world/report.h"

#include "base/random.h"
#include "script/runtime/failure.h"
#include "script/world/callback.h"
#include "script/world/handle.h"

#include <stdio.h>
#include <string.h>

static const char *or_empty(const char *text) {
    return text ? text : "";
}

static uint64_t key_of(const salvo_callback_info *info, const struct failure *failure) {
    const char *texts[] = {info->definition, info->component, info->callback, failure->file};
    uint64_t key = (uint64_t)failure->line * 2 + info->predicting;
    for (size_t i = 0; i < COUNT_OF(texts); i++)
        key = random_mix(key) ^ names_hash(or_empty(texts[i]));
    return key;
}

static void add_context(struct failure *failure, const salvo_callback_info *info) {
    size_t used = strlen(failure->message);
    char *end = failure->message + used;
    size_t room = sizeof failure->message - used;
    const char *component = or_empty(info->component), *colon = info->component ? ":" : "";
    if (info->definition)
        (void)snprintf(end, room, " (in %s%s%s of %s '%s')", component, colon, info->callback, info->kind,
                       info->definition);
    else
        (void)snprintf(end, room, " (in %s of the %s)", info->callback, info->kind);
}

static bool copy_texts(const salvo_engine *engine, struct report *report, const salvo_callback_info *info) {
    const struct failure *failure = &engine->failure;
    const char *texts[] = {failure->message,           failure->file,
                           failure->traceback,         info->callback,
                           or_empty(info->definition), or_empty(info->component)};
    const char *message, **copies[] = {&message,          &report->file,   &report->traceback,
                                       &report->callback, &report->prefab, &report->component};
    for (size_t i = 0; i < COUNT_OF(texts); i++)
        report->size += strlen(texts[i]) + 1;
    char *next = report->message = memory_new(&engine->def.allocator, report->size, 1);
    for (size_t i = 0; next && i < COUNT_OF(texts); i++) {
        size_t size = strlen(texts[i]) + 1;
        *copies[i] = memcpy(next, texts[i], size);
        next += size;
    }
    return next != NULL;
}

static void log_failure(salvo_engine *engine) {
    const struct failure *failure = &engine->failure;
    char text[sizeof failure->message + sizeof failure->traceback];
    bool has_frames = strchr(failure->traceback, '\n') != NULL;
    (void)snprintf(text, sizeof text, "%s%s%s", failure->message, has_frames ? "\n" : "",
                   has_frames ? failure->traceback : "");
    engine_log(engine, SALVO_LOG_ERROR, text);
}

static void emit_error(const struct callback *callback, const char *message) {
    salvo_event event = {.type = SALVO_EVENT_ERROR, .name = message};
    const struct handle *subject = callback->subject;
    if (subject && id_kind(subject->id) == ID_PROJECTILE && subject->compiled) {
        event.projectile = subject->id;
        event.prefab = subject->compiled->prefab.definition;
    }
    world_emit(callback->world->sim, &event);
}

static salvo_status blame_part(lua_State *L, void *context) {
    const struct callback *callback = context;
    compiled_def_push_values(L, callback->subject->compiled, (unsigned)callback->part);
    lua_getfield(L, -1, callback->name);
    failure_blame_function(&callback->world->engine->failure, L);
    return SALVO_OK;
}

void report_failure(const struct callback *callback) {
    salvo_world *world = callback->world;
    salvo_engine *engine = world->engine;
    world->failures++;
    if (!engine->failure.line && callback->subject && callback->part != NO_PART)
        call_protected(engine, blame_part, (void *)callback, 0);
    salvo_callback_info info = callback_describe(callback);
    bool is_handled = world->has_error_handler && !world->is_telling;
    if (!is_handled) engine->unhandled_errors++;

    struct report report = {.line = engine->failure.line,
                            .key = key_of(&info, &engine->failure),
                            .count = 1,
                            .step = world->steps,
                            .reloads = engine->reloads,
                            .awaits_script = is_handled};
    for (size_t i = 0; i < world->reports.count; i++) {
        struct report *old = &world->reports.items[i];
        if (old->key != report.key || old->reloads != report.reloads) continue;
        old->count++;
        return;
    }
    add_context(&engine->failure, &info);
    bool is_kept = array_reserve(&engine->def.allocator, &world->reports, world->reports.count + 1) &&
                   copy_texts(engine, &report, &info);
    if (is_kept) world->reports.items[world->reports.count++] = report;
    emit_error(callback, is_kept ? report.message : "out of memory");
    if (is_handled && !is_kept) engine->unhandled_errors++;
    if (!is_handled || !is_kept) log_failure(engine);
}

static void set_text(lua_State *L, const char *key, const char *text) {
    if (!*text) return;
    lua_pushstring(L, text);
    lua_setfield(L, -2, key);
}

void report_fill_table(lua_State *L, const struct report *report) {
    set_text(L, "message", report->message);
    set_text(L, "file", report->file);
    set_text(L, "traceback", report->traceback);
    set_text(L, "callback", report->callback);
    set_text(L, "prefab", report->prefab);
    set_text(L, "component", report->component);
    set_text(L, "definition", *report->component ? report->component : report->prefab);
    lua_pushinteger(L, (lua_Integer)report->count);
    lua_setfield(L, -2, "count");
    if (!report->line) return;
    lua_pushinteger(L, report->line);
    lua_setfield(L, -2, "line");
}

struct telling {
    salvo_world *world;
    struct report report;
};

static salvo_status call_handler(lua_State *L, void *context) {
    const struct telling *telling = context;
    script_world_push_field(L, telling->world, WORLD_ON_ERROR);
    lua_createtable(L, 0, 9);
    report_fill_table(L, &telling->report);
    lua_call(L, 1, 0);
    return SALVO_OK;
}

void report_tell_scripts(salvo_world *world) {
    salvo_engine *engine = world->engine;
    if (world->is_telling || engine->nesting > engine->def.max_nesting) return;
    world->is_telling = true;
    for (size_t i = 0; i < world->reports.count && !budget_is_spent(engine); i++) {
        if (!world->reports.items[i].awaits_script) continue;
        world->reports.items[i].awaits_script = false;
        struct telling telling = {world, world->reports.items[i]};
        struct callback callback = {world, .part = NO_PART, .name = "onError", .budget = BUDGET_CALLBACK};
        if (callback_run(&callback, call_handler, &telling) == OUTCOME_RETURNED) continue;
        engine->unhandled_errors++;
        engine_log(engine, SALVO_LOG_ERROR, telling.report.message);
    }
    world->is_telling = false;
}

void report_free(salvo_world *world, bool all) {
    const salvo_engine *engine = world->engine;
    size_t kept = 0;
    if (world->is_telling) return;
    for (size_t i = 0; i < world->reports.count; i++) {
        struct report *report = &world->reports.items[i];
        if (all || (report->reloads != engine->reloads && report->step + 1 < world->steps))
            memory_free(&engine->def.allocator, report->message, report->size, 1);
        else
            world->reports.items[kept++] = *report;
    }
    world->reports.count = kept;
    if (all) array_free(&engine->def.allocator, &world->reports);
}
