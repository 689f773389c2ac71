/*
 * Recursive descent. A function returns the index of its node; after a failure that is 0, a node
 * of any type, and no tokens are left, so callers need not check.
 */
#include "sim/manifests/devices/cel_parser.h"

#include "core/api/devices/semver.h"
#include "sim/manifests/devices/cel_pattern.h"
#include "sim/values/scalar.h"

/* The first is the API server's limit. */
enum { LONGEST_SOURCE = 10 * 1024, DEEPEST_NESTING = 100, TALLEST_TREE = 1000 };

typedef uint16_t node_index;

struct variable {
    symbol name;
    enum cel_type type;
};

struct parser {
    struct catalog *catalog;
    struct cel_lexer lexer;
    VECTOR(struct cel_node) nodes;
    VECTOR(int) heights; /* by node, to bound the evaluator's recursion */
    struct variable variables[CEL_MOST_BINDINGS];
    int64_t variable_count;
    int depth;
};

static node_index parse_expression(struct parser *parser);

static bool accept(struct parser *parser, const char *text)
{
    return cel_lexer_accept(&parser->lexer, text);
}

static node_index refuse(struct parser *parser, const char *what, const char *name)
{
    cel_lexer_refuse(&parser->lexer, what, name);
    return 0;
}

static const char *text_of(const struct parser *parser, int64_t name)
{
    return symbol_text(parser->catalog, (symbol)name);
}

static enum cel_type type_of(const struct parser *parser, node_index index)
{
    return parser->nodes.items[index].type;
}

static node_index add(struct parser *parser, struct cel_node node)
{
    int height = 0;

    for (size_t i = 0; i < COUNT_OF(node.operands); i++)
        height = MAX(height, parser->heights.items[node.operands[i]] + 1);
    if (height > TALLEST_TREE)
        refuse(parser, "so long a chain of operators", "");
    if (parser->lexer.failed)
        return 0;
    vector_push(&parser->nodes, node);
    vector_push(&parser->heights, height);
    return (node_index)(parser->nodes.count - 1);
}

static node_index add_constant(struct parser *parser, enum cel_type type, int64_t number)
{
    return add(parser, (struct cel_node){CEL_CONSTANT, type, .number = number});
}

/* The text of a string literal; NULL for any other node. */
static const char *literal_text(const struct parser *parser, node_index index)
{
    const struct cel_node *node = &parser->nodes.items[index];

    return node->op == CEL_CONSTANT && node->type == CEL_STRING ? text_of(parser, node->number)
                                                                : NULL;
}

/* The operands must agree, and be of an accepted type as far as that is known. `b` may be `a`. */
static void check_operands(struct parser *parser, const char *name, unsigned accepted, node_index a,
                           node_index b)
{
    unsigned known = (1U << type_of(parser, a) | 1U << type_of(parser, b)) & ~(1U << CEL_ANY);

    if (!(known & ~accepted) && !(known & (known - 1)))
        return;
    cel_lexer_fail(&parser->lexer, "%s does not apply to %s%s%s%s", name,
                   cel_type_name(type_of(parser, a)), a == b ? "" : " and ",
                   a == b ? "" : cel_type_name(type_of(parser, b)),
                   known == 1U << CEL_QUANTITY || known == 1U << CEL_VERSION
                       ? "; use compareTo, isLessThan or isGreaterThan"
                       : "");
}

static node_index add_function(struct parser *parser, enum cel_op op, node_index a, node_index b)
{
    const struct cel_function *function = &cel_functions[op];
    struct cel_node node = {op, function->result, {a, b}};

    check_operands(parser, function->name, function->accepted, a, b ? b : a);
    if (op == CEL_SEMVER && literal_text(parser, a) && !semver_is_valid(literal_text(parser, a)))
        cel_lexer_fail(&parser->lexer, "%s is no semantic version", literal_text(parser, a));
    if (op != CEL_MATCHES)
        return add(parser, node);
    if (!literal_text(parser, b))
        return refuse(parser, "matches() with a pattern that is no literal", "");

    struct text posix = {0};

    node.number = cel_pattern_to_posix(&parser->lexer, literal_text(parser, b), &posix);
    parser->nodes.items[b].number = symbol_intern(parser->catalog, text_string(&posix));
    text_free(&posix);
    return add(parser, node);
}

