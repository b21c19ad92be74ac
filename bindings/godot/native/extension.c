/* Registers the one native class, SalvoEngine. */
#include "methods.h"

#include <stdlib.h>

#ifdef _WIN32
#define EXPORTED __declspec(dllexport)
#else
#define EXPORTED
#endif

enum {
    USAGE_ANY_VARIANT = 1 << 17 /* PROPERTY_USAGE_NIL_IS_VARIANT, which the header lacks. */
};

static GDExtensionClassLibraryPtr library;
static variant class_name, parent_name;

static GDExtensionObjectPtr create_instance(void *unused, GDExtensionBool notifies) {
    (void)unused, (void)notifies;
    struct instance *self = calloc(1, sizeof *self);
    if (!self) return NULL;
    self->answer.self = self;
    self->object = godot.classdb_construct_object2(variant_inside(&parent_name));
    godot.object_set_instance(self->object, variant_inside(&class_name), self);
    return self->object;
}

static void free_instance(void *unused, GDExtensionClassInstancePtr instance) {
    (void)unused;
    struct instance *self = instance;
    if (self->engine) salvo_engine_destroy(self->engine);
    host_close(self);
    free(self->handles);
    free(self->drawn);
    free(self);
}

static void call_method(void *data, GDExtensionClassInstancePtr instance,
                        const GDExtensionConstVariantPtr *arguments, GDExtensionInt count,
                        GDExtensionVariantPtr result, GDExtensionCallError *error) {
    const struct method *method = data;
    struct instance *self = instance;
    struct call call = {
        .self = self, .arguments = (const variant *const *)arguments, .argument_count = (size_t)count};
    /* A callback might let go of the last other reference. */
    variant hold = variant_from(TYPE(OBJECT), (void *)&self->object);
    self->depth++;
    method->run(&call);
    self->depth--;
    if (call.problem) host_report(self, SALVO_LOG_ERROR, method->name, call.problem);
    call_end(&call);
    *(variant *)result = call.result;
    error->error = GDEXTENSION_CALL_OK;
    variant_drop(&hold);
}

/* Each takes any arguments and checks them itself, so that one entry serves them all. */
static void register_methods(const struct method *methods) {
    variant no_name = variant_name(""), no_text = variant_text("");
    GDExtensionPropertyInfo result = {.name = variant_inside(&no_name),
                                      .class_name = variant_inside(&no_name),
                                      .hint_string = variant_inside(&no_text),
                                      .usage = USAGE_ANY_VARIANT};
    for (const struct method *method = methods; method->name; method++) {
        variant name = variant_name(method->name);
        GDExtensionClassMethodInfo info = {.name = variant_inside(&name),
                                           .method_userdata = (void *)method,
                                           .call_func = call_method,
                                           .method_flags = GDEXTENSION_METHOD_FLAG_NORMAL |
                                                           GDEXTENSION_METHOD_FLAG_VARARG,
                                           .has_return_value = true,
                                           .return_value_info = &result};
        godot.classdb_register_extension_class_method(library, variant_inside(&class_name), &info);
        variant_drop(&name);
    }
    variant_drop(&no_name);
    variant_drop(&no_text);
}

static void register_constants(void) {
    variant no_name = variant_name("");
    for (const struct constant *constant = raw_constants; constant->name; constant++) {
        variant name = variant_name(constant->name);
        godot.classdb_register_extension_class_integer_constant(
            library, variant_inside(&class_name), variant_inside(&no_name), variant_inside(&name),
            constant->value, false);
        variant_drop(&name);
    }
    variant_drop(&no_name);
}

static void start(void *unused, GDExtensionInitializationLevel level) {
    (void)unused;
    if (level != GDEXTENSION_INITIALIZATION_SCENE) return;
    class_name = variant_name("SalvoEngine");
    parent_name = variant_name("RefCounted");
    for (struct field *const *fields = raw_fields; *fields; fields++)
        for (struct field *field = *fields; field->name; field++)
            field->key = variant_name(field->name);
    GDExtensionClassCreationInfo5 info = {
        .is_exposed = true, .create_instance_func = create_instance, .free_instance_func = free_instance};
    godot.classdb_register_extension_class5(library, variant_inside(&class_name),
                                            variant_inside(&parent_name), &info);
    const struct method *lists[] = {raw_methods, host_methods, body_methods, value_methods, drawing_methods};
    for (size_t i = 0; i < sizeof lists / sizeof *lists; i++)
        register_methods(lists[i]);
    register_constants();
}

static void stop(void *unused, GDExtensionInitializationLevel level) {
    (void)unused;
    if (level != GDEXTENSION_INITIALIZATION_SCENE) return;
    godot.classdb_unregister_extension_class(library, variant_inside(&class_name));
    for (struct field *const *fields = raw_fields; *fields; fields++)
        for (struct field *field = *fields; field->name; field++)
            variant_drop(&field->key);
    variant_drop(&class_name);
    variant_drop(&parent_name);
}

EXPORTED GDExtensionBool salvo_godot_open(GDExtensionInterfaceGetProcAddress find,
                                          GDExtensionClassLibraryPtr own,
                                          GDExtensionInitialization *initialization) {
    library = own;
    *initialization = (GDExtensionInitialization){GDEXTENSION_INITIALIZATION_SCENE, NULL, start, stop};
    return godot_open(find);
}
