/* Any bytes must give a well-formed mesh, or an error with a line and nothing else. */
#include "base/encoding.h"
#include "geometry/import/obj.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static void require(bool condition) {
    if (!condition) abort();
}

static void check_mesh(const struct obj *obj) {
    require(obj->materials.count > 0 && obj->indices.count == 3 * obj->materials.count);
    require(obj->vertices.count % 3 == 0);
    for (size_t i = 0; i < obj->vertices.count; i++)
        require(fabsf(obj->vertices.items[i]) <= 1e9F);
    for (size_t i = 0; i < obj->indices.count; i++)
        require(obj->indices.items[i] < obj->vertices.count / 3);
    for (size_t i = 0; i < obj->materials.count; i++) {
        uint32_t start = obj->materials.items[i];
        if (start == OBJ_NO_MATERIAL) continue;
        require(start < obj->names.count && (start == 0 || obj->names.items[start - 1] == '\0'));
    }
    require(obj->names.count == 0 || obj->names.items[obj->names.count - 1] == '\0');
    require(encoding_is_utf8(obj->names.items, obj->names.count));
}

static void check_failure(const struct obj *obj, const char *message) {
    require(!obj->vertices.items && !obj->indices.items && !obj->materials.items && !obj->names.items);
    require(strncmp(message, "fuzz:", 5) == 0 && message[5] >= '1' && message[5] <= '9');
    for (; *message; message++)
        require(*message >= ' ' && *message <= '~');
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    salvo_allocator allocator = memory_default_allocator();
    struct obj obj;
    struct error error;
    if (obj_parse(&allocator, (const char *)data, size, "fuzz", &obj, &error) == SALVO_OK) {
        check_mesh(&obj);
        obj_free(&allocator, &obj);
    } else {
        check_failure(&obj, error.message);
    }
    return 0;
}
