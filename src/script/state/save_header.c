#include "script/state/save_header.h"

#include <inttypes.h>
#include <string.h>

static const char MAGIC[8] = {'S', 'A', 'L', 'V', 'O', '\x1a', '\r', '\n'};

/* Where each little-endian number starts. */
enum {
    VERSION_AT = sizeof MAGIC,
    SIZE_AT = VERSION_AT + 4,
    CHECKSUM_AT = SIZE_AT + 8
};

static void put_number(uint8_t *save, size_t from, size_t to, uint64_t number) {
    for (size_t i = from; i < to; i++, number >>= 8)
        save[i] = (uint8_t)number;
}

static uint64_t number_at(const uint8_t *save, size_t from, size_t to) {
    uint64_t number = 0;
    while (to > from)
        number = number << 8 | save[--to];
    return number;
}

static uint64_t checksum(const uint8_t *save, size_t size) {
    return archive_hash_bytes(save + SAVE_HEADER_SIZE, size - SAVE_HEADER_SIZE);
}

void save_header_write(uint8_t *save, size_t size) {
    memcpy(save, MAGIC, sizeof MAGIC);
    put_number(save, VERSION_AT, SIZE_AT, SAVE_VERSION);
    put_number(save, SIZE_AT, CHECKSUM_AT, size);
    put_number(save, CHECKSUM_AT, SAVE_HEADER_SIZE, checksum(save, size));
}

salvo_status save_header_check(struct error *error, const uint8_t *save, size_t size) {
    if (size > 0 && memcmp(save, MAGIC, size < sizeof MAGIC ? size : sizeof MAGIC) != 0) {
        if (size >= sizeof MAGIC && memcmp(save, MAGIC, 5) == 0)
            return error_set(error, SALVO_ERROR_FILE,
                             "the save is damaged: was it written or read as text, not as binary?");
        return error_set(error, SALVO_ERROR_FILE, "this is not a Salvo save");
    }
    if (size < SAVE_HEADER_SIZE)
        return error_set(error, SALVO_ERROR_FILE, "the save is truncated: it has only %zu bytes", size);
    uint64_t version = number_at(save, VERSION_AT, SIZE_AT), whole = number_at(save, SIZE_AT, CHECKSUM_AT);
    if (version > SAVE_VERSION)
        return error_set(error, SALVO_ERROR_FILE,
                         "the save is from a newer Salvo: its format is %" PRIu64
                         ", and Salvo %s reads up to %d",
                         version, SALVO_VERSION, SAVE_VERSION);
    if (size < whole)
        return error_set(error, SALVO_ERROR_FILE,
                         "the save is truncated: it has %zu of its %" PRIu64 " bytes", size, whole);
    if (size > whole)
        return error_set(error, SALVO_ERROR_FILE, "the save is damaged: it has %zu bytes instead of %" PRIu64,
                         size, whole);
    if (version == 0 || number_at(save, CHECKSUM_AT, SAVE_HEADER_SIZE) != checksum(save, size))
        return error_set(error, SALVO_ERROR_FILE, "the save is damaged: its checksum is wrong");
    return SALVO_OK;
}

unsigned save_header_version(const uint8_t *save) {
    return (unsigned)number_at(save, VERSION_AT, SIZE_AT);
}
