/* A small synthesiser on SDL's audio device. With no device it does nothing, and says nothing. */
#ifndef DEMO_SPEAKER_H
#define DEMO_SPEAKER_H

#include <SDL.h>
#include <stdbool.h>

#define MAX_VOICES 24

/* A gliding tone and filtered noise, which die away together. */
struct sound {
    float seconds, volume;
    float pitch, last_pitch; /* Hz. */
    float noise;             /* Its share, from 0 to 1. */
    float brightness;        /* Hz, above which the noise is dulled. */
    float pan;               /* From -1 on the left to 1 on the right. */
};

struct voice {
    struct sound sound;
    float age, phase, filtered;
};

struct speaker {
    SDL_AudioDeviceID device; /* 0 if there is none. */
    bool is_muted;
    /* SDL's audio thread reads these, under the device's lock. */
    struct voice voices[MAX_VOICES];
    uint64_t random;
};

/* It must stay where it is until it is closed. */
void speaker_open(struct speaker *speaker);
void speaker_close(struct speaker *speaker);
/* It takes the place of the faintest voice, if it is louder. */
void speaker_play(struct speaker *speaker, struct sound sound);
void speaker_hush(struct speaker *speaker);

#endif
