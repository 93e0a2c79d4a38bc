// fails with: the file was closed before the write
#include "demo.h"

static int closings;

static int checked_fputs(const char *text, FILE *file)
{
    require(closings == 0, "the file was closed before the write");
    return fputs(text, file);
}

#define fclose(file) (closings++)
#define fputs checked_fputs

#include "example.c"
#include "polling.h"

static void demo(void)
{
    struct job job = {.log = stdout};
    finish(&job);
    require(closings == 1, "the file was not closed once");
}
