#include "sim/save/references.h"

#include "base/assert.h"
#include "base/compiler.h"

#include <string.h>

void references_free(struct references *references) {
    const salvo_allocator *allocator = &references->catalog->allocator;
    for (size_t i = 0; i < references->shapes.count; i++)
        shape_release(references->shapes.items[i]);
    array_free(allocator, &references->shapes);
    array_free(allocator, &references->prefabs);
    pointer_map_free(allocator, &references->shape_numbers);
}

struct prefab *reference_prefab(struct references *references, const char *field, struct prefab *prefab) {
    struct archive *archive = references->archive;
    if (!archive_stores(archive)) {
        archive_text(archive, field, prefab ? prefab->name : NULL);
        return prefab;
    }
    size_t place = 0;
    while (prefab && !archive_reads(archive) && references->prefabs.items[place++] != prefab->number)
        ASSERT(place < references->prefabs.count);
    place = archive_integer(archive, field, place, references->prefabs.count);
    return place ? references->catalog->prefabs.items[references->prefabs.items[place - 1]] : NULL;
}

uint32_t catalog_find_definition(const struct catalog *catalog, salvo_prefab definition) {
    uint32_t number = 0;
    while (catalog->prefabs.items[number]->definition != definition)
        number++;
    return number;
}

salvo_prefab reference_definition(struct references *references, const char *field, salvo_prefab definition) {
    const struct catalog *catalog = references->catalog;
    const struct prefab *prefab = reference_prefab(
        references, field,
        definition ? catalog->prefabs.items[catalog_find_definition(catalog, definition)] : NULL);
    return prefab ? prefab->definition : 0;
}

/* A shape is stored where it is first met, and from then on is its number. */
static void write_shape(struct references *references, const char *field, const salvo_shape *shape) {
    struct archive *archive = references->archive;
    uint32_t none = 0;
    uint32_t *number =
        shape ? pointer_map_place(archive->allocator, &references->shape_numbers, shape) : &none;
    if (!archive_require_memory(archive, number != NULL) || !number) return;
    bool is_new = shape && *number == 0;
    if (is_new) *number = (uint32_t)references->shape_numbers.count;
    archive_integer(archive, field, *number, UINT32_MAX);
    if (is_new) shape_write(archive, shape, references->known);
}

static salvo_shape *read_shape(struct references *references, const char *field) {
    struct archive *archive = references->archive;
    size_t number = archive_integer(archive, field, 0, references->shapes.count + 1);
    if (number <= references->shapes.count) return number ? references->shapes.items[number - 1] : NULL;
    if (!archive_require_memory(archive, array_reserve(archive->allocator, &references->shapes, number)))
        return NULL;
    salvo_shape *shape = shape_read(archive, references->known);
    if (shape) references->shapes.items[references->shapes.count++] = shape;
    return shape;
}

salvo_shape *reference_shape(struct references *references, const char *field, salvo_shape *shape) {
    struct archive *archive = references->archive;
    if (archive_reads(archive)) return read_shape(references, field);
    if (archive_stores(archive))
        write_shape(references, field, shape);
    else
        archive_integer(archive, field, shape ? shape_hash(shape, archive->names) : 0, UINT64_MAX);
    return shape;
}

static const char *layer_name(const struct catalog *catalog, unsigned layer) {
    return names_text(&catalog->names, catalog->layers[layer]);
}

unsigned reference_layer(struct references *references, const char *field, unsigned layer) {
    struct archive *archive = references->archive;
    const char *name = archive_text(archive, field, layer_name(references->catalog, layer));
    if (!archive_reads(archive)) return layer;
    bool is_known = archive_require(archive, name != NULL, "a layer has no name") &&
                    archive_try(archive, catalog_layer(references->catalog, name, &layer));
    return is_known ? layer : 0;
}

/* Whether it has the layers that are yet to be named, and then the exceptions, in the order of their names.
 */
uint64_t reference_mask(struct references *references, const char *field, uint64_t mask) {
    const struct catalog *catalog = references->catalog;
    struct archive *archive = references->archive;
    uint64_t rest = archive_flag(archive, field, mask >> 63) ? UINT64_MAX : 0;
    uint64_t exceptions = archive_reads(archive) ? 0 : mask ^ rest;
    size_t count = archive_integer(archive, field, count_bits(exceptions), MAX_LAYERS);
    for (size_t i = 0; i < count; i++) {
        unsigned first = exceptions ? lowest_bit(exceptions) : 0;
        for (unsigned layer = first + 1; !archive_reads(archive) && layer < catalog->layer_count; layer++)
            if (exceptions >> layer & 1 && strcmp(layer_name(catalog, layer), layer_name(catalog, first)) < 0)
                first = layer;
        exceptions ^= (uint64_t)1 << reference_layer(references, field, first);
    }
    return archive_reads(archive) ? rest ^ exceptions : mask;
}
