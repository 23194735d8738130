/* Operands for a collective function that give one right answer, in whichever order they combine. */
#pragma once

#include "reference/collective.h"
#include "reference/random.h"

/* Fills the team's arrays. Unless it may be `divergent`, all its lanes are active. */
void collective_choose(const struct collective_rule *rule, bool divergent, struct random *random,
                       const struct team *team);
