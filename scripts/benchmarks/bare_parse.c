/* bare_parse FILE... -- FLAG...: has libclang parse each file in one process, and does nothing with it. */
#include <clang-c/Index.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

int main(int argc, const char **argv)
{
    int files_end = 1;
    while (files_end < argc && strcmp(argv[files_end], "--") != 0)
        files_end++;
    int first_flag = files_end < argc ? files_end + 1 : argc;

    CXIndex index = clang_createIndex(0, 0);
    int status = EXIT_SUCCESS;
    for (int i = 1; i < files_end && status == EXIT_SUCCESS; i++) {
        CXTranslationUnit parsed = clang_parseTranslationUnit(
            index, argv[i], argv + first_flag, argc - first_flag, NULL, 0, CXTranslationUnit_None);
        if (!parsed) {
            fprintf(stderr, "libclang could not parse %s; check the flags\n", argv[i]);
            status = EXIT_FAILURE;
        }
        clang_disposeTranslationUnit(parsed);
    }
    clang_disposeIndex(index);
    return status;
}
