/* The interpreter's body, which is compiled once for each instruction set. */
#ifndef SALVO_SIM_MOTION_KERNEL_INTERPRETER_H
#define SALVO_SIM_MOTION_KERNEL_INTERPRETER_H

#include "sim/motion/kernel_lane_functions.h"
#include "sim/motion/kernel_program.h"

#define OPERAND(n) lanes_load(operands[n] + lane)

#define OVER_LANES(unrolling, expression)                                                                    \
    _Pragma(unrolling) for (size_t lane = 0; lane < count; lane += LANE_COUNT)                               \
        lanes_store(result + lane, expression);                                                              \
    break

#define SHORT(expression) OVER_LANES("GCC unroll 16", expression)
#define LONG(expression) OVER_LANES("GCC unroll 1", expression)

/* NOLINTNEXTLINE(readability-function-cognitive-complexity): each case is one line. */
LANES_INLINE void interpret_lanes(const struct kernel_program *program, kernel_register *registers,
                                  size_t count) {
    const struct kernel_instruction *end = program->instructions + program->instruction_count;
    for (const struct kernel_instruction *next = program->instructions; next < end; next++) {
        double *result = registers[next->result];
        const double *operands[] = {registers[next->operands[0]], registers[next->operands[1]],
                                    registers[next->operands[2]]};
        switch (next->operation) {
        case KERNEL_ADD: SHORT(OPERAND(0) + OPERAND(1));
        case KERNEL_SUBTRACT: SHORT(OPERAND(0) - OPERAND(1));
        case KERNEL_MULTIPLY: SHORT(OPERAND(0) * OPERAND(1));
        case KERNEL_ADD_PRODUCT: SHORT(OPERAND(0) + OPERAND(1) * OPERAND(2));
        case KERNEL_SUBTRACT_PRODUCT: SHORT(OPERAND(0) - OPERAND(1) * OPERAND(2));
        case KERNEL_SUBTRACT_FROM_PRODUCT: SHORT(OPERAND(1) * OPERAND(2) - OPERAND(0));
        case KERNEL_DIVIDE: SHORT(OPERAND(0) / OPERAND(1));
        case KERNEL_NEGATE: SHORT(-OPERAND(0));
        case KERNEL_ABS: SHORT(lanes_abs(OPERAND(0)));
        case KERNEL_SQRT: SHORT(lanes_sqrt(OPERAND(0)));
        case KERNEL_FLOOR: LONG(lanes_floor(OPERAND(0)));
        case KERNEL_FMOD: LONG(lanes_fmod(OPERAND(0), OPERAND(1)));
        case KERNEL_LESS: SHORT((lanes)(OPERAND(0) < OPERAND(1)));
        case KERNEL_LESS_OR_EQUAL: SHORT((lanes)(OPERAND(0) <= OPERAND(1)));
        case KERNEL_SELECT: SHORT(lanes_select((lane_bits)OPERAND(0), OPERAND(1), OPERAND(2)));
        case KERNEL_SIN: LONG(lanes_sin(OPERAND(0)));
        case KERNEL_COS: LONG(lanes_cos(OPERAND(0)));
        case KERNEL_TAN: LONG(lanes_tan(OPERAND(0)));
        case KERNEL_ATAN2: LONG(lanes_atan2(OPERAND(0), OPERAND(1)));
        case KERNEL_EXP: LONG(lanes_exp(OPERAND(0)));
        case KERNEL_LOG: LONG(lanes_log(OPERAND(0)));
        default: LONG(lanes_pow(OPERAND(0), OPERAND(1)));
        }
    }
}

/* A full block's loops have a known length, and unroll into straight lines. */
LANES_INLINE void interpret(const struct kernel_program *program, kernel_register *registers, size_t count) {
    if (count == KERNEL_BLOCK)
        interpret_lanes(program, registers, KERNEL_BLOCK);
    else
        interpret_lanes(program, registers, count);
}

#endif
