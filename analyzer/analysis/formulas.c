#include "analysis/formulas.h"

#include "analysis/sharers.h"
#include "analysis/unit_search.h"
#include "analysis/writes.h"
#include "base/each.h"

struct expansion {
    struct formula *formula;
    GArray *followed; /* struct term: the settings that have been looked through, and with what sign */
};

static void add_value(struct expansion *expansion, const struct value *value, struct term like);

static bool is_last_store_before(const struct step *store, const struct step *reader)
{
    g_autoptr(GPtrArray) stores = store->kind == STEP_STORE && !store->is_update
                                      ? find_last_before(reader, is_store_to, store->place)
                                      : NULL;
    return stores && stores->len == 1 && stores->pdata[0] == store;
}

const struct step *sole_setting(const struct place *local, const struct step *reader)
{
    if (!local->is_in_frame || local->root->storage != STORAGE_LOCAL)
        return NULL;
    const struct step *setting = NULL;
    const GPtrArray *steps = steps_of_root(reader->graph, local->root);
    FOR_EACH(const struct step *, step, steps) {
        if (stores_address_of(step, local))
            return NULL;
        if (step->kind == STEP_STORE ? !places_overlap(step->place, local)
                                     : !(call_effects_on(step, local) & EFFECTS_THAT_REPLACE))
            continue;
        /* As in `struct timespec now = {0}; clock_gettime(id, &now);` */
        bool fills_blank = setting && step->kind == STEP_CALL && step->is_statement &&
                           setting->is_declaration && is_blank_value(setting->value);
        if (setting && !fills_blank &&
            !(setting->is_declaration && is_blank_value(setting->value) &&
              is_last_store_before(step, reader)))
            return NULL;
        setting = step;
    }
    return setting && setting->index < reader->index ? setting : NULL;
}

static void add_term(struct expansion *expansion, enum term_kind kind, const struct place *place,
                     struct term like)
{
    like.kind = place ? kind : TERM_UNKNOWN;
    like.place = place;
    g_array_append_val(expansion->formula->terms, like);
}

static bool is_first_visit(struct expansion *expansion, const struct step *setting, int sign)
{
    for (guint i = 0; i < expansion->followed->len; i++) {
        const struct term *visit = &g_array_index(expansion->followed, struct term, i);
        if (visit->setting == setting && visit->sign == sign)
            return false;
    }
    g_array_append_vals(expansion->followed, &(struct term){.setting = setting, .sign = sign}, 1);
    return true;
}

/* The effect by which a call puts the time in that place, or NULL. */
static const struct effect *stamping_of(const struct step *call, const struct place *place)
{
    const GPtrArray *effects = effects_of(call, TOPIC_TIME);
    FOR_EACH(const struct effect *, effect, effects) {
        if ((effect->kinds & EFFECT_ARM) && effect->holder && place_is_part_of(place, effect->place))
            return effect;
    }
    return NULL;
}

static void add_place(struct expansion *expansion, const struct place *place, struct term like)
{
    const struct step *setting = place && like.step ? sole_setting(place, like.step) : NULL;
    const struct effect *stamping = setting ? stamping_of(setting, place) : NULL;
    struct term inner = {
        .step = setting, .setting = like.setting ? like.setting : setting, .sign = like.sign};
    if (stamping) {
        inner.type = place->type;
        inner.is_in_callee = inner.is_callees_clock = true;
        inner.is_time = (stamping->kinds & EFFECT_CLOCK) != 0;
        add_term(expansion, TERM_READING, stamping->holder, inner);
    } else if (!setting || setting->kind != STEP_STORE || !setting->value ||
               !place_is_part_of(place, setting->place)) {
        add_term(expansion, TERM_PLACE, place, like);
    } else if (is_first_visit(expansion, setting, like.sign)) {
        add_value(expansion, setting->value, inner);
    }
}

static struct term unsigned_like(struct term like)
{
    like.sign = 0;
    return like;
}

static bool is_pointer(const struct value *value)
{
    return value->kind == VALUE_ADDRESS || value->type->kind == TYPE_POINTER;
}

/* The indices and the stored pointers that lead to a place. */
static void add_address(struct expansion *expansion, const struct value *address, struct term like)
{
    if (address && address->kind == VALUE_ADDRESS) {
        for (uint32_t i = 0; i < address->count; i++)
            add_address(expansion, address->operands[i], like);
    } else if (address && !(address->place && address->place->is_in_frame && is_pointer(address))) {
        add_value(expansion, address, unsigned_like(like));
    }
}

