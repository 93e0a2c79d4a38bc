#include "support/faults.h"

#include <check.h>

json_t *parse_json(const char *text)
{
    json_error_t error;
    json_t *value = json_loads(text, 0, &error);
    ck_assert_msg(value, "not JSON (%s):\n%.3000s", error.text, text);
    return value;
}

static Outcome run_with(const char *first, const char *const *arguments)
{
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    g_strv_builder_add_many(builder, COROLINT_PROGRAM, first, NULL);
    g_strv_builder_addv(builder, (const char **)arguments);
    g_auto(GStrv) command = g_strv_builder_end(builder);
    return run_program((const char *const *)command);
}

void expect_findings(int status, const char *findings, const char *const *arguments)
{
    g_auto(Outcome) run = run_with("--format=json", arguments);
    g_autofree char *command = g_strjoinv(" ", (char **)arguments);
    ck_assert_msg(run.status == status, "%s: exit %d, not %d:\n%.1500s%.1500s", command, run.status, status,
                  run.err, run.out);
    json_auto_t *report = parse_json(run.out);
    const json_t *list = json_object_get(report, "findings");
    g_autoptr(GString) found = g_string_new(NULL);
    for (size_t i = 0; i < json_array_size(list); i++) {
        const json_t *finding = json_array_get(list, i);
        g_string_append_printf(found, "%s%s:%d:%s", i > 0 ? " " : "",
                               json_string_value(json_object_get(finding, "file")),
                               (int)json_integer_value(json_object_get(finding, "line")),
                               json_string_value(json_object_get(finding, "rule")));
    }
    ck_assert_msg(g_str_equal(found->str, findings), "%s: found '%s', not '%s'", command, found->str,
                  findings);
}

void expect_refusal(const char *complaint, const char *const *arguments)
{
    g_auto(Outcome) run = run_with(NULL, arguments);
    ASSERT_CONTAINS(run.err, complaint);
    ck_assert_int_eq(run.status, 2);
    ck_assert_str_eq(run.out, "");
}

void shell(const char *command)
{
    g_auto(Outcome) run = RUN("sh", "-ec", command, COROLINT_PROGRAM);
    ck_assert_msg(run.status == 0, "%s: exit %d:\n%.1500s%.1500s", command, run.status, run.out, run.err);
}

void start_repository(void)
{
    const char *const inherited[] = {"GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE"};
    for (size_t i = 0; i < G_N_ELEMENTS(inherited); i++)
        g_unsetenv(inherited[i]);
    g_setenv("GIT_CONFIG_GLOBAL", "/dev/null", TRUE);
    g_setenv("GIT_CONFIG_NOSYSTEM", "1", TRUE);
    shell("git init -q -b main; git config user.name Test; git config user.email test@example.invalid;"
          "mkdir -p .git/info; echo .cache >.git/info/exclude");
}

void commit_all(void)
{
    shell("git add -A; git commit -q --allow-empty -m change");
}

void start_with(const char *path, const char *text)
{
    start_repository();
    scratch_write(path, text);
    commit_all();
}
