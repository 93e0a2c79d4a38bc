// rules: all
// A function that nothing calls is no interrupt handler just because it uses the formatter's helper.
#include "pt.h"

void show(const char *text);

static char *cursor;
static void put(char letter) { *cursor++ = letter; }
void put_tab(void) { put('\t'); }

static void format(char *text, int digit)
{
    cursor = text;
    put('0' + digit);
    put(0);
}

extern volatile char data_register;
static const char *next_byte;
static void feed(void) { data_register = *next_byte++; }
void on_register_empty(void) { feed(); }

static void start_sending(const char *text)
{
    next_byte = text;
    feed();
}

PT_THREAD(counts(struct pt *pt))
{
    char text[2];
    PT_BEGIN(pt);
    format(text, 1);
    show(text);
    PT_YIELD(pt);
    format(text, 2);
    start_sending(text); // expect: borrow-across-await
    PT_YIELD(pt);
    PT_END(pt);
}
