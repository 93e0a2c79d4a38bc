/*
 * A struct can take a last field if the compiler sizes all of its objects, nothing else observes its size,
 * and nothing finds a member that follows it by position. Each use that is not of a harmless kind is a doubt.
 */
#include "driver/struct_uses.h"

#include "base/each.h"

#include <string.h>

enum { LAST_POSITION = 63, MOST_WIPERS = 256 };

static bool stretch_spells(const struct word *first, const struct word *end, const char *part)
{
    for (; first < end; first++) {
        if (is_name(first) ? spells(first, part) : is(first, part))
            return true;
    }
    return false;
}

static void add_wipe(struct struct_uses *uses, const struct word *word)
{
    if (word->routine && !g_hash_table_contains(uses->wipers, word->routine))
        g_hash_table_insert(uses->wipers, (void *)word->routine, (void *)word);
}

/* Whether it is the type that the struct begins with, or derives from: a pointer to that is one to the
 * struct. */
static bool is_base(const struct family *family, const struct word *type)
{
    for (const struct word *word = start_of_statement(family->brace); word < end_of_item(family->brace + 1);
         word++) {
        if (words_match(word->span, type->span) && !is(word, "const unsigned char short int long") &&
            !spells(word, "int8_t"))
            return true;
    }
    return false;
}

static bool ends_pointer_type(const struct word *last)
{
    return is(last, "* &") || (is(last, "const volatile") && is(last - 1, "*"));
}

/* The last name of the pointer type that ends at `last`. */
static const struct word *pointee(const struct word *last)
{
    while (is(last, "* & const volatile"))
        last--;
    return last;
}

/* `type` is the last name of a pointer's type. */
static bool may_point_to_struct(const struct family *family, const struct word *type)
{
    return is(type, "void") || relative_at(family, type) || is_base(family, type);
}

/* The bit for an argument or a parameter. */
static guint bit_of(const struct word *argument)
{
    unsigned index = 0;
    for (const struct word *word = argument->open + 1; word < argument; word = past(word))
        index += is(word, ",");
    return index < sizeof(guint) * CHAR_BIT ? 1U << index : 0;
}

static void add_inlet(struct struct_uses *uses, const struct word *parameter)
{
    if (!is(parameter->open, "(") || parameter->open - 1 != parameter->routine)
        return;
    void *function = (void *)parameter->routine->name;
    guint known = GPOINTER_TO_UINT(g_hash_table_lookup(uses->inlets, function));
    g_hash_table_insert(uses->inlets, function, GUINT_TO_POINTER(known | bit_of(parameter)));
    if (bit_of(parameter) & ~known)
        g_ptr_array_add(uses->parameters, (void *)parameter);
}

/* The nearest declaration of the name before it: in its routine, or outside all. */
static const struct word *declaration_of(const struct word *name)
{
    for (const struct word *word = name - 1; word->span.source; word--) {
        if (word->name == name->name && is_declared(word) &&
            (word->routine ? word->routine == name->routine : !is(word->open, "(")))
            return word;
    }
    return NULL;
}

/* Whether the expression, which becomes a pointer to the struct, gives memory that was sized for one. */
static bool is_sized_for_it(struct struct_uses *uses, const struct word *value)
{
    const struct word *end = end_of_item(value);
    while (is(value, "(") && value->partner && past(value) != end && ends_pointer_type(value->partner - 1))
        value = past(value);
    for (bool is_cast = spells(value, "_cast"); is_cast && value < end && !is(value, "(");)
        value++;
    if (is(value, "(") && value->partner)
        return stretch_spells(value, end, "offsetof") || is_sized_for_it(uses, value + 1);
    bool allocates = spells(value, "alloc") && is(value + 1, "(");
    for (const struct word *word = value; word < end; word++) {
        if (relative_at(&uses->family, word))
            return !allocates || stretch_spells(value, end, "sizeof") || !is(word + 1, ". -");
    }
    if (!is_name(value) || is(value + 1, "("))
        return is(value, "0") || (is_name(value) && !allocates);
    const struct word *last = value;
    for (const struct word *word = value; word < end; word = past(word))
        last = is_name(word) && is_selected(word) ? word : last;
    const struct word *declared = is_name(last) ? declaration_of(last) : NULL;
    if (!declared)
        return is_name(last) && (is_selected(last) || is(last, "NULL nullptr") || value->routine == NULL ||
                                 is(value->routine - 1, "define"));
    add_inlet(uses, declared);
    if (!ends_pointer_type(declared - 1) || !may_point_to_struct(&uses->family, pointee(declared - 1)))
        return false;
    return !is(declared + 1, "=") || end_of_item(declared) > value || is_sized_for_it(uses, declared + 2);
}