static node_index add_lookup(struct parser *parser, enum cel_op op, node_index map, node_index key)
{
    enum cel_type type = type_of(parser, map);
    enum cel_type entry = type == CEL_ATTRIBUTE_DOMAINS  ? CEL_ATTRIBUTES
                          : type == CEL_CAPACITY_DOMAINS ? CEL_CAPACITIES
                          : type == CEL_CAPACITIES       ? CEL_QUANTITY
                                                         : CEL_ANY;

    if (type < CEL_ATTRIBUTE_DOMAINS)
        cel_lexer_fail(&parser->lexer, "a %s is no map", cel_type_name(type));
    check_operands(parser, "a map's key", 1U << CEL_STRING, key, key);
    return add(parser, (struct cel_node){op, op == CEL_INDEX ? entry : CEL_BOOL, {map, key}});
}

static symbol parse_name(struct parser *parser)
{
    symbol name = symbol_intern(parser->catalog, text_string(&parser->lexer.text));

    if (parser->lexer.token != CEL_TOKEN_NAME)
        cel_lexer_fail_at_token(&parser->lexer, "a name");
    cel_lexer_advance(&parser->lexer);
    return name;
}

/* What follows the opening parenthesis of a call with one argument. */
static node_index parse_last_argument(struct parser *parser)
{
    node_index argument = parse_expression(parser);

    cel_lexer_expect(&parser->lexer, ")");
    return argument;
}

static node_index parse_quantity(struct parser *parser)
{
    const char *text = literal_text(parser, parse_last_argument(parser));
    int64_t thousandths = 0;

    if (!text)
        return refuse(parser, "quantity() of what is no literal", "");

    enum parse_result result = quantity_parse_exact(text, &thousandths);

    if (result == PARSE_MALFORMED)
        cel_lexer_fail(&parser->lexer, "%s is no quantity", text);
    else if (result == PARSE_OUT_OF_RANGE)
        refuse(parser, "the quantity ", text);
    return add_constant(parser, CEL_QUANTITY, thousandths);
}

static node_index parse_has(struct parser *parser)
{
    node_index field = parse_last_argument(parser);
    struct cel_node selection = parser->nodes.items[field];

    if (selection.op != CEL_INDEX)
        return refuse(parser, "has() of what is no attribute or capacity", "");
    return add_lookup(parser, CEL_HAS, selection.operands[0], selection.operands[1]);
}

/* `receiver` is 0 for a function that is no method. */
static node_index parse_call(struct parser *parser, const char *name, node_index receiver)
{
    for (enum cel_op op = 0; op < CEL_FUNCTION_COUNT; op++) {
        const struct cel_function *function = &cel_functions[op];

        if (strcmp(function->name, name) != 0 || function->is_method != (receiver != 0))
            continue;
        if (!receiver)
            return add_function(parser, op, parse_last_argument(parser), 0);
        if (function->arity == 2)
            return add_function(parser, op, receiver, parse_last_argument(parser));
        cel_lexer_expect(&parser->lexer, ")");
        return add_function(parser, op, receiver, 0);
    }
    if (!receiver && strcmp(name, "quantity") == 0)
        return parse_quantity(parser);
    if (!receiver && strcmp(name, "has") == 0)
        return parse_has(parser);
    return refuse(parser, "the function ", name);
}

/* After `cel.`. */
static node_index parse_bind(struct parser *parser)
{
    if (!accept(parser, "bind"))
        return refuse(parser, "cel.", text_string(&parser->lexer.text));
    cel_lexer_expect(&parser->lexer, "(");

    symbol name = parse_name(parser);
    int64_t depth = parser->variable_count;

    if (depth == CEL_MOST_BINDINGS)
        return refuse(parser, "cel.bind nested so deep", "");
    cel_lexer_expect(&parser->lexer, ",");

    node_index value = parse_expression(parser);

    cel_lexer_expect(&parser->lexer, ",");
    parser->variables[parser->variable_count++] = (struct variable){name, type_of(parser, value)};

    node_index body = parse_last_argument(parser);

    parser->variable_count--;
    return add(parser, (struct cel_node){CEL_BIND, type_of(parser, body), {value, body}, depth});
}

