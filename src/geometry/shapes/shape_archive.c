/* A shape is its type's name, a flag for whether it is known, and then:
 *
 *   known     its hash, and its count of triangles or parts
 *   convex    the dimensions that its type lists
 *   hull      its points as given
 *   heightfield  see heightfield_archive.c
 *   mesh      its distinct vertices as little-endian floats; three indices a triangle, each counted back from
 *             the first vertex not yet used; and runs of triangles that share a material
 *   compound  its parts as given: a pose, a name, a material, the number of its shape in order of first use,
 *             and that shape if this is the first use. Format 1 has the flat parts, and no materials
 */
#include "geometry/shapes/shape_archive.h"

#include "base/little_endian.h"
#include "base/pointer_map.h"
#include "base/random.h"
#include "geometry/shapes/compound.h"
#include "geometry/shapes/convex.h"
#include "geometry/shapes/heightfield_archive.h"
#include "geometry/shapes/mesh.h"
#include "geometry/shapes/polyhedron.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

/* Flattening adds up the positions of nested parts, so they can pass MAX_MAGNITUDE. */
#define MAX_PART_OFFSET 1e15

enum {
    VERTEX_BYTES = 3 * sizeof(float)
};

static size_t size_of(const salvo_shape *shape) {
    return shape->kind == SHAPE_COMPOUND ? shape->as.compound->parts.count : shape->triangle_count;
}

/* Corners and triangles are numbered as in the mesh's source. */
static const float *corner_of(const struct mesh *mesh, size_t corner) {
    return mesh_corner(mesh, mesh->places[corner / 3], corner % 3);
}

static name_id material_of(const struct mesh *mesh, size_t triangle) {
    return mesh->materials ? mesh->materials[mesh->places[triangle]] : 0;
}

/* ---- What is hashed, written and read alike ---- */

static void move_dimensions(struct archive *archive, const struct shape_type *type, salvo_shape_part *part) {
    for (const enum dimension *dimension = type->dimensions; *dimension; dimension++) {
        switch (*dimension) {
        case DIMENSION_RADIUS:
            part->radius = archive_number(archive, "a radius", part->radius, 0, MAX_MAGNITUDE);
            break;
        case DIMENSION_A: part->a = archive_vector(archive, "a shape's end", part->a, MAX_MAGNITUDE); break;
        case DIMENSION_B: part->b = archive_vector(archive, "a shape's end", part->b, MAX_MAGNITUDE); break;
        case DIMENSION_SIZE: part->size = archive_vector(archive, "a size", part->size, MAX_MAGNITUDE); break;
        case DIMENSION_NORMAL:
            part->normal = archive_vector(archive, "a normal", part->normal, MAX_MAGNITUDE);
            break;
        case DIMENSION_NONE: break;
        }
    }
}

static struct compound_part move_placement(struct archive *archive, struct compound_part part) {
    part.pose.position = archive_vector(archive, "a part's position", part.pose.position, MAX_PART_OFFSET);
    part.pose.rotation = archive_rotation(archive, "a part's rotation", part.pose.rotation);
    part.name = archive_name(archive, "a part's name", part.name);
    return part;
}

static void put_type(struct archive *archive, const salvo_shape *shape) {
    size_t length = strlen(shape->type->name);
    archive_bytes(archive, "type", shape->type->name, &length);
}

/* For any shape but a mesh or a compound. */
static void put_description(struct archive *archive, const salvo_shape *shape) {
    if (shape->kind == SHAPE_HEIGHTFIELD) {
        heightfield_put(archive, shape->as.heightfield);
    } else if (shape->kind == SHAPE_HULL) {
        const struct polyhedron *solid = shape->as.polyhedron;
        archive_count(archive, "points", solid->points.count, 0);
        for (size_t i = 0; i < solid->points.count; i++)
            archive_vector(archive, "a hull's point", solid->points.items[i], MAX_MAGNITUDE);
    } else {
        salvo_shape_part description = {0};
        shape_describe(shape, &description);
        move_dimensions(archive, shape->type, &description);
    }
}

static void put_materials(struct archive *archive, const struct mesh *mesh) {
    for (size_t first = 0, end = 0; first < mesh->triangle_count; first = end) {
        while (end < mesh->triangle_count && material_of(mesh, end) == material_of(mesh, first))
            end++;
        archive_name(archive, "material", material_of(mesh, first));
        archive_integer(archive, "run", end - first - 1, SIZE_MAX);
    }
}

/* ---- Hashing ---- */

