/* What the engine asks of Godot: files, the log, and functions for scripts. */
#include "methods.h"

#include <stdlib.h>
#include <string.h>

enum {
    MAX_HOST_ARGUMENTS = 16
};

struct host_function {
    struct host_function *next;
    struct instance *self;
    variant callable;
};

/* The engine tidies "res://" to "res:/". Only the first form is a link in the editor. */
static const char *restore_paths(struct call *call, const char *text) {
    char *whole = call_allocate(call, strlen(text) + 1, 2), *end = whole;
    if (!whole) return text;
    for (const char *at = text; *at; at++) {
        *end++ = *at;
        bool ends_scheme = (at - text >= 4 && strncmp(at - 4, "res:/", 5) == 0) ||
                           (at - text >= 5 && strncmp(at - 5, "user:/", 6) == 0);
        if (ends_scheme && at[1] != '/') *end++ = '/';
    }
    return whole;
}

void host_report(struct instance *self, salvo_log_level level, const char *origin, const char *text) {
    struct call call = {.self = self};
    text = restore_paths(&call, text);
    const char *start = strstr(text, "res://"), *ending = start ? strstr(start, ".lua:") : NULL;
    size_t length = ending ? (size_t)(ending - start) + strlen(".lua") : 0;
    char *file = length ? call_allocate(&call, length + 1, 1) : NULL;
    if (file) memcpy(file, start, length);
    int32_t line = file ? (int32_t)strtol(start + length + 1, NULL, 10) : 0;
    if (level == SALVO_LOG_ERROR) {
        variant_drop(&self->last_error);
        self->last_error = variant_text(text);
    }
    (level == SALVO_LOG_ERROR ? godot.print_error : godot.print_warning)(text, origin, file ? file : "Salvo",
                                                                         line, false);
    call_end(&call);
}

static variant ask_host(struct instance *self, const char *method, const char *text) {
    variant argument = variant_text(text), answer = variant_call(&self->host, method, &argument);
    variant_drop(&argument);
    call_end(&self->answer);
    return answer;
}

static void write_log(void *self, salvo_log_level level, const char *text) {
    if (level == SALVO_LOG_PRINT)
        ask_host(self, "print_line", text);
    else
        host_report(self, level, "Lua", text);
}

static const char *read_file(void *context, const char *path, size_t *size) {
    struct instance *self = context;
    variant file = ask_host(self, "read_file", path);
    const char *bytes = read_list(&self->answer, path, &type_void, &file, size);
    variant_drop(&file);
    return bytes;
}

static const char *list_folder(void *context, const char *folder, size_t index) {
    struct instance *self = context;
    variant path = variant_text(folder), place = variant_int((int64_t)index), entry = {0};
    variant_call_with(&self->host, "folder_entry", (const variant *[]){&path, &place}, 2, &entry);
    call_end(&self->answer);
    const char *name = read_utf8(&self->answer, folder, &entry);
    variant_drop(&path);
    variant_drop(&entry);
    return name;
}

static void engine_create(struct call *call) {
    struct instance *self = call->self;
    const variant *host = call_next(call);
    salvo_engine_def def;
    expect_type(call, "host", host, TYPE(OBJECT));
    take(call, "def", &type_engine_def, &def);
    if (self->engine) call_fail(call, "there is an engine already");
    if (call_is_ready(call, NEEDS_NOTHING)) {
        variant_drop(&self->host);
        self->host = variant_copy(host);
        def.log = write_log;
        def.log_context = self;
        def.file_reader = (salvo_file_reader){.read = read_file, .list = list_folder, .context = self};
        call_check(call, salvo_engine_create(&def, &self->engine));
    }
    call->result = variant_bool(!call->problem);
}

static void engine_error(struct call *call) {
    const variant *error = &call->self->last_error;
    call_is_ready(call, NEEDS_NOTHING);
    call->result = variant_type(error) == TYPE(NIL) ? variant_text("") : variant_copy(error);
}

/* A failure that only stands from before is not reported again. */
static void reload(struct call *call) {
    size_t changed = 0;
    if (call_is_ready(call, NEEDS_ENGINE)) {
        salvo_status status = salvo_reload(call->self->engine, &changed);
        if (changed > 0) call_check(call, status);
    }
    call->result = variant_int(call->problem ? 0 : (int64_t)changed);
}

static const char *call_godot(void *context, const salvo_value *arguments, size_t count,
                              salvo_value *result) {
    const struct host_function *function = context;
    struct call *answer = &function->self->answer;
    variant values[MAX_HOST_ARGUMENTS], returned = {0};
    const variant *pointers[MAX_HOST_ARGUMENTS] = {0};
    if (count > MAX_HOST_ARGUMENTS) return "there are too many arguments";
    for (size_t i = 0; i < count; i++)
        if (arguments[i].type == SALVO_TABLE || arguments[i].type == SALVO_OTHER)
            return "a table or a function cannot be passed to Godot";
    for (size_t i = 0; i < count; i++) {
        values[i] = make_variant(answer, &type_value, &arguments[i]);
        pointers[i] = &values[i];
    }
    bool was_called = variant_call_with(&function->callable, "call", pointers, count, &returned);
    for (size_t i = 0; i < count; i++)
        variant_drop(&values[i]);
    call_end(answer);
    read_variant(answer, "the result", &type_value, &returned, result);
    variant_drop(&returned);
    return was_called ? answer->problem : "the Callable is gone, or does not take these arguments";
}

static void register_function(struct call *call) {
    struct instance *self = call->self;
    const char *name = read_utf8(call, "name", call_next(call));
    const variant *callable = call_next(call);
    expect_type(call, "function", callable, TYPE(CALLABLE));
    struct host_function *function = call_is_ready(call, NEEDS_ENGINE) ? malloc(sizeof *function) : NULL;
    if (function) {
        *function = (struct host_function){self->functions, self, variant_copy(callable)};
        self->functions = function;
        call_check(call, salvo_register_exact_function(self->engine, name, call_godot, function));
    } else {
        call_fail(call, "out of memory");
    }
    call->result = variant_bool(!call->problem);
}

void host_close(struct instance *self) {
    while (self->functions) {
        struct host_function *function = self->functions;
        self->functions = function->next;
        variant_drop(&function->callable);
        free(function);
    }
    call_end(&self->answer);
    variant_drop(&self->host);
    variant_drop(&self->last_error);
}

const struct method host_methods[] = {
    {"engine_create", engine_create},
    {"engine_error", engine_error},
    {"reload", reload},
    {"register_function", register_function},
    {0},
};
