/* What the width of an integer says of its values. A number that is not known exactly is taken to fit. */
#pragma once

#include "ir/value.h"
#include "model/range.h"

/* All that the value's type can hold; anything if that is not known, or a cast may make it look otherwise. */
struct range values_of_type(const struct value *value);
/* Whether a test has ruled out all that the value's type can hold. */
bool is_beyond_type(const struct value *value, struct range before, struct range after);
/* What is left of a number in that type. `type` may be NULL. */
struct range wrapped(struct range number, const struct type *type);
/* In a comparison with an unsigned value, a negative number is a large one. */
struct range as_compared(struct range number, const struct value *comparison);
