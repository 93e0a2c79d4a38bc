// rules: local-across-await
int sample(void);
void emit(int value);

int by_hand(int *at) { // points: 1
    int seen; // expect: local-across-await
    switch (*at) {
    case 0:
        for (;;) {
            seen = sample();
            *at = 1;
            emit(1); emit(2); emit(3); emit(4); emit(5); emit(6); emit(7); emit(8);
            return 0;
    case 1:
            emit(seen);
        }
    }
    return 1;
}

int state_machine(int *at) { // not a coroutine
    switch (*at) {
    case 0:
        *at = 1;
        emit(1); emit(2); emit(3); emit(4); emit(5); emit(6); emit(7); emit(8);
        return 0;
    case 1:
        emit(sample());
    }
    return 1;
}
