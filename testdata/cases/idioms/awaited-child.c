// rules: local-across-await
// A child resumes past its first steps, so what it took from the parent's stack there is not read again.
#include "../libraries/lib/thread.h"
#include "../libraries/lib/world.h"
#include <stdarg.h>

struct link { struct thread th, child; char line[64]; };

static int send_formatted(struct link *link, const char *format, ...) {
    va_list arguments;
    TH_BEGIN(&link->child);
    va_start(arguments, format);
    vsnprintf(link->line, sizeof link->line, format, arguments);
    va_end(arguments);
    TH_UNTIL(&link->child, send_some(link->line));
    TH_END(&link->child);
}

static int send_copy(struct link *link, const char *text) {
    TH_BEGIN(&link->child);
    strcpy(link->line, text);
    TH_UNTIL(&link->child, send_some(link->line));
    TH_END(&link->child);
}

static int send_in_place(struct link *link, const char *text) {
    TH_BEGIN(&link->child);
    TH_UNTIL(&link->child, send_some(text));
    TH_END(&link->child);
}

int hands_over(struct link *link) {
    char formatted[16], copied[16];
    char borrowed[16]; // expect: local-across-await
    char needed_later[16]; // expect: local-across-await
    TH_BEGIN(&link->th);
    sprintf(formatted, "%d", sample());
    TH_CALL(&link->th, &link->child, send_formatted(link, "%s", formatted));
    sprintf(copied, "%d", sample());
    TH_CALL(&link->th, &link->child, send_copy(link, copied));
    sprintf(borrowed, "%d", sample());
    TH_CALL(&link->th, &link->child, send_in_place(link, borrowed));
    sprintf(needed_later, "%d", sample());
    TH_CALL(&link->th, &link->child, send_copy(link, needed_later));
    TH_CALL(&link->th, &link->child, send_copy(link, needed_later));
    TH_END(&link->th);
}
