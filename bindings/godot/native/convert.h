/* Between Variants and the types of salvo.h, by the descriptions that generate.lua writes. */
#ifndef SALVO_GODOT_CONVERT_H
#define SALVO_GODOT_CONVERT_H

#include "call.h"

enum kind {
    KIND_BOOL,
    KIND_INTEGER,
    KIND_DOUBLE,
    KIND_TEXT,
    KIND_VECTOR,
    KIND_ROTATION,
    KIND_PREFAB, /* Given as its number or its name. */
    KIND_HANDLE,
    KIND_VALUE,
    KIND_STRUCT,
    KIND_POINTER, /* To one `item`, or NULL. */
    KIND_STRIDED, /* As salvo_hits is. */
    KIND_BYTE,    /* These two are only found in lists. */
    KIND_ENTRY
};

struct field {
    const char *name; /* NULL after the last. */
    const struct type *type;
    size_t offset;
    size_t count_offset; /* Of its length if it is a list, or else 0. */
    size_t has_offset;   /* Of the flag that says that it was given, or 0. */
    variant key;
};

struct type {
    enum kind kind;
    size_t size;
    const char *name;
    struct field *fields;
    void (*init)(void *def, size_t size);
    const struct type *item;
};

/* These leave a failure in the call, with `name` in its message. */
bool expect_type(struct call *call, const char *name, const variant *value, GDExtensionVariantType type);
void read_variant(struct call *call, const char *name, const struct type *type, const variant *value,
                  void *into);
void *read_list(struct call *call, const char *name, const struct type *item, const variant *value,
                size_t *count);
const char *read_utf8(struct call *call, const char *name, const variant *value);
/* The same for the call's next argument. */
void take(struct call *call, const char *name, const struct type *type, void *into);
void *take_list(struct call *call, const char *name, const struct type *item, size_t *count);

variant make_variant(struct call *call, const struct type *type, const void *from);
variant make_list(struct call *call, const struct type *item, const void *first, size_t count, size_t stride);

#endif
