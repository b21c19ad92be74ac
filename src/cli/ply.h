/* Given a PLY file that is cut short, assimp hangs, aborts or makes up the rest. */
#ifndef SALVO_CLI_PLY_H
#define SALVO_CLI_PLY_H

#include "cli/model_files.h"

/* Fails the import, and gives false, unless the first file holds all that its header promises. */
bool ply_check(struct model_files *files);

#endif
