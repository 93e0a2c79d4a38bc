#include "cli/console.h"

#include "output/terminal.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <unistd.h>

void console_prepare(void)
{
    signal(SIGPIPE, SIG_IGN);
    /* Past a limit on the size of files a write then fails, and the run goes on without its cache. */
    signal(SIGXFSZ, SIG_IGN);
    /* If the parent left it ignored, the status of git and of the workers would be lost. */
    signal(SIGCHLD, SIG_DFL);
    /* open() gives the lowest free number. Being read-only, the stand-in still refuses every write. */
    for (int descriptor = STDIN_FILENO; descriptor <= STDERR_FILENO; descriptor++) {
        if (fcntl(descriptor, F_GETFD) < 0 && open("/dev/null", O_RDONLY) < 0)
            _exit(EXIT_TROUBLE);
    }
}

enum exit_code console_print(const GString *text, enum exit_code code)
{
    if (fwrite(text->str, 1, text->len, stdout) == text->len && fflush(stdout) == 0)
        return code;
    /* A reader such as `head` has seen all that it wants. */
    if (errno == EPIPE)
        return code;
    console_say("error: cannot write to stdout: %s; check where it is redirected", g_strerror(errno));
    return EXIT_TROUBLE;
}

void console_say(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    g_autoptr(GString) line = g_string_new("corolint: ");
    append_printable(line, text);
    fprintf(stderr, "%s\n", line->str);
}

enum exit_code console_fail(const GError *error)
{
    console_say("error: %s", error->message);
    return EXIT_TROUBLE;
}