/* Saves hold these hashes, so what goes into one must never change. */
uint64_t shape_hash(const salvo_shape *shape, const struct names *names) {
    if (shape->hash) return shape->hash;
    struct archive archive = {.mode = ARCHIVE_HASH, .names = (struct names *)names};
    put_type(&archive, shape);
    if (shape->kind == SHAPE_MESH) {
        for (size_t corner = 0; corner < 3 * size_of(shape); corner++)
            archive_vector(&archive, "corner", vec_from_floats(corner_of(shape->as.mesh, corner)), INFINITY);
        put_materials(&archive, shape->as.mesh);
    } else if (shape->kind == SHAPE_COMPOUND) {
        for (size_t i = 0; i < size_of(shape); i++) {
            struct compound_part part = move_placement(&archive, shape->as.compound->parts.items[i]);
            archive_integer(&archive, "shape", shape_hash(part.shape, names), UINT64_MAX);
            if (part.material) archive_name(&archive, "material", part.material);
        }
    } else {
        put_description(&archive, shape);
    }
    archive_integer(&archive, "size", size_of(shape), SIZE_MAX);
    /* Like its count of references, this is not part of what is constant about a shape. */
    return ((salvo_shape *)shape)->hash = archive.hash ? archive.hash : 1;
}

static const salvo_shape *find_known(struct known_shapes known, const struct names *names, uint64_t hash,
                                     bool has_triangles) {
    for (size_t i = 0; i < known.count; i++) {
        const salvo_shape *shape = known.items[i];
        if (shape_hash(shape, names) == hash) return shape;
        for (size_t j = 0; has_triangles && shape->kind == SHAPE_COMPOUND && j < size_of(shape); j++) {
            const salvo_shape *part = shape->as.compound->parts.items[j].shape;
            if (shape_hash(part, names) == hash) return part;
        }
    }
    return NULL;
}

/* ---- Writing ---- */

/* Gives numbers to keys of one size, in order of first use. */
struct numbering {
    size_t key_size, most, count;
    char *keys;
    uint32_t *buckets; /* Twice `most`, each a key's number plus one, or 0. */
};

/* Call numbering_free whether or not it succeeds. */
static bool numbering_start(struct archive *archive, struct numbering *numbering, size_t key_size,
                            size_t most) {
    *numbering = (struct numbering){key_size, most, 0, memory_new(archive->allocator, most, key_size),
                                    memory_new(archive->allocator, 2 * most, sizeof(uint32_t))};
    return archive_require_memory(archive, numbering->keys && numbering->buckets) && numbering->keys &&
           numbering->buckets;
}

static void numbering_free(const struct archive *archive, struct numbering *numbering) {
    memory_free(archive->allocator, numbering->keys, numbering->most, numbering->key_size);
    memory_free(archive->allocator, numbering->buckets, 2 * numbering->most, sizeof(uint32_t));
}

static size_t number_of(struct numbering *numbering, const void *key) {
    size_t size = numbering->key_size, bucket_count = 2 * numbering->most;
    size_t at = random_mix(archive_hash_bytes(key, size)) % bucket_count;
    for (; numbering->buckets[at]; at = (at + 1) % bucket_count) {
        size_t number = numbering->buckets[at] - 1;
        if (memcmp(numbering->keys + number * size, key, size) == 0) return number;
    }
    memcpy(numbering->keys + numbering->count * size, key, size);
    numbering->buckets[at] = (uint32_t)++numbering->count;
    return numbering->count - 1;
}

static size_t number_vertex(struct numbering *vertices, const float *vertex) {
    uint8_t bytes[VERTEX_BYTES];
    encode_floats(vertex, bytes, 3);
    return number_of(vertices, bytes);
}

static void write_mesh(struct archive *archive, const struct mesh *mesh) {
    size_t corner_count = 3 * mesh->triangle_count;
    struct numbering vertices;
    if (numbering_start(archive, &vertices, VERTEX_BYTES, corner_count)) {
        for (size_t corner = 0; corner < corner_count; corner++)
            number_vertex(&vertices, corner_of(mesh, corner));
        size_t length = vertices.count * VERTEX_BYTES;
        archive_bytes(archive, "vertices", vertices.keys, &length);
        archive_count(archive, "triangles", mesh->triangle_count, 0);
        for (size_t corner = 0, used = 0; corner < corner_count; corner++) {
            size_t number = number_vertex(&vertices, corner_of(mesh, corner));
            archive_integer(archive, "index", used - number, SIZE_MAX);
            used += number == used;
        }
        put_materials(archive, mesh);
    }
    numbering_free(archive, &vertices);
}

