#include "raw.h"

#include <inttypes.h>
#include <string.h>

enum {
    MAX_TABLE_DEPTH = 32
};

static void fail_type(struct call *call, const char *name, const char *wanted, const variant *value) {
    variant got = variant_type_name(variant_type(value));
    const char *text = read_utf8(call, name, &got);
    if (text) call_fail(call, "%s must be %s, got %s", name, wanted, text);
    variant_drop(&got);
}

bool expect_type(struct call *call, const char *name, const variant *value, GDExtensionVariantType type) {
    if (variant_type(value) == type) return !call->problem;
    variant wanted = variant_type_name(type);
    const char *text = read_utf8(call, name, &wanted);
    if (text) fail_type(call, name, text, value);
    variant_drop(&wanted);
    return false;
}

static bool is_text(const variant *value) {
    return variant_type(value) == TYPE(STRING) || variant_type(value) == TYPE(STRING_NAME);
}

static bool is_list(const variant *value) {
    return variant_type(value) >= TYPE(ARRAY);
}

const char *read_utf8(struct call *call, const char *name, const variant *value) {
    if (variant_type(value) == TYPE(NIL)) return NULL;
    if (!is_text(value)) {
        call_fail(call, "%s must be a String", name);
        return NULL;
    }
    variant string = variant_new(TYPE(STRING), value);
    GDExtensionInt length = godot.string_to_utf8_chars(variant_inside(&string), NULL, 0);
    char *text = call_allocate(call, (size_t)length + 1, 1);
    if (text) godot.string_to_utf8_chars(variant_inside(&string), text, length);
    variant_drop(&string);
    return text;
}

static void read_integer(struct call *call, const char *name, size_t size, const variant *value, void *into) {
    if (!expect_type(call, name, value, TYPE(INT))) return;
    int64_t number = *(int64_t *)variant_inside(value);
    if (size == sizeof number)
        memcpy(into, &number, size);
    else if (number < 0 || number > UINT32_MAX)
        call_fail(call, "%s must be from 0 to %" PRIu32 ", got %" PRId64, name, UINT32_MAX, number);
    else
        memcpy(into, &(uint32_t){(uint32_t)number}, size);
}

static void read_value(struct call *call, const char *name, const variant *from, salvo_value *value,
                       int depth);

static salvo_entry *read_entries(struct call *call, const char *name, const variant *table, size_t *count,
                                 int depth) {
    if (depth >= MAX_TABLE_DEPTH) call_fail(call, "%s is nested more than %d deep", name, MAX_TABLE_DEPTH);
    bool has_keys = !is_list(table);
    variant keys = has_keys ? variant_call(table, "keys", NULL) : (variant){0};
    variant values = has_keys ? variant_call(table, "values", NULL) : variant_new(TYPE(ARRAY), table);
    *count = variant_count(&values);
    salvo_entry *entries = call_allocate(call, *count, sizeof *entries);
    for (size_t i = 0; i < *count && entries && !call->problem; i++) {
        if (has_keys && !is_text(variant_item(&keys, i)))
            call_fail(call, "the keys of %s must be strings", name);
        if (has_keys) entries[i].key = read_utf8(call, name, variant_item(&keys, i));
        read_value(call, entries[i].key ? entries[i].key : name, variant_item(&values, i), &entries[i].value,
                   depth + 1);
    }
    variant_drop(&keys);
    variant_drop(&values);
    return entries;
}

static void read_value(struct call *call, const char *name, const variant *from, salvo_value *value,
                       int depth) {
    const struct type *type = NULL;
    switch (variant_type(from)) {
    case TYPE(NIL): value->type = SALVO_NIL; return;
    case TYPE(BOOL): value->type = SALVO_BOOLEAN, type = &type_bool; break;
    case TYPE(INT): value->type = SALVO_INTEGER, type = &type_uint64_t; break;
    case TYPE(FLOAT): value->type = SALVO_NUMBER, type = &type_double; break;
    case TYPE(STRING):
    case TYPE(STRING_NAME): value->type = SALVO_STRING, type = &type_text; break;
    case TYPE(VECTOR3): value->type = SALVO_VECTOR, type = &type_vec3; break;
    case TYPE(QUATERNION): value->type = SALVO_ROTATION, type = &type_quat; break;
    case TYPE(RID):
        *value = (salvo_value){SALVO_OBJECT, .as.object = *(salvo_id *)variant_inside(from)};
        return;
    default: break;
    }
    if (type) {
        read_variant(call, name, type, from, &value->as);
    } else if (is_list(from) || variant_type(from) == TYPE(DICTIONARY)) {
        value->type = SALVO_ENTRIES;
        value->as.entries.items = read_entries(call, name, from, &value->as.entries.count, depth);
    } else {
        fail_type(call, name, "something that Lua can hold", from);
    }
}

