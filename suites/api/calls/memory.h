/* What the calls on buffers, images and shared virtual memory have in common. */
#pragma once

#include "suites/api/objects.h"

/* Defines a `prepare` that makes two objects, and has `model` work out what goes from one to the other. */
#define TRANSFER(name, model, source, make_source, target, make_target)                                      \
    static void name(struct test *t, struct arguments *a)                                                    \
    {                                                                                                        \
        a->source = make_source(t, a);                                                                       \
        a->target = make_target(t, a);                                                                       \
        model(t, a, a->source, a->target);                                                                   \
    }

/* Chooses a pattern and a size, and fills `model` with them. */
void api_prepare_fill(struct test *t, struct arguments *a, uint8_t *model);

/* clang-format off */
#define OBJECT_ROWS(field, foreign, other_kind, make_other)                                                  \
    { #field "/null",        CL_INVALID_MEM_OBJECT, SET(field, NULL) },                                      \
    { #field "/" other_kind, CL_INVALID_MEM_OBJECT, GIVE(field, make_other), .needs = "images" },            \
    { #field "/foreign",     CL_INVALID_CONTEXT,    GIVE(field, foreign) }
#define BUFFER_ROWS(field) OBJECT_ROWS(field, api_foreign_buffer, "image", api_plain_image)
#define IMAGE_ROWS(field) OBJECT_ROWS(field, api_foreign_image, "buffer", api_plain_buffer)

#define PATTERN_ROWS                                                                                         \
    { "null_pattern",  CL_INVALID_VALUE, SET(value, NULL) },                                                 \
    { "empty_pattern", CL_INVALID_VALUE, SET(unit, 0) }
/* clang-format on */

extern const struct row api_creation_rows[], api_memory_property_rows[], api_map_flag_rows[], api_list_rows[];
