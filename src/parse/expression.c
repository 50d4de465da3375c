#include "parse/expression.h"

#include "base/limits.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

/* More digits than a double holds. */
enum {
    LONGEST_NUMBER = 400
};

struct parser {
    struct arena *arena;
    struct str text;
    size_t at, depth;
    struct problem problem;
};

static const struct expression *parse_or(struct parser *parser);

double expression_number(struct str text)
{
    char digits[LONGEST_NUMBER];
    if (text.len >= sizeof digits)
        return NAN;
    text = str_trim(text);
    if (!text.len)
        return 0;
    if (char_is_letter(text.ptr[0]) && !str_is(text, "Infinity"))
        return NAN;
    (void)snprintf(digits, sizeof digits, "%.*s", STR_ARG(text));
    char *end;
    double number =
        str_starts(text, S("0o")) ? (double)strtoull(digits + 2, &end, 8) : strtod(digits, &end);
    return end == digits + text.len ? number : NAN;
}

/* Keeps the first problem, and goes to the end so that every loop stops. */
static void fail(struct parser *parser, struct problem problem)
{
    if (!parser->problem.cause)
        parser->problem = problem;
    parser->at = parser->text.len;
}

static void fail_syntax(struct parser *parser)
{
    fail(parser, (struct problem){CAUSE_SYNTAX, S("an expression does not parse")});
}

static void check_depth(struct parser *parser, size_t depth)
{
    if (depth > LIMIT_NESTING)
        fail(parser, (struct problem){CAUSE_LIMIT,
                                      S("an expression nests deeper than LIMIT_NESTING allows")});
}

/* Returns where the next token starts. */
static size_t skip_space(struct parser *parser)
{
    while (char_is_space(str_at(parser->text, parser->at)))
        parser->at++;
    return parser->at;
}

static bool take(struct parser *parser, struct str token)
{
    bool found = str_starts(str_skip(parser->text, skip_space(parser)), token);
    if (found)
        parser->at += token.len;
    return found;
}

static void expect(struct parser *parser, struct str token)
{
    if (!take(parser, token))
        fail_syntax(parser);
}

/* Word characters, and those of `others`; at least one. */
static struct str take_word(struct parser *parser, const char *others)
{
    struct str rest = str_skip(parser->text, skip_space(parser));
    struct str word = str_take_name(&rest, others);
    parser->at += word.len;
    if (!word.len)
        fail_syntax(parser);
    return word;
}

static struct expression *new_node(struct parser *parser, enum expression_kind kind,
                                   struct str text)
{
    struct expression *node = ARENA_NEW(parser->arena, struct expression);
    *node = (struct expression){.kind = kind, .source = text, .text = text};
    return node;
}

static struct expression *new_literal(struct parser *parser, enum doc_kind kind, struct str text)
{
    struct expression *node = new_node(parser, EXPRESSION_LITERAL, text);
    node->literal = kind;
    return node;
}

static void add_operand(struct parser *parser, struct expression *node,
                        const struct expression *operand)
{
    VEC_PUSH(parser->arena, &node->operands, operand);
    if (node->height <= operand->height)
        node->height = operand->height + 1;
    check_depth(parser, node->height);
}

static const struct expression *finish(struct parser *parser, struct expression *node, size_t start)
{
    node->source = str_trim(str_slice(parser->text, start, parser->at));
    return node;
}

/* After the opening quote. */
static struct expression *parse_string(struct parser *parser)
{
    struct buf decoded = {.arena = parser->arena};
    for (;;) {
        struct str piece, after;
        if (!str_cut(&piece, &after, str_skip(parser->text, parser->at), '\'')) {
            fail_syntax(parser);
            break;
        }
        buf_add(&decoded, piece);
        parser->at += piece.len + 1;
        if (str_at(after, 0) != '\'')
            break;
        buf_add_byte(&decoded, '\'');
        parser->at++;
    }
    return new_literal(parser, DOC_STRING, buf_str(&decoded));
}

static struct expression *parse_number(struct parser *parser)
{
    double number = expression_number(take_word(parser, "+-."));
    if (isnan(number))
        fail_syntax(parser);
    return new_literal(parser, DOC_NUMBER, str_format(parser->arena, "%.15g", number));
}

/* After the opening parenthesis. */
static struct expression *parse_call(struct parser *parser, struct str name)
{
    struct expression *call = new_node(parser, EXPRESSION_CALL, name);
    if (take(parser, S(")")))
        return call;
    do
        add_operand(parser, call, parse_or(parser));
    while (take(parser, S(",")));
    expect(parser, S(")"));
    return call;
}

static struct expression *parse_name(struct parser *parser)
{
    struct str written = take_word(parser, "-");
    struct str name = str_lower(parser->arena, written);
    if (take(parser, S("(")))
        return parse_call(parser, name);
    if (str_is(name, "null"))
        return new_literal(parser, DOC_NULL, S(""));
    if (str_is(name, "true") || str_is(name, "false"))
        return new_literal(parser, DOC_BOOL, name);
    if (str_is(written, "NaN") || str_is(written, "Infinity"))
        return new_literal(parser, DOC_NUMBER, written);
    return new_node(parser, EXPRESSION_CONTEXT, name);
}

static const struct expression *parse_enclosed(struct parser *parser, struct str closer)
{
    const struct expression *inner = parse_or(parser);
    expect(parser, closer);
    return inner;
}

