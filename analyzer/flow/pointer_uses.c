/* What well-known functions do with their pointer arguments, where `const` does not tell. */
#include "flow/names.h"

#include <string.h>

/* A letter for each argument: r reads, w writes, u updates. The last letter also stands for any that follow.
 */
static const struct {
    const char *uses;
    const char *names;
} table[] = {
    {"wr",
     " memset bzero explicit_bzero memcpy memmove strcpy strncpy stpcpy strlcpy sprintf snprintf vsprintf "
     "vsnprintf strftime fgets fread getcwd gethostname time pipe pthread_mutex_init pthread_create "
     "sem_init sigemptyset va_start va_copy replace "},
    {"ur", " strcat strncat strlcat qsort strsep sigaddset va_end "},
    {"rw",
     " read pread recv sscanf fscanf scanf strtol strtoul strtoll strtoull strtod strtof stat fstat lstat "
     "clock_gettime localtime_r gmtime_r waitpid readlink "},
    {"rwrrwr", " recvfrom "},
    {"rwr", " accept getsockname getpeername "},
    {"uur", " getline getdelim swap "},
    {"r", " printf fprintf dprintf syslog puts fputs fwrite write send sendto strlen strcmp strncmp memcmp "
          "strdup atoi free fclose pthread_mutex_unlock pthread_mutex_destroy drop async_drop move "},
    /* It fills only `revents`, which the next call does not look at. */
    {"r", " poll "},
    {"u", " async_poll block_on async_block_on "},
    /* Contiki's timers */
    {"wr", " timer_set stimer_set etimer_set ctimer_set "},
    {"r", " timer_expired stimer_expired etimer_expired ctimer_expired timer_remaining stimer_remaining "
          "etimer_expiration_time etimer_start_time "},
    {"u", " timer_reset timer_restart stimer_reset stimer_restart etimer_reset etimer_restart etimer_adjust "
          "etimer_reset_with_new_interval ctimer_reset ctimer_restart "},
};

/* Fortified headers call __builtin___memcpy_chk for memcpy. */
static char *padded_plain_name(const char *name)
{
    if (g_str_has_prefix(name, "__builtin_"))
        name += strlen("__builtin_");
    name += strspn(name, "_");
    size_t length = strlen(name) - (g_str_has_suffix(name, "_chk") ? strlen("_chk") : 0);
    return g_strdup_printf(" %.*s ", (int)length, name);
}

enum pointer_use known_pointer_use(const struct node *call, uint32_t argument)
{
    if (!call->name || call->owner || (call->flags & FLAG_METHOD))
        return USE_UNKNOWN;
    g_autofree char *name = padded_plain_name(call->name);
    for (size_t i = 0; i < G_N_ELEMENTS(table); i++) {
        if (!strstr(table[i].names, name))
            continue;
        char letter = table[i].uses[MIN(argument, strlen(table[i].uses) - 1)];
        if (letter == 'u')
            return USE_UPDATES;
        return letter == 'w' ? USE_WRITES : USE_READS;
    }
    return USE_UNKNOWN;
}
