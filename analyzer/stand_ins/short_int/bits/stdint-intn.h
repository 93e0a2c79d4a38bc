/* Replaces glibc's for a target whose int has 16 bits, where its int32_t would be too small. */
#pragma once

#include <bits/types.h>

typedef __INT8_TYPE__ int8_t;
typedef __INT16_TYPE__ int16_t;
typedef __INT32_TYPE__ int32_t;
typedef __INT64_TYPE__ int64_t;