/* The shapes of parts are numbered across nested compounds, so that what they share is stored once. */
struct writer {
    struct archive *archive;
    struct known_shapes known;
    struct pointer_map numbers; /* From 1. */
};

static void write_shape(struct writer *writer, const salvo_shape *shape);

static void write_compound(struct writer *writer, const struct compound *compound) {
    struct archive *archive = writer->archive;
    archive_count(archive, "parts", compound->given.count, 0);
    for (size_t i = 0; i < compound->given.count; i++) {
        struct compound_part part = move_placement(archive, compound->given.items[i]);
        archive_name(archive, "a part's material", part.material);
        uint32_t *number = pointer_map_place(archive->allocator, &writer->numbers, part.shape);
        if (!archive_require_memory(archive, number != NULL) || !number) return;
        bool is_new = *number == 0;
        if (is_new) *number = (uint32_t)writer->numbers.count;
        archive_integer(archive, "shape", *number - 1, SIZE_MAX);
        if (is_new) write_shape(writer, part.shape);
    }
}

static void write_shape(struct writer *writer, const salvo_shape *shape) {
    struct archive *archive = writer->archive;
    if (!archive_is_ok(archive)) return;
    uint64_t hash = writer->known.count > 0 ? shape_hash(shape, archive->names) : 0;
    put_type(archive, shape);
    if (archive_flag(archive, "known",
                     find_known(writer->known, archive->names, hash, shape->triangle_count > 0))) {
        archive_integer(archive, "hash", hash, UINT64_MAX);
        archive_integer(archive, "size", size_of(shape), SIZE_MAX);
    } else if (shape->kind == SHAPE_MESH) {
        write_mesh(archive, shape->as.mesh);
    } else if (shape->kind == SHAPE_COMPOUND) {
        write_compound(writer, shape->as.compound);
    } else {
        put_description(archive, shape);
    }
}

void shape_write(struct archive *archive, const salvo_shape *shape, struct known_shapes known) {
    if (!archive_stores(archive)) {
        archive_integer(archive, "shape", shape_hash(shape, archive->names), UINT64_MAX);
        return;
    }
    struct writer writer = {.archive = archive, .known = known};
    write_shape(&writer, shape);
    pointer_map_free(archive->allocator, &writer.numbers);
}

/* ---- Reading ---- */

/* What a tree takes depends on where its triangles lie, several times over, so no count can say. Shapes are
 * therefore made through an allocator that charges each block to the archive. */
struct reader {
    struct archive *archive;
    struct known_shapes known;
    struct shape_maker maker;
    bool is_over_limit;
    ARRAY(salvo_shape *) shapes; /* Of parts, by number. NULL while one is being read. */
};

static void *resize_within_limit(void *context, void *block, size_t old_size, size_t new_size) {
    struct reader *reader = context;
    struct archive *archive = reader->archive;
    if (new_size > old_size && new_size - old_size > archive->memory_left) {
        reader->is_over_limit = true;
        return NULL;
    }
    void *resized = archive->allocator->resize(archive->allocator->context, block, old_size, new_size);
    if (resized || new_size == 0) archive->memory_left = archive->memory_left + old_size - new_size;
    return resized;
}

/* The reader's allocator ends with the reading. A compound may have made flat copies of its parts with it. */
static void adopt(salvo_shape *shape, const struct reader *reader) {
    if (shape->allocator.context != reader) return;
    shape->allocator = *reader->archive->allocator;
    for (size_t i = 0; shape->kind == SHAPE_COMPOUND && i < shape->as.compound->given.count; i++)
        adopt(shape->as.compound->given.items[i].shape, reader);
}

/* Takes the result of a function that makes a shape. */
static salvo_shape *finish(struct reader *reader, salvo_status status, salvo_shape *const *made) {
    struct archive *archive = reader->archive;
    if (status == SALVO_OK) {
        adopt(*made, reader);
        return *made;
    }
    if (reader->is_over_limit) {
        status = error_set(archive->error, SALVO_ERROR_LIMIT,
                           "the save needs more memory than max_script_bytes allows, for its shapes");
    } else if (status != SALVO_ERROR_MEMORY) {
        char reason[256];
        (void)snprintf(reason, sizeof reason, "%.255s", archive->error->message);
        archive_require(archive, false, reason);
    }
    archive_try(archive, status);
    return NULL;
}

struct type_name {
    const char *text;
    size_t length;
};

static bool is_named(struct type_name name, const char *text) {
    return name.length == strlen(text) && memcmp(name.text, text, name.length) == 0;
}

