/* Keeps the names of tests and cases apart where people have called two files or sections alike. */
#pragma once

/* Start from { 0 }. */
struct name_set {
    void *tree;
};

/* `wanted`, with ".2", ".3" and so on if the set has given that name before. The caller frees it. */
char *name_set_claim(struct name_set *set, const char *wanted);
void name_set_free(struct name_set *set);