static const struct expression *parse_primary(struct parser *parser)
{
    size_t start = skip_space(parser);
    if (take(parser, S("(")))
        return parse_enclosed(parser, S(")"));
    if (take(parser, S("'")))
        return finish(parser, parse_string(parser), start);
    bool is_number = char_in(str_at(parser->text, start), "0123456789+-.");
    return finish(parser, is_number ? parse_number(parser) : parse_name(parser), start);
}

/* NULL if no key follows. */
static const struct expression *parse_key(struct parser *parser)
{
    bool dotted = take(parser, S("."));
    if (!dotted && !take(parser, S("[")))
        return NULL;
    if (!take(parser, S("*")))
        return dotted ? new_literal(parser, DOC_STRING, take_word(parser, "-"))
                      : parse_enclosed(parser, S("]"));
    if (!dotted)
        expect(parser, S("]"));
    return new_node(parser, EXPRESSION_WILDCARD, S("*"));
}

static const struct expression *parse_access(struct parser *parser)
{
    size_t start = skip_space(parser);
    const struct expression *object = parse_primary(parser);
    const struct expression *key = parse_key(parser);
    if (!key)
        return object;
    struct expression *access = new_node(parser, EXPRESSION_ACCESS, S(""));
    if (object->kind == EXPRESSION_ACCESS) {
        VEC_EACH (operand, object->operands)
            add_operand(parser, access, *operand);
    } else {
        add_operand(parser, access, object);
    }
    for (; key; key = parse_key(parser))
        add_operand(parser, access, key);
    return finish(parser, access, start);
}

/* Every recursion passes through here. */
static const struct expression *parse_unary(struct parser *parser)
{
    size_t start = skip_space(parser);
    check_depth(parser, ++parser->depth);
    const struct expression *result;
    if (take(parser, S("!"))) {
        struct expression *negation = new_node(parser, EXPRESSION_NOT, S("!"));
        add_operand(parser, negation, parse_unary(parser));
        result = finish(parser, negation, start);
    } else {
        result = parse_access(parser);
    }
    parser->depth--;
    return result;
}

typedef const struct expression *operand_parser(struct parser *parser);

static bool take_any(struct str *token, struct parser *parser, struct str tokens)
{
    while (str_next_word(token, &tokens))
        if (take(parser, *token))
            return true;
    return false;
}

static const struct expression *parse_comparisons(struct parser *parser, struct str operators,
                                                  operand_parser *parse_operand)
{
    size_t start = skip_space(parser);
    const struct expression *left = parse_operand(parser);
    for (struct str token; take_any(&token, parser, operators);) {
        struct expression *comparison = new_node(parser, EXPRESSION_COMPARISON, token);
        add_operand(parser, comparison, left);
        add_operand(parser, comparison, parse_operand(parser));
        left = finish(parser, comparison, start);
    }
    return left;
}

static const struct expression *parse_order(struct parser *parser)
{
    return parse_comparisons(parser, S("<= >= < >"), parse_unary);
}

static const struct expression *parse_equality(struct parser *parser)
{
    return parse_comparisons(parser, S("== !="), parse_order);
}

static const struct expression *parse_chain(struct parser *parser, enum expression_kind kind,
                                            struct str token, operand_parser *parse_operand)
{
    size_t start = skip_space(parser);
    const struct expression *first = parse_operand(parser);
    if (!take(parser, token))
        return first;
    struct expression *chain = new_node(parser, kind, token);
    add_operand(parser, chain, first);
    do
        add_operand(parser, chain, parse_operand(parser));
    while (take(parser, token));
    return finish(parser, chain, start);
}

static const struct expression *parse_and(struct parser *parser)
{
    return parse_chain(parser, EXPRESSION_AND, S("&&"), parse_equality);
}

static const struct expression *parse_or(struct parser *parser)
{
    return parse_chain(parser, EXPRESSION_OR, S("||"), parse_and);
}

struct problem expression_parse(const struct expression **root, struct arena *arena,
                                struct str text)
{
    struct parser parser = {.arena = arena, .text = text};
    const struct expression *parsed = parse_or(&parser);
    if (skip_space(&parser) < text.len)
        fail_syntax(&parser);
    *root = parser.problem.cause ? NULL : parsed;
    return parser.problem;
}

bool expression_next(struct str *before, struct str *expression, struct str *rest)
{
    size_t start = str_find(*rest, S("${{"));
    if (start == STR_NONE)
        return false;
    struct str inside = str_skip(*rest, start + S("${{").len);
    size_t end = 0;
    for (bool quoted = false; end < inside.len; end++) {
        if (inside.ptr[end] == '\'')
            quoted = !quoted;
        else if (!quoted && inside.ptr[end] == '}' && str_at(inside, end + 1) == '}')
            break;
    }
    *before = str_head(*rest, start);
    *expression = str_trim(str_head(inside, end));
    *rest = str_skip(inside, end + S("}}").len);
    return true;
}

bool expression_next_mention(struct str *mention, struct str *rest)
{
    size_t start = 0;
    while (start < rest->len && !char_is_letter(rest->ptr[start]))
        start++;
    size_t end = start;
    for (bool in_brackets = false; end < rest->len; end++) {
        char c = rest->ptr[end];
        if (!char_is_word(c) && !char_in(c, in_brackets ? "-*']" : "-*.["))
            break;
        in_brackets = c == '[' || (in_brackets && c != ']');
    }
    *mention = str_slice(*rest, start, end);
    *rest = str_skip(*rest, end);
    return mention->len > 0;
}
