#include "reference/program/tree.h"

#include <inttypes.h>

static void print_expression(struct writer *out, const struct node *node);
static void print_statement(struct writer *out, const struct node *node, int indent);

static const struct node *written(const struct node *node)
{
    return node->implicit ? written(node->children[0]) : node;
}

/* How tightly it binds. Parentheses are left out only where no reader has to think about them. */
enum binding { LOOSE, LOGIC, COMPARISON, BITS, SUM, PRODUCT, PREFIX, POSTFIX };

static enum binding binding_of(const struct node *node)
{
    const char *text = node->text;
    switch (node->kind) {
    case CHOICE: return LOOSE;
    case LOGICAL: return LOGIC;
    case OFFSET: return SUM;
    case OPERATOR:
        return node->count == 1                                             ? PREFIX
               : strchr("*/%", *text)                                       ? PRODUCT
               : strchr("+-", *text)                                        ? SUM
               : strchr("&|^", *text) || (*text != '=' && text[1] == *text) ? BITS
                                                                            : COMPARISON;
    case DEREFERENCE:
    case ADDRESS:
    case CAST:
    case VECTOR: return PREFIX;
    default: return POSTFIX;
    }
}

static void print_operand(struct writer *out, const struct node *node, enum binding least)
{
    const bool wrapped = binding_of(written(node)) < least;
    write_bytes(out, "(", wrapped);
    print_expression(out, node);
    write_bytes(out, ")", wrapped);
}

static void print_list(struct writer *out, const struct node *node, const char *open, const char *close)
{
    write_text(out, "%s", open);
    for (unsigned i = 0; i < node->count; i++) {
        write_bytes(out, ", ", i ? 2 : 0);
        print_expression(out, node->children[i]);
    }
    write_text(out, "%s", close);
}

static void print_binary(struct writer *out, const struct node *node)
{
    const enum binding own = binding_of(node);
    const enum binding least = own == BITS ? PREFIX : own == COMPARISON ? SUM : own + 1;
    const struct node *left = written(node->children[0]);
    const bool chained =
        binding_of(left) == own && (own >= SUM || (own != COMPARISON && !strcmp(left->text, node->text)));
    print_operand(out, left, chained ? own : least);
    write_text(out, " %s ", node->text);
    print_operand(out, node->children[1], least);
}

static void print_expression(struct writer *out, const struct node *node)
{
    node = written(node);
    struct node *const *children = node->children;
    switch (node->kind) {
    case LITERAL:
    case VARIABLE: write_text(out, "%s", node->text); break;
    case MEMBER:
    case SWIZZLE:
        print_operand(out, children[0], POSTFIX);
        write_text(out, "%s%s", children[0]->implicit ? "->" : ".", node->text);
        break;
    case INDEX:
        print_operand(out, children[0], POSTFIX);
        write_text(out, "[");
        print_expression(out, children[1]);
        write_text(out, "]");
        break;
    case CHOICE:
        for (int i = 0; i < 3; i++) {
            print_operand(out, children[i], LOGIC);
            write_text(out, "%s", i == 0 ? " ? " : i == 1 ? " : " : "");
        }
        break;
    case CAST:
        write_text(out, "(%s)", node->type->name);
        print_operand(out, children[0], PREFIX);
        break;
    case VECTOR: print_list(out, node, arena_format(out->arena, "(%s)(", node->type->name), ")"); break;
    case LIST: print_list(out, node, "{ ", " }"); break;
    default:
        if (node->kind >= BUILTIN) {
            print_list(out, node, arena_format(out->arena, "%s(", node->text), ")");
        } else if (node->count == 2) {
            print_binary(out, node);
        } else {
            write_text(out, "%s", node->text);
            print_operand(out, children[0], written(children[0])->kind == OPERATOR ? POSTFIX : PREFIX);
        }
    }
}

static void print_simple(struct writer *out, const struct node *node)
{
    const char *text = node->text;
    if (node->kind == DECLARE) {
        write_text(out, "%s", text);
        write_declarator(out, node->variable->name, node->variable->type);
        write_bytes(out, " = ", node->count ? 3 : 0);
    } else if (node->kind == ASSIGN) {
        const bool steps = !strchr(text, '=');
        print_operand(out, node->children[0], steps ? POSTFIX : LOOSE);
        write_text(out, steps ? "%s" : " %s ", text);
        if (steps)
            return;
    } else {
        write_text(out, "%s%s", text, *text && node->count ? " " : "");
    }
    if (node->count)
        print_expression(out, node->children[node->count - 1]);
}

