/* What one parse is given in place of absent code: a header of declarations, and files with text overwritten.
 */
#pragma once

#include "base/source.h"

#define STAND_IN_HEADER "/corolint/stand-ins.h"
/* An expression that fits anywhere. It is short so that it can overwrite any other. */
#define STAND_IN_EXPRESSION "$"
/* The same where the compiler insists on a number. */
#define STAND_IN_NUMBER "$1"
/* Joins the parts of a qualified name into one word. */
#define STAND_IN_SCOPE_SIGN '$'

/* Where the uses of a name disagree, the later kind wins. */
enum stand_in_kind {
    STAND_IN_NONE,
    STAND_IN_VALUE,    /* an object, function or case label, with no type or value */
    STAND_IN_CONSTANT, /* for where the compiler insists on a number */
    STAND_IN_SCALAR,
    STAND_IN_CLASS,
    STAND_IN_STRING,         /* a macro beside a string literal, such as PRIu32 */
    STAND_IN_NAMING_MACRO,   /* ISR(vector) { ... } */
    STAND_IN_HEADING_MACRO,  /* TEST("title") { ... } */
    STAND_IN_WRAPPING_MACRO, /* TASK(run(int n)) { ... } */
    STAND_IN_TAG,            /* its name holds the keyword: `struct timer` */
};

struct stand_ins;

struct stand_ins *stand_ins_new(bool is_cxx);
struct stand_ins *stand_ins_ref(struct stand_ins *set);
void stand_ins_unref(struct stand_ins *set);

void stand_ins_declare(struct stand_ins *set, const char *name, enum stand_in_kind kind);
/* For a name that the code turns out to declare itself. It is never declared again. */
void stand_ins_withdraw(struct stand_ins *set, const char *name);
enum stand_in_kind stand_ins_kind(const struct stand_ins *set, const char *name);

/* Blanks the text and writes `replacement` at its start, keeping every offset and line. False if it has no
 * room. */
bool stand_ins_overwrite(struct stand_ins *set, struct span text, const char *replacement);
/* Grows with every change. */
unsigned stand_ins_revision(const struct stand_ins *set);

/* Adds the header and the overwritten files to a table of real path -> text, which does not own them. */
void stand_ins_add_overlays(struct stand_ins *set, GHashTable *overlays);
/* What the user wrote in a file that was overwritten, or NULL. `set` may be NULL in both. */
const struct source *stand_ins_original(const struct stand_ins *set, const char *path);
/* The last overwritten text that holds a place or a part of it, or an empty span. */
struct span stand_ins_overwritten_at(const struct stand_ins *set, struct span place);

/* One line for --verbose. */
char *stand_ins_describe(const struct stand_ins *set);
