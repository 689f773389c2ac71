/* The functions that a template may call. */
#include <math.h>
#include <stdio.h>
#include <string.h>

#include "sim/traces/perf/go_template.h"
#include "sim/values/scalar.h"

enum { NUMBER_BYTES = 32, WIDEST_FIELD = 256, DECIMAL = 10, LONGEST_RESULT_BYTES = 4096 };

const struct value *go_scalar(struct arena *arena, enum value_type type, const char *text,
                              size_t length)
{
    struct value value = {.text = arena_copy_string(arena, text, length), .type = type};

    return arena_copy(arena, &value, sizeof value);
}

const struct value *go_number(struct arena *arena, double number)
{
    char text[NUMBER_BYTES];

    snprintf(text, sizeof text, "%.15g", number + 0.0); /* which turns -0 into 0 */
    return go_scalar(arena, VALUE_NUMBER, text, strlen(text));
}

static const struct value *boolean(bool truth)
{
    static const struct value both[] = {{.text = "false", .type = VALUE_BOOLEAN},
                                        {.text = "true", .type = VALUE_BOOLEAN}};

    return &both[truth];
}

bool go_is_true(const struct value *value)
{
    double number = 0;

    if (!value_is_scalar(value))
        return value_items(value).count;
    if (value->type == VALUE_NUMBER)
        return scalar_to_real(value, &number) && number != 0;
    return value->type == VALUE_BOOLEAN ? scalar_is_true(value->text) : *value->text;
}

static double number_at(struct go_call *call, size_t index)
{
    const struct value *argument = call->arguments[index];
    double number = 0;

    if (!value_is_scalar(argument) || !scalar_to_real(argument, &number))
        call->fault = "needs numbers; is a parameter missing?";
    return number;
}

/* The name is the operation, and then Int or Float. Older releases have `div` and `mod`. */
static const struct value *calculate(struct go_call *call)
{
    double result = number_at(call, 0);

    for (size_t i = 1; i < call->count; i++) {
        double operand = number_at(call, i);

        if (strcasecmp(call->name, "Mod") == 0)
            result = fmod(trunc(result), trunc(operand));
        else if (*call->name == 'A')
            result += operand;
        else if (*call->name == 'S')
            result -= operand;
        else if (*call->name == 'M')
            result *= operand;
        else
            result = operand == 0 ? NAN : result / operand;
    }
    if (!isfinite(result) && !call->fault)
        call->fault = "divides by zero, or overflows";
    return go_number(call->arena, strstr(call->name, "Float") ? result : trunc(result));
}

static int order_of(struct go_call *call, size_t index)
{
    const struct value *first = call->arguments[0];
    const struct value *other = call->arguments[index];

    if (!first || !other || first->type != VALUE_NUMBER || other->type != VALUE_NUMBER)
        return strcmp(value_text(first, ""), value_text(other, ""));

    double a = number_at(call, 0);
    double b = number_at(call, index);

    return COMPARE(a, b);
}

static const struct value *compare(struct go_call *call)
{
    bool holds = false;

    for (size_t i = 1; i < call->count; i++) {
        int order = order_of(call, i);

        holds |= names_include(order < 0    ? NAMES("ne", "lt", "le")
                               : order == 0 ? NAMES("eq", "le", "ge")
                                            : NAMES("ne", "gt", "ge"),
                               call->name);
    }
    return boolean(holds);
}

/* Both give the argument that decides. */
static const struct value *and_or(struct go_call *call)
{
    bool stops_at = strcmp(call->name, "or") == 0;
    size_t index = 0;

    while (index + 1 < call->count && go_is_true(call->arguments[index]) != stops_at)
        index++;
    return call->arguments[index];
}

static const struct value *negate(struct go_call *call)
{
    return boolean(!go_is_true(call->arguments[0]));
}

static const struct value *string_of(struct go_call *call, struct text *text)
{
    const struct value *value = go_scalar(call->arena, VALUE_STRING, text_string(text),
                                          MIN(text->count, (size_t)LONGEST_RESULT_BYTES));

    if (text->count > LONGEST_RESULT_BYTES)
        call->fault = "gives more than 4096 bytes";
    text_free(text);
    return value;
}

static bool is_string(const struct value *value)
{
    return value && value->type == VALUE_STRING;
}

static const struct value *print(struct go_call *call)
{
    struct text text = {0};

    for (size_t i = 0; i < call->count; i++) {
        if (i && !is_string(call->arguments[i - 1]) && !is_string(call->arguments[i]))
            text_append(&text, " ");
        text_append(&text, value_text(call->arguments[i], ""));
    }
    return string_of(call, &text);
}

static const struct value *print_formatted(struct go_call *call)
{
    struct text text = {0};
    size_t used = 1;

    for (const char *at = value_text(call->arguments[0], ""); *at && !call->fault; at++) {
        if (*at != '%' || *++at == '%') {
            text_append_bytes(&text, at, 1);
            continue;
        }

        const char *verb = at + strspn(at, "0123456789");
        size_t width = verb == at ? 0 : strtoul(at, NULL, DECIMAL);

        if (!*verb || !strchr("dsv", *verb) || width > WIDEST_FIELD || used == call->count) {
            call->fault = "takes %d, %s and %v with a width, and an argument for each";
            break;
        }

        const char *argument = value_text(call->arguments[used++], "");

        for (size_t length = strlen(argument); length < width; length++)
            text_append(&text, *at == '0' ? "0" : " ");
        text_append(&text, argument);
        at = verb;
    }
    return string_of(call, &text);
}

static const struct {
    const char *const *names;
    size_t least;
    size_t most;
    const struct value *(*call)(struct go_call *call);
} functions[] = {
    {NAMES("AddInt", "AddFloat", "MultiplyInt", "MultiplyFloat"), 1, MOST_TEMPLATE_ARGUMENTS,
     calculate},
    {NAMES("SubtractInt", "SubtractFloat", "DivideInt", "DivideFloat", "Mod", "div", "mod"), 2, 2,
     calculate},
    {NAMES("eq"), 2, MOST_TEMPLATE_ARGUMENTS, compare},
    {NAMES("ne", "lt", "le", "gt", "ge"), 2, 2, compare},
    {NAMES("and", "or"), 1, MOST_TEMPLATE_ARGUMENTS, and_or},
    {NAMES("not"), 1, 1, negate},
    {NAMES("print"), 0, MOST_TEMPLATE_ARGUMENTS, print},
    {NAMES("printf"), 1, MOST_TEMPLATE_ARGUMENTS, print_formatted},
};

const struct value *go_call_function(struct go_call *call)
{
    for (size_t i = 0; i < COUNT_OF(functions); i++) {
        if (!names_include(functions[i].names, call->name))
            continue;
        if (call->count >= functions[i].least && call->count <= functions[i].most)
            return functions[i].call(call);
        call->fault = "has the wrong number of arguments";
        return NULL;
    }
    call->fault = "is not a function or keyword that templates may use";
    return NULL;
}
