// rules: local-across-await
// An integer holds no more than its type can, and a known number wraps as the program's does.
#include "step.h"

#include <stddef.h>
#include <stdint.h>

struct status {
    unsigned mode : 2, is_on : 1, level : 3;
    uint8_t code;
};
int sample(void);
void emit(int value);

int covers_the_type(mark *m, const struct status *status, unsigned count, size_t length) {
    int by_mode, by_flag, by_code, by_count, by_length;
    OPEN(m);
    by_mode = by_flag = by_code = by_count = by_length = sample();
    PAUSE(m);
    switch (status->mode) {
    case 0: by_mode = 1; break;
    case 1: by_mode = 2; break;
    case 2: by_mode = 3; break;
    case 3: by_mode = 4; break;
    }
    if (status->is_on == 0)
        by_flag = 1;
    else if (status->is_on == 1)
        by_flag = 2;
    if (status->code < 128)
        by_code = 1;
    else if (status->code <= 255)
        by_code = 2;
    if (count > 0)
        by_count = 1;
    else if (count == 0)
        by_count = 2;
    if (length > 0)
        by_length = 1;
    if (length)
        emit(by_length);
    emit(by_mode + by_flag + by_code + by_count);
    CLOSE(m);
}

int leaves_values_out(mark *m, const struct status *status, unsigned count, size_t length) {
    int by_level; // expect: local-across-await
    int by_sign; // expect: local-across-await
    int by_difference; // expect: local-across-await
    int by_marker; // expect: local-across-await
    OPEN(m);
    by_level = by_sign = by_difference = by_marker = sample();
    PAUSE(m);
    switch (status->level) {
    case 0: by_level = 1; break;
    case 1: by_level = 2; break;
    }
    emit(by_level);
    if ((int8_t)status->code < 0)
        emit(by_sign);
    if ((int)count < 0)
        emit(by_difference);
    if (length == (size_t)-1)
        emit(by_marker);
    CLOSE(m);
}

int wraps(mark *m) {
    int after_overflow; // expect: local-across-await
    int after_underflow; // expect: local-across-await
    int after_conversion;
    uint8_t byte;
    unsigned word;
    OPEN(m);
    after_overflow = after_underflow = after_conversion = sample();
    PAUSE(m);
    byte = 255;
    byte++;
    if (byte == 0)
        emit(after_overflow);
    word = 0;
    word--;
    if (word > 5)
        emit(after_underflow);
    byte = -1;
    if (byte == 255 && (int8_t)byte == -1 && (int)(int8_t)byte == -1)
        after_conversion = 1;
    emit(after_conversion);
    CLOSE(m);
}
