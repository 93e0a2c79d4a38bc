// rules: all
// Whether a call that a template leaves open reads its argument or fills it.
#include "../libraries/lib/thread.h"
int sample();
void emit(int value);

enum class bit { low, high };
int operator&(bit, bit);

struct known {
    void by_value(int value);
    void by_reference(int &value);
    void by_const_pointer(const char *text);
};

void show(known &port, int value);
void show(char port, const int &value);

template <class Port, class Value> void forward_to(Port &, Value &&value) { emit(value); }
template <class Port> void fill_from(Port &port, int &value) { value = port.next(); }

template <class Port> int passed_to_a_method(thread *t, Port &port) {
    int value = 0; // expect: local-across-await
    TH_BEGIN(t);
    value = sample();
    TH_YIELD(t);
    port.take(value);
    TH_END(t);
}

template <class Port> int passed_to_a_static_method(thread *t, Port &port) {
    int value = 0; // expect: local-across-await
    TH_BEGIN(t);
    value = sample();
    TH_YIELD(t);
    Port::take(value);
    TH_END(t);
}

template <class Port> int passed_to_a_method_template(thread *t, Port &port) {
    int value = 0; // expect: local-across-await
    TH_BEGIN(t);
    value = sample();
    TH_YIELD(t);
    port.template take<1>(value);
    TH_END(t);
}

template <class Port> int passed_to_an_unknown_function(thread *t, Port &port) {
    int value = 0; // expect: local-across-await
    TH_BEGIN(t);
    value = sample();
    TH_YIELD(t);
    take_from(port, value);
    TH_END(t);
}

template <class Port> int passed_to_the_object(thread *t, Port &port) {
    int value = 0; // expect: local-across-await
    TH_BEGIN(t);
    value = sample();
    TH_YIELD(t);
    port(value);
    TH_END(t);
}

template <class Port> int passed_to_a_constructor(thread *t, Port &port) {
    int value = 0; // expect: local-across-await
    TH_BEGIN(t);
    value = sample();
    TH_YIELD(t);
    port = Port(1, value);
    TH_END(t);
}

template <class Port> int passed_and_used_again(thread *t, Port &port) {
    int value = 0; // expect: local-across-await
    TH_BEGIN(t);
    value = sample();
    TH_YIELD(t);
    port.take(value);
    emit(value);
    TH_END(t);
}

template <class Port> int tested_and_then_passed(thread *t, Port &port) {
    int value = 0; // expect: local-across-await
    TH_BEGIN(t);
    value = sample();
    if (value > 0) {
        TH_YIELD(t);
        port.take(value);
    }
    TH_END(t);
}

template <class Port> int passed_on_both_sides(thread *t, Port &port) {
    int value = 0; // expect: local-across-await
    TH_BEGIN(t);
    value = sample();
    port.take(value);
    TH_YIELD(t);
    port.take(value);
    emit(value);
    TH_END(t);
}

template <class Port> int passed_in_each_lap(thread *t, Port &port) {
    int value = 0; // expect: local-across-await
    TH_BEGIN(t);
    for (;;) {
        value = sample();
        emit(value);
        TH_YIELD(t);
        port.take(value);
    }
    TH_END(t);
}

template <class Port> int taken_by_value_by_a_known_class(thread *t, Port &port) {
    int value = 0; // expect: local-across-await
    TH_BEGIN(t);
    value = sample();
    emit(value);
    TH_YIELD(t);
    port.by_value(value);
    emit(value);
    TH_END(t);
}

template <class Port> int taken_by_value_by_each_overload(thread *t, Port &port) {
    int value = 0; // expect: local-across-await
    TH_BEGIN(t);
    value = sample();
    emit(value);
    TH_YIELD(t);
    show(port, value);
    emit(value);
    TH_END(t);
}

template <class Port> int read_by_a_function_template(thread *t, Port &port) {
    int value = 0; // expect: local-across-await
    TH_BEGIN(t);
    value = sample();
    emit(value);
    TH_YIELD(t);
    forward_to(port, value);
    emit(value);
    TH_END(t);
}

template <class Port> int as_an_operand(thread *t, Port &port) {
    int value = 0; // expect: local-across-await
    TH_BEGIN(t);
    value = sample();
    TH_YIELD(t);
    if (port.flags() & value)
        emit(1);
    TH_END(t);
}

template <class Port> int as_a_shift(thread *t, Port &port) {
    int value = 0; // expect: local-across-await
    TH_BEGIN(t);
    value = sample();
    emit(value);
    TH_YIELD(t);
    emit(port.flags() >> value);
    emit(value);
    TH_END(t);
}

template <class Port> int captured_by_name(thread *t, Port &port) {
    int value = 0; // expect: local-across-await
    TH_BEGIN(t);
    value = sample();
    TH_YIELD(t);
    port.post([value] { emit(value); });
    TH_END(t);
}

template <class Port> int captured_by_default(thread *t, Port &port) {
    int value = 0; // expect: local-across-await
    TH_BEGIN(t);
    value = sample();
    TH_YIELD(t);
    port.post([=] { emit(value); });
    TH_END(t);
}

template <class Port> int filled_and_then_used(thread *t, Port &port) {
    int value = 0; // expect: local-across-await
    TH_BEGIN(t);
    port.fetch(value);
    TH_YIELD(t);
    emit(value);
    TH_END(t);
}

