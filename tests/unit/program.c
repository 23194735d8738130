/* The interpreter, the generator and the reducer of programs. tests/e2e/test_program_oracle.py has more. */
#include "reference/program/export.h"
#include "reference/program/generate.h"
#include "reference/program/reduce.h"
#include "reference/random.h"
#include "tests/unit/unit.h"

#include <stdio.h>

static const struct group_limits limits = { 256, { 256, 256, 64 } };

/* Two groups of four work-items. */
static struct program *parse(const char *before, const char *body)
{
    static const unsigned char zeros[8 * sizeof(int32_t)];
    const struct setup setup = {
        { 1, { 4, 1, 1 }, { 2, 1, 1 }, { 0 } }, 120, false, { { "out", sizeof zeros, zeros } }, 1
    };
    char source[1024], error[ERROR_SIZE];
    snprintf(source, sizeof source,
             "%s kernel void k(global int *out) { local int cells[4]; int lid = get_local_id(0); "
             "int gid = get_global_id(0); %s }",
             before, body);
    struct program *program = program_parse(source, &setup, error);
    if (!program)
        fail_msg("%s: %s", body, error);
    return program;
}

#define SYNC " barrier(CLK_LOCAL_MEM_FENCE); "

static void what_has_no_single_result_is_refused(void **state)
{
    (void)state;
    static const struct {
        enum flaw flaw;
        const char *body, *before;
    } programs[] = {
        { FLAW_ARITHMETIC, "out[gid] = 2147483641 + gid;", "" },
        { FLAW_ARITHMETIC, "out[gid] = 1 / lid;", "" },
        { FLAW_ARITHMETIC, "out[gid] = (-2147483647 - 1) % (lid - 4);", "" },
        { FLAW_ARITHMETIC, "out[gid] = 1 << (28 + lid);", "" },
        { FLAW_ARITHMETIC, "char2 v = (char2)(126); v += (char)lid;", "" },
        { FLAW_ARITHMETIC, "char c = 125 + lid;", "" },
        { FLAW_ARITHMETIC, "out[gid] = clamp(0, lid, 2);", "" },
        { FLAW_ARITHMETIC, "out[gid] = mul24(8388605 + lid, 1);", "" },
        { FLAW_ARITHMETIC, "float x = 16777216.0f + (float)lid;", "" },
        { FLAW_ARITHMETIC, "float x = 0x1p-126f * 0.5f;", "" },
        { FLAW_ARITHMETIC, "float x = fmin(0.0f, -0.0f);", "" },
        { FLAW_ARITHMETIC, "uint x = (uint)-1.0f;", "" },
        { FLAW_ARITHMETIC, "ulong x = get_local_id(0) - 1;", "" },
        { FLAW_BOUNDS, "out[gid + 1] = 0;", "" },
        { FLAW_BOUNDS, "int a[2][3] = { { 1 } }; out[gid] = a[0][lid];", "" },
        { FLAW_BOUNDS, "struct s x = { 1, 2 }; int *p = &x.a; out[gid] = p[1];",
          "struct s { int a; int b; };" },
        { FLAW_BOUNDS, "int4 v = vload4(lid, out);", "" },
        { FLAW_UNWRITTEN, "int x; if (lid) x = 1; out[gid] = x;", "" },
        { FLAW_UNWRITTEN, "for (int i = 0; i < 2; i++) { int x; if (i) out[gid] = x; x = 1; }", "" },
        { FLAW_UNWRITTEN, "if (gid < 4) cells[lid] = 1; out[gid] = cells[lid];", "" },
        { FLAW_UNWRITTEN, "out[gid] = f(lid);", "int f(int x) { if (x) return 1; }" },
        { FLAW_RACE, "cells[0] = lid;", "" },
        { FLAW_RACE, "cells[lid] = 1; out[gid] = cells[3 - lid];", "" },
        { FLAW_RACE, "cells[lid] = 1;" SYNC "int x = cells[3 - lid]; cells[lid] = x;", "" },
        { FLAW_RACE, "cells[lid] = 1; barrier(CLK_GLOBAL_MEM_FENCE); out[gid] = cells[3 - lid];", "" },
        { FLAW_RACE, "out[gid] = 1;" SYNC "int x = out[gid ^ 1];", "" },
        { FLAW_RACE, "int x = out[lid]; barrier(CLK_GLOBAL_MEM_FENCE); if (gid == 4) out[0] = 1;", "" },
        { FLAW_RACE, "local int2 v[2]; if (lid == 0) v[0].x = 1; if (lid == 1) v[0].y = 1;", "" },
        { FLAW_RACE, "atomic_add(out, 1); atomic_xor(out, 1);", "" },
        { FLAW_RACE, "int old = atomic_inc(out);", "" },
        { FLAW_DIVERGENCE, "if (lid)" SYNC, "" },
        { FLAW_DIVERGENCE, "if (lid == 3) return;" SYNC, "" },
        { FLAW_DIVERGENCE, "for (int i = 0; i <= lid; i++)" SYNC, "" },
        { FLAW_DIVERGENCE, "for (int i = 0; i < 2; i++) { if (i == (lid & 1)) continue;" SYNC "}", "" },
        { FLAW_DIVERGENCE, "switch (lid) { case 0: out[gid] = 1; default:" SYNC "}", "" },
        { FLAW_ORDER, "int x = 1; out[gid] = x + f(&x);", "int f(int *p) { *p = 2; return 0; }" },
        { FLAW_LIFETIME, "int *p = &lid; { int x = 1; p = &x; }", "" },
        { FLAW_TOO_LONG, "while (lid < 9) out[gid] = 1;", "" },
        { FLAW_SUB_GROUPS, "int x = sub_group_reduce_max(lid); out[gid] = x;", "" },
    };
    for (size_t i = 0; i < LENGTH(programs); i++) {
        struct program *program = parse(programs[i].before, programs[i].body);
        if (program_run(program).flaw != programs[i].flaw)
            fail_msg("%s has the flaw %d", programs[i].body, program_run(program).flaw);
        program_free(program);
    }
}

