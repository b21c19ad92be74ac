/* A designer's steering function as straight-line code, run one operation at a time over a block of
 * projectiles. Each operation gives the bits that Lua and geometry/elementary.h would. */
#ifndef SALVO_SIM_MOTION_KERNEL_PROGRAM_H
#define SALVO_SIM_MOTION_KERNEL_PROGRAM_H

#include "salvo.h"

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum {
    KERNEL_BLOCK = 64,
    /* The widest vector, in doubles. */
    KERNEL_WIDTH = 4
};

/* lua/salvo/kernel/program.lua has the same two lists. */
enum kernel_operation {
    KERNEL_ADD,
    KERNEL_SUBTRACT,
    KERNEL_MULTIPLY,
    KERNEL_DIVIDE,
    KERNEL_NEGATE,
    KERNEL_ABS,
    KERNEL_SQRT,
    KERNEL_FLOOR,
    KERNEL_FMOD,
    KERNEL_LESS, /* The comparisons give a mask, which is only for a select's first operand. */
    KERNEL_LESS_OR_EQUAL,
    KERNEL_SELECT,
    KERNEL_SIN,
    KERNEL_COS,
    KERNEL_TAN,
    KERNEL_ATAN2,
    KERNEL_EXP,
    KERNEL_LOG,
    KERNEL_POW,
    /* a + b * c, a - b * c and b * c - a. Each rounds twice, and only spares storing the product. */
    KERNEL_ADD_PRODUCT,
    KERNEL_SUBTRACT_PRODUCT,
    KERNEL_SUBTRACT_FROM_PRODUCT,
    KERNEL_OPERATION_COUNT
};

/* The first registers. A vector takes three. The fields follow, then the constants; no operation overwrites
 * any of these, so what is the same for every block need be filled in only once. */
enum kernel_input {
    KERNEL_POSITION = 0,
    KERNEL_VELOCITY = 3,
    KERNEL_FORWARD = 6,
    KERNEL_AIM_POINT = 9, /* NaN without an aim. */
    KERNEL_AGE = 12,
    KERNEL_DT,
    KERNEL_FIRST_FIELD
};

struct kernel_instruction {
    uint16_t operation, result, operands[3];
};

/* The fields of `self` are numbered in doubles, so a vector is three. NaN stands for nil. */
struct kernel_write {
    uint16_t field, source; /* A NaN in the source register leaves the field as it is. */
};

struct kernel_program {
    const struct kernel_instruction *instructions;
    const double *constants;
    const struct kernel_write *writes;
    size_t instruction_count, constant_count, write_count, field_count, register_count;
    /* The first instructions read only constants, dt and fields that are not written, and no later one
     * overwrites what they leave. So they need not be run again for a block in which those are the same. */
    size_t steady_count;
    uint32_t inputs_read; /* A bit for each register before the first field. */
    /* The registers of the result. Where it is not finite the function would have failed, and the writes
     * mean nothing. */
    uint16_t velocity[3];
    uint16_t steers; /* It holds 0 where the function returns nil. */
};

/* One double of the fields. A projectile's own value is in a column, where NaN means that it has none. */
struct kernel_field {
    double configured;
    uint32_t column;
};

/* A program as one prefab configured it. */
struct kernel {
    struct kernel_program program;
    const struct kernel_field *fields;
    uint32_t column_count; /* Above every column of the fields. */
};

typedef double kernel_register[KERNEL_BLOCK];

void kernel_fill(kernel_register target, double value, size_t count);
/* For blocks of up to `count`. */
void kernel_load_constants(const struct kernel_program *program, kernel_register *registers, size_t count);

/* Runs the first `count` lanes, rounded up to KERNEL_WIDTH. The extra lanes may hold any numbers. */
void kernel_run(const struct kernel_program *program, kernel_register *registers, size_t count, bool avx2);

void kernel_run_portable(const struct kernel_program *program, kernel_register *registers, size_t count);
void kernel_run_avx2(const struct kernel_program *program, kernel_register *registers, size_t count);

#endif
