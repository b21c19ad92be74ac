#include "base/archive.h"

#include "base/compiler.h"
#include "base/random.h"

#include <inttypes.h>
#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

void archive_free(struct archive *archive) {
    array_free(archive->allocator, &archive->written);
    array_free(archive->allocator, &archive->objects);
    array_free(archive->allocator, &archive->lines);
}

bool archive_try(struct archive *archive, salvo_status status) {
    if (archive_is_ok(archive)) archive->status = status;
    return archive_is_ok(archive);
}

bool archive_require(struct archive *archive, bool condition, const char *what) {
    if (!condition && archive_is_ok(archive))
        archive->status = error_set(archive->error, SALVO_ERROR_FILE, "the save is damaged: %s", what);
    return archive_is_ok(archive);
}

bool archive_require_memory(struct archive *archive, bool was_allocated) {
    if (!was_allocated && archive_is_ok(archive)) archive->status = error_out_of_memory(archive->error);
    return archive_is_ok(archive);
}

static bool require_in_range(struct archive *archive, const char *field, bool is_in_range) {
    if (!is_in_range && archive_is_ok(archive))
        archive->status =
            error_set(archive->error, SALVO_ERROR_FILE, "the save is damaged: %s is out of range", field);
    return archive_is_ok(archive);
}

/* ---- Bytes ---- */

static void put(struct archive *archive, const void *bytes, size_t length) {
    if (length == 0 || !archive_require_memory(archive, array_reserve(archive->allocator, &archive->written,
                                                                      archive->written.count + length)))
        return;
    memcpy(archive->written.items + archive->written.count, bytes, length);
    archive->written.count += length;
}

/* NULL if there are not that many. */
static const uint8_t *take(struct archive *archive, size_t length) {
    if (!archive_require(archive, length <= (size_t)(archive->end - archive->next),
                         "it ends in the middle of a value"))
        return NULL;
    archive->next += length;
    return archive->next - length;
}

/* Seven bits a byte, lowest first, with the top bit set on all but the last. */
static uint64_t move_varint(struct archive *archive, uint64_t value) {
    if (!archive_reads(archive)) {
        uint8_t bytes[10];
        size_t length = 0;
        for (uint64_t rest = value; length == 0 || rest; rest >>= 7)
            bytes[length++] = (uint8_t)((rest & 127) | (rest > 127 ? 128 : 0));
        put(archive, bytes, length);
        return value;
    }
    value = 0;
    for (unsigned shift = 0; archive_require(archive, shift < 64, "an integer is too long"); shift += 7) {
        const uint8_t *byte = take(archive, 1);
        if (!byte) break;
        value |= (uint64_t)(*byte & 127) << shift;
        if (*byte < 128) return value;
    }
    return 0;
}

static uint64_t bits_of(double value) {
    uint64_t bits;
    memcpy(&bits, &value, sizeof bits);
    return bits;
}

/* A count, and that many of its bytes from the most significant down. The rest are zero, as most are in round
 * numbers and in those that were floats. */
static double move_double(struct archive *archive, double value) {
    uint64_t bits = 0;
    if (!archive_reads(archive)) {
        uint8_t bytes[9] = {0};
        for (bits = bits_of(value); bits; bits <<= 8)
            bytes[++bytes[0]] = (uint8_t)(bits >> 56);
        put(archive, bytes, 1U + bytes[0]);
        return value;
    }
    size_t length = move_varint(archive, 0);
    const uint8_t *bytes =
        archive_require(archive, length <= 8, "a number is too long") ? take(archive, length) : NULL;
    for (size_t i = 0; bytes && i < length; i++)
        bits |= (uint64_t)bytes[i] << (56 - 8 * i);
    memcpy(&value, &bits, sizeof value);
    return value;
}

/* ---- Hashing and listing ---- */

uint64_t archive_hash_bytes(const void *bytes, size_t length) {
    uint64_t hash = 0xcbf29ce484222325U; /* FNV-1a. */
    for (size_t i = 0; i < length; i++)
        hash = (hash ^ ((const uint8_t *)bytes)[i]) * 0x100000001b3U;
    return hash;
}

static void mix(struct archive *archive, uint64_t bits) {
    uint64_t *hash = archive->objects.count > 0 ? &archive->objects.items[archive->objects.count - 1].hash
                                                : &archive->hash;
    *hash = random_mix(*hash + RANDOM_INCREMENT) ^ bits;
}

/* A NaN's sign differs between processors. */
static void mix_number(struct archive *archive, double value) {
    mix(archive, isnan(value) ? 1 : bits_of(value + 0.0));
}

static bool is_listing(const struct archive *archive) {
    return archive->listed_object && archive->listed_object == archive->objects.count;
}

PRINTF_LIKE(3, 4) static void list(struct archive *archive, const char *field, const char *format, ...) {
    struct archive_line line = {.field = field};
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(line.value, sizeof line.value, format, arguments);
    va_end(arguments);
    archive_require_memory(archive, array_push(archive->allocator, &archive->lines, line));
}

void archive_spell_number(char text[32], double value) {
    (void)snprintf(text, 32, "nan");
    for (int digits = 15; !isnan(value) && digits <= 17; digits++) {
        (void)snprintf(text, 32, "%.*g", digits, value + 0.0);
        if (strtod(text, NULL) == value) break;
    }
    char *comma = strchr(text, ',');
    if (comma) *comma = '.';
}