/* What a C compiler cannot check: vectors, and work-items that work together. */
static void valid_programs_give_their_results(void **state)
{
    (void)state;
    static const struct {
        int32_t results[8];
        const char *body;
    } programs[] = {
        { { 3, 2, 1, 0, 7, 6, 5, 4 }, "cells[lid] = gid;" SYNC "out[gid] = cells[3 - lid];" },
        { { 28, 0, 0, 0, 0, 0, 0, 0 }, "atomic_add(out, gid + 1); atomic_dec(out);" },
        { { 0, 1, 3, 6, 4, 9, 15, 22 },
          "cells[lid] = gid; for (int d = 1; d < 4; d *= 2) {" SYNC
          "int x = lid >= d ? cells[lid - d] : 0;" SYNC "cells[lid] += x; } out[gid] = cells[lid];" },
        { { 1, 1, 1, 1, 0, 0, 0, 0 }, "if (gid > 3) return;" SYNC "out[gid] = 1;" },
        { { -1, 0, 1, 4, 3, 2, 2, 1 },
          "if (gid) return; int4 v = (int4)(1, 2, 3, 4); vstore2(v.lo < (int2)(2), 0, out); "
          "out[2] = 1 < 2; vstore3(v.wzy, 1, out); v.yx = v.xy; vstore2(v.lo, 3, out);" },
        { { 1, 2, 2, 0, 1, 0, 0, 0 },
          "if (gid) return; vstore2(select((int2)(1), (int2)(2), (int2)(1, -1)), 0, out); "
          "out[2] = select(1, 2, 1); out[3] = any((int2)(1, 0)); out[4] = ((uchar2)(2) >> (uchar2)(9)).x;" },
    };
    for (size_t i = 0; i < LENGTH(programs); i++) {
        struct program *program = parse("", programs[i].body);
        const struct answer answer = program_run(program);
        assert_int_equal(answer.flaw, FLAW_NONE);
        assert_memory_equal(answer.buffers[0].bytes, programs[i].results, sizeof programs[i].results);
        program_free(program);
    }
}

