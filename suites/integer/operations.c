/* The integer builtins and operators: a row each, and a test for each of its types. */
#include "suites/integer/integer.h"

#include <stdlib.h>

/* ---- Keeping operands where results are defined ---- */

static void order_bounds(struct integer_call *call)
{
    const uint64_t b = call->b, c = call->c;
    if (call->is_signed ? (int64_t)c < (int64_t)b : c < b)
        call->b = c, call->c = b;
}

static void cut_to_24_bits(struct integer_call *call)
{
    const uint64_t sign = call->is_signed ? 0x800000 : 0;
    call->a = ((call->a & 0xFFFFFF) ^ sign) - sign;
    call->b = ((call->b & 0xFFFFFF) ^ sign) - sign;
}

static void make_divisible(struct integer_call *call)
{
    if (!integer_quotient_fits(call))
        call->b = 1;
}

static void keep_field_inside(struct integer_call *call)
{
    call->b %= call->bits + 1;
    call->c %= call->bits + 1 - call->b;
}

static void keep_packed_field_inside(struct integer_call *call)
{
    const uint32_t offset = (uint32_t)call->c % (call->bits + 1);
    call->c = offset | (uint32_t)call->c / (call->bits + 1) % (call->bits + 1 - offset) << 8;
}

/* Compilers turn division by a constant into multiplication. */
static uint64_t divide_by_7(const struct integer_call *call)
{
    return integer_divide(&(struct integer_call){ .is_signed = call->is_signed, .a = call->a, .b = 7 });
}

static uint64_t remainder_by_8(const struct integer_call *call)
{
    return integer_remainder(&(struct integer_call){ .is_signed = call->is_signed, .a = call->a, .b = 8 });
}

static uint64_t widened_bool(const struct integer_call *call)
{
    return !call->b ? 0 : call->is_scalar ? 1 : UINT64_MAX;
}

/* A promoted scalar that does not fit back into its signed type becomes what the implementation likes. */
static bool shifted_value_fits(const struct integer_call *call)
{
    if (!call->is_scalar || !call->is_signed || call->bits >= 32)
        return true;
    const uint64_t shifted = integer_shift_left(call);
    return integer_extend(I32, shifted) == integer_extend(call->bits == 8 ? I8 : I16, shifted);
}

/* ---- The tables ---- */

#define ONLY(type) (1u << (type))
#define INTS (ONLY(I32) | ONLY(U32))
#define BELOW_64_BITS (ONLY(I8) | ONLY(U8) | ONLY(I16) | ONLY(U16) | INTS)

struct operation {
    const char *name;
    /*
     * The result, ':' and the arguments. `t` is the test's type, `u` and `s` its unsigned and signed forms
     * and `w` the one twice as wide. In vectors too, `T` is a scalar of the type and `I` a scalar uint.
     */
    const char *signature;
    const char *expression; /* `@` stands for the type */
    struct integer_rule rule;
    const char *scalar_expression;
    const char *mode; /* ends the test's name */
    unsigned types;   /* all, if 0 */
    const char *needs;
};

#define RULE(...) .rule = { .reference = __VA_ARGS__ }
#define SHIFT_LEFT RULE(integer_shift_left, .defined = shifted_value_fits, .scalars_differ = true)
#define FIELDS "cl_khr_extended_bit_ops or OpenCL C 3.1"
/* A scalar's truth is 1 and a vector's -1. */
#define TRUTH(signature, expression, function)                                                               \
    signature, expression, RULE(function), .scalar_expression = "-(" expression ")"

