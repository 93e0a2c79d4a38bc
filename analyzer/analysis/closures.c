#include "analysis/closures.h"

bool may_run_closure(const struct step *step)
{
    return step->kind == STEP_CALL && (g_strcmp0(step->name, "operator()") == 0 ||
                                       (!step->callee && g_strcmp0(step->name, "lambda") == 0));
}
