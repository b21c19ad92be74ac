#include "cli/gltf.h"

#include <jansson.h>
#include <string.h>

/* A .glb starts with "glTF", its version and its length, and then the length and type of its JSON. */
enum {
    GLB_VERSION = 4,
    GLB_LENGTH = 8,
    GLB_JSON_LENGTH = 12,
    GLB_JSON = 20
};

static bool starts_with(const char *text, const char *start) {
    return strncmp(text, start, strlen(start)) == 0;
}

static size_t word_at(const struct model_file *file, size_t place) {
    const unsigned char *bytes = (const unsigned char *)file->bytes + place;
    return bytes[0] | (size_t)bytes[1] << 8 | (size_t)bytes[2] << 16 | (size_t)bytes[3] << 24;
}

static bool find_json(const struct model_files *files, const char **text, size_t *length) {
    const struct model_file *file = files->items;
    *text = file->bytes;
    *length = file->size;
    if (!starts_with(file->bytes, "glTF")) return true;
    if (file->size < GLB_JSON || file->size < word_at(file, GLB_LENGTH) ||
        file->size - GLB_JSON < word_at(file, GLB_JSON_LENGTH))
        return model_fail(files, "it is cut short, after %zu bytes", file->size);
    if (word_at(file, GLB_VERSION) != 2) return model_fail(files, "it is not glTF 2");
    *text = file->bytes + GLB_JSON;
    *length = word_at(file, GLB_JSON_LENGTH);
    /* Some exporters pad it with zeros instead of spaces. */
    *length = strnlen(*text, *length);
    return true;
}

/* Draco is the one that assimp reads. The others say only how things look. */
static bool can_require(const char *extension) {
    static const char *const starts[] = {"KHR_draco_mesh_compression",
                                         "KHR_materials_",
                                         "KHR_texture_",
                                         "EXT_texture_",
                                         "MSFT_texture_",
                                         "KHR_lights_",
                                         "EXT_lights_",
                                         "KHR_techniques_",
                                         "KHR_xmp"};
    for (size_t index = 0; index < sizeof starts / sizeof *starts; index++)
        if (starts_with(extension, starts[index])) return true;
    return false;
}

static bool check_extensions(const struct model_files *files, const json_t *root) {
    size_t index;
    const json_t *name;
    json_array_foreach(json_object_get(root, "extensionsRequired"), index, name) {
        if (json_is_string(name) && !can_require(json_string_value(name)))
            return model_fail(files, "it needs the extension %s, which is not supported: export it without",
                              json_string_value(name));
    }
    /* A file need not require this one, but without it all copies of a mesh but one would be missing. */
    json_array_foreach(json_object_get(root, "extensionsUsed"), index, name) {
        if (json_is_string(name) && strcmp(json_string_value(name), "EXT_mesh_gpu_instancing") == 0)
            return model_fail(files, "it uses the extension %s, which is not supported: export it without",
                              json_string_value(name));
    }
    return true;
}

static bool read_buffers(struct model_files *files, const json_t *root) {
    size_t index;
    const json_t *buffer;
    json_array_foreach(json_object_get(root, "buffers"), index, buffer) {
        const char *uri = json_string_value(json_object_get(buffer, "uri"));
        if (!uri || starts_with(uri, "data:")) continue;
        const struct model_file *file = model_files_read_uri(files, uri);
        if (!file) return false;
        double length = json_number_value(json_object_get(buffer, "byteLength"));
        if ((double)file->size < length)
            return model_fail(files, "'%s' has %zu bytes, but should have %.0f", uri, file->size, length);
    }
    return true;
}

static bool check_version(const struct model_files *files, const json_t *root) {
    const char *version = json_string_value(json_object_get(json_object_get(root, "asset"), "version"));
    return (version && starts_with(version, "2.")) || model_fail(files, "it is not glTF 2");
}

bool gltf_prepare(struct model_files *files) {
    const char *text;
    size_t length;
    if (!find_json(files, &text, &length)) return false;
    json_error_t error;
    json_t *root = json_loadb(text, length, JSON_DECODE_INT_AS_REAL | JSON_ALLOW_NUL, &error);
    if (!root) return model_fail(files, "it is not JSON in UTF-8, on line %d: %s", error.line, error.text);
    bool is_ready = check_version(files, root) && check_extensions(files, root) && read_buffers(files, root);
    json_decref(root);
    return is_ready;
}
