/* Interprets a template as it reads it. A branch that is not taken is read with `is_live` off. */
#include "sim/traces/perf/go_template.h"

#include <ctype.h>
#include <string.h>

#include "sim/values/scalar.h"

#define BLANKS " \t\r\n"
#define WORD_ENDS BLANKS "()|},:=\""

struct variable {
    const char *name;
    const struct value *value;
};

struct renderer {
    const char *file;
    const char *source;
    const char *at;
    const struct value *dot;
    VECTOR(struct variable) variables; /* innermost last */
    bool is_live;
    int depth;
    size_t steps;
    struct arena *arena;
    struct text *output;
    struct error *error;
};

enum block_end { END_OF_TEXT, END_ACTION, ELSE_ACTION };

static bool fail(struct renderer *renderer, const char *subject, const char *fault)
{
    struct origin origin = {renderer->file, 1};

    for (const char *letter = renderer->source; letter < renderer->at; letter++)
        origin.line += *letter == '\n';
    return error_at(renderer->error, origin, "%s %s", subject, fault);
}

static bool goes_on(struct renderer *renderer)
{
    if (++renderer->steps > MOST_TEMPLATE_STEPS || renderer->depth > DEEPEST_TEMPLATE_NESTING ||
        renderer->output->count > LARGEST_TEMPLATE_BYTES)
        fail(renderer, "the template", "is too deep, too long or loops too often");
    return !error_is_set(renderer->error);
}

static bool is_at(struct renderer *renderer, const char *text)
{
    renderer->at += strspn(renderer->at, BLANKS);
    return strncmp(renderer->at, text, strlen(text)) == 0;
}

static bool accept(struct renderer *renderer, const char *text)
{
    bool found = is_at(renderer, text);

    renderer->at += found ? strlen(text) : 0;
    return found;
}

static bool accept_keyword(struct renderer *renderer, const char *word)
{
    return is_at(renderer, word) && strcspn(renderer->at, WORD_ENDS) == strlen(word) &&
           accept(renderer, word);
}

static char *take_word(struct renderer *renderer)
{
    size_t length = strcspn(renderer->at, WORD_ENDS);

    renderer->at += length;
    return arena_copy_string(renderer->arena, renderer->at - length, length);
}

static void close_action(struct renderer *renderer)
{
    if (accept(renderer, "-}}"))
        renderer->at += strspn(renderer->at, BLANKS);
    else if (!accept(renderer, "}}"))
        fail(renderer, "an action", "does not end with }} here");
}

static struct variable *find_variable(struct renderer *renderer, const char *name)
{
    for (size_t i = renderer->variables.count; i-- > 0; renderer->steps++) {
        if (strcmp(renderer->variables.items[i].name, name) == 0)
            return &renderer->variables.items[i];
    }
    fail(renderer, name, "is not declared");
    return NULL;
}

/* `.a.b`, or `$x.a`. */
static const struct value *look_up(struct renderer *renderer, char *word)
{
    char *rest = word;
    const char *root = strsep(&rest, ".");
    const struct variable *variable = *root ? find_variable(renderer, root) : NULL;
    const struct value *value = variable ? variable->value : renderer->dot;

    return rest && *rest ? value_at(value, rest) : value;
}

static const struct value *read_string(struct renderer *renderer)
{
    char quote = *renderer->at++;
    struct text text = {0};

    for (; *renderer->at && *renderer->at != quote; renderer->at++) {
        bool is_escape = quote == '"' && *renderer->at == '\\' && renderer->at[1];

        renderer->at += is_escape;
        text_append_bytes(&text, is_escape && *renderer->at == 'n' ? "\n" : renderer->at, 1);
    }
    if (*renderer->at)
        renderer->at++;

    const struct value *value =
        go_scalar(renderer->arena, VALUE_STRING, text_string(&text), text.count);

    renderer->steps += text.count;
    text_free(&text);
    return value;
}

static const struct value *read_pipeline(struct renderer *renderer);

