#include "reference/litmus.h"

#include <string.h>

unsigned litmus_thread_count(const struct litmus *litmus)
{
    unsigned count = 0;
    while (count < LITMUS_THREADS && litmus->threads[count][0].kind != ACCESS_NONE)
        count++;
    return count;
}

static bool is_stored(const struct litmus *litmus, unsigned location, uint32_t value)
{
    for (unsigned i = 0; i < LITMUS_THREADS * LITMUS_ACCESSES; i++) {
        const struct access *access = &litmus->threads[i / LITMUS_ACCESSES][i % LITMUS_ACCESSES];
        if (access->kind == ACCESS_STORE && access->location == location && access->number == value)
            return true;
    }
    return false;
}

bool outcome_is_plausible(const struct litmus *litmus, const struct outcome *outcome)
{
    for (unsigned i = 0; i < LITMUS_THREADS * LITMUS_ACCESSES; i++) {
        const struct access *access = &litmus->threads[i / LITMUS_ACCESSES][i % LITMUS_ACCESSES];
        const uint32_t seen = access->kind == ACCESS_LOAD ? outcome->registers[access->number] : 0;
        if (seen != 0 && !is_stored(litmus, access->location, seen))
            return false;
    }
    for (unsigned location = 0; location < LITMUS_LOCATIONS; location++) {
        const bool written = is_stored(litmus, location, 1) || is_stored(litmus, location, 2);
        if (written ? !is_stored(litmus, location, outcome->memory[location])
                    : outcome->memory[location] != 0)
            return false;
    }
    return true;
}

unsigned outcome_number(const struct outcome *outcome)
{
    unsigned number = 0;
    for (unsigned i = 0; i < LITMUS_LOADS; i++)
        number = number * LITMUS_VALUES + outcome->registers[i];
    for (unsigned i = 0; i < LITMUS_LOCATIONS; i++)
        number = number * LITMUS_VALUES + outcome->memory[i];
    return number;
}

struct outcome numbered_outcome(unsigned number)
{
    struct outcome outcome;
    for (unsigned i = LITMUS_LOCATIONS; i-- > 0; number /= LITMUS_VALUES)
        outcome.memory[i] = number % LITMUS_VALUES;
    for (unsigned i = LITMUS_LOADS; i-- > 0; number /= LITMUS_VALUES)
        outcome.registers[i] = number % LITMUS_VALUES;
    return outcome;
}

struct machine {
    struct outcome state;
    unsigned done[LITMUS_THREADS];
};

static void explore(const struct litmus *litmus, const struct machine *machine, bool *reached)
{
    bool finished = true;
    for (unsigned thread = 0; thread < LITMUS_THREADS; thread++) {
        const unsigned done = machine->done[thread];
        if (done == LITMUS_ACCESSES || litmus->threads[thread][done].kind == ACCESS_NONE)
            continue;
        const struct access *access = &litmus->threads[thread][done];
        struct machine next = *machine;
        if (access->kind == ACCESS_LOAD)
            next.state.registers[access->number] = next.state.memory[access->location];
        else
            next.state.memory[access->location] = access->number;
        next.done[thread]++;
        explore(litmus, &next, reached);
        finished = false;
    }
    if (finished)
        reached[outcome_number(&machine->state)] = true;
}

void litmus_interleave(const struct litmus *litmus, bool reached[LITMUS_OUTCOMES])
{
    memset(reached, 0, LITMUS_OUTCOMES * sizeof *reached);
    explore(litmus, &(struct machine){ 0 }, reached);
}
