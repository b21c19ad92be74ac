#include "geometry/import/obj.h"

#include "base/compiler.h"
#include "base/encoding.h"
#include "geometry/import/obj_words.h"
#include "geometry/import/polygon.h"

#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#define MAX_COORDINATE 1e9

struct reader {
    const salvo_allocator *allocator;
    const char *path;
    struct obj *obj;
    struct error *error;
    struct obj_cursor cursor;
    size_t vertices_passed; /* What negative indices count back from. */
    uint32_t material;
    ARRAY(uint32_t) corners;
    ARRAY(char) name;
    struct polygon_scratch scratch;
};

/* ---- Messages ---- */

PRINTF_LIKE(3, 4)
static salvo_status fail(const struct reader *reader, salvo_status status, const char *format, ...) {
    char cause[256];
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(cause, sizeof cause, format, arguments);
    va_end(arguments);
    return error_set(reader->error, status, "%s:%zu: %s", reader->path, reader->cursor.line, cause);
}

struct excerpt {
    char text[48];
};

/* The start of a word, safe to print. Look-alikes, such as a typographic minus, stand out as bytes. */
static struct excerpt excerpt_of(struct obj_word word) {
    struct excerpt excerpt = {{0}};
    size_t length = 0;
    for (; word.start < word.end && length + sizeof "\\xff..." <= sizeof excerpt.text; word.start++) {
        unsigned char byte = (unsigned char)*word.start;
        if (byte >= ' ' && byte <= '~') {
            excerpt.text[length++] = *word.start;
        } else {
            length += (size_t)snprintf(excerpt.text + length, sizeof "\\xff", "\\x%02x", byte);
        }
    }
    if (word.start < word.end) memcpy(excerpt.text + length, "...", sizeof "...");
    return excerpt;
}

static salvo_status fail_at_word(const struct reader *reader, struct obj_word word, const char *cause) {
    struct excerpt excerpt = excerpt_of(word);
    return fail(reader, SALVO_ERROR_FILE, "'%s' %s", excerpt.text, cause);
}

/* ---- Statements ---- */

static salvo_status read_number(const struct reader *reader, struct obj_word word, double *number) {
    if (obj_word_to_number(word, number)) return SALVO_OK;
    if (!memchr(word.start, ',', obj_word_length(word))) return fail_at_word(reader, word, "is not a number");
    return fail_at_word(reader, word,
                        "has a comma: write numbers with a decimal point, and only spaces between them");
}

/* A weight or a colour may follow the coordinates. */
static salvo_status read_vertex(struct reader *reader) {
    struct obj *obj = reader->obj;
    if (obj->vertices.count / 3 == UINT32_MAX) return fail(reader, SALVO_ERROR_LIMIT, "too many vertices");
    size_t count = 0;
    for (struct obj_word word; obj_next_word(&reader->cursor, &word); count++) {
        double number;
        TRY(read_number(reader, word, &number));
        if (count >= 3) continue;
        if (isnan(number)) return fail_at_word(reader, word, "is not a finite coordinate");
        if (fabs(number) > MAX_COORDINATE)
            return fail_at_word(reader, word, "is beyond 1e9, the limit for a coordinate");
        if (!array_push(reader->allocator, &obj->vertices, (float)number))
            return error_out_of_memory(reader->error);
    }
    return count >= 3 ? SALVO_OK
                      : fail(reader, SALVO_ERROR_FILE, "a vertex needs 3 numbers, but this has %zu", count);
}

