/*
 * A math record's "binades" hold over a thousand numbers, which no command written in C reads. As cJSON
 * nodes they would take nine tenths of a merge's time and memory, so they pass through the parser as text.
 */
#pragma once

#include <cJSON.h>

/* Turns each such array in a results file's text into a string, in place. */
void binades_pack(char *text);
/* Turns the record's string into JSON that is printed as it stood in the file. */
void binades_unpack(cJSON *record);