/* NULL unless the callee's summary tells all that its result is worked out from. */
static const struct summary *terms_of_callee(const struct step *call)
{
    const struct summary *summary = callee_summary(call, (struct question){.topic = TOPIC_TIME});
    if (!summary || !(summary->kinds & (EFFECT_TERM | EFFECT_EXPIRY)))
        return NULL;
    FOR_EACH(const struct clause *, clause, summary->clauses) {
        if ((clause->kinds & (EFFECT_TERM | EFFECT_EXPIRY)) && !clause->is_certain)
            return NULL;
    }
    return summary;
}

static void add_clause(struct expansion *expansion, const struct clause *clause, struct term like)
{
    const struct step *call = like.step;
    like.sign *= range_is_exact(clause->value) ? (int)CLAMP(clause->value.low, -1, 1) : 1;
    like.sign *= range_is_within(clause->result, range_of(0)) ? -1 : 1;
    for (uint32_t i = 0; i < call->argument_count; i++) {
        if (!path_starts_at(call, clause->object, i))
            continue;
        if (!is_pointer(call->arguments[i]) && !(clause->kinds & EFFECT_EXPIRY)) {
            add_value(expansion, call->arguments[i], like);
            return;
        }
        add_address(expansion, call->arguments[i], like);
    }
    const struct place *place =
        place_in_caller(call, clause->object ? clause->object : clause->holder, NO_ARGUMENT);
    like.type = place ? place->type : &unknown_type;
    like.is_in_callee = true;
    like.is_volatile = (clause->kinds & EFFECT_USE) != 0;
    like.is_callees_clock = clause->holder != NULL;
    like.is_time = (clause->kinds & EFFECT_CLOCK) != 0;
    if (clause->kinds & EFFECT_EXPIRY)
        add_term(expansion, TERM_TIMER, place, like);
    else if (clause->object)
        add_place(expansion, place, like);
    else if (clause->holder || like.is_volatile)
        add_term(expansion, TERM_READING, place, like);
}

static bool gives_time(const struct summary *summary)
{
    for (guint i = 0; summary && i < summary->clauses->len; i++) {
        if ((((const struct clause *)summary->clauses->pdata[i])->kinds & topic_effects(TOPIC_TIME)) ==
            EFFECT_CLOCK)
            return true;
    }
    return false;
}

static bool is_test_summary(const struct summary *summary)
{
    for (guint i = 0; summary && i < summary->clauses->len; i++) {
        const struct clause *clause = summary->clauses->pdata[i];
        if ((clause->kinds & (EFFECT_TERM | EFFECT_EXPIRY)) && !range_is_any(clause->result))
            return true;
    }
    return false;
}

/* A function that is given nothing may be a clock. It goes by its name, or by that of a lasting pointer to
 * it.
 */
static const struct place *clock_called_by(const struct step *call, bool gives_time)
{
    bool is_functor = call->argument_count == 1 && g_strcmp0(call->name, "operator()") == 0;
    const struct place *pointer = is_functor    ? argument_target(call, 0)
                                  : call->value ? call->value->place
                                                : NULL;
    if (call->argument_count > is_functor && !gives_time)
        return NULL;
    const char *name = is_functor ? NULL : call->name;
    if (pointer && (pointer->kind == PLACE_MEMBER || (pointer->depth == 0 && !pointer->is_in_frame)))
        name = pointer->kind == PLACE_MEMBER ? pointer->name : pointer->root->name;
    return name ? place_of_global(call->graph->places, name, NULL) : NULL;
}

static void add_call(struct expansion *expansion, const struct step *call, struct term like)
{
    const struct summary *summary = terms_of_callee(call);
    like.step = call;
    for (guint i = 0; summary && i < summary->clauses->len; i++) {
        const struct clause *clause = summary->clauses->pdata[i];
        if (clause->kinds & (EFFECT_TERM | EFFECT_EXPIRY))
            add_clause(expansion, clause, like);
    }
    if (summary)
        return;
    like.type = call->result;
    like.is_time = gives_time(callee_summary(call, (struct question){.topic = TOPIC_TIME}));
    const struct place *clock = clock_called_by(call, like.is_time);
    bool is_reading = clock != NULL;
    add_term(expansion, TERM_READING, clock, like);
    for (uint32_t i = 0; !is_reading && i < call->argument_count; i++) {
        const struct place *target = argument_target(call, i);
        if (target)
            add_term(expansion, TERM_PLACE, target, (struct term){.type = target->type, .step = call});
        add_address(expansion, call->arguments[i], like);
    }
}

/* The sign that an operation gives its right operand; 0 if it is no sum. A change of unit keeps the sign. */
static int sign_given_by(const struct value *value)
{
    if (value->kind != VALUE_OPERATION || value->count != 2)
        return 0;
    if (value->operation == OPERATION_SUBTRACT)
        return -1;
    return value->operation == OPERATION_ADD || value->operation == OPERATION_MULTIPLY ||
           g_strcmp0(value->name, "/") == 0 || g_strcmp0(value->name, ">>") == 0 ||
           g_strcmp0(value->name, "<<") == 0;
}