/* clang-format off */
static const struct operation builtins[] = {
    { "abs",      "u:t",   "abs(a)",           RULE(integer_abs) },
    { "abs_diff", "u:tt",  "abs_diff(a, b)",   RULE(integer_abs_diff) },
    { "add_sat",  "t:tt",  "add_sat(a, b)",    RULE(integer_add_sat) },
    { "sub_sat",  "t:tt",  "sub_sat(a, b)",    RULE(integer_sub_sat) },
    { "hadd",     "t:tt",  "hadd(a, b)",       RULE(integer_hadd) },
    { "rhadd",    "t:tt",  "rhadd(a, b)",      RULE(integer_rhadd) },
    { "clamp",    "t:ttt", "clamp(a, b, c)",   RULE(integer_clamp, .confine = order_bounds) },
    { "clamp",    "t:tTT", "clamp(a, b, c)",   RULE(integer_clamp, .confine = order_bounds), .mode = "scalar" },
    { "max",      "t:tt",  "max(a, b)",        RULE(integer_max) },
    { "max",      "t:tT",  "max(a, b)",        RULE(integer_max), .mode = "scalar" },
    { "min",      "t:tt",  "min(a, b)",        RULE(integer_min) },
    { "min",      "t:tT",  "min(a, b)",        RULE(integer_min), .mode = "scalar" },
    { "clz",      "t:t",   "clz(a)",           RULE(integer_clz) },
    { "popcount", "t:t",   "popcount(a)",      RULE(integer_popcount) },
    { "rotate",   "t:tt",  "rotate(a, b)",     RULE(integer_rotate) },
    { "mul_hi",   "t:tt",  "mul_hi(a, b)",     RULE(integer_mul_hi) },
    { "mad_hi",   "t:ttt", "mad_hi(a, b, c)",  RULE(integer_mad_hi) },
    { "mad_sat",  "t:ttt", "mad_sat(a, b, c)", RULE(integer_mad_sat) },
    { "mul24",    "t:tt",  "mul24(a, b)",      RULE(integer_multiply, .confine = cut_to_24_bits), .types = INTS },
    { "mad24",    "t:ttt", "mad24(a, b, c)",   RULE(integer_mad, .confine = cut_to_24_bits), .types = INTS },
    { "upsample", "w:tu",  "upsample(a, b)",   RULE(integer_upsample), .types = BELOW_64_BITS },
};

static const struct operation later_builtins[] = {
    { "ctz",         "t:t", "ctz(a)",         RULE(integer_ctz), .needs = "OpenCL C 2.0" },
    { "bit_reverse", "t:t", "bit_reverse(a)", RULE(integer_bit_reverse), .needs = FIELDS },
    { "bitfield_extract_signed",   "s:tII", "bitfield_extract_signed(a, b, c)",
      RULE(integer_extract_signed, .confine = keep_field_inside), .needs = FIELDS },
    { "bitfield_extract_unsigned", "u:tII", "bitfield_extract_unsigned(a, b, c)",
      RULE(integer_extract_unsigned, .confine = keep_field_inside), .needs = FIELDS },
    { "bitfield_insert",           "t:ttI", "bitfield_insert(a, b, c % 256, c / 256)",
      RULE(integer_insert, .confine = keep_packed_field_inside), .needs = FIELDS },
};

static const struct operation operators[] = {
    { "add",           "t:tt", "a + b",    RULE(integer_add, .defined = integer_sum_fits) },
    { "add",           "t:tT", "a + b",    RULE(integer_add, .defined = integer_sum_fits), .mode = "scalar" },
    { "subtract",      "t:tt", "a - b",    RULE(integer_subtract, .defined = integer_difference_fits) },
    { "multiply",      "t:tt", "a * b",    RULE(integer_multiply, .defined = integer_product_fits), .types = ~ONLY(U16) },
    /* Promoted to int, two ushorts can overflow. */
    { "multiply",      "t:tt", "a * b",    RULE(integer_multiply), .scalar_expression = "(uint)a * b", .types = ONLY(U16) },
    { "divide",        "t:tt", "a / b",    RULE(integer_divide, .confine = make_divisible) },
    { "divide",        "t:t",  "a / (@)7", RULE(divide_by_7), .mode = "constant" },
    { "remainder",     "t:tt", "a % b",    RULE(integer_remainder, .confine = make_divisible) },
    { "remainder",     "t:t",  "a % (@)8", RULE(remainder_by_8), .mode = "constant" },
    { "plus",          "t:t",  "+a",       RULE(integer_identity) },
    { "negate",        "t:t",  "-a",       RULE(integer_negate, .defined = integer_negation_fits) },
    { "increment",     "t:t",  "++a",      RULE(integer_increment, .defined = integer_increment_fits) },
    { "increment",     "t:t",  "(a++, a)", RULE(integer_increment, .defined = integer_increment_fits), .mode = "postfix" },
    { "decrement",     "t:t",  "--a",      RULE(integer_decrement, .defined = integer_decrement_fits) },
    { "decrement",     "t:t",  "(a--, a)", RULE(integer_decrement, .defined = integer_decrement_fits), .mode = "postfix" },
    { "and",           "t:tt", "a & b",    RULE(integer_and) },
    { "or",            "t:tt", "a | b",    RULE(integer_or) },
    { "xor",           "t:tt", "a ^ b",    RULE(integer_xor) },
    { "not",           "t:t",  "~a",       RULE(integer_not) },
    { "shift_left",    "t:tt", "a << b",   SHIFT_LEFT },
    { "shift_left",    "t:tT", "a << b",   SHIFT_LEFT, .mode = "scalar" },
    { "shift_right",   "t:tt", "a >> b",   RULE(integer_shift_right, .scalars_differ = true) },
    { "shift_right",   "t:tT", "a >> b",   RULE(integer_shift_right, .scalars_differ = true), .mode = "scalar" },
    { "conditional",   "t:ttt", "c ? a : b", RULE(integer_conditional, .scalars_differ = true) },
    { "equal",         TRUTH("s:tt", "a == b", integer_equal) },
    { "not_equal",     TRUTH("s:tt", "a != b", integer_not_equal) },
    { "less",          TRUTH("s:tt", "a < b",  integer_less) },
    { "less_equal",    TRUTH("s:tt", "a <= b", integer_less_equal) },
    { "greater",       TRUTH("s:tt", "a > b",  integer_greater) },
    { "greater_equal", TRUTH("s:tt", "a >= b", integer_greater_equal) },
    { "logical_and",   TRUTH("s:tt", "a && b", integer_logical_and) },
    { "logical_or",    TRUTH("s:tt", "a || b", integer_logical_or) },
    { "logical_not",   TRUTH("s:t",  "!a",     integer_logical_not) },
};

