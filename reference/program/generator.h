/* The state of a draft. It is written from left to right, so no compiler's order of evaluation changes it. */
#pragma once

#include "reference/program/forms.h"
#include "reference/program/generate.h"
#include "reference/random.h"

enum { MAX_NAMES = 256, MAX_RECORDS = 4, MAX_HELPERS = 4, MAX_ARGUMENTS = 4, MAX_PALETTE = 8 };

enum {
    WRITABLE = 1,
    ADDRESSABLE = 2,
    UNIFORM = 4, /* the same in all of a work-group */
    SMALL = 8,
    MOVABLE = 16, /* a pointer that may be given another object */
};

/* A variable in scope. */
struct name {
    const char *text;
    const struct type *type; /* what the text gives, or one element if `layout` says so */
    enum space space;
    unsigned flags;
    enum { PLAIN, POINTED_TO, FOR_EACH_ITEM, FOR_EACH_IN_GROUP } layout;
};

struct helper {
    const char *name;
    const struct type *result;
    struct name parameters[MAX_ARGUMENTS];
    unsigned count;
    bool is_pure, has_barriers;
};

/* What a form changes only for itself, and the forms inside it. */
struct frame {
    const struct type *type;
    uint32_t holds;  /* what forms may need, apart from T's properties */
    unsigned number; /* that ends its names */
    unsigned operator_depth, block_depth;
    uint64_t seed;        /* for the holes that are the same all through one form */
    const char *twice[2]; /* $1 and $2 */
    const char *argument; /* of the hole, as in $keep(@v) */
};

struct generator {
    struct arena arena;
    struct random random;
    uint64_t taste; /* weights the forms, differently for each program */
    struct setup setup;
    bool too_large;

    struct writer out, parameters, locals;
    struct frame frame;
    unsigned forms_used, expression_depth;
    int statements_left;

    const struct type *palette[MAX_PALETTE], *records[MAX_RECORDS], *out_type, *cell_type;
    unsigned palette_count, record_count, helper_count, name_count;
    struct helper helpers[MAX_HELPERS];
    const struct helper *helper; /* the one being written, or NULL */
    struct name names[MAX_NAMES];
};

#define FORMAT(...) arena_format(&g->arena, __VA_ARGS__)
#define WRITE(...) write_text(&g->out, __VA_ARGS__)
#define ONE_OF(type, ...) ((type[]){ __VA_ARGS__ }[below(g, LENGTH(((type[]){ __VA_ARGS__ })))])

static inline unsigned below(struct generator *g, unsigned bound)
{
    return (unsigned)random_below(&g->random, bound);
}

static inline bool percent(struct generator *g, unsigned chance)
{
    return below(g, 100) < chance;
}

static inline bool holds(const struct generator *g, uint32_t needs)
{
    return (g->frame.holds & needs) == needs;
}

/* holes.c */
void write_form(struct generator *g, const struct type *type, const char *form);
const char *form_text(struct generator *g, const struct type *type, const char *form); /* not written */
const char *choose_form(struct generator *g, const struct form *forms, const struct type *type);
void write_statements(struct generator *g, unsigned count);

/* values.c */
const struct type *any_number_type(struct generator *g);
const struct type *any_integer_type(struct generator *g);
const struct type *with_lanes(const struct type *type, unsigned lanes);
void write_random_constant(struct generator *g, const struct type *type);
void write_expression(struct generator *g, const struct type *type);
void write_leaf(struct generator *g, const struct type *type);
/* `text` is of type `from`. */
void write_adapted(struct generator *g, const char *text, const struct type *from, const struct type *to);
const char *random_lanes(struct generator *g, unsigned width, unsigned count, bool distinct);
/* Adds a parameter to the kernel, with random data. A count of 0 passes one value. */
void add_parameter(struct generator *g, const char *name, const char *qualifiers, const struct type *type,
                   size_t count);
void add_small_parameter(struct generator *g, const char *name, uint32_t value);
void add_local_array(struct generator *g, const char *name, const struct type *type);

/* objects.c */
const char *pointer_qualifiers(struct generator *g, const struct name *object);
void add_name(struct generator *g, struct name name);
const char *new_name(struct generator *g, const char *stem);
/* A part of a variable with these flags: of that type if it is not NULL, else a number or a record. */
struct wish {
    unsigned flags;
    const struct type *type;
    bool record, in_space;
    enum space space;
};
bool find_object(struct generator *g, struct wish wish, struct name *found);
void write_initializer(struct generator *g, const struct type *type, bool constant);
void write_declaration(struct generator *g, const char *prefix, const char *name, const struct type *type);
void declare_variable(struct generator *g, const struct type *type);
const struct type *any_array_type(struct generator *g);
void write_copy(struct generator *g);
void write_pointer(struct generator *g);
void write_retarget(struct generator *g);
void write_helper_call(struct generator *g);
void write_result(struct generator *g);
void write_return(struct generator *g);
/* Makes the kernel's results depend on it. */
void write_output(struct generator *g, const struct name *name);
