/* For `clvet repro`: a check of a whole trial, in C, that holds for any order of its steps. */
#include "suites/atomic/trial.h"

/*
 * What is put into a cell and what is taken from it must be the same values, so their hashes must cancel.
 * The table has the initial values and then a row for each step, with enum combiner and enum signature as
 * numbers.
 */
static const char balance_check[] =
    "enum { ALWAYS = 1, IF_EQUAL, STRONG, WEAK };\n"
    "const bits *returned = (bits *)$0, *final = (bits *)$1;\n"
    "const cl_uint *notes = (cl_uint *)$2;\n"
    "const cl_ulong *initial = (cl_ulong *)$3;\n"
    "const struct { cl_ulong value, compared; cl_uint cell; cl_ushort combiner, when; } *steps =\n"
    "    (const void *)(initial + CELLS);\n"
    "#define STIR(x) (((x) ^ (x) >> 32) * 0xBF58476D1CE4E5B9u)\n"
    "#define HASH(cell, value) STIR(STIR(STIR((cl_ulong)(value)) + (cell)))\n"
    "cl_ulong balance = 0, lies = 0;\n"
    "for (size_t cell = 0; cell < CELLS; cell++)\n"
    "    balance += HASH(cell, initial[cell]) - HASH(cell, final[cell]);\n"
    "for (size_t n = 0; n < STEPS; n++) {\n"
    "    const bits a = returned[n], b = (bits)steps[n].value;\n"
    "    const bits results[] = { a + b, a - b, a * b, (number)b < (number)a ? b : a,\n"
    "                             (number)b > (number)a ? b : a, a & b, a | b, a ^ b, a, b };\n"
    "    const bool equal = a == steps[n].compared;\n"
    "    const bool done = steps[n].when <= ALWAYS || (steps[n].when == IF_EQUAL ? equal : notes[n] & 1);\n"
    "    lies += steps[n].when >= STRONG && done != equal && (done || steps[n].when == STRONG);\n"
    "    if (done)\n"
    "        balance += HASH(steps[n].cell, results[steps[n].combiner]) - HASH(steps[n].cell, a);\n"
    "}\n"
    "return verdict(balance == 0 && lies == 0);";

struct row {
    cl_ulong value, compared;
    cl_uint cell;
    cl_ushort combiner, signature;
};

struct evidence trial_evidence(struct test *t, const struct trial_log *log)
{
    const struct target *target = &log->performer->target;
    const struct scalar_type *type = &scalars[target->scalar];
    cl_ulong *table = test_alloc(t, log->items * sizeof *table + log->step_count * sizeof(struct row));
    struct row *rows = (struct row *)(table + log->items);
    for (size_t n = 0; n < log->step_count; n++) {
        const struct call *call = call_of(log, n);
        const enum combiner combiner = call->operation->combiner;
        if (tells_nothing(call) || (type->is_float && combiner < COMBINE_KEEP))
            return (struct evidence){ 0 };
        rows[n] = (struct row){ scalar_load(target->scalar, log->operands, 2 * n),
                                scalar_load(target->scalar, log->operands, 2 * n + 1), cell_of_step(log, n),
                                combiner, call->operation->signature };
    }
    for (size_t cell = 0; cell < log->items; cell++)
        table[cell] = scalar_load(target->scalar, log->initial, cell);
    const char *word = type->size == 8 ? "long" : type->size == 4 ? "int" : "short";
    return (struct evidence){
        .code = test_format(
            t, "typedef cl_u%s bits;\ntypedef cl_%s%s number;\nenum { CELLS = %zu, STEPS = %zu };\n%s", word,
            type->is_signed ? "" : "u", word, log->items, log->step_count, balance_check),
        .arrays = { log->returned, log->final, log->notes, table },
    };
}