static void check_source(struct struct_uses *uses, const struct word *value)
{
    if (!is_sized_for_it(uses, value))
        family_doubt(&uses->family, value, "lays the state over memory that may not grow with it");
}

/* Whether each value of an initialiser stays with its member if the struct gets one more. */
static bool keeps_positions(struct family *family, const struct holder *holder, const struct word *list)
{
    const struct word *macro = holder->inner ? definition_of_macro(family, list->name) : NULL;
    if (macro)
        list = is(list + 1, "(") ? past(macro + 1) : macro + 1;
    if (!holder->inner || !is(list, "{"))
        return !holder->inner || !is_name(list) ||
               (!macro && (is(list + 1, "(") || relative_at(family, list)));
    bool is_lost = false; /* after a designator, the position is not known */
    unsigned position = 0;
    for (const struct word *item = list + 1; item < list->partner; item = end_of_item(item) + 1, position++) {
        bool is_designated = is(item, ". [");
        bool holds = is_designated ? !holder->brace || relative_at(family, item + 1)
                                   : is_lost || (holder->positions >> MIN(position, LAST_POSITION)) & 1;
        is_lost |= is_designated;
        const struct word *value = item;
        while (is_designated && value < end_of_item(item) && !is(value - 1, "="))
            value = past(value);
        const struct word *next = end_of_item(item) + 1;
        if (holds && (is(value, "{") ? !keeps_positions(family, holder->inner, value)
                                     : next < list->partner && !is(next, ". [") &&
                                           !relative_at(family, value) && !is(value + 1, "(")))
            return false;
    }
    return true;
}

static void check_initialiser(struct family *family, const struct holder *holder, const struct word *list)
{
    if (!keeps_positions(family, holder, list))
        family_doubt(family, list, "fills the state, and what follows it, by position");
}

/* The stretch is the code that takes the size: the call around a sizeof, or a macro that has one. */
static void check_size_use(struct struct_uses *uses, const struct word *word, const struct word *first,
                           const struct word *end)
{
    bool is_exact = !stretch_spells(first, end, "+") && !stretch_spells(first, end, "offsetof");
    if (is_exact && (stretch_spells(first, end, "memset") || stretch_spells(first, end, "zero")) &&
        !stretch_spells(first, end, "alloc")) {
        const struct relative *target = relative_at(&uses->family, word->open + 2);
        if (!is(word->open + 1, "&") || !target || !target->is_in_frame)
            add_wipe(uses, word);
    } else if (!is_exact || !stretch_spells(first, end, "alloc")) {
        family_doubt(&uses->family, word, "uses the size of the state");
    }
}

static void check_sizeof(struct struct_uses *uses, const struct word *keyword, const struct word *after)
{
    const struct word *call = keyword->open;
    while (is(call, "(") && !is_name(call - 1))
        call = call->open;
    bool counts = is(keyword - 1, "/") || (is(after, "/") && is(after + 1, "sizeof"));
    if (!counts)
        check_size_use(uses, keyword, call - 1, is(call, "(") && call->partner ? call->partner : call - 1);
}

/* A macro may take the size of its argument. */
static void check_macro_call(struct struct_uses *uses, const struct word *argument)
{
    const struct word *macro = definition_of_macro(&uses->family, argument->open[-1].name);
    const struct word *end = macro;
    while (end && end->routine == macro)
        end++;
    if (stretch_spells(macro, end, "sizeof") && !stretch_spells(macro, end, "/"))
        check_size_use(uses, argument, macro, end);
}

static void add_member(struct struct_uses *uses, const struct word *word)
{
    const char *name = word->name;
    if (!g_hash_table_contains(uses->members, name))
        g_hash_table_insert(uses->members, (void *)name, arena_list(uses->family.arena));
    g_ptr_array_add(g_hash_table_lookup(uses->members, name), (void *)word);
}

/* An expression or a type name that stands for one of the family, or for a pointer to one. */
struct phrase {
    const struct word *first, *after;
    int indirections;
};

