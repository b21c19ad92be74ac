#include "bench.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

void fail(const char *format, ...) {
    fflush(stdout);
    fputs("bench: ", stderr);
    va_list arguments;
    va_start(arguments, format);
    vfprintf(stderr, format, arguments);
    va_end(arguments);
    fputc('\n', stderr);
    exit(EXIT_FAILURE);
}

void require_ok(const salvo_engine *engine, salvo_status status) {
    if (status != SALVO_OK) fail("%s", engine ? salvo_engine_error(engine) : salvo_status_text(status));
}

void *allocate(size_t count, size_t size) {
    void *block = calloc(count ? count : 1, size);
    if (!block) fail("out of memory");
    return block;
}

static void log_message(void *context, salvo_log_level level, const char *text) {
    (void)context;
    if (level == SALVO_LOG_ERROR) fail("%s", text);
    fprintf(stderr, "%s\n", text);
}

salvo_engine *start_engine(const char *source) {
    return start_engine_from(salvo_engine_def_default(), source);
}

salvo_engine *start_engine_from(salvo_engine_def def, const char *source) {
    def.log = log_message;
    salvo_engine *engine;
    require_ok(NULL, salvo_engine_create(&def, &engine));
    require_ok(engine, salvo_load_string(engine, source, "benchmark.lua"));
    return engine;
}
