// rules: local-across-await
// An absent enumeration may have no values but those that the code names.
#include <absent/sdk.h> // expect-incomplete (harmless)
#include "../analysis/step.h"

int names_all(mark *m, sdk_gear_t gear) {
    int by_case, by_chain;
    int by_one_case; // expect: local-across-await
    OPEN(m);
    by_case = by_chain = by_one_case = sdk_sample();
    PAUSE(m);
    switch (gear) {
    case SDK_IDLE: by_case = by_one_case = 1; break;
    case SDK_FORWARD: by_case = 2; break;
    }
    if (gear == SDK_IDLE)
        by_chain = 1;
    else if (gear == SDK_FORWARD)
        by_chain = 2;
    sdk_emit(by_case + by_chain + by_one_case);
    CLOSE(m);
}

int leaves_in_every_case(mark *m, sdk_gear_t gear) {
    int total; // expect: local-across-await
    OPEN(m);
    total = sdk_sample();
    PAUSE(m);
    switch (gear) {
    case SDK_IDLE: return 1;
    case SDK_FORWARD: return 2;
    }
    if (gear == SDK_FAULT)
        return 3;
    else if (gear == SDK_OFF)
        return 4;
    sdk_emit(total + 1);
    CLOSE(m);
}