static void add_value(struct expansion *expansion, const struct value *value, struct term like)
{
    if (!value || is_constant(value, NULL) || value->kind == VALUE_LITERAL || value->kind == VALUE_FUNCTION)
        return;
    like = (struct term){.type = value->type,
                         .step = value->step,
                         .setting = like.setting,
                         .sign = like.sign,
                         .is_volatile = value->type->is_volatile};
    int sign = sign_given_by(value);
    if (value->kind == VALUE_LOAD) {
        add_place(expansion, value->place, like);
        add_address(expansion, value->operands[0], like);
    } else if (value->kind == VALUE_RESULT) {
        add_call(expansion, value->step,
                 like.sign && is_test_summary(terms_of_callee(value->step)) ? unsigned_like(like) : like);
    } else if (value->kind == VALUE_UNKNOWN) {
        add_term(expansion, TERM_UNKNOWN, NULL, like);
    } else if (value->kind == VALUE_ADDRESS) {
        add_address(expansion, value, like);
    } else if (sign != 0) {
        add_value(expansion, value->operands[0], like);
        like.sign *= sign;
        add_value(expansion, value->operands[1], like);
    } else {
        for (uint32_t i = 0; i < value->count; i++)
            add_value(expansion, value->operands[i], unsigned_like(like));
    }
}

/* The x of `!x`, `x == 0`, `x != 0` or `x ? 1 : 0`, and whether the value is its opposite; else NULL. */
static const struct value *truth_tested_by(const struct value *value, bool *is_opposite)
{
    int64_t first = 0;
    int64_t second = 0;
    if (value->kind == VALUE_CHOICE && is_constant(value->operands[1], &first) &&
        is_constant(value->operands[2], &second) && (first == 0) != (second == 0)) {
        *is_opposite = first == 0;
        return value->operands[0];
    }
    bool is_equality = (value->operation == OPERATION_EQUAL || value->operation == OPERATION_NOT_EQUAL) &&
                       value->kind == VALUE_OPERATION && is_constant(value->operands[1], &first) &&
                       (first == 0 || first == 1);
    *is_opposite = !is_equality || (value->operation == OPERATION_EQUAL) == (first == 0);
    return is_equality || (value->kind == VALUE_OPERATION && value->operation == OPERATION_NOT)
               ? value->operands[0]
               : NULL;
}

/* `a - b < UINT32_MAX / 2` says that `a` is the later, also where the clock has wrapped round. */
static bool is_half_range(const struct value *value)
{
    int64_t number = 0;
    return is_constant(value, &number) && (number == INT32_MAX || number == -(int64_t)INT32_MIN ||
                                           number == INT64_MAX || number == INT64_MIN);
}

bool turns_true_in_time(struct formula formula, guint first, int sign)
{
    for (guint i = first; i < formula.terms->len; i++) {
        const struct term *term = &g_array_index(formula.terms, struct term, i);
        if (term->sign == sign && (term->kind == TERM_READING || term->kind == TERM_TIMER ||
                                   term->is_callees_clock || term->is_volatile))
            return true;
    }
    return false;
}

static bool add_test(struct expansion *expansion, const struct value *value, int sign);

/* As `timer->is_running && now() >= timer->due`, which cannot hold before its time. */
static bool add_conjunction(struct expansion *expansion, const struct value *value, int sign)
{
    GArray *terms = expansion->formula->terms;
    guint before = terms->len;
    guint followed = expansion->followed->len;
    for (uint32_t i = 0; i < 2; i++) {
        if (add_test(expansion, value->operands[i], sign) &&
            turns_true_in_time(*expansion->formula, before, sign)) {
            add_value(expansion, value->operands[1 - i], (struct term){0});
            return true;
        }
        g_array_set_size(terms, before);
        g_array_set_size(expansion->followed, followed);
    }
    return false;
}

