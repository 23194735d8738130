#include "tests/unit/unit.h"

#include "harness/device/build_module.h"
#include "reference/random.h"

#include <stdlib.h>
#include <string.h>

/* The identification block that LLVM 15.0.6 writes, and a module block of one word. */
static const uint32_t bitcode[] = { 0xDEC04342, 0x00001435, 5,          0x24300C62, 0x66BE594A, 0xAFB4FB9D,
                                    0x4C80510B, 1,          0x00000C21, 1,          0 };

/* clang-format off */
static const uint32_t spirv[] = {
    0x07230203, 0x00010000, 0, 9, 0,
    3 << 16 | 14, 2, 2,                 /* OpMemoryModel Physical64 OpenCL */
    5 << 16 | 71, 1, 41, 0x006E6973, 0, /* OpDecorate %1 LinkageAttributes "sin" Export */
    5 << 16 | 71, 2, 41, 0x00736F63, 1, /* OpDecorate %2 LinkageAttributes "cos" Import */
    1 << 16 | 56,                       /* OpFunctionEnd */
};
/* clang-format on */

/* Each reads a copy of the exact size, so that the sanitizer sees a read past the end. */
static bool is_sound(bool as_spirv, const void *data, size_t size)
{
    void *copy = memcpy(allocate(MAX(size, 1), 1), data, size);
    struct spirv_module module = { 0 };
    unsigned version;
    char *problem = as_spirv ? spirv_inspect(copy, size, &module) : bitcode_inspect(copy, size, &version);
    bool sound = !problem;
    spirv_module_free(&module);
    free(problem);
    free(copy);
    return sound;
}

static void modules_are_read(void **state)
{
    (void)state;
    unsigned version;
    assert_null(bitcode_inspect(bitcode, sizeof bitcode, &version));
    assert_int_equal(version, 15);

    struct spirv_module module;
    assert_null(spirv_inspect(spirv, sizeof spirv, &module));
    assert_int_equal(module.address_bits, 64);
    assert_true(module.exports.count == 1 && module.imports.count == 1);
    assert_string_equal(module.exports.items[0], "sin");
    assert_string_equal(module.imports.items[0], "cos");
    spirv_module_free(&module);
}

static void every_truncation_is_noticed(void **state)
{
    (void)state;
    for (size_t size = 0; size < sizeof bitcode; size++)
        assert_false(is_sound(false, bitcode, size));
    for (size_t size = 0; size < sizeof spirv; size++)
        assert_false(is_sound(true, spirv, size));
}

static void damage_is_survived(void **state)
{
    (void)state;
    struct random random = { 9 };
    unsigned refused = 0;
    for (int i = 0; i < 20000; i++) {
        unsigned char bytes[sizeof spirv];
        size_t size = i % 2 ? sizeof spirv : sizeof bitcode;
        memcpy(bytes, i % 2 ? spirv : bitcode, size);
        for (int flips = 0; flips < 3; flips++)
            bytes[random_below(&random, size)] = (unsigned char)random_next(&random);
        refused += !is_sound(i % 2, bytes, size);
    }
    assert_in_range(refused, 5000, 19000);
}

static void ptx_prototypes_without_a_body_are_undefined(void **state)
{
    (void)state;
    struct words undefined =
        ptx_undefined_functions(".func  (.param .b32 func_retval0) _Z6mad_hiiii\n(\n\t.param .b32 a\n)\n;\n"
                                ".func helper\n()\n;\n.extern .func printf\n(\n\t.param .b64 a\n)\n;\n"
                                ".entry k()\n{\n\tret;\n}\n.func helper()\n{\n\tret;\n}\n");
    char *names = symbols_describe(&undefined);
    assert_string_equal(names, "mad_hi (_Z6mad_hiiii), printf");
    free(names);
    words_free(&undefined);
}

static struct tool_output run_shell(const char *script, const void *input, size_t size)
{
    struct words command = { 0 };
    words_split(&command, "  /bin/sh \t-c ");
    words_add(&command, "%s", script);
    return tool_run(&command, input, size);
}

static void tools_get_their_input_and_report_their_end(void **state)
{
    (void)state;
    enum { SIZE = 1 << 20 }; /* more than a pipe holds */
    char *input = allocate(SIZE, 1);
    random_fill(&(struct random){ 1 }, input, SIZE);
    struct tool_output output = run_shell("cat; echo a warning >&2", input, SIZE);
    assert_null(output.problem);
    assert_int_equal(output.size, SIZE);
    assert_memory_equal(output.data, input, SIZE);
    tool_output_free(&output);
    free(input);

    output = run_shell("echo no good >&2; exit 3", NULL, 0);
    assert_string_equal(output.problem, "/bin/sh exited with 3: no good");
    tool_output_free(&output);
}

static void options_split_at_spaces_outside_quotes(void **state)
{
    (void)state;
    struct words words = { 0 };
    words_split(&words, " -I \"a b\"\t-D X=$(y);\n");
    char *line = words_quote(&words);
    assert_string_equal(line, "-I 'a b' -D 'X=$(y);'");
    free(line);
    words_free(&words);

    words_add(&words, "'a''b");
    words_add(&words, "%s", "");
    line = words_quote(&words);
    assert_string_equal(line, "''\\''a'\\'''\\''b' ''");
    free(line);
    words_free(&words);
}

UNIT_TESTS(cmocka_unit_test(modules_are_read), cmocka_unit_test(every_truncation_is_noticed),
           cmocka_unit_test(damage_is_survived),
           cmocka_unit_test(ptx_prototypes_without_a_body_are_undefined),
           cmocka_unit_test(tools_get_their_input_and_report_their_end),
           cmocka_unit_test(options_split_at_spaces_outside_quotes))
