#include "cli/profile.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

struct profile_row {
    uint64_t key;
    char *definition, *callback; /* NULL in an empty row. */
    uint64_t calls;
    double seconds; /* Without the callbacks that it set off. */
};

/* FNV-1a. */
static uint64_t key_of(const salvo_callback_info *info) {
    const char *texts[] = {info->kind, info->definition, info->component, info->callback};
    uint64_t key = 0xcbf29ce484222325U;
    for (size_t i = 0; i < sizeof texts / sizeof *texts; i++) {
        const char *text = texts[i] ? texts[i] : "";
        do
            key = (key ^ (unsigned char)*text) * 0x100000001b3U;
        while (*text++);
    }
    return key;
}

static struct profile_row *place_of(const struct profile *profile, uint64_t key) {
    size_t index = (size_t)(key >> 16) % profile->capacity;
    while (profile->rows[index].calls > 0 && profile->rows[index].key != key)
        index = (index + 1) % profile->capacity;
    return &profile->rows[index];
}

static bool make_room(struct profile *profile) {
    if (2 * profile->row_count < profile->capacity) return true;
    struct profile_row *old = profile->rows;
    size_t old_capacity = profile->capacity, capacity = old_capacity ? 2 * old_capacity : 64;
    struct profile_row *rows = calloc(capacity, sizeof *rows);
    if (!rows) return false;
    profile->rows = rows;
    profile->capacity = capacity;
    for (size_t i = 0; i < old_capacity; i++)
        if (old[i].calls > 0) *place_of(profile, old[i].key) = old[i];
    free(old);
    return true;
}

static char *joined(const char *first, const char *separator, const char *second) {
    if (!first || !second) return strdup(first ? first : second);
    size_t size = strlen(first) + strlen(separator) + strlen(second) + 1;
    char *text = malloc(size);
    if (text) snprintf(text, size, "%s%s%s", first, separator, second);
    return text;
}

static void add_call(struct profile *profile, const salvo_callback_info *info, double seconds) {
    if (!make_room(profile)) return;
    uint64_t key = key_of(info);
    struct profile_row *row = place_of(profile, key);
    if (row->calls == 0) {
        *row = (struct profile_row){key, joined(info->kind, " ", info->definition),
                                    joined(info->component, ":", info->callback), 0, 0};
        profile->row_count++;
    }
    row->calls++;
    row->seconds += seconds;
}

void profile_observe(struct profile *profile, const salvo_callback_info *info, double now) {
    if (!info->has_returned) {
        profile->calls[profile->depth].start = now;
        profile->calls[profile->depth++].inner_seconds = 0;
        return;
    }
    double seconds = now - profile->calls[--profile->depth].start;
    add_call(profile, info, seconds - profile->calls[profile->depth].inner_seconds);
    if (profile->depth > 0) profile->calls[profile->depth - 1].inner_seconds += seconds;
}

static int slowest_first(const void *first, const void *second) {
    const struct profile_row *a = first, *b = second;
    return (a->seconds < b->seconds) - (a->seconds > b->seconds);
}

void profile_finish(struct profile *profile, FILE *stream) {
    double total = 0;
    size_t count = 0;
    int width = (int)strlen("definition");
    for (size_t i = 0; i < profile->capacity; i++) {
        struct profile_row row = profile->rows[i];
        if (row.calls == 0) continue;
        profile->rows[count++] = row;
        total += row.seconds;
        if (row.definition && (int)strlen(row.definition) > width) width = (int)strlen(row.definition);
    }
    if (count == 0) {
        fputs("No Lua callback ran.\n", stream);
    } else {
        qsort(profile->rows, count, sizeof *profile->rows, slowest_first);
        fprintf(stream, "%10s %6s %10s %9s  %-*s  callback\n", "ms", "share", "calls", "us/call", width,
                "definition");
    }
    for (size_t i = 0; i < count; i++) {
        const struct profile_row *row = &profile->rows[i];
        fprintf(stream, "%10.3f %5.1f%% %10" PRIu64 " %9.2f  %-*s  %s\n", row->seconds * 1e3,
                total > 0 ? 100 * row->seconds / total : 0, row->calls,
                row->seconds * 1e6 / (double)row->calls, width, row->definition ? row->definition : "?",
                row->callback ? row->callback : "?");
        free(row->definition);
        free(row->callback);
    }
    free(profile->rows);
    *profile = (struct profile){0};
}
