/* The message that goes with a failing status. */
#ifndef SALVO_BASE_ERROR_H
#define SALVO_BASE_ERROR_H

#include "base/compiler.h"
#include "salvo.h"

/* A fixed buffer, so that running out of memory can be reported too. */
struct error {
    salvo_status status;
    char message[8192];
};

/* Both return the status, for `return error_set(...)`. */
RARELY_CALLED PRINTF_LIKE(3, 4) salvo_status
    error_set(struct error *error, salvo_status status, const char *format, ...);

static inline salvo_status error_out_of_memory(struct error *error) {
    error_set(error, SALVO_ERROR_MEMORY, "out of memory");
    return SALVO_ERROR_MEMORY;
}

/* Returns a failing status to the caller. */
#define TRY(call)                                                                                            \
    do {                                                                                                     \
        salvo_status tried = (call);                                                                         \
        if (tried != SALVO_OK) return tried;                                                                 \
    } while (0)

#endif
