/* The Wavefront OBJ reader. */
#ifndef SALVO_GEOMETRY_IMPORT_OBJ_H
#define SALVO_GEOMETRY_IMPORT_OBJ_H

#include "base/error.h"
#include "base/memory.h"

#define OBJ_NO_MATERIAL UINT32_MAX

struct obj {
    ARRAY(float) vertices;     /* Three each. */
    ARRAY(uint32_t) indices;   /* Three a triangle, from 0. */
    ARRAY(uint32_t) materials; /* One a triangle: where its name starts in `names`, or OBJ_NO_MATERIAL. */
    ARRAY(char) names;         /* The usemtl names, each ended by a zero. */
};

/* `text` need not end in a zero, and `path` is for messages. A failure leaves `obj` empty. */
salvo_status obj_parse(const salvo_allocator *allocator, const char *text, size_t length, const char *path,
                       struct obj *obj, struct error *error);
void obj_free(const salvo_allocator *allocator, struct obj *obj);

#endif