static node_index parse_named(struct parser *parser)
{
    symbol name = parse_name(parser);
    const char *text = text_of(parser, name);

    if (accept(parser, "("))
        return parse_call(parser, text, 0);
    for (int64_t i = parser->variable_count; i--;) {
        if (parser->variables[i].name == name)
            return add(parser,
                       (struct cel_node){CEL_VARIABLE, parser->variables[i].type, .number = i});
    }
    if (strcmp(text, "true") == 0 || strcmp(text, "false") == 0)
        return add_constant(parser, CEL_BOOL, *text == 't');
    if (strcmp(text, "device") == 0)
        return add_constant(parser, CEL_DEVICE, 0);
    if (strcmp(text, "cel") == 0 && accept(parser, "."))
        return parse_bind(parser);
    if (names_include(NAMES("null", "optional", "sets", "strings", "format"), text))
        return refuse(parser, "", text);
    cel_lexer_fail(&parser->lexer, "%s is not declared; a selector starts from `device`", text);
    return 0;
}

static node_index parse_primary(struct parser *parser)
{
    struct cel_lexer *lexer = &parser->lexer;
    bool negative = accept(parser, "-");
    node_index constant = 0;

    if (lexer->token == CEL_TOKEN_INT)
        constant = add_constant(parser, CEL_INT, negative ? -lexer->number : lexer->number);
    else if (negative)
        return refuse(parser, "the operator ", "-");
    else if (lexer->token == CEL_TOKEN_STRING)
        constant = add_constant(parser, CEL_STRING,
                                symbol_intern(parser->catalog, text_string(&lexer->text)));
    else if (lexer->token == CEL_TOKEN_NAME)
        return parse_named(parser);
    else if (accept(parser, "("))
        return parse_last_argument(parser);
    else if (accept(parser, "["))
        return refuse(parser, "a list anywhere but after `in`", "");
    else if (accept(parser, "{"))
        return refuse(parser, "a map literal", "");
    else
        cel_lexer_fail_at_token(lexer, "a value");
    cel_lexer_advance(lexer);
    return constant;
}

static node_index add_device_field(struct parser *parser, const char *name)
{
    if (strcmp(name, "driver") == 0)
        return add(parser, (struct cel_node){CEL_DRIVER, CEL_STRING});
    if (strcmp(name, "attributes") == 0)
        return add_constant(parser, CEL_ATTRIBUTE_DOMAINS, 0);
    if (strcmp(name, "capacity") == 0)
        return add_constant(parser, CEL_CAPACITY_DOMAINS, 0);
    if (strcmp(name, "allowMultipleAllocations") == 0)
        return refuse(parser, "device.", name);
    cel_lexer_fail(&parser->lexer, "device has driver, attributes and capacity, and no %s", name);
    return 0;
}

/* After a dot. */
static node_index parse_selection(struct parser *parser, node_index receiver)
{
    symbol name = parse_name(parser);

    if (accept(parser, "("))
        return parse_call(parser, text_of(parser, name), receiver);
    if (type_of(parser, receiver) == CEL_DEVICE)
        return add_device_field(parser, text_of(parser, name));
    return add_lookup(parser, CEL_INDEX, receiver, add_constant(parser, CEL_STRING, name));
}

static node_index parse_member(struct parser *parser)
{
    node_index node = parse_primary(parser);

    for (bool dotted; (dotted = accept(parser, ".")) || accept(parser, "[");) {
        if (accept(parser, "?"))
            return refuse(parser, "the optional selection ", dotted ? ".?" : "[?");
        if (dotted) {
            node = parse_selection(parser, node);
        } else {
            node = add_lookup(parser, CEL_INDEX, node, parse_expression(parser));
            cel_lexer_expect(&parser->lexer, "]");
        }
    }
    return node;
}

static node_index parse_unary(struct parser *parser)
{
    int negations = 0;

    while (accept(parser, "!"))
        negations++;

    node_index node = parse_member(parser);

    if (parser->lexer.token == CEL_TOKEN_SIGN && strchr("+-*/%", *parser->lexer.start))
        return refuse(parser, "the operator ", text_string(&parser->lexer.text));
    return negations % 2 ? add_function(parser, CEL_NOT, node, 0) : node;
}

static void check_equatable(struct parser *parser, const char *name, node_index a, node_index b)
{
    enum { SCALARS = (1U << CEL_DEVICE) - 1 };

    check_operands(parser, name, SCALARS, a, b);
}

