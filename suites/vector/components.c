/* vector/swizzle, swizzle_assign, literal, shuffle and shuffle2: seeded, for every pair of widths. */
#include "reference/combine.h"
#include "suites/vector/rearrange.h"

#include <ctype.h>
#include <inttypes.h>

static const char digits[] = "0123456789abcdef";

struct component_test {
    enum scalar type;
};

static const char *suffix(struct test *t, unsigned width)
{
    return width == 1 ? "" : test_format(t, "%u", width);
}

/* A selector of `count` components out of `width`, which has none twice if it is to be assigned to. */
static const char *random_selector(struct test *t, const char *alphabet, unsigned width, unsigned count,
                                   bool distinct)
{
    struct random *random = test_random(t);
    struct text text = { 0 };
    test_append(t, &text, "%s", alphabet != digits ? "." : random_next(random) & 1 ? ".s" : ".S");
    for (unsigned used = 0; count > 0;) {
        const unsigned pick = (unsigned)random_below(random, width);
        if (distinct && used >> pick & 1)
            continue;
        test_append(t, &text, "%c",
                    alphabet == digits && random_next(random) & 1 ? toupper(digits[pick]) : alphabet[pick]);
        used |= 1u << pick;
        count--;
    }
    return text.data;
}

static void add_swizzle(struct test *t, struct moves *moves, const char *form, unsigned width,
                        const char *selector, bool assigns)
{
    int picked[SWIZZLE_MOST];
    const unsigned count = swizzle_components(selector, width, picked);
    if (count == 0)
        return;
    const char *part = suffix(t, count), *name = test_format(t, "%s/v%u", form, width);
    if (!assigns) {
        const char *statement = test_format(t, "R(%s) = A(%u)%s", part, width, selector);
        memcpy(add_move(moves, name, count, statement)->sources, picked, sizeof picked);
        return;
    }
    const char *in_private =
        test_format(t, "VECTOR(%u) v = A(%u); v%s = B(%s); R(%u) = v", width, width, selector, part, width);
    const char *in_global =
        test_format(t, "R(%u) = A(%u); R(%u)%s = B(%s)", width, width, width, selector, part);
    struct move *move =
        add_move(moves, name, width, random_next(test_random(t)) & 1 ? in_private : in_global);
    swizzle_components("", width, move->sources);
    for (unsigned i = 0; i < count; i++)
        if (picked[i] != SWIZZLE_UNDEFINED)
            move->sources[picked[i]] = FROM_B + (int)i;
}

static void add_listed_swizzles(struct test *t, struct moves *moves, const char *form, const char *alphabet,
                                bool assigns)
{
    const size_t widest = strlen(alphabet);
    for (unsigned from = 1; from < WIDTH_COUNT && vector_widths[from] <= widest; from++) {
        const unsigned width = vector_widths[from];
        for (unsigned to = 0; to < WIDTH_COUNT && vector_widths[to] <= (assigns ? width : widest); to++)
            add_swizzle(t, moves, form, width,
                        random_selector(t, alphabet, width, vector_widths[to], assigns), assigns);
    }
}

static void add_swizzles(struct test *t, struct moves *moves, bool assigns)
{
    static const char *const halves[] = { ".lo",     ".hi",      ".even",   ".odd",
                                          ".lo.odd", ".even.hi", ".hi.s10", ".odd.lo.even.hi" };
    add_listed_swizzles(t, moves, "digits", digits, assigns);
    add_listed_swizzles(t, moves, "xyzw", "xyzw", assigns);
    for (unsigned from = 1; from < WIDTH_COUNT; from++)
        for (size_t i = 0; i < (vector_widths[from] == 3 ? 4 : COUNT_OF(halves)); i++)
            add_swizzle(t, moves, "halves", vector_widths[from], halves[i], assigns);
}

static void add_colours(struct test *t, struct moves *moves, bool unused)
{
    (void)unused;
    add_listed_swizzles(t, moves, "read", "rgba", false);
    add_listed_swizzles(t, moves, "assign", "rgba", true);
}

/* From scalars and narrower vectors, in any mixture. */
static void add_literal(struct test *t, struct moves *moves, unsigned width)
{
    struct move *move = add_move(moves, test_format(t, "parts/v%u", width), width, NULL);
    struct text parts = { 0 };
    for (unsigned filled = 0; filled < width;) {
        const unsigned count = vector_widths[random_below(test_random(t), WIDTH_COUNT)];
        if (count == width || filled + count > width)
            continue;
        const bool from_b = random_next(test_random(t)) & 1;
        const char *selector = random_selector(t, digits, 16, count, false);
        int picked[SWIZZLE_MOST];
        swizzle_components(selector, 16, picked);
        test_append(t, &parts, "%s%c(16)%s", filled ? ", " : "", from_b ? 'B' : 'A', selector);
        for (unsigned i = 0; i < count; i++)
            move->sources[filled++] = from_b * FROM_B + picked[i];
    }
    move->statements = test_format(t, "R(%u) = (VECTOR(%u))(%s)", width, width, parts.data);
}

