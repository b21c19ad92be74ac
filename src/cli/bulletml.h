/* Turns a BulletML file into a Lua script. The command and the demo share it. */
#ifndef SALVO_CLI_BULLETML_H
#define SALVO_CLI_BULLETML_H

struct bulletml_options {
    const char *name;   /* Of the pattern. NULL for the file's, without its extension. */
    const char *prefab; /* What it fires. NULL defines a plain bullet with the pattern's name. */
    double scale;       /* Metres for one of the file's units. */
};

struct bulletml_error {
    char message[1536]; /* It starts with the path, and the line if there is one. */
};

/* Gives the script, which the caller frees, or NULL. Numbers need the "C" locale. */
char *bulletml_import(const char *path, const struct bulletml_options *options, struct bulletml_error *error);

#endif
