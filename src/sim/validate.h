/* Checks a whole world between steps. A build with assertions does so after every step. */
#ifndef SALVO_SIM_VALIDATE_H
#define SALVO_SIM_VALIDATE_H

struct world;

/* NULL, or the first rule that is broken. */
const char *world_validate(const struct world *world);

#endif