static void print_braces(struct writer *out, const struct node *block, int indent)
{
    write_text(out, "{\n");
    for (unsigned i = 0; i < block->count; i++) {
        const struct node *node = block->children[i];
        if (node->kind != LABEL) {
            print_statement(out, node, indent + 4);
            continue;
        }
        write_text(out, "%*s", indent, "");
        write_text(out, node->value == UINT64_MAX ? "default:" : "case %" PRIu64 ":", node->value);
        write_text(out, i + 1 == block->count ? ";\n" : "\n");
    }
    write_text(out, "%*s}", indent, "");
}

/* Returns whether it has braces. The last line is left open. */
static bool print_body(struct writer *out, const struct node *block, int indent)
{
    const enum node_kind only = block->count == 1 ? block->children[0]->kind : BLOCK;
    if (only != ASSIGN && only != EVALUATE && only < BREAK) {
        write_text(out, " ");
        print_braces(out, block, indent);
        return true;
    }
    write_text(out, "\n%*s", indent + 4, "");
    print_simple(out, block->children[0]);
    write_text(out, ";");
    return false;
}

static void print_head(struct writer *out, const char *keyword, const struct node *condition)
{
    write_text(out, "%s (", keyword);
    print_expression(out, condition);
    write_text(out, ")");
}

static void print_body_before(struct writer *out, const struct node *block, int indent)
{
    if (print_body(out, block, indent))
        write_text(out, " ");
    else
        write_text(out, "\n%*s", indent, "");
}

static void print_loop(struct writer *out, const struct node *node, int indent)
{
    struct node *const *parts = node->children;
    if (*node->text)
        write_text(out, "%s\n%*s", node->text, indent, "");
    if (node->kind == DO) {
        write_text(out, "do");
        print_body_before(out, parts[3], indent);
        print_head(out, "while", parts[1]);
        write_text(out, ";");
        return;
    }
    if (node->kind == WHILE) {
        print_head(out, "while", parts[1]);
    } else {
        write_text(out, "for (");
        print_simple(out, parts[0]);
        write_text(out, "; ");
        print_expression(out, parts[1]);
        write_text(out, "; ");
        print_simple(out, parts[2]);
        write_text(out, ")");
    }
    print_body(out, parts[3], indent);
}

static void print_statement(struct writer *out, const struct node *node, int indent)
{
    write_text(out, "%*s", indent, "");
    switch (node->kind) {
    case BLOCK: print_braces(out, node, indent); break;
    case IF:
    case SWITCH:
        print_head(out, node->kind == IF ? "if" : "switch", node->children[0]);
        if (node->count == 3 && !node->children[2]->count) {
            print_body(out, node->children[1], indent);
            break;
        }
        if (node->count == 3) {
            print_body_before(out, node->children[1], indent);
            write_text(out, "else");
        } else if (node->kind == SWITCH) {
            write_text(out, " ");
            print_braces(out, node->children[1], indent);
            break;
        }
        print_body(out, node->children[node->count - 1], indent);
        break;
    case FOR:
    case WHILE:
    case DO: print_loop(out, node, indent); break;
    default: print_simple(out, node); write_text(out, ";");
    }
    write_text(out, "\n");
}

static void print_function(struct writer *out, const struct node *node, const char *name)
{
    write_text(out, "%s%s(%s", node->text, name, node->count == 1 ? "void" : "");
    for (unsigned i = 0; i + 1 < node->count; i++) {
        write_bytes(out, ", ", i ? 2 : 0);
        print_simple(out, node->children[i]);
    }
    write_text(out, ")\n");
    print_statement(out, node->children[node->count - 1], 0);
}

const char *program_print(struct program *program, const char *kernel_name)
{
    struct writer out = { .arena = &program->arena };
    for (unsigned i = 0; i < program->unit->count; i++) {
        const struct node *node = program->unit->children[i];
        write_bytes(&out, "\n", i && node->kind == FUNCTION);
        if (node->kind == FUNCTION) {
            print_function(&out, node, node == program->kernel ? kernel_name : node->variable->name);
        } else if (node->kind == RECORD) {
            write_text(&out, "%s { ", node->variable->type->name);
            for (unsigned m = 0; m < node->count; m++) {
                print_simple(&out, node->children[m]);
                write_text(&out, "; ");
            }
            write_text(&out, "};\n");
        } else {
            print_statement(&out, node, 0);
        }
    }
    return out.text;
}