static salvo_status read_corner(struct reader *reader, struct obj_word word) {
    int64_t index;
    if (!obj_word_to_index(word, &index))
        return fail_at_word(reader, word, "is not a vertex index, such as 7, 7/2, 7//3 or 7/2/3");
    if (index == 0) return fail_at_word(reader, word, "is out of range: vertex indices start at 1");

    size_t available = index > 0 ? reader->obj->vertices.count / 3 : reader->vertices_passed;
    int64_t vertex = index > 0 ? index - 1 : (int64_t)available + index;
    if (vertex < 0 || vertex >= (int64_t)available) {
        struct excerpt excerpt = excerpt_of(word);
        return fail(reader, SALVO_ERROR_FILE, "'%s' is out of range: the file has %zu %s%s", excerpt.text,
                    available, available == 1 ? "vertex" : "vertices", index > 0 ? "" : " before this line");
    }
    if (reader->corners.count == POLYGON_MAX_CORNERS)
        return fail(reader, SALVO_ERROR_LIMIT,
                    "a face may have up to %d corners; export this one as triangles", POLYGON_MAX_CORNERS);
    return array_push(reader->allocator, &reader->corners, (uint32_t)vertex)
               ? SALVO_OK
               : error_out_of_memory(reader->error);
}

static bool add_triangles(struct reader *reader) {
    struct obj *obj = reader->obj;
    size_t count = reader->corners.count - 2;
    if (!array_reserve(reader->allocator, &obj->indices, obj->indices.count + 3 * count) ||
        !array_reserve(reader->allocator, &obj->materials, obj->materials.count + count))
        return false;
    uint32_t *triangles = obj->indices.items + obj->indices.count;
    if (count == 1) {
        memcpy(triangles, reader->corners.items, 3 * sizeof *triangles);
    } else if (!polygon_triangulate(reader->allocator, &reader->scratch, obj->vertices.items,
                                    reader->corners.items, (uint32_t)reader->corners.count, triangles,
                                    &count)) {
        return false;
    }
    obj->indices.count += 3 * count;
    for (size_t i = 0; i < count; i++)
        obj->materials.items[obj->materials.count++] = reader->material;
    return true;
}

static salvo_status read_face(struct reader *reader) {
    reader->corners.count = 0;
    for (struct obj_word word; obj_next_word(&reader->cursor, &word);)
        TRY(read_corner(reader, word));
    if (reader->corners.count < 3)
        return fail(reader, SALVO_ERROR_FILE, "a face needs 3 vertices or more, but this has %zu",
                    reader->corners.count);
    return add_triangles(reader) ? SALVO_OK : error_out_of_memory(reader->error);
}

/* Joins the rest of the statement with single spaces, and ends it with a zero unless it is empty. */
static bool read_name(struct reader *reader) {
    reader->name.count = 0;
    for (struct obj_word word; obj_next_name_word(&reader->cursor, &word);) {
        size_t start = reader->name.count, length = obj_word_length(word);
        if (!array_reserve(reader->allocator, &reader->name, start + length + 1)) return false;
        if (start > 0) reader->name.items[start - 1] = ' ';
        memcpy(reader->name.items + start, word.start, length);
        reader->name.items[start + length] = '\0';
        reader->name.count = start + length + 1;
    }
    return true;
}

static salvo_status read_material(struct reader *reader) {
    struct obj *obj = reader->obj;
    if (!read_name(reader)) return error_out_of_memory(reader->error);
    const char *name = reader->name.items;
    size_t size = reader->name.count;
    /* Blender writes "(null)" for faces that have none. */
    if (size == 0 || strcmp(name, "(null)") == 0) {
        reader->material = OBJ_NO_MATERIAL;
        return SALVO_OK;
    }
    if (obj->names.count >= OBJ_NO_MATERIAL) return fail(reader, SALVO_ERROR_LIMIT, "too many materials");

    /* Scripts compare names with their own UTF-8, but older Windows tools write their code page. */
    bool is_utf8 = encoding_is_utf8(name, size);
    size_t stored = is_utf8 ? size : encoding_from_windows_1252(name, size, NULL);
    if (!array_reserve(reader->allocator, &obj->names, obj->names.count + stored))
        return error_out_of_memory(reader->error);
    if (is_utf8) {
        memcpy(obj->names.items + obj->names.count, name, size);
    } else {
        encoding_from_windows_1252(name, size, obj->names.items + obj->names.count);
    }
    reader->material = (uint32_t)obj->names.count;
    obj->names.count += stored;
    return SALVO_OK;
}

/* Tools add statements of their own, so unknown ones are passed over. But a vertex or a face that has lost a
 * space or gained a line break must not vanish in silence. */
