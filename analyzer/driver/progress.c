#include "driver/progress.h"

#include <stdio.h>
#include <unistd.h>

enum { FIRST_UPDATE_MICROSECONDS = 500000, UPDATE_MICROSECONDS = 100000 };

struct progress progress_begin(size_t total, bool is_wanted)
{
    bool can_show = is_wanted && isatty(STDERR_FILENO) && g_strcmp0(g_getenv("TERM"), "dumb") != 0;
    return (struct progress){
        .total = total,
        .next_update = can_show ? g_get_monotonic_time() + FIRST_UPDATE_MICROSECONDS : G_MAXINT64,
    };
}

void progress_update(struct progress *progress, size_t done)
{
    gint64 now = g_get_monotonic_time();
    if (now < progress->next_update)
        return;
    /* The cursor goes back, so that any other message writes over the line. */
    fprintf(stderr, "\033[Kchecked %zu of %zu files\r", done, progress->total);
    progress->next_update = now + UPDATE_MICROSECONDS;
    progress->is_shown = true;
}

void progress_erase(struct progress *progress)
{
    if (progress->is_shown)
        fputs("\033[K", stderr);
    progress->is_shown = false;
}
