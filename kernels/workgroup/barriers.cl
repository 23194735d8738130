/*
 * Control flow around barriers, of which pass() and agree() hold two each. `common` is the same throughout a
 * work-group. This is also C: the host compiles it as the reference. The prelude gives KERNELS.
 */
static uint straight(mailboxes boxes, uint value, uint common)
{
    const uint before = value * 7;
    return before + pass(boxes, pass(boxes, value, 1) ^ before, common % 64);
}

static uint loop(mailboxes boxes, uint value, uint common)
{
    for (uint i = 0; i < common % 6; i++)
        value = value * 3 + pass(boxes, value, i + 1);
    return value;
}

static uint nested_loops(mailboxes boxes, uint value, uint common)
{
    uint sum = 0;
    for (uint i = 0; i < common % 4; i++) {
        for (uint j = 0; j < i; j++)
            value += pass(boxes, value ^ sum, j + 2);
        sum = sum * 5 + pass(boxes, value, 1);
    }
    return sum ^ value;
}

static uint branch(mailboxes boxes, uint value, uint common)
{
    uint other = value >> 3;
    if (common & 1)
        other += pass(boxes, value, 1);
    if (common & 2)
        value ^= pass(boxes, other, 2) * 3;
    else if (common & 4)
        value -= pass(boxes, pass(boxes, other, 3) + value, 1);
    return value + other * 9;
}

static uint branch_in_loop(mailboxes boxes, uint value, uint common)
{
    for (uint i = 0; i < 5; i++) {
        if (common >> i & 1)
            value += pass(boxes, value, i + 1);
        else
            value = value * 3 + i;
    }
    return value;
}

static uint in_switch(mailboxes boxes, uint value, uint common)
{
    switch (common % 5) {
    case 0: value += pass(boxes, value, 1); /* fall through */
    case 1: value ^= pass(boxes, value, 2) >> 1; break;
    case 3: value *= 5; break;
    default: value -= pass(boxes, value, 5) * 3;
    }
    return value;
}

static uint early_return(mailboxes boxes, uint value, uint common)
{
    if (common % 4 == 0)
        return ~value;
    value += pass(boxes, value, 1);
    if (common % 4 == 1)
        return value;
    return value ^ pass(boxes, value, 3) << 1;
}

static uint break_and_continue(mailboxes boxes, uint value, uint common)
{
    for (uint i = 0; i < 6; i++) {
        value += i;
        if (common >> i & 1)
            continue;
        value = value * 3 + pass(boxes, value, 1);
        if ((common >> (8 + 2 * i) & 3) == 0)
            break;
        value ^= pass(boxes, value, 2) >> 2;
    }
    return value;
}

/* The compiler cannot see that this condition is the same for all. */
static uint agreed_condition(mailboxes boxes, uint value, uint common)
{
    uint rounds = 0;
    do
        value = value * 5 + pass(boxes, value, 1) + common;
    while (++rounds < 6 && agree(boxes, value) >> 30 != 0);
    return value + rounds;
}

static uint divergence_between(mailboxes boxes, uint value, uint common)
{
    uint kept = common;
    for (uint round = 0; round < 3; round++) {
        for (uint i = 0; i < value % 7; i++)
            kept = kept * 3 + i;
        if (value & 256)
            kept ^= value;
        value = pass(boxes, value + kept, round + 1);
    }
    return value ^ kept;
}

/* A CPU driver must give each work-item its own copy of what lives across a barrier. */
static uint private_array(mailboxes boxes, uint value, uint common)
{
    uint kept[11];
    for (uint i = 0; i < 11; i++)
        kept[i] = value * (2 * i + 1) + common;
    uint *chosen = &kept[value % 11];
    for (uint round = 0; round < 3; round++) {
        value = pass(boxes, kept[value / 16 % 11], round + 1);
        *chosen += value;
    }
    return kept[value % 11] ^ *chosen;
}

KERNELS