void *read_list(struct call *call, const char *name, const struct type *item, const variant *value,
                size_t *count) {
    *count = 0;
    if (variant_type(value) == TYPE(NIL)) return NULL;
    if (item->kind == KIND_ENTRY)
        return expect_type(call, name, value, TYPE(DICTIONARY)) ? read_entries(call, name, value, count, 0)
                                                                : NULL;
    if (item->kind == KIND_BYTE) {
        if (!expect_type(call, name, value, TYPE(PACKED_BYTE_ARRAY))) return NULL;
        *count = variant_count(value);
        void *bytes = call_allocate(call, *count, 1);
        if (bytes && *count)
            memcpy(bytes, godot.packed_byte_array_operator_index(variant_inside(value), 0), *count);
        return bytes;
    }
    if (!is_list(value)) {
        fail_type(call, name, "an array", value);
        return NULL;
    }
    variant array = variant_new(TYPE(ARRAY), value);
    *count = variant_count(&array);
    char *items = call_allocate(call, *count, item->size);
    for (size_t i = 0; i < *count && items && !call->problem; i++)
        read_variant(call, name, item, variant_item(&array, i), items + i * item->size);
    variant_drop(&array);
    return items;
}

static void read_field(struct call *call, const struct type *type, const char *name, const variant *value,
                       char *into) {
    const struct field *field = type->fields;
    while (field->name && strcmp(field->name, name) != 0)
        field++;
    if (!field->name) {
        call_fail(call, "%s has no field '%s'", type->name, name);
        return;
    }
    if (field->count_offset)
        *(void **)(into + field->offset) =
            read_list(call, name, field->type, value, (size_t *)(into + field->count_offset));
    else
        read_variant(call, name, field->type, value, into + field->offset);
    if (field->has_offset) *(bool *)(into + field->has_offset) = true;
}

static void read_struct(struct call *call, const char *name, const struct type *type, const variant *value,
                        void *into) {
    if (type->init) type->init(into, type->size);
    if (variant_type(value) == TYPE(NIL) || !expect_type(call, name, value, TYPE(DICTIONARY))) return;
    variant keys = variant_call(value, "keys", NULL), values = variant_call(value, "values", NULL);
    for (size_t i = 0, count = variant_count(&keys); i < count && !call->problem; i++) {
        const char *key = read_utf8(call, "a key", variant_item(&keys, i));
        read_field(call, type, key ? key : "null", variant_item(&values, i), into);
    }
    variant_drop(&keys);
    variant_drop(&values);
}

static void read_handle(struct call *call, const char *name, const struct type *type, const variant *value,
                        void **into) {
    if (variant_type(value) == TYPE(NIL) || !expect_type(call, name, value, TYPE(INT))) return;
    const struct handle *handle = handle_find(call->self, type, *(int64_t *)variant_inside(value));
    if (handle)
        *into = handle->pointer;
    else
        call_fail(call, "%s is not a live %s of this engine", name, type->name);
}

