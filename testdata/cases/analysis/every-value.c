// rules: local-across-await
// Tests that name every value which something can have leave no way past them.
#include "step.h"

#include <stdbool.h>
#include <stdlib.h>

enum gear { REVERSE = -1, IDLE = 2, FORWARD = 7 };
int sample(void);
void emit(int value);

int names_all(mark *m, enum gear gear, bool on) {
    int chained, separate, flagged, drawn;
    OPEN(m);
    chained = separate = flagged = drawn = sample();
    PAUSE(m);
    if (gear == IDLE)
        chained = 0;
    else if (gear == FORWARD)
        chained = 1;
    else if (gear == REVERSE)
        chained = 2;
    if (gear == REVERSE || gear == FORWARD)
        separate = 1;
    if (gear == IDLE)
        separate = 0;
    if (on == true)
        flagged = 1;
    else if (on == false)
        flagged = 2;
    switch (rand() % 2) {
    case 0: drawn = 4; break;
    case 1: drawn = 8; break;
    }
    emit(chained + separate + flagged + drawn);
    CLOSE(m);
}

int leaves_one_out(mark *m, enum gear gear) {
    int chained; // expect: local-across-await
    int drawn; // expect: local-across-await
    int remainder; // expect: local-across-await
    OPEN(m);
    chained = drawn = remainder = sample();
    PAUSE(m);
    if (gear == IDLE)
        chained = 0;
    else if (gear == FORWARD)
        chained = 1;
    switch (rand() % 3) {
    case 0: drawn = 4; break;
    case 1: drawn = 8; break;
    }
    switch (sample() % 2) {
    case 0: remainder = 4; break;
    case 1: remainder = 8; break;
    }
    emit(chained + drawn + remainder);
    CLOSE(m);
}

int expects_another(mark *m, enum gear gear) {
    int code; // expect: local-across-await
    OPEN(m);
    code = sample();
    PAUSE(m);
    if (gear == IDLE || gear == FORWARD)
        emit(0);
    else if (gear == REVERSE)
        emit(1);
    else
        emit(code);
    CLOSE(m);
}

int names_all_bits(mark *m, unsigned char status) {
    int masked, shifted;
    int wider; // expect: local-across-await
    OPEN(m);
    masked = shifted = wider = sample();
    PAUSE(m);
    switch (status & 0x50) {
    case 0x00: case 0x10: masked = 1; break;
    case 0x40: case 0x50: masked = 2; break;
    }
    switch (status >> 7) {
    case 0: shifted = 1; break;
    case 1: shifted = 2; break;
    }
    switch (status & 0x70) {
    case 0x00: case 0x10: wider = 1; break;
    case 0x40: case 0x50: wider = 2; break;
    }
    emit(masked + shifted + wider);
    CLOSE(m);
}