static int shown_length(struct type_name name) {
    return name.length < 40 ? (int)name.length : 40;
}

static salvo_shape *read_known(struct reader *reader, struct type_name name) {
    struct archive *archive = reader->archive;
    uint64_t hash = archive_integer(archive, "a shape's hash", 0, UINT64_MAX);
    uint64_t size = archive_integer(archive, "a shape's size", 0, UINT32_MAX);
    if (!archive_is_ok(archive)) return NULL;
    bool has_triangles = is_named(name, "mesh") || is_named(name, "heightfield");
    const salvo_shape *shape = find_known(reader->known, archive->names, hash, has_triangles);
    if (shape)
        return archive_require(archive, is_named(name, shape->type->name), "a shape has another's hash")
                   ? shape_retain(shape)
                   : NULL;
    char detail[48] = "";
    if (size > 0)
        (void)snprintf(detail, sizeof detail, " of %" PRIu64 " %s%s", size,
                       has_triangles ? "triangle" : "part", size == 1 ? "" : "s");
    archive_try(archive, error_set(archive->error, SALVO_ERROR_FILE,
                                   "the save refers to a %.*s%s (hash %016" PRIx64
                                   ") that is not among the shapes given",
                                   shown_length(name), name.text, detail, hash));
    return NULL;
}

static salvo_shape *read_convex(struct reader *reader, struct type_name name) {
    struct archive *archive = reader->archive;
    const struct shape_type *type = convex_type_at(0);
    for (size_t i = 1; type && !is_named(name, type->name); i++)
        type = convex_type_at(i);
    if (!type) {
        archive_try(archive, error_set(archive->error, SALVO_ERROR_FILE,
                                       "the save has a type of shape, \"%.*s\", that this release lacks",
                                       shown_length(name), name.text));
        return NULL;
    }
    salvo_shape_part description = {.type = type->public_type};
    move_dimensions(archive, type, &description);
    if (!archive_is_ok(archive)) return NULL;
    salvo_shape *shape = NULL;
    return finish(reader, shape_convex_as_described(&reader->maker, &description, &shape), &shape);
}

static void read_indices(struct archive *archive, uint32_t *indices, size_t count) {
    for (size_t i = 0, used = 0; i < count && archive_is_ok(archive); i++) {
        size_t back = archive_integer(archive, "a mesh's index", 0, used);
        indices[i] = (uint32_t)(used - back);
        used += back == 0;
    }
}

/* Returns whether any triangle has one. */
static bool read_materials(struct archive *archive, name_id *materials, size_t count) {
    bool has_any = false;
    for (size_t i = 0; i < count && archive_is_ok(archive);) {
        name_id material = archive_name(archive, "a mesh's material", 0);
        has_any |= material != 0;
        for (size_t run = 1 + archive_integer(archive, "a run of one material", 0, count - i - 1); run > 0;
             run--)
            materials[i++] = material;
    }
    return has_any;
}

static salvo_shape *read_mesh(struct reader *reader) {
    struct archive *archive = reader->archive;
    size_t length = 0;
    const char *bytes = archive_bytes(archive, "vertices", NULL, &length);
    size_t count = archive_count(archive, "triangles", 0, 3 * sizeof(uint32_t) + sizeof(name_id));
    if (!archive_require(archive, length % VERTEX_BYTES == 0, "a mesh has part of a vertex")) return NULL;
    float *vertices = memory_new(archive->allocator, length, 1);
    uint32_t *indices = memory_new(archive->allocator, count, 3 * sizeof *indices);
    name_id *materials = memory_new(archive->allocator, count, sizeof *materials);
    salvo_shape *shape = NULL;
    if (vertices && indices && materials) {
        decode_floats((const uint8_t *)bytes, vertices, length / sizeof *vertices);
        read_indices(archive, indices, 3 * count);
        struct mesh_source source = {vertices, length / VERTEX_BYTES, indices, count,
                                     read_materials(archive, materials, count) ? materials : NULL};
        if (archive_is_ok(archive))
            shape = finish(reader, shape_mesh_from_source(&reader->maker, &source, &shape), &shape);
    } else {
        archive_require_memory(archive, false);
    }
    memory_free(archive->allocator, vertices, length, 1);
    memory_free(archive->allocator, indices, count, 3 * sizeof *indices);
    memory_free(archive->allocator, materials, count, sizeof *materials);
    return shape;
}

