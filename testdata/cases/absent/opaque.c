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
