/* The types of generated programs. */
#pragma once

#include "reference/program/arena.h"
#include "reference/scalar.h"

enum { MAX_LANES = 16, MAX_MEMBERS = 8 };
enum space { PRIVATE, LOCAL, GLOBAL, CONSTANT, SPACE_COUNT };
/* As written before a type: "", "local " and so on. */
extern const char *const space_prefixes[SPACE_COUNT];

struct type {
    enum { VOID, NUMBER, POINTER, ARRAY, STRUCT, UNION } kind;
    const char *name; /* "uint4" or "struct s1"; arrays and pointers have none */
    size_t size, alignment;
    enum scalar scalar; /* of a number, which is a scalar or a vector */
    unsigned lanes;
    const struct type *element; /* of an array or a pointer */
    enum space space;           /* that a pointer points into */
    unsigned count;             /* of elements or members */
    struct member {
        const char *name;
        const struct type *type;
        size_t offset;
    } members[MAX_MEMBERS];
};

extern const struct type void_type;
/* size_t. The interpreter keeps its values below 2^31, where the device's address bits do not matter. */
extern const struct type size_type;

const struct type *number_type(enum scalar scalar, unsigned lanes);
const struct type *number_type_named(const char *name, size_t length); /* or NULL */
/* The integer type with the same lanes and bits. */
const struct type *integer_type_like(const struct type *type, bool is_signed);
const struct type *array_type(struct arena *arena, const struct type *element, unsigned count);
const struct type *pointer_type(struct arena *arena, const struct type *element, enum space space);
void type_add_member(struct type *record, const char *name, const struct type *type);

bool same_type(const struct type *a, const struct type *b);
bool is_integer(const struct type *type); /* a scalar or a vector of them */
bool is_scalar(const struct type *type);
bool is_record(const struct type *type);
/* Whether it is a number or an array of numbers with no padding, so that every byte has a meaning. */
bool is_dense(const struct type *type);

/* Writes "NAME[2][3]". */
void write_declarator(struct writer *writer, const char *name, const struct type *type);
/* Writes an expression of exactly that number type. */
void write_constant(struct writer *writer, const struct type *type, const uint64_t *lanes);