#define ASSIGN(operator) "t:tt", "(a " operator " b, a)", .mode = "assign"
static const struct operation assignments[] = {
    { "add",         ASSIGN("+="),  RULE(integer_add, .defined = integer_sum_fits) },
    { "subtract",    ASSIGN("-="),  RULE(integer_subtract, .defined = integer_difference_fits) },
    { "multiply",    ASSIGN("*="),  RULE(integer_multiply, .defined = integer_product_fits), .types = ~ONLY(U16) },
    { "multiply",    ASSIGN("*="),  RULE(integer_multiply), .scalar_expression = "(a *= (uint)b, a)", .types = ONLY(U16) },
    { "divide",      ASSIGN("/="),  RULE(integer_divide, .confine = make_divisible) },
    { "remainder",   ASSIGN("%="),  RULE(integer_remainder, .confine = make_divisible) },
    { "and",         ASSIGN("&="),  RULE(integer_and) },
    { "or",          ASSIGN("|="),  RULE(integer_or) },
    { "xor",         ASSIGN("^="),  RULE(integer_xor) },
    { "shift_left",  ASSIGN("<<="), SHIFT_LEFT },
    { "shift_right", ASSIGN(">>="), RULE(integer_shift_right, .scalars_differ = true) },
    { "increment",   "t:t",  "a++", RULE(integer_identity, .defined = integer_increment_fits), .mode = "old_value" },
    { "decrement",   "t:t",  "a--", RULE(integer_identity, .defined = integer_decrement_fits), .mode = "old_value" },
    { "cast_bool",   "t:tT", "(@$)(bool)b", RULE(widened_bool, .scalars_differ = true) },
};
/* clang-format on */

/* For each type, a family's forms share a program. */
static const struct family {
    const char *name, *spec;
    const struct operation *operations;
    size_t count;
    bool modern;
} families[] = {
    { "builtins", "OpenCL C, Integer Functions", builtins, COUNT_OF(builtins), false },
    { "later_builtins", "OpenCL C, Integer Functions and Extended Bit Operations", later_builtins,
      COUNT_OF(later_builtins), true },
    { "operators", "OpenCL C, Operators", operators, COUNT_OF(operators), false },
    { "assignments", "OpenCL C, Operators; Explicit Casts", assignments, COUNT_OF(assignments), false },
};

/* ---- From rows to tests ---- */

struct integer_parameters {
    const struct family *family;
    const struct operation *operation;
    enum scalar type;
};

static bool has_type(const struct operation *operation, enum scalar type)
{
    return !operation->types || (operation->types & ONLY(type));
}

/* enum scalar lists the integer types by size, the signed one first. */
static enum scalar type_of_letter(char letter, enum scalar type)
{
    switch (letter) {
    case 's': return type & ~1u;
    case 'u': return type | 1u;
    case 'w': return type + 2;
    case 'I': return U32;
    default: return type;
    }
}