/* False, with nothing added, unless the value compares two sums. */
static bool add_test(struct expansion *expansion, const struct value *value, int sign)
{
    bool is_opposite = false;
    const struct value *truth = value ? truth_tested_by(value, &is_opposite) : NULL;
    if (!value || truth)
        return truth && add_test(expansion, truth, is_opposite ? -sign : sign);
    if (value->kind == VALUE_LOAD && value->step) {
        const struct step *setting = sole_setting(value->place, value->step);
        return setting && setting->place == value->place && add_test(expansion, setting->value, sign);
    }
    if (value->kind == VALUE_RESULT && is_test_summary(terms_of_callee(value->step))) {
        add_call(expansion, value->step, (struct term){.sign = sign});
        return true;
    }
    if (value->kind == VALUE_OPERATION && value->operation == OPERATION_AND && value->count == 2)
        return add_conjunction(expansion, value, sign);
    if (!is_comparison(value) || value->operation < OPERATION_LESS)
        return false;
    bool is_greater = value->operation == OPERATION_GREATER || value->operation == OPERATION_GREATER_EQUAL;
    sign *= is_greater != is_half_range(value->operands[1]) ? 1 : -1;
    add_value(expansion, value->operands[0], (struct term){.sign = sign});
    add_value(expansion, value->operands[1], (struct term){.sign = -sign});
    return true;
}

/* For a count that runs down, `count == 0` says that it is small enough. */
static bool add_zero_test(struct expansion *expansion, const struct value *value)
{
    int sign = 1;
    const struct value *count = NULL;
    bool is_opposite = false;
    for (const struct value *inner; value && (inner = truth_tested_by(value, &is_opposite)); value = inner) {
        count =
            value->kind == VALUE_CHOICE || value->count == 1 || is_zeros(value->operands[1]) ? inner : NULL;
        sign = is_opposite ? -sign : sign;
    }
    if (!count || count->kind != VALUE_LOAD || !count->place || count->place->is_in_frame ||
        count->type->target)
        return false;
    add_value(expansion, count, (struct term){.sign = sign});
    return true;
}

struct formula formula_of(const struct graph *graph, const struct value *value)
{
    struct formula formula = {arena_own(graph->arena, g_array_new(FALSE, FALSE, sizeof(struct term)),
                                        (GDestroyNotify)g_array_unref),
                              false};
    g_autoptr(GArray) followed = g_array_new(FALSE, FALSE, sizeof(struct term));
    struct expansion expansion = {&formula, followed};
    formula.is_test = add_test(&expansion, value, 1) || add_zero_test(&expansion, value);
    if (!formula.is_test)
        add_value(&expansion, value, (struct term){.sign = 1});
    return formula;
}

void add_to_formula(struct formula *formula, const struct value *value)
{
    g_autoptr(GArray) followed = g_array_new(FALSE, FALSE, sizeof(struct term));
    add_value(&(struct expansion){formula, followed}, value, (struct term){0});
}

/* Whether it is the statement that a macro such as Asio's `yield` stands in front of. */
static bool is_prefixed_by_point(const struct step *step)
{
    const struct node *control = step->is_statement ? step->node->parent : NULL;
    while (control && control->kind == NODE_BLOCK)
        control = control->parent;
    return control && node_is_from_macro(control) &&
           g_hash_table_contains(step->graph->points_by_call, GUINT_TO_POINTER(control->expansion.begin));
}

/* As `this->setYielding()` in a macro that suspends, or `yield async_read(socket, *this)`. */
static bool hands_itself_to_library(const struct step *step)
{
    bool is_given_itself = false;
    if (!step->graph->function->is_method ||
        !((step->wait && step->is_from_macro) || is_prefixed_by_point(step)))
        return false;
    for (uint32_t i = 0; i < step->argument_count; i++) {
        const struct place *target = argument_target(step, i);
        if (target == target_of_parameter(step->graph, 0))
            is_given_itself = i > 0 || !step->is_method || step->is_from_macro;
    }
    return is_given_itself && !callee_summary(step, (struct question){.topic = TOPIC_DRIVE});
}

bool is_static_of_other_file(const struct graph *graph, const struct place *place)
{
    const char *file = place->root->storage == STORAGE_GLOBAL ? place->root->file : NULL;
    return file && !g_str_equal(file, graph->program->unit->path);
}

bool is_seen_to_change_input(const struct step *step, const struct place *place)
{
    if (may_run_closure(step))
        return true;
    if (hands_itself_to_library(step) && place_is_part_of(place, target_of_parameter(step->graph, 0))) {
        for (uint32_t i = 0; i < step->argument_count; i++) {
            const struct place *target = argument_target(step, i);
            if (target && target->depth > 1 && places_overlap(target, place))
                return true;
        }
        return false;
    }
    return !step_has_model(step, EFFECT_TERM | EFFECT_EXPIRY) && is_seen_to_change(step, place);
}

bool may_change_input(const struct step *step, const struct place *place)
{
    return is_seen_to_change_input(step, place) ||
           (calls_stranger_to(step, place) && is_changed_by_strangers(step->graph, place));
}

bool formula_reads(struct formula formula, const struct place *place)
{
    FOR_EACH_TERM(term, formula) {
        if (term->place == place)
            return true;
    }
    return false;
}