template <class Port> int filled_and_then_passed(thread *t, Port &port) {
    int value = 0; // expect: local-across-await
    TH_BEGIN(t);
    port.fetch(value);
    TH_YIELD(t);
    port.take(value);
    TH_END(t);
}

template <class Port> int filled_after_the_resume(thread *t, Port &port) {
    int value = 0;
    TH_BEGIN(t);
    TH_YIELD(t);
    port.fetch(value);
    emit(value);
    TH_END(t);
}

template <class Port> int filled_again(thread *t, Port &port) {
    int value = 0;
    TH_BEGIN(t);
    value = sample();
    emit(value);
    TH_YIELD(t);
    port.fetch(value);
    emit(value);
    TH_END(t);
}

template <class Port> int cleared_to_be_filled(thread *t, Port &port) {
    int value = 0;
    TH_BEGIN(t);
    value = 0;
    TH_YIELD(t);
    Port::fetch(value);
    emit(value);
    TH_END(t);
}

template <class Port> int filled_in_each_lap(thread *t, Port &port) {
    int value = 0;
    TH_BEGIN(t);
    for (;;) {
        port.fetch(value);
        port.take(value);
        TH_YIELD(t);
    }
    TH_END(t);
}

template <class Port> int filled_for_the_next_lap(thread *t, Port &port) {
    int value = 0;
    TH_BEGIN(t);
    do {
        emit(value);
        TH_YIELD(t);
        port.fetch(value);
    } while (sample());
    TH_END(t);
}

template <class Port> int filled_and_thrown_away(thread *t, Port &port) {
    int value = 0;
    TH_BEGIN(t);
    port.fetch(value);
    emit(value);
    TH_YIELD(t);
    port.fetch(value);
    TH_END(t);
}

template <class Port> int filled_on_one_branch(thread *t, Port &port) {
    int value = 0;
    TH_BEGIN(t);
    for (;;) {
        TH_YIELD(t);
        if (sample())
            port.fetch(value);
        else
            value = 1;
        emit(value);
    }
    TH_END(t);
}

template <class Port> int filled_by_a_known_class(thread *t, Port &port) {
    int value = 0;
    TH_BEGIN(t);
    value = sample();
    TH_YIELD(t);
    port.by_reference(value);
    emit(value);
    TH_END(t);
}

template <class Port> int filled_by_a_function_template(thread *t, Port &port) {
    int value = 0;
    TH_BEGIN(t);
    value = sample();
    TH_YIELD(t);
    fill_from(port, value);
    emit(value);
    TH_END(t);
}

template <class Port> int filled_by_extraction(thread *t, Port &port) {
    int value = 0;
    TH_BEGIN(t);
    value = sample();
    emit(value);
    TH_YIELD(t);
    port >> value;
    emit(value);
    TH_END(t);
}

template <class Port> int filled_through_a_capture(thread *t, Port &port) {
    int value = 0;
    TH_BEGIN(t);
    value = sample();
    emit(value);
    TH_YIELD(t);
    port.run([=, &value] { value = 1; });
    TH_END(t);
}

template <class Port> int only_looked_at_before_the_yield(thread *t, Port &port) {
    int value = 0;
    TH_BEGIN(t);
    value = sample();
    port.take(value);
    TH_YIELD(t);
    Port::sleep(1);
    TH_END(t);
}

template <class Port> int error_that_is_ignored(thread *t, Port &port) {
    int value = 0;
    TH_BEGIN(t);
    port.open(value);
    if (value)
        return TH_DONE;
    TH_YIELD(t);
    port.close(value);
    TH_END(t);
}

template <class Port> int count_after_the_data(thread *t, Port &port) {
    int value = 0;
    TH_BEGIN(t);
    value = sample();
    emit(value);
    TH_YIELD(t);
    port.write("text", value);
    emit(value);
    TH_END(t);
}

template <class Port> int data_for_a_writer(thread *t, Port &port) {
    int value = 0; // expect: local-across-await
    TH_BEGIN(t);
    value = sample();
    emit(value);
    TH_YIELD(t);
    port.write(value);
    emit(value);
    TH_END(t);
}

template <class Port> int buffer_for_a_const_pointer(thread *t, Port &port) {
    char text[2]; // expect: local-across-await
    TH_BEGIN(t);
    text[0] = 'a';
    TH_YIELD(t);
    port.by_const_pointer(text);
    TH_END(t);
}

template <class Port> int member_of_an_open_type(thread *t, Port &port) {
    typename Port::message message; // expect: local-across-await
    TH_BEGIN(t);
    message.size = sample();
    TH_YIELD(t);
    emit(message.size);
    TH_END(t);
}

template <class Port> int other_member_of_an_open_type(thread *t, Port &port) {
    typename Port::message message;
    TH_BEGIN(t);
    message.size = sample();
    emit(message.size);
    TH_YIELD(t);
    message.kind = sample();
    emit(message.kind);
    TH_END(t);
}

int passed_to_a_function_pointer(thread *t, void (*take)(int)) {
    int value = 0; // expect: local-across-await
    TH_BEGIN(t);
    value = sample();
    emit(value);
    TH_YIELD(t);
    take(value);
    emit(value);
    TH_END(t);
}
