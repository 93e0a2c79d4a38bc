// rules: all
// Statements that fail whatever stands in cost no more than themselves.
#include <absent/sdk.h> // expect-incomplete (harmless)
#include "co.h"

#define STORE(table, value) do { (table)[0] = (value); } while (0)

int one_bad_statement(struct co *c, sdk_table_t table) // points: 1
{
    int written = 0, in_macro = 0, in_branch = 0;
    int lost = 0; // expect: local-across-await
    CO_BEGIN(c);
    written = in_macro = in_branch = lost = sdk_read();
    CO_PAUSE(c);
    written = table[1];
    STORE(table, in_macro = 1);
    if (lost)
        in_branch = table[2];
    else
        in_branch = 2;
    sdk_show(written, in_macro, in_branch);
    CO_END(c);
}

int bad_headers(struct co *c, sdk_table_t table) // points: 2
{
    int lap; // expect: local-across-await
    CO_BEGIN(c);
    for (lap = 0; table[1]; table[2]++) {
        if (table[3])
            return table[4];
        CO_WAIT(c, table[5]);
        sdk_show(lap);
    }
    while (table[6])
        CO_PAUSE(c);
    CO_END(c);
}

static void fetch(int *out, sdk_table_t table)
{
    *out = table[0];
}

int written_by_a_callee(struct co *c, sdk_table_t table) // points: 1
{
    int value;
    CO_BEGIN(c);
    value = sdk_read();
    sdk_show(value);
    CO_PAUSE(c);
    fetch(&value, table);
    sdk_show(value);
    CO_END(c);
}

int only_configured(struct co *c) // points: 1
{
    int limit = 3;
    int level = 0; // expect: local-across-await
    CO_BEGIN(c);
    sdk_configure(&limit);
    sdk_get_level(&level);
    CO_PAUSE(c);
    sdk_show(limit, level);
    CO_END(c);
}
