// rules: local-across-await
// An index that is no constant may still be known to reach only some elements.
#include "step.h"

int sample(void);
void emit(int value);

int out_of_reach(mark *m) {
    int below[4], above[4], chosen[4], shifted[4], refilled[4];
    OPEN(m);
    below[3] = above[0] = chosen[0] = shifted[0] = refilled[3] = sample();
    PAUSE(m);
    below[0] = below[1] = above[2] = above[3] = chosen[1] = shifted[1] = shifted[2] = sample();
    for (int i = 0; i < 2; i++)
        emit(below[i] + shifted[i + 1]);
    for (int i = 2; i < 4; i++)
        emit(above[i]);
    int slot = 1;
    emit(chosen[slot]);
    for (int i = 0; i <= 3; i++)
        refilled[i] = sample();
    emit(refilled[3]);
    CLOSE(m);
}

int within_reach(mark *m) {
    int below[4]; // expect: local-across-await
    int falling[4]; // expect: local-across-await
    int chosen[4]; // expect: local-across-await
    int head_refilled[4]; // expect: local-across-await
    int tail_refilled[4]; // expect: local-across-await
    OPEN(m);
    below[2] = falling[0] = chosen[0] = head_refilled[3] = tail_refilled[0] = sample();
    PAUSE(m);
    below[0] = below[1] = falling[1] = falling[2] = chosen[1] = sample();
    for (int i = 0; i <= 2; i++)
        emit(below[i]);
    for (int i = 2; i >= 0; i--)
        emit(falling[i]);
    int slot = 1;
    if (sample())
        slot = 0;
    emit(chosen[slot]);
    for (int i = 0; i < 3; i++)
        head_refilled[i] = sample();
    for (int i = 1; i < 4; i++)
        tail_refilled[i] = sample();
    emit(head_refilled[3] + tail_refilled[0]);
    CLOSE(m);
}

int filled_by_nested_loops(mark *m, int rows, int columns) {
    int grid[4][4], flat[16], counted[16], retried[2];
    int skipped[2]; // expect: local-across-await
    OPEN(m);
    grid[0][0] = flat[0] = counted[0] = retried[0] = skipped[0] = sample();
    PAUSE(m);
    int next = 0;
    for (int row = 0; row < rows; row++) {
        for (int column = 0; column < columns; column++)
            grid[row][column] = flat[row * 4 + column] = counted[next++] = sample();
    }
    for (int attempt = 0; attempt < 3; attempt++) {
        for (int i = 0; i < 2; i++)
            retried[i] = sample();
    }
    while (sample()) {
        for (int i = 0; i < 2; i++)
            skipped[i] = sample();
    }
    emit(grid[0][0] + flat[0] + counted[0] + retried[0] + skipped[0]);
    CLOSE(m);
}
