/* What each test program provides to the shared main(). */
#pragma once

#include <check.h>

Suite *test_suite(void);