/* After `in`. */
static node_index parse_membership(struct parser *parser, node_index wanted)
{
    node_index items = 0;

    if (!accept(parser, "["))
        return add_lookup(parser, CEL_IN_MAP, parse_unary(parser), wanted);
    while (!parser->lexer.failed && !accept(parser, "]")) {
        node_index item = parse_expression(parser);

        check_equatable(parser, "in", wanted, item);
        items = add(parser, (struct cel_node){CEL_ITEM, CEL_ANY, {item, items}});
        if (!accept(parser, ",")) {
            cel_lexer_expect(&parser->lexer, "]");
            break;
        }
    }
    return add(parser, (struct cel_node){CEL_IN_LIST, CEL_BOOL, {wanted, items}});
}

/* `left` with the comparison that follows it; itself if none does. */
static node_index parse_comparison(struct parser *parser, node_index left)
{
    for (enum cel_op op = CEL_LESS; op <= CEL_GREATER_OR_EQUAL; op++) {
        if (accept(parser, cel_functions[op].name))
            return add_function(parser, op, left, parse_unary(parser));
    }
    if (accept(parser, "in"))
        return parse_membership(parser, left);

    bool negated = accept(parser, "!=");

    if (!negated && !accept(parser, "=="))
        return left;

    node_index right = parse_unary(parser);

    check_equatable(parser, negated ? "!=" : "==", left, right);

    node_index equality = add(parser, (struct cel_node){CEL_EQUAL, CEL_BOOL, {left, right}});

    return negated ? add_function(parser, CEL_NOT, equality, 0) : equality;
}

static node_index parse_relation(struct parser *parser)
{
    node_index node = parse_unary(parser);

    for (node_index next; (next = parse_comparison(parser, node)) != node;)
        node = next;
    return node;
}

/* `op` is CEL_OR, or CEL_AND for its operands. */
static node_index parse_logical(struct parser *parser, enum cel_op op)
{
    const char *sign = op == CEL_OR ? "||" : "&&";
    node_index node = 0;

    do {
        node_index next = op == CEL_OR ? parse_logical(parser, CEL_AND) : parse_relation(parser);

        if (node)
            check_operands(parser, sign, 1U << CEL_BOOL, node, next);
        node = node ? add(parser, (struct cel_node){op, CEL_BOOL, {node, next}}) : next;
    } while (accept(parser, sign));
    return node;
}

/* After the question mark. */
static node_index parse_branches(struct parser *parser, node_index condition)
{
    node_index yes = parse_logical(parser, CEL_OR);

    cel_lexer_expect(&parser->lexer, ":");

    node_index no = parse_expression(parser);
    enum cel_type type =
        type_of(parser, yes) == type_of(parser, no) ? type_of(parser, no) : CEL_ANY;

    check_operands(parser, "?", 1U << CEL_BOOL, condition, condition);
    check_operands(parser, ":", ~(1U << CEL_DEVICE), yes, no);
    return add(parser, (struct cel_node){CEL_CONDITIONAL, type, {condition, yes, no}});
}

static node_index parse_expression(struct parser *parser)
{
    if (parser->depth == DEEPEST_NESTING)
        return refuse(parser, "nesting so deep", "");
    parser->depth++;

    node_index node = parse_logical(parser, CEL_OR);

    if (accept(parser, "?"))
        node = parse_branches(parser, node);
    parser->depth--;
    return node;
}

bool cel_compile(struct catalog *catalog, const char *source, struct cel_selector *selector,
                 struct text *problem)
{
    struct parser parser = {catalog, cel_lexer_start(source, problem)};

    vector_push(&parser.nodes, (struct cel_node){CEL_UNSUPPORTED, CEL_ANY});
    vector_push(&parser.heights, 0);
    if (strlen(source) > LONGEST_SOURCE)
        cel_lexer_fail(&parser.lexer, "it is longer than %d bytes", LONGEST_SOURCE);

    node_index root = parse_expression(&parser);
    enum cel_type type = type_of(&parser, root);

    if (parser.lexer.token != CEL_TOKEN_END)
        cel_lexer_fail_at_token(&parser.lexer, "an operator or the end");
    if (type != CEL_BOOL && type != CEL_ANY)
        cel_lexer_fail(&parser.lexer, "it must give a bool, not a %s", cel_type_name(type));
    if (parser.lexer.failed) {
        root = 0;
        parser.nodes.items[root].number = symbol_intern(catalog, text_string(problem));
    }
    *selector = (struct cel_selector){.root = root, .source = symbol_intern(catalog, source)};
    slice_intern(catalog, &selector->nodes, parser.nodes.items, parser.nodes.count);
    vector_free(&parser.nodes);
    vector_free(&parser.heights);
    text_free(&parser.lexer.text);
    return !parser.lexer.failed;
}