static void move_numbers(struct archive *archive, const char *field, double *values, size_t count) {
    for (size_t i = 0; i < count; i++) {
        if (archive_stores(archive))
            values[i] = move_double(archive, values[i]);
        else
            mix_number(archive, values[i]);
    }
    if (!is_listing(archive)) return;
    char texts[4][32];
    for (size_t i = 0; i < count; i++)
        archive_spell_number(texts[i], values[i]);
    if (count == 1)
        list(archive, field, "%s", texts[0]);
    else
        list(archive, field, "(%s, %s, %s%s%s)", texts[0], texts[1], texts[2], count == 4 ? ", " : "",
             count == 4 ? texts[3] : "");
}

void archive_begin_object(struct archive *archive, const char *kind, uint64_t id, const char *name) {
    if (archive->mode != ARCHIVE_LIST) return;
    archive_require_memory(archive, array_push(archive->allocator, &archive->objects,
                                               (struct archive_object){kind, name, id, 0}));
}

/* ---- Fields ---- */

static uint64_t move_integer(struct archive *archive, const char *field, uint64_t value, uint64_t most) {
    if (!archive_stores(archive)) {
        mix(archive, value);
        return value;
    }
    value = move_varint(archive, value);
    return !archive_reads(archive) || require_in_range(archive, field, value <= most) ? value : 0;
}

uint64_t archive_integer(struct archive *archive, const char *field, uint64_t value, uint64_t most) {
    if (is_listing(archive)) list(archive, field, "%" PRIu64, value);
    return move_integer(archive, field, value, most);
}

bool archive_flag(struct archive *archive, const char *field, bool value) {
    if (is_listing(archive)) list(archive, field, "%s", value ? "true" : "false");
    return move_integer(archive, field, value, 1);
}

bool archive_claim(struct archive *archive, const char *field, size_t count, size_t item_size) {
    if (!archive_reads(archive) || !archive_is_ok(archive) || item_size == 0) return archive_is_ok(archive);
    if (count > archive->memory_left / item_size)
        archive->status =
            error_set(archive->error, SALVO_ERROR_LIMIT,
                      "the save needs more memory than max_script_bytes allows, for its %s", field);
    else
        archive->memory_left -= count * item_size;
    return archive_is_ok(archive);
}

size_t archive_count(struct archive *archive, const char *field, size_t count, size_t item_size) {
    if (!archive_reads(archive)) return archive_integer(archive, field, count, SIZE_MAX);
    count = archive_integer(archive, field, 0, (size_t)(archive->end - archive->next));
    return archive_claim(archive, field, count, item_size) ? count : 0;
}

double archive_any_number(struct archive *archive, const char *field, double value) {
    move_numbers(archive, field, &value, 1);
    return value;
}

double archive_number(struct archive *archive, const char *field, double value, double low, double high) {
    move_numbers(archive, field, &value, 1);
    if (!archive_reads(archive) || require_in_range(archive, field, value >= low && value <= high))
        return value;
    return low > 0 ? low : high < 0 ? high : 0;
}

salvo_vec3 archive_vector(struct archive *archive, const char *field, salvo_vec3 value, double most) {
    double xyz[] = {value.x, value.y, value.z};
    move_numbers(archive, field, xyz, 3);
    bool is_in_range = fabs(xyz[0]) <= most && fabs(xyz[1]) <= most && fabs(xyz[2]) <= most;
    if (archive_reads(archive) && !require_in_range(archive, field, is_in_range))
        return (salvo_vec3){0, 0, 0};
    return (salvo_vec3){xyz[0], xyz[1], xyz[2]};
}

salvo_quat archive_rotation(struct archive *archive, const char *field, salvo_quat value) {
    double q[] = {value.x, value.y, value.z, value.w};
    move_numbers(archive, field, q, 4);
    double size = q[0] * q[0] + q[1] * q[1] + q[2] * q[2] + q[3] * q[3];
    if (archive_reads(archive) && !require_in_range(archive, field, size == 0 || fabs(size - 1) < 1e-3))
        return (salvo_quat){0, 0, 0, 1};
    return (salvo_quat){q[0], q[1], q[2], q[3]};
}

const char *archive_bytes(struct archive *archive, const char *field, const char *bytes, size_t *length) {
    if (!archive_stores(archive)) {
        mix(archive, archive_hash_bytes(bytes, *length));
        if (is_listing(archive))
            list(archive, field, "\"%.*s\"", (int)(*length < 100 ? *length : 100), bytes);
        return bytes;
    }
    *length = archive_count(archive, field, *length, 1);
    if (!archive_reads(archive)) {
        put(archive, bytes, *length);
        return bytes;
    }
    bytes = (const char *)take(archive, *length);
    if (!bytes) *length = 0;
    return bytes ? bytes : "";
}

/* With its terminator, so that none is empty and what is read can be used where it lies. */
static const char *move_text(struct archive *archive, const char *field, const char *text) {
    size_t size = text ? strlen(text) + 1 : 0;
    if (!text && is_listing(archive)) {
        list(archive, field, "nil");
        mix(archive, archive_hash_bytes(NULL, 0));
        return NULL;
    }
    text = archive_bytes(archive, field, text ? text : "", &size);
    return size > 0 && require_in_range(archive, field, text[size - 1] == '\0') ? text : NULL;
}

name_id archive_name(struct archive *archive, const char *field, name_id name) {
    const char *text =
        move_text(archive, field, archive_reads(archive) ? NULL : names_text(archive->names, name));
    if (archive_reads(archive))
        archive_require_memory(archive, names_intern(archive->allocator, archive->names, text, &name));
    return name;
}

const char *archive_text(struct archive *archive, const char *field, const char *text) {
    if (archive_reads(archive)) return names_text(archive->names, archive_name(archive, field, 0));
    move_text(archive, field, text);
    return text;
}