static struct phrase phrase_around(const struct word *name, const struct relative *relative)
{
    struct phrase phrase = {name, name + 1, relative->is_pointer};
    for (;;) {
        const struct word *before = phrase.first - 1;
        if (is(phrase.after, "[ (") && !relative->is_type) {
            phrase.indirections -= is(phrase.after, "[") && phrase.indirections > 0;
            phrase.after = past(phrase.after);
        } else if (relative->is_type && is(phrase.after, "* & const")) {
            phrase.indirections += !is(phrase.after++, "const");
        } else if (is_selected(phrase.first) && !is(before - 1, "{ , ( [")) {
            before -= is(before, ".") ? 1 : 2;
            phrase.first = before->partner && before->partner < before
                               ? before->partner - is_name(before->partner - 1)
                               : before;
        } else if (is(before, "struct class const") ||
                   (is(before, "* &") && !is_selected(phrase.after + 1) && !is_selected(phrase.after + 2) &&
                    (!is_name(before - 1) || is(before - 1, "sizeof return")))) {
            phrase.indirections += is(before, "&") - is(before, "*");
            phrase.first = before;
        } else if (is(before, "(") && before->partner == phrase.after &&
                   (!is_name(before - 1) || is(before - 1, "sizeof")) && !is(before - 1, ">")) {
            phrase = (struct phrase){before, phrase.after + 1, phrase.indirections};
        } else {
            return phrase;
        }
    }
}

/* Uses that see the object as something other than its named members. */
static void check_view(struct family *family, const struct word *name, const struct relative *relative,
                       struct phrase phrase)
{
    const struct word *before = phrase.first - 1;
    bool is_named_cast = is(before, "(") && is(before - 1, ">");
    const struct word *type_end = before - (is_named_cast ? 2 : 1);
    if ((is_named_cast || is(before, ")")) && ends_pointer_type(type_end) &&
        !may_point_to_struct(family, pointee(type_end)))
        family_doubt(family, name, "casts the state to another type");
    if (is(before, "( ,") && is(phrase.first->open, "(") &&
        is(phrase.first->open - 1, "memcpy memmove memcmp fread fwrite read write send recv sendto recvfrom"))
        family_doubt(family, name, "takes the state for bytes");
    if (!is(before, "="))
        return;
    bool is_bound = is(before - 1, "]") && before[-1].partner && is(before[-1].partner - 1, "auto &");
    bool is_untyped = is_declared(before - 1) && is(before - 3, "void char");
    if (is_bound || (is_untyped && relative->holder->inner))
        family_doubt(family, name, "takes the state apart by position");
}

static void check_object(struct struct_uses *uses, const struct word *name, const struct relative *relative,
                         struct phrase phrase)
{
    const struct word *before = phrase.first - 1;
    check_view(&uses->family, name, relative, phrase);
    for (const struct word *word = name; relative->is_pointer && word->routine == name; word++) {
        if (is(word, "return"))
            check_source(uses, word + 1);
    }
    bool is_assigned = is(phrase.after, "=") && !is(phrase.after + 1, "=");
    if (is_declared(name) && !relative->is_pointer)
        check_initialiser(&uses->family, relative->holder, phrase.after + is_assigned);
    else if (is_assigned && (phrase.indirections > 0 || is_declared(name)))
        check_source(uses, phrase.after + 1);
    else if ((is_assigned && !relative->is_in_frame) || is(before, "delete") ||
             (is(before, "( ,") && spells(phrase.first->open - 1, "free")))
        add_wipe(uses, name);
    if (is_declared(name) && relative->is_pointer)
        add_inlet(uses, name);
}

static void check_relative(struct struct_uses *uses, const struct word *name, const struct relative *relative)
{
    struct phrase phrase = phrase_around(name, relative);
    const struct word *before = phrase.first - 1;
    if (is_selected(phrase.after + 1) || is_selected(phrase.after + 2)) {
        add_member(uses, phrase.after + (is(phrase.after, ".") ? 1 : 2));
        return;
    }
    if (is(before, "sizeof") && phrase.indirections <= 0)
        check_sizeof(uses, before, phrase.after);
    else if (is(before, "( ,") && is(phrase.after, ") ,") && is(phrase.first->open, "(") &&
             is_name(phrase.first->open - 1))
        check_macro_call(uses, phrase.first);
    if (!relative->is_type)
        check_object(uses, name, relative, phrase);
    else if (is(phrase.first->open - 1, "offsetof") && relative->holder->inner &&
             !is(phrase.first->open - 2, "-"))
        family_doubt(&uses->family, name, "uses an offset that would change");
    else if (is(phrase.after, "{") && is(before, "= ( , return"))
        check_initialiser(&uses->family, relative->holder, phrase.after);
    else if (phrase.indirections > 0 && is(before, "<") && spells(before - 1, "_cast"))
        check_source(uses, phrase.after + 2);
    else if (phrase.indirections > 0 && is(phrase.first, "(") && !is(before, "sizeof"))
        check_source(uses, phrase.after);
    else if (is(before, ")") && before->partner && is(before->partner - 1, "new") &&
             !is(before - 1, "nothrow")) {
        check_source(uses, before->partner + 1);
        add_wipe(uses, name);
    }
}

