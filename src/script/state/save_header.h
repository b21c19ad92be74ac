/* What comes before a save's contents: see docs/saves.md. */
#ifndef SALVO_SCRIPT_STATE_SAVE_HEADER_H
#define SALVO_SCRIPT_STATE_SAVE_HEADER_H

#include "base/archive.h"

enum {
    SAVE_HEADER_SIZE = 28
};

/* Fills in the first SAVE_HEADER_SIZE bytes from the rest. */
void save_header_write(uint8_t *save, size_t size);
salvo_status save_header_check(struct error *error, const uint8_t *save, size_t size);
/* Of a save that has passed the check. */
unsigned save_header_version(const uint8_t *save);

#endif
