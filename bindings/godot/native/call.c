#include "call.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

struct block {
    struct block *next;
    max_align_t bytes[];
};

void *call_allocate(struct call *call, size_t count, size_t size) {
    if (call->problem) return NULL;
    struct block *block = count < SIZE_MAX / 2 / size ? calloc(1, sizeof *block + count * size) : NULL;
    if (!block) {
        call->problem = "out of memory";
        return NULL;
    }
    block->next = call->scratch;
    call->scratch = block;
    return block->bytes;
}

void call_fail(struct call *call, const char *format, ...) {
    va_list values;
    va_start(values, format);
    size_t size = (size_t)vsnprintf(NULL, 0, format, values) + 1;
    va_end(values);
    char *text = call_allocate(call, size, 1);
    if (!text) return;
    va_start(values, format);
    vsnprintf(text, size, format, values);
    va_end(values);
    call->problem = text;
}

const variant *call_next(struct call *call) {
    static const variant null;
    size_t index = call->arguments_taken++;
    return index < call->argument_count ? call->arguments[index] : &null;
}

bool call_is_ready(struct call *call, enum needs needs) {
    if (call->argument_count > call->arguments_taken)
        call_fail(call, "it takes at most %zu arguments, got %zu", call->arguments_taken,
                  call->argument_count);
    if (needs != NEEDS_NOTHING && !call->self->engine) call_fail(call, "there is no engine yet");
    if (needs == NEEDS_WORLD && !call->self->world) call_fail(call, "there is no world yet");
    if (needs == REPLACES_WORLD && call->self->depth > 1)
        call_fail(call, "the world cannot be replaced from inside a callback");
    return !call->problem;
}

bool call_check(struct call *call, salvo_status status) {
    salvo_engine *engine = call->self->engine;
    if (status != SALVO_OK)
        call_fail(call, "%s", engine ? salvo_engine_error(engine) : salvo_status_text(status));
    return status == SALVO_OK;
}

void call_adopt_world(struct call *call, salvo_world *world) {
    if (!world) return;
    if (call->self->world) call_check(call, salvo_world_destroy(call->self->world));
    call->self->world = world;
}

void call_end(struct call *call) {
    while (call->scratch) {
        struct block *next = call->scratch->next;
        free(call->scratch);
        call->scratch = next;
    }
    call->problem = NULL;
}

static bool add_free_handle(struct instance *self) {
    if (self->handle_count == self->handle_capacity) {
        uint32_t capacity = self->handle_capacity * 2 + 64;
        struct handle *handles = realloc(self->handles, capacity * sizeof *handles);
        if (!handles) return false;
        self->handles = handles;
        self->handle_capacity = capacity;
    }
    self->handles[self->handle_count++] = (struct handle){0};
    self->first_free = self->handle_count;
    return true;
}

int64_t handle_add(struct call *call, const struct type *type, void *pointer) {
    struct instance *self = call->self;
    if (!pointer) return 0;
    if (!self->first_free && !add_free_handle(self)) {
        call_fail(call, "out of memory");
        return 0;
    }
    uint32_t place = self->first_free;
    struct handle *handle = &self->handles[place - 1];
    self->first_free = handle->next_free;
    handle->pointer = pointer;
    handle->type = type;
    return (int64_t)((uint64_t)handle->generation << 32 | place);
}

struct handle *handle_find(struct instance *self, const struct type *type, int64_t number) {
    uint32_t place = (uint32_t)number;
    if (place == 0 || place > self->handle_count) return NULL;
    struct handle *handle = &self->handles[place - 1];
    return handle->type == type && handle->generation == (uint64_t)number >> 32 ? handle : NULL;
}

void handle_remove(struct instance *self, struct handle *handle) {
    *handle = (struct handle){.generation = handle->generation + 1, .next_free = self->first_free};
    self->first_free = (uint32_t)(handle - self->handles) + 1;
}