static bool looks_damaged(struct obj_word keyword) {
    if (obj_word_length(keyword) > 1 && strchr("vVfF", *keyword.start)) keyword.start++;
    return strchr("0123456789+-.,;", *keyword.start) != NULL;
}

static salvo_status read_if_vertex(struct reader *reader, struct obj_word keyword) {
    if (obj_word_is(keyword, "v")) return read_vertex(reader);
    if (!looks_damaged(keyword)) return SALVO_OK;
    return fail_at_word(reader, keyword,
                        "is not an OBJ statement: a line starts with a word, such as v or f, and a space");
}

static salvo_status read_if_surface(struct reader *reader, struct obj_word keyword) {
    if (obj_word_is(keyword, "v")) reader->vertices_passed++;
    if (obj_word_is(keyword, "f") || obj_word_is(keyword, "fo")) return read_face(reader);
    if (obj_word_is(keyword, "usemtl")) return read_material(reader);
    if (obj_word_is(keyword, "surf"))
        return fail_at_word(reader, keyword, "is a free-form surface; export it as polygons");
    return SALVO_OK;
}

/* ---- The file ---- */

static salvo_status read_statements(struct reader *reader, const char *text, size_t length,
                                    salvo_status (*read)(struct reader *, struct obj_word)) {
    reader->cursor = (struct obj_cursor){text, text + length, 1};
    do {
        struct obj_word keyword;
        if (obj_next_word(&reader->cursor, &keyword)) TRY(read(reader, keyword));
    } while (obj_next_statement(&reader->cursor));
    return SALVO_OK;
}

static salvo_status read_text(struct reader *reader, const char *text, size_t length) {
    /* Padding from an archive or a C string, or the DOS end-of-file mark. */
    while (length > 0 && (text[length - 1] == '\0' || text[length - 1] == '\x1a'))
        length--;
    if (length == 0) return fail(reader, SALVO_ERROR_FILE, "no faces: the file is empty");
    const char *zero = memchr(text, '\0', length);
    if (zero) {
        reader->cursor.line = obj_line_of(text, zero);
        return fail(
            reader, SALVO_ERROR_FILE,
            "this is a binary file, not Wavefront OBJ text (in UTF-8, or UTF-16 with a byte order mark)");
    }

    /* Vertices first, since a face may name one that comes after it. */
    TRY(read_statements(reader, text, length, read_if_vertex));
    TRY(read_statements(reader, text, length, read_if_surface));
    if (reader->obj->indices.count > 0) return SALVO_OK;
    return fail(reader, SALVO_ERROR_FILE,
                "no faces: a Wavefront OBJ mesh needs 'f' lines that enclose an area");
}

static salvo_status read_utf16(struct reader *reader, const char *text, size_t length) {
    size_t size = encoding_from_utf16(text, length, NULL);
    char *utf8 = memory_new(reader->allocator, size, 1);
    if (!utf8) return error_out_of_memory(reader->error);
    salvo_status status = read_text(reader, utf8, encoding_from_utf16(text, length, utf8));
    memory_free(reader->allocator, utf8, size, 1);
    return status;
}

salvo_status obj_parse(const salvo_allocator *allocator, const char *text, size_t length, const char *path,
                       struct obj *obj, struct error *error) {
    memset(obj, 0, sizeof *obj);
    struct reader reader = {.allocator = allocator,
                            .path = path,
                            .obj = obj,
                            .error = error,
                            .cursor.line = 1,
                            .material = OBJ_NO_MATERIAL};
    salvo_status status = encoding_has_utf16_mark(text, length) ? read_utf16(&reader, text, length)
                                                                : read_text(&reader, text, length);
    array_free(allocator, &reader.corners);
    array_free(allocator, &reader.name);
    polygon_scratch_free(allocator, &reader.scratch);
    if (status != SALVO_OK) obj_free(allocator, obj);
    return status;
}

void obj_free(const salvo_allocator *allocator, struct obj *obj) {
    array_free(allocator, &obj->vertices);
    array_free(allocator, &obj->indices);
    array_free(allocator, &obj->materials);
    array_free(allocator, &obj->names);
}
