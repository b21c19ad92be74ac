#include "script/sandbox/pattern.h"

#include "base/compiler.h"
#include "script/sandbox/libraries.h"
#include "script/sandbox/sandbox.h"

#include <string.h>

enum {
    /* Each repeated item that a match passes leaves one choice to come back to. */
    MAX_CHOICES = 200,
    STEPS_PER_PAYMENT = 64
};

/* A repeated item that could take another number of characters. */
struct choice {
    const char *item, *item_end;
    const char *at;       /* Where the rest of the pattern is being tried. */
    const char *shortest; /* How far a greedy item can back off. NULL for a lazy one. */
    int capture_count;
    uint32_t open_captures;
};

struct attempt {
    struct matcher *matcher;
    const char *at, *item;
    uint32_t open_captures; /* A bit for each. */
    int choice_count;
    struct choice choices[MAX_CHOICES];
};

static void pay(struct matcher *matcher) {
    charge_instructions(matcher->L, matcher->unpaid_steps / 2);
    matcher->unpaid_steps %= 2;
}

static void take_steps(struct matcher *matcher, size_t steps) {
    matcher->unpaid_steps += steps;
    if (matcher->unpaid_steps >= STEPS_PER_PAYMENT) pay(matcher);
}

/* ---- Single characters ---- */

static bool between(int c, int low, int high) {
    return c >= low && c <= high;
}

static bool in_class(unsigned char c, unsigned char class) {
    bool letter = between(c | ' ', 'a', 'z'), digit = between(c, '0', '9'), visible = between(c, '!', '~');
    bool complement = between(class, 'A', 'Z'), member;
    switch (complement ? class | ' ' : class) {
    case 'a': member = letter; break;
    case 'c': member = c < ' ' || c == 127; break;
    case 'd': member = digit; break;
    case 'g': member = visible; break;
    case 'l': member = between(c, 'a', 'z'); break;
    case 'p': member = visible && !letter && !digit; break;
    case 's': member = c == ' ' || between(c, '\t', '\r'); break;
    case 'u': member = between(c, 'A', 'Z'); break;
    case 'w': member = letter || digit; break;
    case 'x': member = digit || between(c | ' ', 'a', 'f'); break;
    case 'z': member = c == 0; break;
    default: return c == class;
    }
    return member != complement;
}

/* `set` is at the '[' and `set_end` is past the ']'. */
static bool in_set(unsigned char c, const char *set, const char *set_end) {
    const unsigned char *member = (const unsigned char *)set + 1, *end = (const unsigned char *)set_end - 1;
    bool complement = *member == '^', found = false;
    for (member += complement; member < end && !found;) {
        if (*member == '%') {
            found = in_class(c, member[1]);
            member += 2;
        } else if (end - member > 2 && member[1] == '-') {
            found = between(c, member[0], member[2]);
            member += 3;
        } else {
            found = c == *member++;
        }
    }
    return found != complement;
}

/* The end of an item that stands for one character. */
static const char *end_of_single(const struct matcher *matcher, const char *item) {
    size_t room = (size_t)(matcher->pattern_end - item);
    if (*item == '%' && room < 2) luaL_error(matcher->L, "malformed pattern (ends with '%%')");
    if (*item != '[') return item + (*item == '%' ? 2 : 1);

    size_t first = room > 1 && item[1] == '^' ? 2 : 1, i = first;
    while (i < room && (item[i] != ']' || i == first))
        i += item[i] == '%' ? 2 : 1;
    if (i >= room) luaL_error(matcher->L, "malformed pattern (missing ']')");
    return item + i + 1;
}

static bool single_matches(struct matcher *matcher, const char *at, const char *item, const char *item_end) {
    take_steps(matcher, (size_t)(item_end - item));
    if (at == matcher->subject_end) return false;
    switch (*item) {
    case '.': return true;
    case '%': return in_class((unsigned char)*at, (unsigned char)item[1]);
    case '[': return in_set((unsigned char)*at, item, item_end);
    default: return *at == *item;
    }
}

/* ---- Items. Each moves the attempt past itself, or returns false. ---- */

static void leave_choice(struct attempt *attempt, const char *item, const char *shortest) {
    if (attempt->choice_count == MAX_CHOICES) luaL_error(attempt->matcher->L, "pattern too complex");
    attempt->choices[attempt->choice_count++] = (struct choice){item,
                                                                attempt->item - 1,
                                                                attempt->at,
                                                                shortest,
                                                                attempt->matcher->capture_count,
                                                                attempt->open_captures};
}

static bool match_single(struct attempt *attempt) {
    struct matcher *matcher = attempt->matcher;
    const char *item = attempt->item, *item_end = end_of_single(matcher, item), *start = attempt->at;
    int repeat = item_end < matcher->pattern_end ? *item_end : 0;
    bool optional = repeat == '*' || repeat == '-' || repeat == '?';
    attempt->item = item_end + (optional || repeat == '+');
    if (!single_matches(matcher, start, item, item_end)) return optional;

    if (repeat != '-') attempt->at++;
    if (repeat == '*' || repeat == '+')
        while (single_matches(matcher, attempt->at, item, item_end))
            attempt->at++;
    if (attempt->item > item_end) leave_choice(attempt, item, repeat == '-' ? NULL : start + !optional);
    return true;
}

static bool open_capture(struct attempt *attempt) {
    struct matcher *matcher = attempt->matcher;
    if (matcher->capture_count == PATTERN_MAX_CAPTURES) return luaL_error(matcher->L, "too many captures");
    bool is_position = matcher->pattern_end - attempt->item > 1 && attempt->item[1] == ')';
    if (!is_position) attempt->open_captures |= 1U << matcher->capture_count;
    matcher->captures[matcher->capture_count++] = (struct capture){attempt->at, attempt->at, is_position};
    attempt->item += 1 + is_position;
    return true;
}

