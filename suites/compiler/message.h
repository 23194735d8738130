/*
 * What `clvet fuzz` and the reducer ask of a compiler/ test, through test_request():
 *
 *   { "seed": "N" }   run that program of the test's family, in place of its cases
 *   a program         run that one, likewise
 *   {}                run the cases
 *
 * Before it builds a program that it has generated, the test replies with it.
 */
#pragma once

#include "reference/program/tree.h"

#include <cJSON.h>

cJSON *program_to_json(const struct program *program);
struct program *program_from_json(const cJSON *json); /* or NULL */
