#include "base/failure.h"

#include <string.h>

enum { LONGEST_COMPARED = 64 };

void set_failure(GError **error, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_propagate_error(error, g_error_new_valist(G_FILE_ERROR, G_FILE_ERROR_FAILED, format, arguments));
    va_end(arguments);
}

/* The length of the longest common subsequence, which also pairs an abbreviation with its full name. */
static size_t letters_in_common(const char *word, const char *name)
{
    size_t length = MIN(strlen(word), LONGEST_COMPARED);
    size_t row[LONGEST_COMPARED + 1] = {0};
    for (; *name; name++) {
        size_t diagonal = 0;
        for (size_t i = 1; i <= length; i++) {
            size_t above = row[i];
            row[i] = g_ascii_tolower(word[i - 1]) == *name ? diagonal + 1 : MAX(above, row[i - 1]);
            diagonal = above;
        }
    }
    return row[length];
}

char *suggest_name(const char *word, const char *const *names)
{
    const char *nearest = "";
    double best = -1;
    for (; *names; names++) {
        double likeness = (double)letters_in_common(word, *names) / (double)(strlen(word) + strlen(*names));
        if (likeness > best) {
            best = likeness;
            nearest = *names;
        }
    }
    return g_strdup_printf("did you mean '%s'?", nearest);
}
