#include "reference/program/repair.h"

#include "reference/program/interpret.h"
#include "reference/program/operations.h"

enum { MAX_REPAIRS = 300 };

#define FORMAT(...) arena_format(&program->arena, __VA_ARGS__)

/* With the conversions that were implied. */
static const char *typed_source(struct program *program, const struct node *node)
{
    const char *source = node_source(program, node);
    return node->implicit ? FORMAT("((%s)(%s))", node->type->name, source) : FORMAT("(%s)", source);
}

static const char *mend_conversion(struct program *program, const struct node *node)
{
    const struct type *to = node->type, *from = node->children[0]->type;
    const char *operand = typed_source(program, node->children[0]),
               *bits = integer_type_like(to, false)->name;
    if (to == &size_type || from == &size_type)
        return NULL;
    if (!is_integer(to))
        return FORMAT("convert_%s(convert_%s_sat(%s))", to->name, number_type(I8, to->lanes)->name, operand);
    if (!is_integer(from))
        return node->value & SATURATES ? NULL : FORMAT("convert_%s_sat(%s)", to->name, operand);
    return FORMAT(to->lanes > 1 ? "as_%s(convert_%s%s)" : "as_%s((%s)%s)", to->name, bits, operand);
}

static const char *mend_operation(struct program *program, const struct node *node)
{
    const struct type *type = node->type;
    const struct node *right = node->children[node->count - 1];
    const char *name = node->text, *bits = integer_type_like(type, false)->name;
    const char *a = typed_source(program, node->children[0]), *b = typed_source(program, right);
    if (!is_integer(type) || type == &size_type)
        return node->children[0]->type == type ? a : NULL;
    if (strcmp(name, "clamp") == 0)
        return FORMAT("min(max(%s, %s), %s)", a, typed_source(program, node->children[1]), b);
    if (strcmp(name, "mul24") == 0 || strcmp(name, "mad24") == 0)
        return FORMAT("(%s * %s)", a, b);
    if (node->kind == BUILTIN)
        return a;
    if (*name == '/' || *name == '%')
        return strcmp(right->text, "|") == 0 ? a : FORMAT("(%s %s (%s | (%s)(1)))", a, name, b, type->name);
    if (node->operation->result == SHIFTED && type->lanes == 1) {
        if (right->kind != LITERAL && strcmp(right->text, "&") != 0)
            return FORMAT("(%s %s (%s & %zu))", a, name, b, 8 * type->size - 1);
        return *name == '<' && scalars[type->scalar].is_signed
                   ? FORMAT("as_%s((%s)%s << %s)", type->name, bits, a, b)
                   : a;
    }
    if (node->count == 1)
        return FORMAT("(~%s)", a);
    return FORMAT(type->lanes > 1 ? "as_%s(as_%s%s %s as_%s%s)" : "as_%s((%s)%s %s (%s)%s)", type->name, bits,
                  a, name, bits, b);
}

static const char *mend_expression(struct program *program, const struct answer *answer)
{
    const struct node *node = answer->node;
    if (answer->flaw == FLAW_ARITHMETIC && (node->kind == CAST || node->kind == CONVERT))
        return mend_conversion(program, node);
    if (answer->flaw == FLAW_ARITHMETIC && (node->kind == OPERATOR || node->kind == BUILTIN))
        return mend_operation(program, node);
    if (answer->flaw == FLAW_BOUNDS && node->kind == INDEX && node->children[0]->type->kind == ARRAY)
        return FORMAT("%s[(uint)(%s) %% %u]", node_source(program, node->children[0]),
                      node_source(program, node->children[1]), node->children[0]->type->count);
    return NULL;
}

static struct program *replace(struct program *program, const struct node *node, const char *text)
{
    return node && text ? program_edit(program, node->begin, node->end, text) : NULL;
}

/* `a += b` becomes `a = a + (b)`, whose sum and conversion can then be mended. */
static const char *spelt_out(struct program *program, const struct node *node)
{
    if (node->kind != ASSIGN || node->count != 3)
        return NULL;
    const char *object = node_source(program, node->children[0]),
               *right = node_source(program, node->children[2]);
    return FORMAT("%s = %s %.*s (%s);", object, object, (int)strlen(node->text) - 1, node->text,
                  *right ? right : "1");
}

static struct program *with_barrier_before(struct program *program, const struct node *statement)
{
    static const char barrier[] = "barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);";
    const size_t at = statement->begin, length = sizeof barrier - 1;
    if (at >= length && strncmp(program->source + at - length, barrier, length) == 0)
        return NULL;
    return program_edit(program, at, at, barrier);
}

/* The mildest change that parses: down to a constant for the expression, and the end of the statement. */
static struct program *mend(struct program *program, const struct answer *answer, bool add_barriers)
{
    const struct node *node = answer->node;
    struct program *mended = NULL;
    if (!node)
        return NULL;
    if (answer->flaw == FLAW_TOO_LONG)
        return replace(program, node, ";");
    if (answer->flaw == FLAW_RACE && add_barriers)
        mended = with_barrier_before(program, answer->convergent);
    else if (node->begin == node->end)
        mended = replace(program, answer->statement, spelt_out(program, answer->statement));
    else
        mended = replace(program, node, mend_expression(program, answer));
    if (!mended && node->begin != node->end && node->type && node->type->kind == NUMBER)
        mended = replace(program, node, FORMAT("((%s)(1))", node->type->name));
    return mended ? mended : replace(program, answer->statement, ";");
}

struct program *program_repair(struct program *program, bool add_barriers)
{
    for (unsigned repairs = 0; program; repairs++) {
        const struct answer answer = program_run(program);
        if (!answer.flaw)
            break;
        struct program *mended = repairs < MAX_REPAIRS ? mend(program, &answer, add_barriers) : NULL;
        program_free(program);
        program = mended;
    }
    return program;
}
