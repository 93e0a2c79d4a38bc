#include "rules/losses.h"

void note_loss(struct lint *lint, struct finding *finding, const struct variable *variable,
               const struct lost_value *value, const char *harm)
{
    FOR_EACH(const struct place *, place, value->places)
        lint_add_part(lint, finding, place_name(lint, place));
    if (value->write && !value->write->is_declaration)
        lint_note(lint, finding, value->write->span, "it is written here");
    const struct point *point = value->suspension->point;
    if (point->suspensions->len > 0)
        note_suspension(lint, finding, point);
    else
        lint_note(lint, finding, point->span,
                  "a copy of the coroutine starts here, in a stack frame of its own");
    const char *part = variable->from_macro
                           ? "it"
                           : arena_printf(lint->program->arena, "'%s'",
                                          place_name(lint, place_aggregate(value->read->place)));
    lint_note(lint, finding, value->read->site->span, "%s is read here, %s", part, harm);
}
