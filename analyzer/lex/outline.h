/* What the project's index keeps of one file: its includes, macros and functions. No #if is evaluated. */
#pragma once

#include "lex/traits.h"

/* A name, by its hash. In a record's list the low bits say how it is used. */
typedef guint64 name_key;
enum { USE_STARTS_STATEMENT = 1 << 0, USE_IS_CALL = 1 << 1, USE_IS_MEMBER = 1 << 2, USE_BITS = 7 };

name_key key_of_name(const char *name);
/* Those of its beginnings and ends, at each underscore, from which ## can make it. */
GArray *keys_of_pieces(const char *name);

enum record_kind {
    RECORD_MACRO,       /* with the names in its body */
    RECORD_CODE,        /* a function, or else all that stands outside them, with its calls and statements */
    RECORD_STATIC_CODE, /* a function that other files cannot call */
    RECORD_METHOD,
    RECORD_POSSIBLE_NAME, /* what other files may call the next function, if macros or a scope wrap its name
                           */
    RECORD_ERROR,         /* an #error under some condition; it has no name */
    RECORD_CHOICE,        /* goes with such an #error if a choice ends in it */
};

struct outline_record {
    name_key name;
    uint16_t kind, traits;
    uint32_t count;
    name_key names[];
};

enum inclusion_flag {
    INCLUSION_QUOTED = 1 << 0,
    INCLUSION_OPTIONAL = 1 << 1,    /* `#ifdef NAME`, then `#include NAME`: the name is that macro's */
    INCLUSION_CONDITIONAL = 1 << 2, /* under an #if that is no include guard */
    INCLUSION_BY_MACRO = 1 << 3,    /* no #include, but a macro that holds a header's name */
};

struct inclusion {
    const char *name;
    unsigned flags;
};

/* An outline holds no pointer, so the cache stores it as it is. */
#define OUTLINE_TYPE "(atayaq)"
GVariant *outline_of(const struct source *source);

/* Views into an outline, which must outlive them. */
struct outline {
    const guint64 *records, *records_end;
    const char *inclusions, *inclusions_end;
    const guint16 *words, *words_end; /* a short hash of each name in the code, in order */
};

struct outline outline_open(GVariant *packed);
/* `kinds` has a bit for each enum record_kind that counts. */
bool outline_has_record(struct outline outline, name_key name, unsigned kinds);
/* False only if the file's code and macros lack the name. */
bool outline_may_have_word(struct outline outline, const char *name);
/* Whether the two have the same records and inclusions. */
bool outlines_are_alike(GVariant *a, GVariant *b);
/* Each takes the next one off the view. */
const struct outline_record *outline_next_record(struct outline *rest);
bool outline_next_inclusion(struct outline *rest, struct inclusion *inclusion);