static bool close_capture(struct attempt *attempt) {
    if (attempt->open_captures == 0) return luaL_error(attempt->matcher->L, "invalid pattern capture");
    int innermost = (int)highest_bit(attempt->open_captures);
    attempt->open_captures ^= 1U << innermost;
    attempt->matcher->captures[innermost].end = attempt->at;
    attempt->item++;
    return true;
}

static bool match_earlier_capture(struct attempt *attempt) {
    struct matcher *matcher = attempt->matcher;
    int index = attempt->item[1] - '1';
    if (index < 0 || index >= matcher->capture_count || (attempt->open_captures >> index & 1))
        return luaL_error(matcher->L, "invalid capture index %%%d", index + 1);
    const struct capture *capture = &matcher->captures[index];
    size_t length = (size_t)(capture->end - capture->start);
    if (capture->is_position || length > (size_t)(matcher->subject_end - attempt->at)) return false;
    take_steps(matcher, length / BYTES_PER_INSTRUCTION);
    if (memcmp(capture->start, attempt->at, length) != 0) return false;
    attempt->at += length;
    attempt->item += 2;
    return true;
}

static bool match_balanced(struct attempt *attempt) {
    struct matcher *matcher = attempt->matcher;
    if (matcher->pattern_end - attempt->item < 4)
        luaL_error(matcher->L, "malformed pattern (missing arguments to '%%b')");
    char opening = attempt->item[2], closing = attempt->item[3];
    attempt->item += 4;
    if (attempt->at == matcher->subject_end || *attempt->at++ != opening) return false;
    size_t depth = 1;
    for (; depth > 0 && attempt->at < matcher->subject_end; attempt->at++) {
        take_steps(matcher, 1);
        if (*attempt->at == closing)
            depth--;
        else if (*attempt->at == opening)
            depth++;
    }
    return depth == 0;
}

static bool match_frontier(struct attempt *attempt) {
    struct matcher *matcher = attempt->matcher;
    const char *set = attempt->item + 2;
    if (set == matcher->pattern_end || *set != '[')
        luaL_error(matcher->L, "missing '[' after '%%f' in pattern");
    attempt->item = end_of_single(matcher, set);
    take_steps(matcher, (size_t)(attempt->item - set));
    unsigned char before = attempt->at > matcher->subject ? (unsigned char)attempt->at[-1] : 0;
    unsigned char after = attempt->at < matcher->subject_end ? (unsigned char)*attempt->at : 0;
    return !in_set(before, set, attempt->item) && in_set(after, set, attempt->item);
}

static bool match_item(struct attempt *attempt) {
    const char *item = attempt->item;
    bool is_last = item + 1 == attempt->matcher->pattern_end;
    if (*item == '(') return open_capture(attempt);
    if (*item == ')') return close_capture(attempt);
    if (*item == '$' && is_last) {
        attempt->item++;
        return attempt->at == attempt->matcher->subject_end;
    }
    if (*item == '%' && !is_last) {
        if (item[1] == 'b') return match_balanced(attempt);
        if (item[1] == 'f') return match_frontier(attempt);
        if (between(item[1], '0', '9')) return match_earlier_capture(attempt);
    }
    return match_single(attempt);
}

/* Resumes from the latest choice that has another length to offer. */
static bool backtrack(struct attempt *attempt) {
    for (; attempt->choice_count > 0; attempt->choice_count--) {
        struct choice *choice = &attempt->choices[attempt->choice_count - 1];
        bool has_another = choice->shortest
                               ? choice->at > choice->shortest
                               : single_matches(attempt->matcher, choice->at, choice->item, choice->item_end);
        if (!has_another) continue;
        choice->at += choice->shortest ? -1 : 1;
        attempt->at = choice->at;
        attempt->item = choice->item_end + 1;
        attempt->open_captures = choice->open_captures;
        attempt->matcher->capture_count = choice->capture_count;
        return true;
    }
    return false;
}

/* Inlined, its 8 KiB of choices would stay on the stack while gsub calls a replacement function. */
NEVER_INLINE const char *matcher_match(struct matcher *matcher, const char *at) {
    /* Set field by field, because clearing the choices would cost more than most matches. */
    struct attempt attempt;
    attempt.matcher = matcher;
    attempt.at = at;
    attempt.item = matcher->pattern;
    attempt.open_captures = 0;
    attempt.choice_count = 0;
    matcher->capture_count = 0;
    while (attempt.item < matcher->pattern_end) {
        take_steps(matcher, 1);
        if (!match_item(&attempt) && !backtrack(&attempt)) return NULL;
    }
    for (int i = 0; i < matcher->capture_count; i++)
        if (attempt.open_captures >> i & 1) matcher->captures[i].end = NULL;
    matcher->unpaid_steps += 2;
    pay(matcher);
    return attempt.at;
}

void matcher_start(struct matcher *matcher, lua_State *L, int subject_index, int pattern_index) {
    size_t length;
    matcher->L = L;
    matcher->subject = luaL_checklstring(L, subject_index, &length);
    matcher->subject_end = matcher->subject + length;
    matcher->pattern = luaL_checklstring(L, pattern_index, &length);
    matcher->pattern_end = matcher->pattern + length;
    matcher->unpaid_steps = 0;
    matcher->capture_count = 0;
}

bool matcher_take_anchor(struct matcher *matcher) {
    bool anchored = matcher->pattern < matcher->pattern_end && *matcher->pattern == '^';
    matcher->pattern += anchored;
    return anchored;
}
