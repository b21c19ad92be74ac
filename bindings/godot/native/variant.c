#include "variant.h"

#include <string.h>

struct godot godot;

static GDExtensionVariantFromTypeConstructorFunc constructors[TYPE(VARIANT_MAX)];
static GDExtensionVariantGetInternalPtrFunc getters[TYPE(VARIANT_MAX)];

bool godot_open(GDExtensionInterfaceGetProcAddress find) {
#define FIND_FUNCTION(type, name)                                                                            \
    godot.name = (GDExtensionInterface##type)(void (*)(void))find(#name);                                    \
    if (!godot.name) return false;
    GODOT_FUNCTIONS(FIND_FUNCTION)
    for (GDExtensionVariantType type = TYPE(BOOL); type < TYPE(VARIANT_MAX); type++) {
        constructors[type] = godot.get_variant_from_type_constructor(type);
        getters[type] = godot.variant_get_ptr_internal_getter(type);
    }
    return true;
}

GDExtensionVariantType variant_type(const variant *value) {
    return godot.variant_get_type(value);
}

void *variant_inside(const variant *value) {
    return getters[variant_type(value)]((variant *)value);
}

void variant_drop(variant *value) {
    godot.variant_destroy(value);
    *value = (variant){0};
}

variant variant_copy(const variant *value) {
    variant copy;
    godot.variant_new_copy(&copy, value);
    return copy;
}

variant variant_from(GDExtensionVariantType type, const void *contents) {
    variant value;
    constructors[type](&value, (void *)contents);
    return value;
}

variant variant_new(GDExtensionVariantType type, const variant *source) {
    variant value = {0};
    GDExtensionCallError error;
    godot.variant_construct(type, &value, (GDExtensionConstVariantPtr[]){source}, source ? 1 : 0, &error);
    return value;
}

variant variant_bool(bool value) {
    return variant_from(TYPE(BOOL), &(GDExtensionBool){value});
}

variant variant_int(int64_t value) {
    return variant_from(TYPE(INT), &value);
}

/* A String and a StringName are each one pointer. */
static variant take_string(GDExtensionVariantType type, void *string) {
    variant value = variant_from(type, (void *)&string);
    godot.variant_get_ptr_destructor(type)((void *)&string);
    return value;
}

variant variant_text(const char *text) {
    void *string;
    godot.string_new_with_utf8_chars((void *)&string, text ? text : "");
    return take_string(TYPE(STRING), string);
}

variant variant_name(const char *text) {
    void *name;
    godot.string_name_new_with_utf8_chars((void *)&name, text);
    return take_string(TYPE(STRING_NAME), name);
}

variant variant_type_name(GDExtensionVariantType type) {
    void *string;
    godot.variant_get_type_name(type, (void *)&string);
    return take_string(TYPE(STRING), string);
}

static variant sized(GDExtensionVariantType type, size_t count) {
    variant array = variant_new(type, NULL), size = variant_int((int64_t)count);
    if (count > 0) variant_call(&array, "resize", &size);
    return array;
}

variant variant_array(size_t count) {
    return sized(TYPE(ARRAY), count);
}

variant variant_bytes(const void *bytes, size_t count) {
    variant array = sized(TYPE(PACKED_BYTE_ARRAY), count);
    void *first = count > 0 ? godot.packed_byte_array_operator_index(variant_inside(&array), 0) : NULL;
    if (first) memcpy(first, bytes, count);
    return array;
}

bool variant_call_with(const variant *self, const char *method, const variant *const *arguments, size_t count,
                       variant *result) {
    variant name = variant_name(method);
    GDExtensionCallError error = {GDEXTENSION_CALL_OK, 0, 0};
    godot.variant_call((variant *)self, variant_inside(&name), (const GDExtensionConstVariantPtr *)arguments,
                       (GDExtensionInt)count, result, &error);
    variant_drop(&name);
    return error.error == GDEXTENSION_CALL_OK;
}

variant variant_call(const variant *self, const char *method, const variant *argument) {
    variant result = {0};
    variant_call_with(self, method, &argument, argument ? 1 : 0, &result);
    return result;
}

size_t variant_count(const variant *collection) {
    variant count = variant_call(collection, "size", NULL);
    return (size_t) * (int64_t *)variant_inside(&count);
}

variant *variant_item(const variant *array, size_t index) {
    return godot.array_operator_index(variant_inside(array), (GDExtensionInt)index);
}

void variant_put(variant *dictionary, const variant *key, variant value) {
    variant *slot = godot.dictionary_operator_index(variant_inside(dictionary), key);
    variant_drop(slot);
    *slot = value;
}

void variant_put_named(variant *dictionary, const char *key, variant value) {
    variant name = variant_name(key);
    variant_put(dictionary, &name, value);
    variant_drop(&name);
}
