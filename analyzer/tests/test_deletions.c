/*
 * With declarations and headers deleted at random, correct and faulty programs must draw no finding that they
 * lack when whole. COROLINT_SEED in the environment picks other deletions.
 */
#include "base/each.h"
#include "driver/walk.h"
#include "lex/directives.h"
#include "lex/words.h"
#include "support/faulty_program.h"
#include "support/marks.h"
#include "support/scratch.h"
#include "support/seed.h"
#include "support/suite.h"

#include <string.h>

enum { RANDOM_COROUTINES = 12 };

/* Few deletions leave declarations that rest on the deleted ones; many leave code that has only stand-ins. */
static const double shares_deleted[] = {0.1, 0.3, 0.7};

static GHashTable *whole_findings;

static bool is_program(const char *path)
{
    return g_str_has_suffix(path, ".c") || g_str_has_suffix(path, ".cpp");
}

static GPtrArray *files_in(const char *folder)
{
    g_autoptr(Report) unread = report_new();
    return find_source_files((const char *const[]){folder, NULL}, NULL, unread);
}

/* Each as FILE:LINE RULE, with the file's path from the folder. */
static GHashTable *findings_in(const char *folder)
{
    g_autoptr(GPtrArray) files = files_in(folder);
    g_autoptr(GPtrArray) programs = g_ptr_array_new();
    FOR_EACH(char *, path, files) {
        if (is_program(path))
            g_ptr_array_add(programs, path);
    }
    int status = 0;
    json_auto_t *report = check_files(programs, "", &status);
    GHashTable *findings = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    const json_t *entries = json_object_get(report, "findings");
    for (size_t i = 0; i < json_array_size(entries); i++) {
        const json_t *entry = json_array_get(entries, i);
        g_hash_table_add(findings,
                         g_strdup_printf("%s:%d %s",
                                         strchr(json_string_value(json_object_get(entry, "file")), '/'),
                                         (int)json_integer_value(json_object_get(entry, "line")),
                                         json_string_value(json_object_get(entry, "rule"))));
    }
    return findings;
}

static void copy_folder(const char *from, const char *to)
{
    g_auto(Outcome) copying = RUN("cp", "-R", from, to);
    ck_assert_int_eq(copying.status, 0);
}

static void set_up(void)
{
    scratch_enter();
    copy_folder(PROJECT_ROOT "/testdata/cases", "whole");
    /* The first are not whole to begin with. The others are judged by classes that their code never names, or
     * by how many values an enumeration has. */
    g_auto(Outcome) removal = RUN("rm", "-r", "whole/absent", "whole/shapes/template-calls.cpp",
                                  "whole/analysis/virtual-methods.cpp", "whole/analysis/every-value.c");
    ck_assert_int_eq(removal.status, 0);
    g_autoptr(GRand) random = g_rand_new_with_seed(test_seed());
    for (enum flavour flavour = 0; flavour < FLAVOUR_COUNT; flavour++) {
        g_autofree char *path = g_strdup_printf("whole/random/program%u.c", flavour);
        g_autofree char *text = faulty_program(random, flavour, RANDOM_COROUTINES);
        scratch_write(path, text);
    }
    scratch_write("whole/random/harness.h", faulty_program_harness);
    whole_findings = findings_in("whole");
}

static void tear_down(void)
{
    g_hash_table_unref(whole_findings);
    scratch_leave();
}

static void blank(char *text, struct span span)
{
    for (uint32_t at = span.begin; at < span.end; at++) {
        if (text[at] != '\n')
            text[at] = ' ';
    }
}

/* Takes the next item at file scope off `rest`. A declaration ends with a semicolon, and a function does not.
 */
static struct span take_item(struct span *rest, bool *is_declaration)
{
    struct span item = {0};
    bool has_body = false;
    int depth = 0;
    for (struct span word, before = {0}; next_code_word(rest, &word); before = word) {
        item = item.source ? span_join(item, word) : word;
        has_body |= depth == 0 && word_is(word, "{") && (word_is(before, ")") || word_is(before, "const"));
        depth += word_is(word, "{") + word_is(word, "(") - word_is(word, "}") - word_is(word, ")");
        *is_declaration = word_is(word, ";");
        if (depth <= 0 && (*is_declaration || (has_body && word_is(word, "}"))))
            break;
    }
    return item;
}

static void delete_from(const char *path, GRand *random, double share)
{
    g_autofree char *text = scratch_read(path);
    g_autoptr(Source) source = source_new(path, text, (uint32_t)strlen(text));
    struct span rest = text_from(source, 0);
    for (struct directive line; next_directive(&rest, &line);) {
        char *name = text + peek_word(line.rest).begin + 1;
        if (directive_includes(&line) && g_rand_double(random) < share / 2)
            *name = '~';
    }
    rest = text_from(source, 0);
    bool is_declaration = false;
    for (struct span item; (item = take_item(&rest, &is_declaration)).source;) {
        /* A macro may define a whole function, and need no semicolon. */
        bool is_plain =
            !g_ascii_isupper(text[item.begin]) && !memchr(text + item.begin, '#', item.end - item.begin);
        if (is_declaration && is_plain && g_rand_double(random) < share)
            blank(text, item);
    }
    /* As if they had moved to a header that is not there. At the end, it leaves each line its number. */
    g_autofree char *moved = g_strconcat(text, is_program(path) ? "\n#include <absent/sdk.h>\n" : "", NULL);
    scratch_write(path, moved);
}

START_TEST(deletions_bring_no_new_finding)
{
    g_autofree char *folder = g_strdup_printf("part%d", _i);
    copy_folder("whole", folder);
    g_autoptr(GPtrArray) files = files_in(folder);
    FOR_EACH(const char *, path, files) {
        /* Each file has a sequence of its own, so that a new case changes no other's deletions. */
        g_autoptr(GRand) random = seeded_random((int)(g_str_hash(strstr(path, folder)) >> 1));
        if (!g_str_has_suffix(path, ".sc"))
            delete_from(path, random, shares_deleted[_i]);
    }
    g_autoptr(GHashTable) findings = findings_in(folder);
    g_autoptr(GString) new_ones = g_string_new(NULL);
    GHashTableIter iterator;
    g_hash_table_iter_init(&iterator, findings);
    for (void *finding; g_hash_table_iter_next(&iterator, &finding, NULL);) {
        if (!g_hash_table_contains(whole_findings, finding))
            g_string_append_printf(new_ones, "%s%s\n", folder, (const char *)finding);
    }
    ck_assert_msg(new_ones->len == 0, "with seed %u:\n%.3000s", test_seed(), new_ones->str);
    /* Silence would pass too. */
    ck_assert_uint_gt(g_hash_table_size(findings), g_hash_table_size(whole_findings) / 4);
}
END_TEST

Suite *test_suite(void)
{
    TCase *tests = tcase_create("deletions");
    tcase_add_unchecked_fixture(tests, set_up, tear_down);
    tcase_add_loop_test(tests, deletions_bring_no_new_finding, 0, G_N_ELEMENTS(shares_deleted));
    Suite *suite = suite_create("deletions");
    suite_add_tcase(suite, tests);
    return suite;
}
