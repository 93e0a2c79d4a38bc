/* A break or continue that a macro's own loop or switch takes. */
#include "rules/examples.h"
#include "rules/lint.h"
#include "shapes/captures.h"

static void check(struct lint *lint, const struct coroutine *coroutine)
{
    FOR_EACH(const struct step *, step, coroutine->graph->steps) {
        struct capture capture;
        if (!find_capture(coroutine, step, &capture))
            continue;
        const char *macro = first_word(lint, capture.hidden->expansion);
        struct finding *finding = lint_report(
            lint, head_of(step->node), step->node->kind == NODE_BREAK ? "break" : "continue",
            "binds to a %s inside '%s'", capture.hidden->kind == NODE_SWITCH ? "switch" : "loop", macro);
        lint_note(lint, finding, head_of(capture.shown), "it does not apply to this");
        lint_help(lint, finding, "move the jump out of '%s', or use goto", macro);
    }
}

#define LISTING(lap) \
    "#define BEGIN(at) switch (at) { case 0:\n" \
    "#define YIELD_AFTER(at, code) do { code; at = __LINE__; return 0; case __LINE__:; } while (0)\n" \
    "#define END(at) } at = 0; return 1\n\n" \
    "struct job { int at, lap, last, sent; };\n\n" \
    "int job_step(struct job *job)\n{\n" \
    "    BEGIN(job->at);\n" \
    "    for (job->lap = 0; job->lap < 5; job->lap++) {\n" lap "    }\n" \
    "    END(job->at);\n}\n"

const struct rule rule_captured_jump = {
    .id = "captured-jump",
    .severity = SEVERITY_ERROR,
    .summary = "A `break` or `continue` binds to a loop or switch inside a library's macro.",
    .why =
        "A macro that takes a statement, such as Asio's `yield`, wraps it in loops and switches of its own, and most "
        "begin macros open a switch. A jump binds to the nearest of those, and not to the loop that the text shows "
        "around it. In Asio such a `break` ends the whole coroutine.\n\n"
        "`yield break` is fine, and so is a jump with no loop or switch of yours around it.",
    .ignore_when = "The jump is meant to do what the library makes of it.",
    .example = {LANGUAGE_C,
                LISTING("        YIELD_AFTER(job->at, if (job->lap == job->last) break; job->sent++);\n"),
                LISTING("        if (job->lap == job->last)\n            break;\n"
                        "        YIELD_AFTER(job->at, job->sent++);\n")},
    .check_coroutine = check,
};
