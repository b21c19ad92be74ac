/* Stands in for models.c in a build without assimp. The engine then says what to install. */
#include "cli/models.h"

bool models_import(void *observer, salvo_import *import, const char *path) {
    (void)observer;
    (void)import;
    (void)path;
    return false;
}
