/* What the parts of the parser share. */
#pragma once

#include "suites/file/format.h"

#include <setjmp.h>

struct parser {
    struct test_file *file;
    size_t line;
    char *rest;          /* of the value being read */
    size_t program_line; /* where the program is given, or 0 */
    jmp_buf failed;
};

/* Sets the file's problem and ends the parse, so all that is allocated must be reachable from the file. */
_Noreturn void parse_fail(struct parser *p, const char *format, ...) PRINTF_LIKE(2);

bool at_end(struct parser *p);
/* `what` is for the message if there is no word. */
char *take_word(struct parser *p, const char *what);
/* Takes the next word only if it is this one, in any letter case. */
bool take_keyword(struct parser *p, const char *keyword);
bool take_bool(struct parser *p);
uint64_t take_whole(struct parser *p, const char *what, uint64_t least, uint64_t most);
void expect_end(struct parser *p);

uint64_t parse_whole(struct parser *p, const char *word, const char *what, uint64_t least, uint64_t most);
double parse_real(struct parser *p, const char *word);
/* Returns the value's bits. */
uint64_t parse_scalar(struct parser *p, const char *word, enum scalar type);

/* Reads the value of arg_in or arg_out into a new argument of the section. */
void parse_argument(struct parser *p, struct section *section, bool is_output);
/* Reads the value of any key, which is in lower case. */
void parse_setting(struct parser *p, struct section *section, const char *key);
/* Notes that this line gives the program. A file has only one. */
void claim_program(struct parser *p, bool is_binary);