static struct sweep_form form_of(struct test *t, const struct operation *operation, enum scalar type)
{
    struct sweep_form form = { .expression = operation->expression,
                               .scalar_expression = operation->scalar_expression,
                               .results = { type_of_letter(operation->signature[0], type) },
                               .needs = operation->needs };
    const char *mark = strchr(form.expression, '@');
    if (mark)
        form.expression = test_format(t, "%.*s%s%s", (int)(mark - form.expression), form.expression,
                                      scalars[type].opencl, mark + 1);
    for (const char *letter = operation->signature + 2; *letter; letter++, form.argument_count++) {
        form.arguments[form.argument_count] = type_of_letter(*letter, type);
        form.stays_scalar[form.argument_count] = *letter == 'T' || *letter == 'I';
    }
    return form;
}

/* The program of the test's family and type, and which of its forms is the test's. */
static struct sweep_program program_of(struct test *t, size_t *own)
{
    const struct integer_parameters *parameters = TEST_PARAMETERS(t, struct integer_parameters);
    const struct family *family = parameters->family;
    const enum scalar type = parameters->type;
    struct sweep_form *forms = test_alloc(t, family->count * sizeof *forms);
    size_t count = 0;
    for (const struct operation *operation = family->operations;
         operation < family->operations + family->count; operation++) {
        if (operation == parameters->operation)
            *own = count;
        if (has_type(operation, type))
            forms[count++] = form_of(t, operation, type);
    }
    return (struct sweep_program){ .forms = forms, .form_count = count, .modern = family->modern };
}

static void gives_exact_results(struct test *t)
{
    const struct operation *operation = TEST_PARAMETERS(t, struct integer_parameters)->operation;
    size_t form = 0;
    const struct sweep_program program = program_of(t, &form);
    integer_check(t, program, form, &operation->rule);
}

/* A driver may catch a trap for each such division, so there are few. */
static void survives_impossible_division(struct test *t)
{
    const struct operation *operation = TEST_PARAMETERS(t, struct integer_parameters)->operation;
    size_t form = 0;
    const struct sweep_program program = program_of(t, &form);
    const struct integer_rule unconfined = { .reference = operation->rule.reference,
                                             .defined = integer_quotient_fits };
    integer_check_briefly(t, program, form, &unconfined);
}

static void add_tests(const struct family *family, const struct operation *operation, enum scalar type)
{
    char *group = format_text("integer/%s/%s", family->name, scalars[type].name);
    struct test_definition test = {
        .run = gives_exact_results,
        .why = "Every defined result is exact, in every vector width.",
        .spec = family->spec,
        .parameters = PARAMETERS(struct integer_parameters, family, operation, type),
        .group = group,
        .cost = 0.25f,
        .exhaustive_cost = 20,
    };
    catalog_add(test, "integer/%s/%s%s%s", operation->name, scalars[type].name, operation->mode ? "/" : "",
                operation->mode ? operation->mode : "");
    if (operation->rule.confine == make_divisible && !operation->mode) {
        test.run = survives_impossible_division;
        test.why = "A division by zero, or one that overflows, raises no exception and leaves the other "
                   "lanes right.";
        test.cost = test.exhaustive_cost = 0.05f;
        catalog_add(test, "integer/%s/%s/by_zero", operation->name, scalars[type].name);
    }
    free(group);
}

/* The first row of each name. upsample takes shorts, since a device may have no longs. */
static void add_calls(struct test *t, struct call_list *list, const struct family *family)
{
    for (const struct operation *operation = family->operations;
         operation < family->operations + family->count; operation++) {
        if (operation->mode)
            continue;
        const struct sweep_form form = form_of(t, operation, operation->signature[0] == 'w' ? I16 : I32);
        integer_add_call(t, list, operation->name, &form, &operation->rule);
    }
}

static void calls_every_builtin(struct test *t)
{
    struct call_list list = { .modern = true };
    for (const struct family *family = families; family < families + COUNT_OF(families); family++)
        if (family->operations == builtins || family->operations == later_builtins)
            add_calls(t, &list, family);
    integer_add_dot_calls(t, &list);
    call_list_run(t, &list);
}

TESTS(integer_every_builtin)
{
    catalog_add((struct test_definition){ .run = calls_every_builtin,
                                          .why = "Each builtin is exact for a few ints.",
                                          .spec = "OpenCL C, Integer Functions",
                                          .smoke = true },
                "integer/every_builtin");
}

TESTS(integer_operations)
{
    for (const struct family *family = families; family < families + COUNT_OF(families); family++)
        for (size_t i = 0; i < family->count; i++)
            for (enum scalar type = I8; type <= U64; type++)
                if (has_type(&family->operations[i], type))
                    add_tests(family, &family->operations[i], type);
}