static void add_literals(struct test *t, struct moves *moves, bool unused)
{
    (void)unused;
    for (unsigned i = 1; i < WIDTH_COUNT; i++) {
        const unsigned width = vector_widths[i];
        const char *name = test_format(t, "scalar/v%u", width);
        add_move(moves, name, width, test_format(t, "R(%u) = (VECTOR(%u))(A())", width, width));
        add_move(moves, name, width, test_format(t, "R(%u) = A()", width));
        for (unsigned repeat = 0; repeat < 3; repeat++)
            add_literal(t, moves, width);
    }
}

/* A compiler turns a constant mask into a permutation, so it is tried as well as one from memory. */
static void add_shuffle(struct test *t, struct moves *moves, unsigned from, unsigned to, unsigned operands)
{
    const char *call = operands == 1 ? test_format(t, "R(%u) = shuffle(A(%u)", to, from)
                                     : test_format(t, "R(%u) = shuffle2(A(%u), B(%u)", to, from, from);
    struct move *move = add_move(moves, test_format(t, "variable_mask/v%u", from), to,
                                 test_format(t, "%s, MASK(%u))", call, to));
    move->masked_width = from;
    move->masked_operands = operands;

    struct text mask = { 0 };
    move = add_move(moves, test_format(t, "constant_mask/v%u", from), to, NULL);
    for (unsigned i = 0; i < to; i++) {
        const uint64_t bits =
            random_next(test_random(t)) & all_ones(TEST_PARAMETERS(t, struct component_test)->type);
        test_append(t, &mask, "%s0x%" PRIx64, i ? ", " : "", bits);
        move->sources[i] = masked_source(bits, from, operands);
    }
    move->statements = test_format(t, "%s, (UNSIGNED(%u))(%s))", call, to, mask.data);
}

static void add_shuffles(struct test *t, struct moves *moves, bool two_operands)
{
    for (unsigned from = 2; from <= 16; from *= 2)
        for (unsigned to = 2; to <= 16; to *= 2)
            add_shuffle(t, moves, from, to, 1 + two_operands);
}

static const struct subject {
    const char *name;
    void (*add_moves)(struct test *t, struct moves *moves, bool second_form);
    bool second_form;
    const char *spec, *needs;
} subjects[] = {
    { "swizzle", add_swizzles, false, "OpenCL C, Vector Components", NULL },
    { "swizzle_assign", add_swizzles, true, "OpenCL C, Vector Components", NULL },
    { "swizzle_rgba", add_colours, false, "OpenCL C, Vector Components", "OpenCL C 3.0" },
    { "literal", add_literals, false, "OpenCL C, Vector Literals", NULL },
    { "shuffle", add_shuffles, false, "OpenCL C, Miscellaneous Vector Functions", NULL },
    { "shuffle2", add_shuffles, true, "OpenCL C, Miscellaneous Vector Functions", NULL },
};

static void test_components(struct test *t)
{
    const struct subject *subject = test_definition(t)->row;
    const enum scalar type = TEST_PARAMETERS(t, struct component_test)->type;
    if (scalars[type].needs)
        test_require(t, scalars[type].needs);
    for (unsigned round = 0; round < test_size(t, 1, 1, 16); round++) {
        const size_t mark = test_mark(t);
        struct moves *moves = test_alloc(t, sizeof *moves);
        subject->add_moves(t, moves, subject->second_form);
        check_moves(t, type, moves, subject->needs != NULL, round ? test_format(t, "round%u/", round) : "");
        test_release_to(t, mark);
    }
}

TESTS(vector_components)
{
    for (const struct subject *subject = subjects; subject < subjects + COUNT_OF(subjects); subject++)
        for (enum scalar type = 0; type < SCALAR_COUNT; type++)
            if (subject->add_moves != add_colours || type == F32) /* the letters are all that differs */
                catalog_add(
                    (struct test_definition){
                        .run = test_components,
                        .why = "Each component of the result is the one that was selected, bit for bit.",
                        .spec = subject->spec,
                        .needs = subject->needs,
                        .row = subject,
                        .parameters = PARAMETERS(struct component_test, .type = type),
                        .exhaustive_cost = 8 },
                    "vector/%s/%s", subject->name, scalars[type].name);
}