static void every_draft_is_of_the_language(void **state)
{
    (void)state;
    for (const struct family *family = families; family < families + family_count; family++) {
        for (uint64_t seed = 0; seed < 100; seed++) {
            char error[ERROR_SIZE];
            struct program *draft = program_draft(family, seed, limits, error);
            if (!draft)
                fail_msg("%s, seed %d: %s", family->name, (int)seed, error);
            program_free(draft);
        }
    }
}

static void the_printed_text_is_the_same_program(void **state)
{
    (void)state;
    for (uint64_t seed = 0; seed < 10 * family_count; seed++) {
        struct program *program = program_generate(&families[seed % family_count], seed, limits);
        struct program *again = program_parse(program_print(program, "k"), &program->setup, NULL);
        assert_non_null(again);
        assert_int_equal(program_run(again).flaw, FLAW_NONE);
        assert_string_equal(program_test_file(again, ""), program_test_file(program, ""));
        program_free(again);
        program_free(program);
    }
}

static void groups_keep_to_the_limits(void **state)
{
    (void)state;
    for (uint64_t seed = 0; seed < 10 * family_count; seed++) {
        struct program *program =
            program_generate(&families[seed % family_count], seed, (struct group_limits){ 6, { 5, 4, 1 } });
        const struct launch *launch = &program->setup.launch;
        assert_true(launch_group_size(launch) <= 6 && launch->local[0] <= 5 && launch->local[1] <= 4 &&
                    launch->local[2] == 1);
        program_free(program);
    }
}

/* Baselines name programs by their seeds. Whoever changes this number must renew their compiler/ lines. */
static void programs_are_the_same_on_every_host(void **state)
{
    (void)state;
    uint64_t hash = 0;
    for (uint64_t seed = 0; seed < 10 * family_count; seed++) {
        struct program *program = program_generate(&families[seed % family_count], seed, limits);
        const char *text = program_for_driver(program);
        hash = hash_bytes(hash, text, strlen(text));
        program_free(program);
    }
    assert_int_equal((uint32_t)hash, 0x7e33a1bd);
}

static enum judgement has_word(void *word, struct program *candidate)
{
    assert_int_equal(program_run(candidate).flaw, FLAW_NONE);
    return strstr(candidate->source, word) ? FAILS_TOO : DOES_NOT_FAIL;
}

static void a_reduction_keeps_the_failure_and_little_else(void **state)
{
    (void)state;
    static char words[][12] = { "switch", "barrier(", "union", "while", "atomic_", "select(" };
    unsigned reduced = 0;
    for (uint64_t seed = 0; reduced < 4 * LENGTH(words); seed++) {
        char *word = words[reduced % LENGTH(words)];
        struct program *program = program_generate(&families[seed % family_count], seed, limits);
        if (strstr(program->source, word)) {
            program = program_reduce(program, has_word, word);
            assert_non_null(strstr(program->source, word));
            if (strlen(program->source) > 300)
                fail_msg("%s is not small", program->source);
            reduced++;
        }
        program_free(program);
    }
}

UNIT_TESTS(cmocka_unit_test(what_has_no_single_result_is_refused),
           cmocka_unit_test(valid_programs_give_their_results),
           cmocka_unit_test(every_draft_is_of_the_language),
           cmocka_unit_test(the_printed_text_is_the_same_program),
           cmocka_unit_test(groups_keep_to_the_limits), cmocka_unit_test(programs_are_the_same_on_every_host),
           cmocka_unit_test(a_reduction_keeps_the_failure_and_little_else))