static const struct value *read_operand(struct renderer *renderer)
{
    if (accept(renderer, "(")) {
        const struct value *value = read_pipeline(renderer);

        if (!accept(renderer, ")"))
            fail(renderer, "a parenthesis", "is not closed");
        return value;
    }
    if (*renderer->at == '"' || *renderer->at == '`')
        return read_string(renderer);

    char *word = take_word(renderer);
    enum value_type type = scalar_type(word);

    if (*word == '.' || *word == '$')
        return look_up(renderer, word);
    if (type != VALUE_NUMBER && !names_include(NAMES("true", "false"), word))
        fail(renderer, *word ? word : "this", "is not a value");
    return go_scalar(renderer->arena, type, word, strlen(word));
}

static bool is_at_end_of_command(struct renderer *renderer)
{
    return is_at(renderer, "-}}") || !*renderer->at || strchr("|)}", *renderer->at);
}

/* What is piped in comes last among a function's arguments. */
static const struct value *read_command(struct renderer *renderer, const struct value *const *piped)
{
    struct go_call call = {.arena = renderer->arena};

    if (is_at(renderer, "true") || is_at(renderer, "false") ||
        !isalpha((unsigned char)*renderer->at)) {
        if (piped)
            fail(renderer, "a pipe", "must lead to a function");
        return read_operand(renderer);
    }
    call.name = take_word(renderer);
    while (!is_at_end_of_command(renderer) && call.count + 1 < MOST_TEMPLATE_ARGUMENTS &&
           goes_on(renderer))
        call.arguments[call.count++] = read_operand(renderer);
    if (piped)
        call.arguments[call.count++] = *piped;

    const struct value *result = renderer->is_live ? go_call_function(&call) : NULL;

    if (call.fault)
        fail(renderer, call.name, call.fault);
    return result;
}

static const struct value *read_pipeline(struct renderer *renderer)
{
    renderer->depth++;

    const struct value *value = goes_on(renderer) ? read_command(renderer, NULL) : NULL;

    while (goes_on(renderer) && accept(renderer, "|"))
        value = read_command(renderer, &value);
    renderer->depth--;
    return value;
}

/* Reads `$name SIGN` if that comes next, and returns the name; or NULL. */
static const char *accept_variable(struct renderer *renderer, const char *sign)
{
    const char *start = renderer->at;
    const char *name = is_at(renderer, "$") ? take_word(renderer) : NULL;

    if (name && accept(renderer, sign))
        return name;
    renderer->at = start;
    return NULL;
}

static void declare(struct renderer *renderer, const char *name, const struct value *value)
{
    if (name)
        vector_push(&renderer->variables, (struct variable){name, value});
}

static enum block_end render_block(struct renderer *renderer);

static enum block_end render_branch(struct renderer *renderer, bool is_taken,
                                    const struct value *dot)
{
    struct renderer outer = *renderer;

    renderer->is_live &= is_taken;
    renderer->dot = dot;
    renderer->depth++;

    enum block_end end = render_block(renderer);

    renderer->depth--;
    renderer->is_live = outer.is_live;
    renderer->dot = outer.dot;
    renderer->variables.count = outer.variables.count;
    if (end == END_OF_TEXT)
        fail(renderer, "an if, with or range", "has no {{end}}");
    return end;
}

static void render_else(struct renderer *renderer, bool is_taken)
{
    close_action(renderer);
    if (render_branch(renderer, is_taken, renderer->dot) == ELSE_ACTION)
        fail(renderer, "else", "comes twice");
}

static void render_choice(struct renderer *renderer, bool sets_dot)
{
    bool was_live = renderer->is_live;
    enum block_end end;

    do {
        const char *name = accept_variable(renderer, ":=");
        const struct value *value = read_pipeline(renderer);

        declare(renderer, name, value);
        close_action(renderer);
        end = render_branch(renderer, go_is_true(value), sets_dot ? value : renderer->dot);
        renderer->is_live &= !go_is_true(value);
    } while (end == ELSE_ACTION && accept_keyword(renderer, sets_dot ? "with" : "if"));
    if (end == ELSE_ACTION)
        render_else(renderer, true);
    renderer->is_live = was_live;
}

