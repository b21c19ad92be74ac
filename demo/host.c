/* Checks the arguments of host functions. */
#include "host.h"

#include "view.h"

#include <ctype.h>

#define LARGEST_NUMBER 1e12

struct binding {
    struct demo *demo;
    const struct host_function *function;
};

static bool read_number(const salvo_value *value, struct argument *argument) {
    if (value->type != SALVO_NUMBER || !(fabs(value->as.number) <= LARGEST_NUMBER)) return false;
    argument->number = (float)value->as.number;
    return true;
}

static bool read_vector(const salvo_value *value, struct argument *argument) {
    if (value->type != SALVO_VECTOR) return false;
    salvo_vec3 vector = value->as.vector;
    argument->vector = vector_of(vector);
    return fabs(vector.x) + fabs(vector.y) + fabs(vector.z) <= LARGEST_NUMBER;
}

/* Gives what was wanted, or NULL if that is what it got. */
static const char *read_argument(int type, const salvo_value *value, struct argument *argument) {
    argument->is_given = true;
    switch (type) {
    case 'b':
        if (value->type != SALVO_OBJECT) return "a collider or target";
        argument->body = value->as.object;
        return NULL;
    case 'c':
        if (value->type == SALVO_NUMBER && color_of_number(value->as.number, &argument->vector)) return NULL;
        return read_vector(value, argument) ? NULL : "a colour, as 0xRRGGBB or a vec3";
    case 'f':
        if (value->type != SALVO_BOOLEAN) return "true or false";
        argument->number = value->as.boolean;
        return NULL;
    case 'k':
        argument->number = value->type == SALVO_STRING ? input_key_named(value->as.string) : 0;
        return argument->number ? NULL : "a key's name, such as \"W\", \"Space\" or \"Left Mouse\"";
    case 'r':
        if (value->type != SALVO_ROTATION) return "a rotation";
        argument->rotation = rotation_of(value->as.rotation);
        return NULL;
    case 't':
        if (value->type != SALVO_STRING) return "a string";
        argument->text = value->as.string;
        return NULL;
    case 'v': return read_vector(value, argument) ? NULL : "a finite vec3";
    default: return read_number(value, argument) ? NULL : "a finite number";
    }
}

static const char *call(void *context, const salvo_value *values, size_t count, salvo_value *result) {
    const struct binding *binding = context;
    const struct host_function *function = binding->function;
    struct pen *pen = &binding->demo->pen;
    struct argument arguments[MAX_PARAMETERS];
    for (size_t index = 0; function->parameters[index]; index++) {
        int letter = (unsigned char)function->parameters[index], type = tolower(letter);
        salvo_value value = index < count ? values[index] : (salvo_value){.type = SALVO_NIL};
        arguments[index] = (struct argument){.rotation = no_rotation(), .number = type == 'o', .text = ""};
        const char *wanted =
            value.type == SALVO_NIL && letter != type ? NULL : read_argument(type, &value, &arguments[index]);
        if (!wanted) continue;
        snprintf(pen->complaint, sizeof pen->complaint, "argument %zu must be %s", index + 1, wanted);
        return pen->complaint;
    }
    if (function->draw && !pen->is_down) return "drawing is done in a scene's onDraw";
    if (function->draw)
        function->draw(binding->demo, arguments);
    else
        *result = function->ask(binding->demo, arguments);
    return NULL;
}

salvo_status host_register(struct demo *demo) {
    size_t count = 1;
    while (host_functions[count].name)
        count++;
    demo->bindings = calloc(count, sizeof *demo->bindings);
    salvo_status status = demo->bindings ? SALVO_OK : SALVO_ERROR_MEMORY;
    for (size_t index = 0; index < count && status == SALVO_OK; index++) {
        demo->bindings[index] = (struct binding){demo, &host_functions[index]};
        status =
            salvo_register_function(demo->engine, host_functions[index].name, call, &demo->bindings[index]);
    }
    return status;
}
