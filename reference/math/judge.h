/* Judges arrays of results: in bulk where that can clear them, and by MPFR where it cannot. */
#pragma once

#include "reference/math/bulk.h"
#include "reference/math/exact.h"

/* A binade's number is the sign and exponent field of a double that lies in it. */
enum { MATH_BINADES = 4096 };

static inline unsigned math_binade(double x)
{
    uint64_t bits;
    memcpy(&bits, &x, sizeof bits);
    return (unsigned)(bits >> 52);
}

struct math_sample {
    const struct math_rule *rule;
    double x[MATH_MAX_ARGUMENTS], got;
    double error; /* in ULP; negative while there is none */
};

/* The worst errors so far. They do not depend on the order in which results came. */
struct math_tally {
    struct math_sample worst;
    double binades[MATH_BINADES]; /* of the first operand; negative where none was seen */
};

void math_tally_clear(struct math_tally *tally);
void math_tally_merge(struct math_tally *into, const struct math_tally *from);

/* What MPFR gave for one call. */
struct math_known_value {
    const struct math_rule *rule;
    uint64_t operands[MATH_MAX_ARGUMENTS]; /* the bits of doubles */
    struct math_value value;
};
enum { MATH_KNOWN_VALUES = 1 << 15 };

/* One thread's state. It must start zeroed, and be aligned as its type asks. */
struct math_judge {
    struct bulk_block block, second_opinion;
    struct bulk_angles angles;
    const struct bulk_isa *isa;
    struct math_tally tally;
    /*
     * Optional: a zeroed cache of MATH_KNOWN_VALUES, for rules that do not change. Without it, an input costs
     * another call of MPFR for each width and lane that gives another result.
     */
    struct math_known_value *known;
    uint64_t exact_judgements; /* how often MPFR was asked */
};

/* With no `isa`, MPFR judges everything. */
void math_judge_start(struct math_judge *judge, const struct bulk_isa *isa);

struct math_results {
    size_t count;
    const void *arguments[MATH_MAX_ARGUMENTS], *got; /* arrays of the rule's types */
    bool consecutive;                                /* each input's bits are those before it, plus 1 */
    bool varied; /* the inputs are groups of variants (see bulk.h), but for any left over */
};

/* Whether MPFR judges every result under this rule. */
static inline bool math_needs_mpfr(const struct math_rule *rule)
{
    return rule->type == F64 || rule->edges;
}

/*
 * Sets the flag of each wrong result, and returns how many results it passed over. MPFR confirms the first
 * wrong one, and all that are near their limit.
 */
size_t math_judge(struct math_judge *judge, const struct math_rule *rule, const struct math_results *results,
                  bool wrong[]);

struct math_sample math_sample_at(const struct math_rule *rule, const struct math_results *results,
                                  size_t index);