void read_variant(struct call *call, const char *name, const struct type *type, const variant *value,
                  void *into) {
    switch (type->kind) {
    case KIND_BOOL:
        if (expect_type(call, name, value, TYPE(BOOL)))
            *(bool *)into = *(GDExtensionBool *)variant_inside(value);
        break;
    case KIND_PREFAB:
        if (is_text(value))
            call_check(call, salvo_prefab_find(call->self->engine, read_utf8(call, name, value), into));
        else
            read_integer(call, name, type->size, value, into);
        break;
    case KIND_INTEGER: read_integer(call, name, type->size, value, into); break;
    case KIND_DOUBLE:
        if (variant_type(value) == TYPE(INT))
            *(double *)into = (double)*(int64_t *)variant_inside(value);
        else if (expect_type(call, name, value, TYPE(FLOAT)))
            *(double *)into = *(double *)variant_inside(value);
        break;
    case KIND_VECTOR:
    case KIND_ROTATION:
        if (!expect_type(call, name, value, type->kind == KIND_VECTOR ? TYPE(VECTOR3) : TYPE(QUATERNION)))
            break;
        const float *v = variant_inside(value);
        if (type->kind == KIND_VECTOR)
            *(salvo_vec3 *)into = (salvo_vec3){v[0], v[1], v[2]};
        else
            *(salvo_quat *)into = (salvo_quat){v[0], v[1], v[2], v[3]};
        break;
    case KIND_TEXT: *(const char **)into = read_utf8(call, name, value); break;
    case KIND_HANDLE: read_handle(call, name, type, value, into); break;
    case KIND_VALUE: read_value(call, name, value, into, 0); break;
    case KIND_STRUCT: read_struct(call, name, type, value, into); break;
    case KIND_POINTER:
        if (variant_type(value) == TYPE(NIL)) break;
        void *item = *(void **)into = call_allocate(call, 1, type->item->size);
        if (item) read_variant(call, name, type->item, value, item);
        break;
    default: call_fail(call, "%s cannot be given", name);
    }
}

void take(struct call *call, const char *name, const struct type *type, void *into) {
    read_variant(call, name, type, call_next(call), into);
}

void *take_list(struct call *call, const char *name, const struct type *item, size_t *count) {
    return read_list(call, name, item, call_next(call), count);
}

static variant make_value(struct call *call, const salvo_value *value) {
    static const struct type *const types[] = {
        [SALVO_BOOLEAN] = &type_bool,    [SALVO_NUMBER] = &type_double, [SALVO_STRING] = &type_text,
        [SALVO_VECTOR] = &type_vec3,     [SALVO_ROTATION] = &type_quat, [SALVO_OBJECT] = &type_uint64_t,
        [SALVO_INTEGER] = &type_uint64_t};
    bool is_known = (size_t)value->type < sizeof types / sizeof *types && types[value->type];
    return is_known ? make_variant(call, types[value->type], &value->as) : (variant){0};
}

variant make_list(struct call *call, const struct type *item, const void *first, size_t count,
                  size_t stride) {
    if (item->kind == KIND_BYTE) return variant_bytes(first, count);
    variant array = variant_array(count);
    for (size_t i = 0; i < count; i++)
        *variant_item(&array, i) = make_variant(call, item, (const char *)first + i * stride);
    return array;
}

static variant make_struct(struct call *call, const struct type *type, const char *from) {
    variant dictionary = variant_new(TYPE(DICTIONARY), NULL);
    for (const struct field *field = type->fields; from && field->name; field++) {
        const void *at = from + field->offset;
        /* A shape that Salvo only lends could be gone before a script used it. */
        if (field->type->kind == KIND_HANDLE) continue;
        variant_put(&dictionary, &field->key,
                    field->count_offset
                        ? make_list(call, field->type, *(void *const *)at,
                                    *(const size_t *)(from + field->count_offset), field->type->size)
                        : make_variant(call, field->type, at));
    }
    return dictionary;
}

variant make_variant(struct call *call, const struct type *type, const void *from) {
    const salvo_vec3 *v = from;
    const salvo_quat *q = from;
    salvo_hits list;
    switch (type->kind) {
    case KIND_BOOL: return variant_bool(*(const bool *)from);
    case KIND_PREFAB:
    case KIND_INTEGER:
        return variant_int(type->size == sizeof(int64_t) ? *(const int64_t *)from : *(const uint32_t *)from);
    case KIND_DOUBLE: return variant_from(TYPE(FLOAT), from);
    case KIND_TEXT: return variant_text(*(const char *const *)from);
    case KIND_VECTOR: return variant_from(TYPE(VECTOR3), (float[]){(float)v->x, (float)v->y, (float)v->z});
    case KIND_ROTATION:
        return variant_from(TYPE(QUATERNION), (float[]){(float)q->x, (float)q->y, (float)q->z, (float)q->w});
    case KIND_HANDLE: return variant_int(handle_add(call, type, *(void *const *)from));
    case KIND_VALUE: return make_value(call, from);
    case KIND_STRUCT: return make_struct(call, type, from);
    case KIND_POINTER: return make_struct(call, type->item, *(const char *const *)from);
    case KIND_STRIDED:
        memcpy(&list, from, sizeof list);
        return make_list(call, type->item, list.first, list.count, list.stride);
    default: return (variant){0};
    }
}
