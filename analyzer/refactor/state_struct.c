#include "refactor/state_struct.h"

#include "refactor/prologue.h"
#include "refactor/uses.h"
/* The member of the holder in which the state lies. */
static const struct place *state_member(const struct coroutine *coroutine)
{
    const struct place *holder = state_holder(coroutine);
    const struct place *member = coroutine->state;
    while (member->parent != holder)
        member = member->parent;
    return member;
}

static bool macros_name_member(const struct source *source, const char *name)
{
    struct span previous = {0};
    FOR_EACH_WORD(word, text_from(source, 0)) {
        if (word_is(word, name) && word_is_among(previous, ". >") && is_in_directive(word))
            return true;
        previous = word;
    }
    return false;
}

static bool is_typed_member(const struct node *node, const struct record *record)
{
    return node->kind == NODE_MEMBER && !(node->flags & FLAG_FROM_MACRO) &&
           g_strcmp0(node->children[0]->type->name, record->name) == 0 &&
           word_is(word_before(node->span, end_of(node->span)), node->name);
}

/* A library's struct is known by this: only its macros reach into it. */
static bool is_users_own(const struct coroutine *coroutine, const struct record *record)
{
    const struct place *member = state_member(coroutine);
    const struct field *field = record_field(record, member->name);
    if (coroutine->mechanism == MECHANISM_ASYNC || g_strcmp0(coroutine->function->owner, record->name) == 0)
        return true;
    bool names_state = false;
    const struct node *body = function_body(coroutine->function);
    FOR_EACH_NODE(node, body) {
        if (!is_typed_member(node, record))
            continue;
        if (!g_str_equal(node->name, member->name))
            return true;
        names_state |= node->span.begin < dispatch_text(coroutine).end;
    }
    const struct source *source = record->braces.source;
    if (!field || (source != coroutine->function->extent.source && macros_name_member(source, member->name)))
        return false;
    bool embeds_library_part = member != coroutine->state || !word_is(field->span, field->name);
    return names_state || embeds_library_part;
}

/* The prologue runs in every poll, so what only it sets is the same in each. */
static bool is_steady(const struct coroutine *coroutine, const struct node *access)
{
    uint32_t prologue_end = dispatch_text(coroutine).begin;
    FOR_EACH_NODE(part, access) {
        const struct node *declaration = part->kind == NODE_VARIABLE ? part->variable->declaration : NULL;
        if (part->kind == NODE_CALL || part->kind == NODE_ASSIGN ||
            (declaration && (part->variable->from_macro || declaration->span.begin >= prologue_end)))
            return false;
    }
    const struct node *body = function_body(coroutine->function);
    FOR_EACH_NODE(node, body) {
        const struct node *target = node->kind == NODE_ASSIGN ? node->children[0] : NULL;
        if (target && target->kind == NODE_VARIABLE && node->span.begin >= prologue_end &&
            node_mentions(access, target->variable))
            return false;
    }
    return true;
}

static const char *member_sign(const struct draft *draft, const struct coroutine *coroutine, bool is_pointer)
{
    bool uses_arrow = draft->language != LANGUAGE_SAFEC || has_word(dispatch_text(coroutine), ">");
    return is_pointer && uses_arrow ? "->" : ".";
}

static bool try_access(struct draft *draft, const struct coroutine *coroutine, const struct node *node,
                       GHashTable *tried, struct state_struct *found)
{
    struct places *places = places_of(draft->drafter->program, coroutine->function);
    bool is_pointer = node->type->kind == TYPE_POINTER;
    const struct type *type = is_pointer ? node->type->target : node->type;
    if (type->kind != TYPE_RECORD || type->is_union || type->is_const || !type->name ||
        (is_pointer ? place_pointed_to(places, node) : place_of(places, node)) != found->place ||
        !g_hash_table_add(tried, node->variable ? (void *)node->variable : (void *)node))
        return false;
    const struct record *record = unit_record(draft->unit, type->name);
    if (!record || !record->is_editable || !is_users_own(coroutine, record) || !is_steady(coroutine, node))
        return false;
    found->record = record;
    found->access = node;
    found->prefix = arena_printf(draft->arena, "%s%s",
                                 node->variable ? node->variable->name : text_of(draft->arena, node->span),
                                 member_sign(draft, coroutine, is_pointer));
    return true;
}

static bool find_state_struct(struct draft *draft, const struct coroutine *coroutine,
                              struct state_struct *found)
{
    found->place = state_holder(coroutine);
    if (!found->place || found->place->is_in_frame)
        return false;
    g_autoptr(GHashTable) tried = g_hash_table_new(NULL, NULL);
    struct span dispatch = dispatch_text(coroutine);
    const struct node *body = function_body(coroutine->function);
    FOR_EACH_NODE(node, body) {
        /* Elements at an unknown index are all one place, so only the dispatch can tell which is meant. */
        bool is_in_dispatch = span_contains(dispatch, node->span);
        bool is_candidate = node->kind == NODE_VARIABLE
                                ? found->place->is_exact || is_in_dispatch
                                : (node->kind == NODE_MEMBER || node->kind == NODE_INDEX) && is_in_dispatch &&
                                      !(node->flags & FLAG_FROM_MACRO);
        if (is_candidate && try_access(draft, coroutine, node, tried, found))
            return true;
    }
    return false;
}

/* Code that keeps the resume point apart may build a new struct around it for each poll. */
static bool is_state_copied(struct draft *draft, const struct coroutine *coroutine,
                            const struct record *record)
{
    const char *member = state_member(coroutine)->name;
    FOR_EACH(struct function *, function, draft->unit->functions) {
        const struct node *body = function != coroutine->function && has_word(function->extent, member)
                                      ? function_body(function)
                                      : NULL;
        FOR_EACH_NODE(node, body) {
            if (!is_typed_member(node, record) || !g_str_equal(node->name, member))
                continue;
            const struct node *user = node->parent->kind == NODE_CAST ? node->parent->parent : node->parent;
            if ((user->kind == NODE_ASSIGN && !node_is_within(node, user->children[0])) ||
                user->kind == NODE_LIST || user->kind == NODE_DESIGNATED)
                return true;
        }
    }
    return false;
}

const struct state_struct *state_struct_of(struct draft *draft, const struct coroutine *coroutine)
{
    void **memo = draft_memo(draft, coroutine, "state struct");
    if (!*memo) {
        *memo = ARENA_NEW(draft->arena, struct state_struct);
        struct state_struct *made = *memo;
        made->is_copied =
            find_state_struct(draft, coroutine, made) && is_state_copied(draft, coroutine, made->record);
    }
    const struct state_struct *found = *memo;
    if (found->is_copied)
        draft_doubt(draft,
                    "other code copies the resume point out of the state, and would leave the field behind");
    return found->record ? found : NULL;
}

bool reaches_state(struct draft *draft, const struct coroutine *coroutine, const struct state_struct *state,
                   struct span place)
{
    FOR_EACH_NODE(part, state->access) {
        const struct variable *variable = part->kind == NODE_VARIABLE ? part->variable : NULL;
        if (variable && local_named(draft, coroutine->function, variable->name, place) !=
                            (variable->declaration ? variable : NULL))
            return false;
    }
    return true;
}