static salvo_shape *read_hull(struct reader *reader) {
    struct archive *archive = reader->archive;
    size_t count = archive_count(archive, "points", 0, sizeof(vector));
    vector *points = memory_new(archive->allocator, count, sizeof *points);
    salvo_shape *shape = NULL;
    if (archive_require_memory(archive, points != NULL) && points) {
        for (size_t i = 0; i < count; i++)
            points[i] = archive_vector(archive, "a hull's point", vec_zero(), MAX_MAGNITUDE);
        if (archive_is_ok(archive))
            shape = finish(reader, shape_hull(&reader->maker, points, count, &shape), &shape);
    }
    memory_free(archive->allocator, points, count, sizeof *points);
    return shape;
}

static salvo_shape *read_heightfield(struct reader *reader) {
    salvo_shape *shape = NULL;
    salvo_status status = heightfield_read(reader->archive, &reader->maker, &shape);
    return archive_is_ok(reader->archive) ? finish(reader, status, &shape) : NULL;
}

static salvo_shape *read_shape(struct reader *reader, int depth);

/* The reader keeps the reference. */
static salvo_shape *read_part_shape(struct reader *reader, int depth) {
    struct archive *archive = reader->archive;
    size_t number = archive_integer(archive, "a part's shape", 0, reader->shapes.count);
    if (number >= reader->shapes.count) {
        number = reader->shapes.count;
        if (!array_push(reader->maker.allocator, &reader->shapes, NULL))
            return finish(reader, error_out_of_memory(archive->error), NULL);
        salvo_shape *shape = read_shape(reader, depth);
        reader->shapes.items[number] = shape;
    }
    archive_require(archive, reader->shapes.items[number] != NULL, "a compound is inside itself");
    return reader->shapes.items[number];
}

static void read_parts(struct reader *reader, struct compound_part *parts, size_t count, int depth) {
    struct archive *archive = reader->archive;
    for (size_t i = 0; i < count && archive_is_ok(archive); i++) {
        parts[i] = move_placement(archive, parts[i]);
        if (archive_has(archive, 2)) parts[i].material = archive_name(archive, "a part's material", 0);
        quaternion rotation = parts[i].pose.rotation;
        if (archive_require(archive, rotation.w != 0 || !quat_is_identity(rotation),
                            "a part has no rotation"))
            parts[i].shape = read_part_shape(reader, depth);
    }
}

static salvo_shape *read_compound(struct reader *reader, int depth) {
    struct archive *archive = reader->archive;
    size_t count = archive_count(archive, "parts", 0, sizeof(struct compound_part));
    if (!archive_require(archive, count > 0 && count <= MAX_COMPOUND_PARTS,
                         "a compound's count of parts is out of range"))
        return NULL;
    struct compound_part *parts = memory_new(archive->allocator, count, sizeof *parts);
    salvo_shape *shape = NULL;
    if (archive_require_memory(archive, parts != NULL) && parts) {
        read_parts(reader, parts, count, depth + 1);
        if (archive_is_ok(archive))
            shape = finish(reader, shape_compound_of_parts(&reader->maker, parts, count, &shape), &shape);
    }
    memory_free(archive->allocator, parts, count, sizeof *parts);
    return shape;
}

/* `depth` is how many compounds it is in. */
static salvo_shape *read_shape(struct reader *reader, int depth) {
    struct archive *archive = reader->archive;
    struct type_name name = {0};
    name.text = archive_bytes(archive, "type of shape", NULL, &name.length);
    bool is_known = archive_flag(archive, "whether a shape is known", false),
         is_compound = is_named(name, "compound");
    if (!archive_require(archive, !is_compound || depth < (archive_has(archive, 2) ? 2 : 1),
                         "compounds are nested too deeply"))
        return NULL;
    if (is_known) return read_known(reader, name);
    if (is_compound) return read_compound(reader, depth);
    if (is_named(name, "hull")) return read_hull(reader);
    if (is_named(name, "heightfield")) return read_heightfield(reader);
    return is_named(name, "mesh") ? read_mesh(reader) : read_convex(reader, name);
}

salvo_shape *shape_read(struct archive *archive, struct known_shapes known) {
    struct reader reader = {.archive = archive, .known = known};
    salvo_allocator limited = {resize_within_limit, &reader};
    reader.maker = (struct shape_maker){&limited, archive->names, archive->error};
    salvo_shape *shape = archive_is_ok(archive) ? read_shape(&reader, 0) : NULL;
    for (size_t i = 0; i < reader.shapes.count; i++)
        shape_release(reader.shapes.items[i]);
    array_free(&limited, &reader.shapes);
    return shape;
}
