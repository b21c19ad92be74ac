/* What assimp leaves undone for a glTF file. It would make wrong geometry of an extension that it does not
 * know, and cannot open a buffer whose name has an escape, such as %20. */
#ifndef SALVO_CLI_GLTF_H
#define SALVO_CLI_GLTF_H

#include "cli/model_files.h"

/* Checks the first file's version and extensions, and reads its buffers. False if that failed the import. */
bool gltf_prepare(struct model_files *files);

#endif
