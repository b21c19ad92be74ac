/* Godot's C interface, and its Variant. */
#ifndef SALVO_GODOT_VARIANT_H
#define SALVO_GODOT_VARIANT_H

#include <gdextension_interface.h>
#include <stdbool.h>

#define GODOT_FUNCTIONS(X)                                                                                   \
    X(ArrayOperatorIndex, array_operator_index)                                                              \
    X(ClassdbConstructObject2, classdb_construct_object2)                                                    \
    X(ClassdbRegisterExtensionClass5, classdb_register_extension_class5)                                     \
    X(ClassdbRegisterExtensionClassIntegerConstant, classdb_register_extension_class_integer_constant)       \
    X(ClassdbRegisterExtensionClassMethod, classdb_register_extension_class_method)                          \
    X(ClassdbUnregisterExtensionClass, classdb_unregister_extension_class)                                   \
    X(DictionaryOperatorIndex, dictionary_operator_index)                                                    \
    X(GetVariantFromTypeConstructor, get_variant_from_type_constructor)                                      \
    X(GetVariantGetInternalPtrFunc, variant_get_ptr_internal_getter)                                         \
    X(ObjectSetInstance, object_set_instance)                                                                \
    X(PackedByteArrayOperatorIndex, packed_byte_array_operator_index)                                        \
    X(PackedFloat32ArrayOperatorIndex, packed_float32_array_operator_index)                                  \
    X(PackedVector3ArrayOperatorIndex, packed_vector3_array_operator_index)                                  \
    X(PrintError, print_error)                                                                               \
    X(PrintWarning, print_warning)                                                                           \
    X(StringNameNewWithUtf8Chars, string_name_new_with_utf8_chars)                                           \
    X(StringNewWithUtf8Chars, string_new_with_utf8_chars)                                                    \
    X(StringToUtf8Chars, string_to_utf8_chars)                                                               \
    X(VariantCall, variant_call)                                                                             \
    X(VariantConstruct, variant_construct)                                                                   \
    X(VariantDestroy, variant_destroy)                                                                       \
    X(VariantGetPtrDestructor, variant_get_ptr_destructor)                                                   \
    X(VariantGetType, variant_get_type)                                                                      \
    X(VariantGetTypeName, variant_get_type_name)                                                             \
    X(VariantNewCopy, variant_new_copy)

#define DECLARE_FUNCTION(type, name) GDExtensionInterface##type name;
extern struct godot { GODOT_FUNCTIONS(DECLARE_FUNCTION) } godot;
#undef DECLARE_FUNCTION

#define TYPE(name) GDEXTENSION_VARIANT_TYPE_##name

/* As large as in a build of Godot with single precision, which salvo.gdextension asks for. All zeros is null.
 * Whoever is returned one must drop it, and a function that is given one by value takes it over. */
typedef struct {
    uint64_t opaque[3];
} variant;

/* False if this Godot lacks a function. */
bool godot_open(GDExtensionInterfaceGetProcAddress find);

GDExtensionVariantType variant_type(const variant *value);
/* Its contents, such as an int64_t or three floats. */
void *variant_inside(const variant *value);
void variant_drop(variant *value);
variant variant_copy(const variant *value);
variant variant_from(GDExtensionVariantType type, const void *contents);
/* `source` is what to convert, or NULL for an empty one. */
variant variant_new(GDExtensionVariantType type, const variant *source);
variant variant_bool(bool value);
variant variant_int(int64_t value);
/* NULL gives an empty string. */
variant variant_text(const char *text);
variant variant_name(const char *text);
variant variant_type_name(GDExtensionVariantType type);
variant variant_array(size_t count);
variant variant_bytes(const void *bytes, size_t count);

/* `argument` may be NULL. The result is null if the call fails. */
variant variant_call(const variant *self, const char *method, const variant *argument);
bool variant_call_with(const variant *self, const char *method, const variant *const *arguments, size_t count,
                       variant *result);
/* Of any array or dictionary. */
size_t variant_count(const variant *collection);
variant *variant_item(const variant *array, size_t index);
void variant_put(variant *dictionary, const variant *key, variant value);
void variant_put_named(variant *dictionary, const char *key, variant value);

#endif
