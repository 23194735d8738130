/* How far a record agrees with what a baseline lists for its test. */
#pragma once

#include "harness/results/baseline.h"
#include "harness/results/filter.h"

enum agreement {
    ENTRY_HOLDS,   /* or nothing in this run says otherwise */
    ENTRY_DIFFERS, /* another number of results is wrong */
    ENTRY_PASSES,  /* a case that it names did not fail so */
    ENTRY_SKIPS,
};

struct match {
    const struct filter *flakes;
    const struct baseline_entry *entries;
    size_t count;
    enum agreement *agreements; /* for each entry */
    const struct baseline_entry *
        *covers;        /* for each of the record's cases: the entry that excuses it, or NULL */
    bool covers_record; /* for a failure that has no cases */
    char *difference;   /* in words, or NULL */
};

/* A case that `flakes` names may pass without contradicting its line. */
struct match baseline_match(const struct baseline *baseline, enum likeness likeness,
                            const struct filter *flakes, const struct record *record);
void match_free(struct match *match);
