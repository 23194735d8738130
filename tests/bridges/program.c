#include "reference/program/export.h"
#include "reference/program/generate.h"

size_t bridge_family_count(void)
{
    return family_count;
}

/* With one work-item in each group. The text lasts until the next call. */
const char *bridge_test_file(size_t family, uint64_t seed)
{
    static struct program *program;
    program_free(program);
    program = program_generate(&families[family], seed, (struct group_limits){ 1, { 1, 1, 1 } });
    return program_test_file(program, "");
}
