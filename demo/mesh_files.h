/* The files that the engine has read meshes from, so that the demo notices when one is saved. */
#ifndef DEMO_MESH_FILES_H
#define DEMO_MESH_FILES_H

#include "list.h"
#include "salvo.h"

struct mesh_file {
    char *path;
    size_t mesh;    /* The entry of the mesh that it is a part of, such as a .bin's .gltf, or its own. */
    uint64_t stamp; /* Changes with the file. */
    bool has_changed;
};

struct mesh_files {
    LIST(struct mesh_file) known;
    size_t mesh; /* The entry of the one being read. */
    bool is_being_saved;
    double change_time;
};

/* An engine's import_mesh. The context is the mesh_files. */
bool mesh_files_import(void *files, salvo_import *import, const char *path);
/* True once, when a change has been left alone for a moment. */
bool mesh_files_were_saved(struct mesh_files *files);
/* Reads each mesh whose files have changed, only to see that it can be read. */
salvo_status mesh_files_try(struct mesh_files *files, salvo_engine *engine);
void mesh_files_forget(struct mesh_files *files);

#endif
