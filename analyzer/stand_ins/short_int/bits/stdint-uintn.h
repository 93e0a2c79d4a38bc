/* Replaces glibc's for a target whose int has 16 bits, where its uint32_t would be too small. */
#pragma once

#include <bits/types.h>

typedef __UINT8_TYPE__ uint8_t;
typedef __UINT16_TYPE__ uint16_t;
typedef __UINT32_TYPE__ uint32_t;
typedef __UINT64_TYPE__ uint64_t;