static void check_arguments(struct struct_uses *uses, const struct bracketed *file,
                            const struct word *parameter)
{
    const GPtrArray *calls = words_named(file, parameter->routine->name);
    FOR_EACH(const struct word *, call, calls) {
        if (!call->routine || call == call->routine || !is(call + 1, "(") || is_declared(call))
            continue;
        for (const struct word *item = call + 2; item < call[1].partner; item = end_of_item(item) + 1) {
            if (bit_of(item) == bit_of(parameter))
                check_source(uses, item);
        }
    }
}

/* The routine around a function's name, or the pointer that is set to it; NULL for a declaration. */
static const struct word *caller_at(const struct word *word)
{
    if (!is(word - 1, "=") || is(word + 1, "("))
        return word->routine == word || is_declared(word) ? NULL : word->routine;
    const struct word *pointer = word - 2;
    while (pointer->span.source && !is_name(pointer))
        pointer = pointer->partner && pointer->partner < pointer && is(pointer->partner - 1, ")")
                      ? pointer->partner - 1
                      : pointer - 1;
    return is_name(pointer) ? pointer : NULL;
}

/* Whatever names a routine that wipes the struct may call it, and so wipes it too. */
static void add_callers(struct struct_uses *uses)
{
    g_autoptr(GPtrArray) routines = g_ptr_array_new();
    GHashTableIter entries;
    g_hash_table_iter_init(&entries, uses->wipers);
    for (void *routine; g_hash_table_iter_next(&entries, &routine, NULL);)
        g_ptr_array_add(routines, routine);
    FOR_EACH(const struct word *, routine, routines) {
        const char *name = routine->name ? routine->name : "operator";
        bool is_static =
            is(start_of_statement(routine), "static") && g_str_has_suffix(routine->span.source->path, ".c");
        if (routine_at == MOST_WIPERS) {
            family_doubt(&uses->family, g_hash_table_lookup(uses->wipers, routine),
                         "can clear the state, and has too many callers to follow");
            return;
        }
        FOR_EACH(const struct source *, source, uses->family.sources) {
            if (is(routine, "main") ||
                (is_static ? source != routine->span.source : !strstr(source->text, name)))
                continue;
            const GPtrArray *words = words_named(words_of(&uses->family, source), name);
            FOR_EACH(const struct word *, word, words) {
                const struct word *caller = caller_at(word);
                if (caller && !g_hash_table_contains(uses->wipers, caller)) {
                    g_hash_table_insert(uses->wipers, (void *)caller,
                                        g_hash_table_lookup(uses->wipers, routine));
                    g_ptr_array_add(routines, (void *)caller);
                }
            }
        }
    }
}

void find_struct_uses(struct struct_uses *uses)
{
    struct arena *arena = uses->family.arena;
    uses->wipers = arena_table(arena, NULL, NULL);
    uses->members = arena_table(arena, NULL, NULL);
    uses->inlets = arena_table(arena, NULL, NULL);
    uses->parameters = arena_list(arena);
    FOR_EACH(const struct bracketed *, file, uses->family.files) {
        FOR_EACH(const char *, name, uses->family.names) {
            const GPtrArray *words = words_named(file, name);
            FOR_EACH(const struct word *, word, words) {
                const struct relative *relative = relative_at(&uses->family, word);
                if (relative)
                    check_relative(uses, word, relative);
            }
        }
    }
    FOR_EACH(const struct word *, parameter, uses->parameters) {
        FOR_EACH(const struct bracketed *, file, uses->family.files)
            check_arguments(uses, file, parameter);
    }
    add_callers(uses);
}
