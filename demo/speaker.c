#include "speaker.h"

#include "maths.h"

#define SAMPLE_RATE 44100
#define BUFFER_FRAMES 512
#define ATTACK_SECONDS 0.002f /* A sound that starts at once clicks. */

static float loudness(const struct voice *voice) {
    if (voice->age >= voice->sound.seconds) return 0;
    float left = 1 - voice->age / voice->sound.seconds;
    return voice->sound.volume * left * left * left;
}

static void add_voice(struct voice *voice, uint64_t *random, float *samples, size_t frames) {
    const struct sound *sound = &voice->sound;
    float smoothing = 1 - expf(-FULL_TURN * sound->brightness / SAMPLE_RATE);
    float left = sqrtf((1 - sound->pan) / 2), right = sqrtf((1 + sound->pan) / 2);
    /* The filter takes power from the noise, and this gives it back. */
    float noise_gain = sqrtf((2 - smoothing) / smoothing);
    for (size_t frame = 0; frame < frames && voice->age < sound->seconds; frame++) {
        float pitch = glm_lerp(sound->pitch, sound->last_pitch, sqrtf(voice->age / sound->seconds));
        voice->phase = fmodf(voice->phase + pitch / SAMPLE_RATE, 1);
        voice->filtered += smoothing * (2 * random_fraction(random) - 1 - voice->filtered);
        float sample = glm_lerp(sinf(FULL_TURN * voice->phase), noise_gain * voice->filtered, sound->noise) *
                       loudness(voice) * fminf(voice->age / ATTACK_SECONDS, 1);
        samples[2 * frame] += left * sample;
        samples[2 * frame + 1] += right * sample;
        voice->age += 1.0f / SAMPLE_RATE;
    }
}

static void SDLCALL mix(void *context, Uint8 *stream, int bytes) {
    struct speaker *speaker = context;
    float *samples = (void *)stream;
    size_t count = (size_t)bytes / sizeof *samples;
    SDL_memset(stream, 0, (size_t)bytes);
    for (struct voice *voice = speaker->voices; voice < speaker->voices + MAX_VOICES; voice++)
        if (loudness(voice) > 0) add_voice(voice, &speaker->random, samples, count / 2);
    /* However many play at once, the sum bends instead of clipping. */
    for (size_t index = 0; index < count; index++)
        samples[index] = tanhf(samples[index]);
}

typedef void alsa_handler(const char *file, int line, const char *function, int error, const char *format,
                          ...);

static void ignore(const char *file, int line, const char *function, int error, const char *format, ...) {
    (void)file, (void)line, (void)function, (void)error, (void)format;
}

/* With no sound card ALSA fills stderr, and SDL has no setting for that. The library stays loaded, since it
 * holds the handler. */
static void quieten_alsa(void) {
    void *alsa = SDL_LoadObject("libasound.so.2");
    void *found = alsa ? SDL_LoadFunction(alsa, "snd_lib_error_set_handler") : NULL;
    int (*set_handler)(alsa_handler *);
    SDL_memcpy(&set_handler, &found, sizeof set_handler);
    if (found) set_handler(ignore);
}

void speaker_open(struct speaker *speaker) {
    SDL_AudioSpec wanted = {.freq = SAMPLE_RATE,
                            .format = AUDIO_F32SYS,
                            .channels = 2,
                            .samples = BUFFER_FRAMES,
                            .callback = mix,
                            .userdata = speaker};
    quieten_alsa();
    if (SDL_InitSubSystem(SDL_INIT_AUDIO) != 0) return;
    speaker->device = SDL_OpenAudioDevice(NULL, false, &wanted, NULL, 0);
    if (speaker->device) SDL_PauseAudioDevice(speaker->device, false);
}

void speaker_close(struct speaker *speaker) {
    if (speaker->device) SDL_CloseAudioDevice(speaker->device);
    speaker->device = 0;
}

void speaker_play(struct speaker *speaker, struct sound sound) {
    if (!speaker->device || speaker->is_muted) return;
    SDL_LockAudioDevice(speaker->device);
    struct voice *faintest = speaker->voices;
    for (struct voice *voice = speaker->voices; voice < speaker->voices + MAX_VOICES; voice++)
        if (loudness(voice) < loudness(faintest)) faintest = voice;
    if (sound.volume > loudness(faintest)) *faintest = (struct voice){.sound = sound};
    SDL_UnlockAudioDevice(speaker->device);
}

void speaker_hush(struct speaker *speaker) {
    if (!speaker->device) return;
    SDL_LockAudioDevice(speaker->device);
    SDL_memset(speaker->voices, 0, sizeof speaker->voices);
    SDL_UnlockAudioDevice(speaker->device);
}
