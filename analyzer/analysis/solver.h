/*
 * Answers questions about functions. Each answer is made on demand, from the answers for the function's
 * callees, and is made again whenever one of those changes, so recursion comes to a fixed point.
 */
#pragma once

#include "ir/access_path.h"
#include "ir/program.h"

struct question {
    enum topic topic;
    const char *subject; /* the path that the topic is about, `#2` for a struct passed by value, or NULL */
    /* What is known on entry, or NULL. `#2=0` is a parameter's value, and `$1.state=3` that of a place. */
    const char *context;
};

/* The way to functions that other files define. */
struct linker {
    /* What all definitions of the callee have in common. NULL if the project has none that can be read. A
     * call with both a name and a pointer goes through the constant table of that name. */
    const struct summary *(*find)(struct linker *linker, const struct step *call, struct question question);
    /* Reads the files that may define the function, and gives their programs. */
    GPtrArray *(*read_definers)(struct linker *linker, struct program *caller, const char *name);
    /* The first answer that is not empty, of the other files that call the function; or NULL. */
    const struct summary *(*ask_callers)(struct linker *linker, struct program *program,
                                         const struct function *function, struct question question);
    /* Reads the other files that have one of the words, and gives their programs; NULL if there are many. */
    GPtrArray *(*read_users)(struct linker *linker, struct program *program, const char *words);
};

/* One solver serves all the programs that a linker joins. `linker` may be NULL. */
struct solver *solver_new(struct arena *arena, struct linker *linker);

/* The function must have a readable body. */
const struct summary *summary_of(struct program *program, struct function *function,
                                 struct question question);
const struct summary *linked_summary(const struct step *call, struct question question);
const struct summary *summary_by_callers(struct program *program, const struct function *function,
                                         struct question question);

/* It grows with each use of an answer that may yet change. What is worked out between two equal counts is
 * final. */
guint provisional_answers(const struct program *program);

char *question_text(struct question question);

/* The solver's one step: an answer from the body and the present answers for callees. In summarise.c. */
struct summary *summarise(struct graph *graph, struct question question);
