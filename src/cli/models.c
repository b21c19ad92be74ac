#include "cli/models.h"

#include "base/system.h"
#include "cli/gltf.h"
#include "cli/ply.h"

#include <assimp/cimport.h>
#include <assimp/material.h>
#include <assimp/postprocess.h>
#include <assimp/scene.h>
#include <stdlib.h>
#include <string.h>

/* GlobalScale turns an FBX file's units into metres. */
#define STEPS (aiProcess_ValidateDataStructure | aiProcess_Triangulate | aiProcess_GlobalScale)

/* A binary STL file has its length, which assimp checks. One in text could end after any triangle. */
static bool check_stl(struct model_files *files) {
    const char *text = files->items[0].bytes, *last = text;
    if (strlen(text) < files->items[0].size) return true;
    for (const char *facet = text; (facet = strstr(facet, "endfacet")); facet++)
        last = facet;
    return strstr(last, "endsolid") ||
           model_fail(files, "it is cut short, or is not STL: it does not end with 'endsolid'");
}

static const struct format {
    const char *ending;
    bool (*prepare)(struct model_files *files);
    bool has_materials; /* For the others assimp makes one up. */
} FORMATS[] = {{".gltf", gltf_prepare, true},
               {".glb", gltf_prepare, true},
               {".fbx", NULL, true},
               {".stl", check_stl, false},
               {".ply", ply_check, false}};

struct model {
    struct model_files files;
    const struct format *format;
    const struct aiScene *scene;
};

/* Three rows of a matrix. assimp's own are floats, whose errors would add up from node to node. */
struct transform {
    double rows[3][4];
};

static struct transform combine(const struct transform *outer, const struct aiMatrix4x4 *inner) {
    const double columns[4][4] = {{inner->a1, inner->b1, inner->c1, 0},
                                  {inner->a2, inner->b2, inner->c2, 0},
                                  {inner->a3, inner->b3, inner->c3, 0},
                                  {inner->a4, inner->b4, inner->c4, 1}};
    struct transform result = {0};
    for (int row = 0; row < 3; row++)
        for (int column = 0; column < 4; column++)
            for (int term = 0; term < 4; term++)
                result.rows[row][column] += outer->rows[row][term] * columns[column][term];
    return result;
}

static void place_vertices(const struct aiMesh *mesh, const struct transform *transform, float *vertices) {
    for (size_t index = 0; index < mesh->mNumVertices; index++) {
        struct aiVector3D point = mesh->mVertices[index];
        for (int axis = 0; axis < 3; axis++) {
            const double *row = transform->rows[axis];
            *vertices++ = (float)(row[0] * point.x + row[1] * point.y + row[2] * point.z + row[3]);
        }
    }
}

/* Points and lines have no surface to hit. */
static size_t list_triangles(const struct aiMesh *mesh, uint32_t *indices) {
    size_t count = 0;
    for (size_t index = 0; index < mesh->mNumFaces; index++) {
        const struct aiFace *face = &mesh->mFaces[index];
        if (face->mNumIndices != 3) continue;
        for (size_t corner = 0; corner < 3; corner++)
            indices[3 * count + corner] = face->mIndices[corner];
        count++;
    }
    return count;
}

static const char *material_of(const struct model *model, const struct aiMesh *mesh, struct aiString *name) {
    if (!model->format->has_materials || mesh->mMaterialIndex >= model->scene->mNumMaterials) return NULL;
    if (aiGetMaterialString(model->scene->mMaterials[mesh->mMaterialIndex], AI_MATKEY_NAME, name) !=
        aiReturn_SUCCESS)
        return NULL;
    return strcmp(name->data, AI_DEFAULT_MATERIAL_NAME) == 0 ? NULL : name->data;
}

static bool add_mesh(const struct model *model, const struct aiMesh *mesh,
                     const struct transform *transform) {
    if (mesh->mNumVertices == 0 || mesh->mNumFaces == 0) return true;
    float *vertices = calloc(mesh->mNumVertices, 3 * sizeof *vertices);
    uint32_t *indices = calloc(mesh->mNumFaces, 3 * sizeof *indices);
    bool is_added = false;
    if (vertices && indices) {
        struct aiString name;
        place_vertices(mesh, transform, vertices);
        is_added =
            salvo_import_add(model->files.import, vertices, mesh->mNumVertices, indices,
                             list_triangles(mesh, indices), material_of(model, mesh, &name)) == SALVO_OK;
    } else {
        model_fail(&model->files, "out of memory");
    }
    free(vertices);
    free(indices);
    return is_added;
}

static bool add_node(const struct model *model, const struct aiNode *node, const struct transform *parent) {
    struct transform transform = combine(parent, &node->mTransformation);
    for (size_t index = 0; index < node->mNumMeshes; index++)
        if (!add_mesh(model, model->scene->mMeshes[node->mMeshes[index]], &transform)) return false;
    for (size_t index = 0; index < node->mNumChildren; index++)
        if (!add_node(model, node->mChildren[index], &transform)) return false;
    return true;
}

/* assimp only warns of these, which would leave holes in a level. */
static void read_log(const char *line,
                     char *files) { // NOLINT(readability-non-const-parameter): assimp's type.
    const struct model_files *failing = (const struct model_files *)(void *)files;
    if (strstr(line, "out-of-range indices"))
        model_fail(failing, "a face names a vertex that does not exist");
    if (strstr(line, "not compatible with the TRIANGLES mode"))
        model_fail(failing, "a list of triangles has corners left over");
}

static void read_scene(struct model *model) {
    struct aiFileIO system = model_files_for_assimp(&model->files);
    struct aiLogStream log = {read_log, (char *)&model->files};
    aiAttachLogStream(&log);
    model->scene = aiImportFileEx(model->files.items[0].name, STEPS, &system);
    aiDetachLogStream(&log);
    if (!model->scene) {
        model_fail(&model->files, "%s", aiGetErrorString());
        return;
    }
    const struct transform identity = {{{1, 0, 0, 0}, {0, 1, 0, 0}, {0, 0, 1, 0}}};
    if (model->scene->mRootNode) add_node(model, model->scene->mRootNode, &identity);
    aiReleaseImport(model->scene);
}

static const struct format *format_of(const char *path) {
    const char *ending = strrchr(path, '.');
    for (size_t index = 0; ending && index < sizeof FORMATS / sizeof *FORMATS; index++)
        if (strcasecmp(ending, FORMATS[index].ending) == 0) return &FORMATS[index];
    return NULL;
}

bool models_import(void *observer, salvo_import *import, const char *path) {
    struct model model = {{.import = import, .path = path, .observer = observer}, .format = format_of(path)};
    if (!model.format) return false;
    if (model_files_read_first(&model.files) &&
        (!model.format->prepare || model.format->prepare(&model.files)))
        read_scene(&model);
    model_files_free(&model.files);
    return true;
}
