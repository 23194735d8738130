/* convert/every_builtin: each name of convert_T, as_T, vload_half and vstore_half, from one source type. */
#include "suites/convert/convert.h"
#include "suites/engines/call_list.h"

static const char *width_text(struct test *t, unsigned width)
{
    return width > 1 ? test_format(t, "%u", width) : "";
}

/* From 1 to 100, with every quarter. It is negative now and then, if that is allowed. */
static double small_number(size_t index, bool may_be_negative)
{
    const double magnitude = 1 + (double)(index * 37 % 396) / 4;
    return may_be_negative && index % 3 == 1 ? -magnitude : magnitude;
}

/* Sets the operand's element, and the result's to what that becomes. */
static void set_pair(const struct listed_call *call, const struct conversion *conversion, size_t from,
                     size_t to, double value)
{
    uint64_t result = 0;
    call_set(&call->operands[0], from, value);
    convert_value(conversion, scalar_load(conversion->from, call->operands[0].values, from), &result);
    scalar_store(conversion->to, call->results[0].values, to, result);
}

/* Only a scalar is rounded. Wide vectors that round take PoCL's compiler three times as long. */
static enum scalar source_for(enum scalar to, unsigned width)
{
    if (scalars[to].is_float)
        return to == F16 ? F32 : width == 1 ? I32 : I16;
    return width == 1 ? F32 : I32;
}

static void add_conversion(struct test *t, struct call_list *list, enum scalar to, unsigned width,
                           bool saturate, unsigned suffix)
{
    const enum scalar from = source_for(to, width);
    const char *name = test_format(t, "convert_%s%s%s%s", scalars[to].opencl, width_text(t, width),
                                   saturate ? "_sat" : "", rounding_suffixes[suffix]);
    const struct listed_call *call =
        call_list_add(t, list,
                      (struct listed_call){ name, .code = test_format(t, "*r = %s(a);", name),
                                            .operands = { { from, .width = width } },
                                            .results = { { to, .width = width } } });
    const struct conversion conversion = convert_rule(t, from, to, suffix, saturate).conversion;
    for (size_t i = 0; i < call_elements(&call->results[0]); i++) {
        /* Too large for a short, and too long for a float. */
        const bool large = (saturate && i % 4 > 1) || (scalars[to].is_float && from == I32);
        const double scale = large ? 20000003 : to == F16 ? 1.001 : 1;
        set_pair(call, &conversion, i, i, scale * small_number(i, saturate || scalars[to].is_signed));
    }
}

static void add_reinterpretation(struct test *t, struct call_list *list, enum scalar to, unsigned width)
{
    /* enum scalar lists the integer types by size, the signed one first. */
    const enum scalar from = to == F16 ? U16 : to == F32 ? U32 : to == F64 ? U64 : to ^ 1;
    const char *name = test_format(t, "as_%s%s", scalars[to].opencl, width_text(t, width));
    const struct listed_call *call =
        call_list_add(t, list,
                      (struct listed_call){
                          name, .spec = "OpenCL C, Reinterpreting Types Using as_type() and as_typen()",
                          .code = test_format(t, "*r = %s(a);", name),
                          .operands = { { from, .width = width } }, .results = { { to, .width = width } } });
    for (size_t i = 0; i < call_elements(&call->results[0]); i++) {
        call_set(&call->results[0], i, small_number(i, true));
        scalar_store(from, call->operands[0].values, i, scalar_load(to, call->results[0].values, i));
    }
}

#define HALF_SPEC "OpenCL C, Vector Data Load and Store Functions"

/* These two move vector number 1, which starts at half number `start`. */
static void add_half_load(struct test *t, struct call_list *list, unsigned width, bool aligned)
{
    const unsigned start = aligned && width == 3 ? 4 : width, length = start + width;
    const char *name = test_format(t, "vload%s_half%s", aligned ? "a" : "", width_text(t, width));
    const struct listed_call *call = call_list_add(
        t, list,
        (struct listed_call){ name, .spec = HALF_SPEC, .code = test_format(t, "*r = %s(1, a);", name),
                              .operands = { { F16, .length = length } },
                              .results = { { F32, .width = width } } });
    const struct conversion conversion = convert_storage_rule(t, F16, F32, DEFAULT_ROUNDING).conversion;
    for (size_t i = 0; i < call_elements(&call->results[0]); i++)
        set_pair(call, &conversion, i / width * length + start + i % width, i, small_number(i, true));
}

static void add_half_store(struct test *t, struct call_list *list, unsigned width, bool aligned,
                           unsigned suffix)
{
    const unsigned start = aligned && width == 3 ? 4 : width, length = start + width;
    const char *name = test_format(t, "vstore%s_half%s%s", aligned ? "a" : "", width_text(t, width),
                                   rounding_suffixes[suffix]);
    const struct listed_call *call = call_list_add(
        t, list,
        (struct listed_call){ name, .spec = HALF_SPEC, .code = test_format(t, "%s(a, 1, r);", name),
                              .operands = { { F32, .width = width } },
                              .results = { { F16, .length = length } } });
    const struct conversion conversion = convert_storage_rule(t, F32, F16, suffix).conversion;
    for (size_t i = 0; i < call_elements(&call->operands[0]); i++)
        set_pair(call, &conversion, i, i / width * length + start + i % width, 1.001 * small_number(i, true));
}

static void run_conversions(struct test *t)
{
    struct call_list list = { .per_kernel = 64 };
    for (enum scalar to = 0; to < SCALAR_COUNT; to++) {
        for (const unsigned *width = vector_widths; width < vector_widths + WIDTH_COUNT; width++) {
            add_reinterpretation(t, &list, to, *width);
            for (int saturate = 0; saturate <= !scalars[to].is_float; saturate++)
                for (unsigned suffix = 0; suffix < SUFFIX_COUNT; suffix++)
                    add_conversion(t, &list, to, *width, saturate, suffix);
        }
    }
    for (const unsigned *width = vector_widths; width < vector_widths + WIDTH_COUNT; width++) {
        for (int aligned = 0; aligned <= (*width > 1); aligned++) {
            add_half_load(t, &list, *width, aligned);
            for (unsigned suffix = 0; suffix < SUFFIX_COUNT; suffix++)
                add_half_store(t, &list, *width, aligned, suffix);
        }
    }
    call_list_run(t, &list);
}

TESTS(convert_every_builtin)
{
    catalog_add((struct test_definition){ .run = run_conversions,
                                          .why = "Each conversion is exact for ordinary numbers.",
                                          .spec = "OpenCL C, Explicit Conversions",
                                          .smoke = true,
                                          .cost = 4 },
                "convert/every_builtin");
}
