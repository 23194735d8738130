/* The prelude lists the calls as CASES. values[i] is i, and the compiler cannot know it. */
#define CALL(number, call)                                                                                   \
    case number: *result = call; break;

kernel void print_text(global const int *values, global int *result, uint which)
{
    int counter = values[0];
    switch (which) {
        CASES
    }
}
