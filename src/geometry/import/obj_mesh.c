#include "geometry/import/obj_mesh.h"

#include "geometry/import/obj.h"
#include "geometry/shapes/mesh.h"

/* Replaces each triangle's offset into obj->names with the id of that name. */
static salvo_status intern_materials(const struct shape_maker *maker, struct obj *obj) {
    uint32_t last_place = OBJ_NO_MATERIAL;
    name_id name = 0;
    for (size_t i = 0; i < obj->materials.count; i++) {
        uint32_t place = obj->materials.items[i];
        const char *text = place == OBJ_NO_MATERIAL ? NULL : obj->names.items + place;
        if (place != last_place && !names_intern(maker->allocator, maker->names, text, &name))
            return error_out_of_memory(maker->error);
        last_place = place;
        obj->materials.items[i] = name;
    }
    return SALVO_OK;
}

static salvo_status mesh_from_obj(const struct shape_maker *maker, struct obj *obj, const char *path,
                                  salvo_shape **shape) {
    if (obj->indices.count == 0)
        return error_set(maker->error, SALVO_ERROR_FILE, "%s: it has no faces", path);
    TRY(intern_materials(maker, obj));
    struct mesh_source source = {obj->vertices.items, obj->vertices.count / 3, obj->indices.items,
                                 obj->indices.count / 3, obj->names.count ? obj->materials.items : NULL};
    return shape_mesh_from_source(maker, &source, shape);
}

salvo_status shape_from_obj(const struct shape_maker *maker, const char *text, size_t length,
                            const char *path, salvo_shape **shape) {
    struct obj obj = {0};
    TRY(obj_parse(maker->allocator, text, length, path, &obj, maker->error));
    salvo_status status = mesh_from_obj(maker, &obj, path, shape);
    obj_free(maker->allocator, &obj);
    return status;
}
