/*
 * Prints `count` values, one a line, in the format that `which` selects. The values come from memory, so
 * the compiler cannot do the formatting. The prelude lists the formats as CASES, made of the macros below.
 */
/* clang-format off */
#define PRINT_SCALAR(number, format, type) case number: printf(format, (type)in[i]); break;
#define PRINT_VECTOR(number, format, width) case number: printf(format, vload##width(i, in)); break;
/* clang-format on */

kernel void print_numbers(global const ELEMENT *in, uint which, uint first, uint count)
{
    for (uint i = first; i < first + count; i++) {
        switch (which) {
            CASES
        }
    }
}
