/* The functions here are those that lua/tools/host.lua describes. */
#include "cli/tool.h"

#include "base/system.h"
#include "cli/models.h"
#include "cli/tool_files.h"
#include "salvo.h"

#include <errno.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* All zeros is empty. */
struct text {
    char *bytes;
    size_t length, capacity;
    bool has_failed;
};

static void add_bytes(struct text *text, const char *bytes, size_t count) {
    if (text->length + count >= text->capacity) {
        size_t capacity = 2 * (text->length + count + 1);
        char *grown = realloc(text->bytes, capacity);
        if (!grown) {
            text->has_failed = true;
            return;
        }
        text->bytes = grown;
        text->capacity = capacity;
    }
    memcpy(text->bytes + text->length, bytes, count);
    text->length += count;
    text->bytes[text->length] = '\0';
}

static void add_line(struct text *text, const char *line) {
    add_bytes(text, line, strlen(line));
    add_bytes(text, "\n", 1);
}

static const char *text_of(const struct text *text) {
    return text->length > 0 ? text->bytes : "";
}

struct session {
    const struct tool *tool;
    enum exit_status status;
    bool is_done;
    struct text log, answer;
};

static salvo_value text_value(const char *text) {
    return (salvo_value){.type = text ? SALVO_STRING : SALVO_NIL, .as.string = text};
}

static const char *embedded_text(const char *module) {
    for (size_t index = 0; index < tool_file_count; index++)
        if (strcmp(tool_files[index].module, module) == 0) return tool_files[index].text;
    return NULL;
}

static salvo_value option_value(const struct option *option, const char *name) {
    while (option->name && strcmp(option->name, name) != 0)
        option++;
    if (option->flag) return (salvo_value){.type = SALVO_BOOLEAN, .as.boolean = *option->flag};
    if (option->number && !isnan(*option->number))
        return (salvo_value){.type = SALVO_NUMBER, .as.number = *option->number};
    return text_value(option->text ? *option->text : NULL);
}

static const char *read_text(struct session *session, const char *path) {
    FILE *file = fopen(path, "rb");
    if (!file) return NULL;
    char block[4096];
    session->answer.length = 0;
    /* A text ends at a zero byte, so a device that gives them for ever is not read for ever. */
    for (size_t count = sizeof block; count == sizeof block && !session->answer.has_failed;) {
        count = strnlen(block, fread(block, 1, sizeof block, file));
        add_bytes(&session->answer, block, count);
    }
    fclose(file);
    return session->answer.length > 0 ? session->answer.bytes : NULL;
}

/* The names of the embedded files in a folder, a line each. */
static const char *list_embedded(struct session *session, const char *folder) {
    size_t length = strlen(folder);
    session->answer.length = 0;
    for (size_t index = 0; index < tool_file_count; index++)
        if (strncmp(tool_files[index].path, folder, length) == 0)
            add_line(&session->answer, tool_files[index].path + length);
    return text_of(&session->answer);
}

/* Gives NULL, or why it failed. */
static const char *save_text(const char *path, const char *text) {
    FILE *file = fopen(path, "wb");
    if (!file) return strerror(errno);
    bool is_written = fputs(text, file) >= 0;
    return fclose(file) == 0 && is_written ? NULL : strerror(errno);
}

static const char *serve(void *context, const salvo_value *arguments, size_t count, salvo_value *result) {
    struct session *session = context;
    const struct tool *tool = session->tool;
    if (count != 2 || arguments[0].type != SALVO_STRING || arguments[1].type != SALVO_STRING)
        return "expected a request and its text";
    const char *request = arguments[0].as.string, *text = arguments[1].as.string;
    if (strcmp(request, "name") == 0) {
        *result = text_value(tool->command->name);
    } else if (strcmp(request, "module") == 0) {
        *result = text_value(embedded_text(text));
    } else if (strcmp(request, "list") == 0) {
        *result = text_value(list_embedded(session, text));
    } else if (strcmp(request, "option") == 0) {
        *result = option_value(tool->options, text);
    } else if (strcmp(request, "read") == 0) {
        *result = text_value(read_text(session, text));
    } else if (strcmp(request, "save") == 0 && tool->output_path) {
        *result = text_value(save_text(tool->output_path, text));
    } else if (strcmp(request, "remember") == 0 && tool->memory) {
        free(*tool->memory);
        *tool->memory = strdup(text);
        if (!*tool->memory) return "out of memory";
    } else if (strcmp(request, "recall") == 0) {
        *result = text_value(tool->memory ? *tool->memory : NULL);
    } else if (strcmp(request, "warnings") == 0) {
        *result = text_value(text_of(&session->log));
    } else if (strcmp(request, "print") == 0) {
        puts(text);
    } else if (strcmp(request, "misuse") == 0) {
        session->status = usage_error(tool->command, "%s", text);
    } else if (strcmp(request, "done") == 0) {
        session->is_done = true;
    } else if (strcmp(request, "fail") == 0) {
        session->status = STATUS_FAILURE;
    } else {
        fflush(stdout);
        fprintf(stderr, "%s\n", text);
    }
    return session->log.has_failed || session->answer.has_failed ? "out of memory" : NULL;
}

/* What scripts print is dropped, because stdout is the tool's result. */
static void keep_log(void *context, salvo_log_level level, const char *text) {
    struct session *session = context;
    if (level == SALVO_LOG_WARNING) add_line(&session->log, text);
    if (level != SALVO_LOG_ERROR) return;
    fprintf(stderr, "%s\n", text);
    session->status = STATUS_FAILURE;
}

static void run_in_new_engine(struct session *session) {
    const struct tool *tool = session->tool;
    salvo_engine_def def = salvo_engine_def_default();
    def.seed = tool->seed;
    def.import_mesh = models_import;
    def.log = keep_log;
    def.log_context = session;
    salvo_engine *engine;
    salvo_status status = salvo_engine_create(&def, &engine);
    if (status != SALVO_OK) {
        fprintf(stderr, "salvo: cannot start the engine: %s\n", salvo_status_text(status));
        session->status = STATUS_FAILURE;
        return;
    }
    status = salvo_register_function(engine, "salvoTool", serve, session);
    if (status == SALVO_OK)
        status = salvo_run_string(engine, embedded_text("tools.main"), "tools/main.lua", tool->operands,
                                  tool->operand_count);
    /* A program's end validates the definitions, and would repeat what `check` has said of them. */
    if (status != SALVO_OK && !session->is_done)
        keep_log(session, SALVO_LOG_ERROR, salvo_engine_error(engine));
    salvo_engine_destroy(engine);
}

enum exit_status tool_run(const struct tool *tool) {
    struct session session = {.tool = tool};
    run_in_new_engine(&session);
    free(session.log.bytes);
    free(session.answer.bytes);
    return session.status;
}

bool tool_parse(struct tool *tool, int count, char **arguments, enum exit_status *status) {
    struct operands operands;
    if (!options_parse(tool->command, tool->options, count, arguments, &operands, status)) return false;
    for (size_t index = 0; index < operands.rest_count; index++)
        operands.items[operands.count++] = operands.rest[index];
    tool->operands = (const char *const *)operands.items;
    tool->operand_count = operands.count;
    return true;
}

enum exit_status tool_check_path(const struct tool *tool, const char *path) {
    int reason = system_check_readable(path);
    if (!reason) return STATUS_SUCCESS;
    return usage_error(tool->command, "cannot read '%s': %s", path, strerror(reason));
}