/* Over a list, or from 0 to below a number. */
static void render_range(struct renderer *renderer)
{
    const char *index_name = accept_variable(renderer, ",");
    const char *item_name = accept_variable(renderer, ":=");
    const struct value *over = read_pipeline(renderer);
    struct value listed = value_items(over);
    int64_t count = listed.count;
    size_t variable_count = renderer->variables.count;

    if (over && over->type != VALUE_LIST &&
        !(value_is_scalar(over) && scalar_to_integer(over, &count)))
        fail(renderer, "range", "needs a list or a whole number");
    close_action(renderer);

    const char *body = renderer->at;
    enum block_end end = END_ACTION;

    for (int64_t i = 0; (i == 0 || (i < count && renderer->is_live)) && goes_on(renderer); i++) {
        const struct value *index = go_number(renderer->arena, (double)i);
        const struct value *item = i < listed.count ? &listed.items[i] : index;

        renderer->at = body;
        renderer->variables.count = variable_count;
        declare(renderer, index_name, index);
        declare(renderer, item_name, item);
        end = render_branch(renderer, i < count, item);
    }
    if (end == ELSE_ACTION)
        render_else(renderer, count <= 0);
}

static void render_value(struct renderer *renderer)
{
    const char *declared = accept_variable(renderer, ":=");
    const char *assigned = declared ? NULL : accept_variable(renderer, "=");
    const struct value *value = read_pipeline(renderer);
    struct variable *variable = assigned ? find_variable(renderer, assigned) : NULL;

    declare(renderer, declared, value);
    if (variable && renderer->is_live)
        variable->value = value;
    if (!declared && !assigned && renderer->is_live) {
        if (value && !value_is_scalar(value))
            fail(renderer, "a list or map", "cannot be printed");
        text_append(renderer->output, value_text(value, ""));
    }
    close_action(renderer);
}

static void render_action(struct renderer *renderer)
{
    size_t variable_count = renderer->variables.count;

    if (accept(renderer, "/*")) {
        const char *end = strstr(renderer->at, "*/");

        renderer->at = end ? end + strlen("*/") : renderer->at;
        close_action(renderer);
    } else if (accept_keyword(renderer, "if")) {
        render_choice(renderer, false);
    } else if (accept_keyword(renderer, "with")) {
        render_choice(renderer, true);
    } else if (accept_keyword(renderer, "range")) {
        render_range(renderer);
    } else {
        render_value(renderer);
        return;
    }
    renderer->variables.count = variable_count;
}

/* Copies the text up to the next action, and steps into that. False if there is none. */
static bool copy_text(struct renderer *renderer)
{
    const char *action = strstr(renderer->at, "{{");
    size_t length = action ? (size_t)(action - renderer->at) : strlen(renderer->at);
    bool trims = action && action[2] == '-' && isspace((unsigned char)action[3]);
    const char *next = renderer->at + length + (action ? strlen("{{") + trims : 0);

    while (trims && length && isspace((unsigned char)renderer->at[length - 1]))
        length--;
    if (renderer->is_live)
        text_append_bytes(renderer->output, renderer->at, length);
    renderer->at = next;
    return action;
}

/* After an `else`, the rest of its action is still to be read. */
static enum block_end render_block(struct renderer *renderer)
{
    while (goes_on(renderer) && copy_text(renderer)) {
        if (accept_keyword(renderer, "else"))
            return ELSE_ACTION;
        if (accept_keyword(renderer, "end")) {
            close_action(renderer);
            return END_ACTION;
        }
        render_action(renderer);
    }
    return END_OF_TEXT;
}

bool go_template_render(const char *file, const char *source, const struct value *data,
                        struct arena *arena, struct text *output, struct error *error)
{
    struct renderer renderer = {
        file,           source,           source,        data, .is_live = true,
        .arena = arena, .output = output, .error = error};

    declare(&renderer, "$", data);
    if (render_block(&renderer) != END_OF_TEXT)
        fail(&renderer, "an else or end", "belongs to no if, with or range");
    vector_free(&renderer.variables);
    return !error_is_set(error);
}
