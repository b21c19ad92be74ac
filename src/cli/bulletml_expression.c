#include "cli/bulletml_expression.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    DEEPEST = 32
};

/* Any number that depends on a variable is worked out as NaN, and is not used. */
struct parser {
    const char *next;
    FILE *lua;
    struct expression *result;
    const char *problem;
    int depth, token_count;
};

static char peek(struct parser *parser) {
    parser->next += strspn(parser->next, " \t\r\n");
    return parser->problem ? '\0' : *parser->next;
}

static bool take(struct parser *parser, const char *token) {
    if (!peek(parser) || strncmp(parser->next, token, strlen(token)) != 0) return false;
    parser->next += strlen(token);
    parser->token_count++;
    return true;
}

static double refuse(struct parser *parser, const char *problem) {
    if (!parser->problem) parser->problem = problem;
    return NAN;
}

static double parse_variable(struct parser *parser) {
    parser->result->is_constant = false;
    if (take(parser, "$rank")) {
        fputs("v.rank", parser->lua);
    } else if (take(parser, "$rand")) {
        fputs("v.random()", parser->lua);
    } else {
        int number = parser->next[1] - '0';
        if (number < 1 || number > 9 || strspn(parser->next + 1, "0123456789") > 1)
            return refuse(parser, "the variables are $rank, $rand and $1 to $9");
        parser->next += 2;
        parser->token_count++;
        fprintf(parser->lua, "v.p%d", number);
        if (number > parser->result->last_parameter) parser->result->last_parameter = number;
    }
    return NAN;
}

static double parse_number(struct parser *parser) {
    char *end;
    double value = strtod(parser->next, &end);
    /* strtod also reads "nan" and hexadecimal. */
    if (end == parser->next || end > parser->next + strspn(parser->next, "0123456789.eE+-"))
        return refuse(parser, "expected a number, a variable or '('");
    if (value > LARGEST_BULLETML_NUMBER) return refuse(parser, "a number is above 1e9");
    parser->next = end;
    parser->token_count++;
    fprintf(parser->lua, "%.15g", value);
    return value;
}

static double parse_sum(struct parser *parser);

static double parse_factor(struct parser *parser) {
    bool is_negative = false;
    while (peek(parser) == '-' || peek(parser) == '+')
        is_negative ^= *parser->next++ == '-';
    parser->token_count += is_negative;
    if (is_negative) fputc('-', parser->lua);
    double value;
    if (take(parser, "(")) {
        if (++parser->depth > DEEPEST) return refuse(parser, "brackets are nested more than 32 deep");
        fputc('(', parser->lua);
        value = parse_sum(parser);
        fputc(')', parser->lua);
        parser->depth--;
        if (!take(parser, ")")) return refuse(parser, "expected ')'");
    } else {
        value = peek(parser) == '$' ? parse_variable(parser) : parse_number(parser);
    }
    return is_negative ? -value : value;
}

static double parse_product(struct parser *parser) {
    double value = parse_factor(parser);
    for (char sign = peek(parser); sign == '*' || sign == '/'; sign = peek(parser)) {
        parser->next++;
        fprintf(parser->lua, " %c ", sign);
        double factor = parse_factor(parser);
        if (sign == '/' && factor == 0) return refuse(parser, "it divides by zero");
        value = sign == '*' ? value * factor : value / factor;
    }
    return value;
}

static double parse_sum(struct parser *parser) {
    double value = parse_product(parser);
    for (char sign = peek(parser); sign == '+' || sign == '-'; sign = peek(parser)) {
        parser->next++;
        parser->result->is_sum |= parser->depth == 0;
        fprintf(parser->lua, " %c ", sign);
        double term = parse_product(parser);
        value = sign == '+' ? value + term : value - term;
    }
    return value;
}

const char *expression_parse(const char *text, struct expression *expression) {
    size_t size;
    *expression = (struct expression){.is_constant = true};
    struct parser parser = {text, open_memstream(&expression->lua, &size), expression, .problem = NULL};
    if (!parser.lua) return "out of memory";
    expression->value = parse_sum(&parser);
    if (peek(&parser)) refuse(&parser, "expected one of + - * / or the end");
    if (expression->is_constant && !(fabs(expression->value) <= LARGEST_BULLETML_NUMBER))
        refuse(&parser, "it is beyond 1e9");
    if (fclose(parser.lua) != 0 || !expression->lua) return "out of memory";
    if (!parser.problem && parser.token_count == 1 && !expression->is_constant &&
        !strchr(expression->lua, '('))
        expression->variable = expression->lua + strlen("v.");
    return parser.problem;
}
