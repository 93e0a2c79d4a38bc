#include "support/awkward_program.h"

#include <string.h>

enum { MOST_LOCALS = 3, LARGEST_NUMBER = 100, AWKWARD_ONE_IN = 6 };

/* Where a twist's code goes. */
enum slot {
    TYPES,
    HEAD,
    MEMBERS,
    HELPERS,
    LOCALS,
    PROLOGUE,
    CHANGES,
    STEPS,
    READS,
    LAP_END,
    ELSEWHERE,
    RUN,
    SLOT_COUNT
};

enum { IN_C = (1 << STANDARD_C89) | (1 << STANDARD_C17), IN_CXX = 1 << STANDARD_CXX, ANY = IN_C | IN_CXX };

/* In its code, @ stands for the coroutine's number and $ for a random one. */
struct twist {
    enum { ORDINARY, AWKWARD } kind;
    unsigned standards;
    const char *code[SLOT_COUNT];
};

/* What is lost. */
static const struct twist locals[] = {
    {ORDINARY, ANY, {[LOCALS] = "int a = $;", [CHANGES] = "a += next();", [READS] = "emit(a);"}},
    {ORDINARY,
     ANY,
     {[LOCALS] = "int b, c = $, d;", [CHANGES] = "b = c += next(); d = $;", [READS] = "emit(b + c + d);"}},
    {ORDINARY,
     ANY,
     {[LOCALS] = "char text[8] = \"ab\";",
      [CHANGES] = "text[1]++;",
      [READS] = "emit(text[0] + text[1] + text[7]);"}},
    {ORDINARY,
     ANY,
     {[LOCALS] = "char word[] = \"abc\";",
      [CHANGES] = "word[1]++;",
      [READS] = "emit(word[1] + word[2] + sizeof word);"}},
    {ORDINARY,
     ANY,
     {[LOCALS] = "long zeros[3] = {0};",
      [CHANGES] = "zeros[1] += $;",
      [READS] = "emit(zeros[1] + zeros[2]);"}},
    {ORDINARY,
     ANY,
     {[LOCALS] = "int grid[2][2] = {{$, $}, {$}};",
      [CHANGES] = "grid[0][1]++;",
      [READS] = "emit(grid[0][0] + grid[0][1] + grid[1][0]);"}},
    {ORDINARY,
     ANY,
     {[TYPES] = "#define MAC@ {$, $, $, 0}",
      [LOCALS] = "unsigned char mac[4] = MAC@;",
      [CHANGES] = "mac[3]++;",
      [READS] = "emit(mac[0] + mac[1] + mac[3]);"}},
    {ORDINARY,
     ANY,
     {[LOCALS] = "struct pair p = {$, $};", [CHANGES] = "p.x++;", [READS] = "emit(p.x + p.y);"}},
    {ORDINARY,
     ANY,
     {[TYPES] = "#define PAIR@ {$, $}",
      [LOCALS] = "struct pair q = PAIR@;",
      [CHANGES] = "q.x++;",
      [READS] = "emit(q.x + q.y);"}},
    {ORDINARY,
     ANY,
     {[LOCALS] = "const char *names[2] = {\"\", \"x\"};",
      [CHANGES] = "names[1]++;",
      [READS] = "emit(*names[0] + *names[1]);"}},
    {ORDINARY,
     ANY,
     {[HELPERS] = "static int quota@ = $;",
      [LOCALS] = "int left = quota@;",
      [CHANGES] = "left += $;",
      [READS] = "emit(left);"}},
    {AWKWARD,
     IN_C,
     {[STEPS] =
          "{ int first = next(); int second = $; int third = first + 1; emit(third);\nYIELD(&self->thread); emit(first + second); }"}},
    {ORDINARY,
     IN_C,
     {[STEPS] =
          "{ int early = $; int scratch = next(); emit(scratch);\nYIELD(&self->thread); emit(early); }"}},
    {AWKWARD,
     IN_CXX,
     {[TYPES] = "struct preset@ { int x = $; };",
      [LOCALS] = "preset@ presets[2] = {};",
      [CHANGES] = "presets[0].x++;",
      [READS] = "emit(presets[0].x + presets[1].x);"}},
    {AWKWARD,
     IN_CXX,
     {[TYPES] = "struct preset_row@ { int x = $; };",
      [LOCALS] = "preset_row@ rows[1][2] = {{}};",
      [CHANGES] = "rows[0][0].x++;",
      [READS] = "emit(rows[0][0].x + rows[0][1].x);"}},
    {AWKWARD,
     ANY,
     {[TYPES] = "static char sized_too@;\n#define SIZE@ (sizeof sized + sized_too@)",
      [LOCALS] = "int sized[3] = {$};",
      [CHANGES] = "sized[0]++;",
      [READS] = "emit(sized[0] + SIZE@);"}},
};

/* What else runs in every poll. */
static const struct twist prologues[] = {
    {ORDINARY, ANY, {[PROLOGUE] = "if (!self) return 1;"}},
    {ORDINARY,
     ANY,
     {[LOCALS] = "struct pair u;",
      [PROLOGUE] = "memset(&u, 0, sizeof u);",
      [CHANGES] = "u.x += $;",
      [READS] = "emit(u.x + u.y);"}},
    {AWKWARD,
     ANY,
     {[TYPES] = "extern int ticks@; void tick@(void);",
      [ELSEWHERE] = "int ticks@ = $; void tick@(void) { ticks@++; }",
      [LOCALS] = "int t = ticks@;",
      [PROLOGUE] = "tick@();",
      [CHANGES] = "t += $;",
      [READS] = "emit(t);"}},
    {AWKWARD,
     ANY,
     {[HELPERS] = "static int marks@ = $; static void mark@(void) { marks@++; }",
      [LOCALS] = "int t = marks@;",
      [PROLOGUE] = "mark@();",
      [CHANGES] = "t += $;",
      [READS] = "emit(t);"}},
    {AWKWARD,
     ANY,
     {[HELPERS] = "static int dials@[2]; static void bump@(int *dial) { ++*dial; }",
      [LOCALS] = "int t = dials@[0];",
      [PROLOGUE] = "bump@(dials@);",
      [CHANGES] = "t += $;",
      [READS] = "emit(t);"}},
    {AWKWARD,
     ANY,
     {[HELPERS] = "static int level@ = $; static int *gauge@ = &level@;",
      [LOCALS] = "int t = level@;",
      [PROLOGUE] = "*gauge@ += 1;",
      [CHANGES] = "t += $;",
      [READS] = "emit(t);"}},
    {AWKWARD,
     ANY,
     {[HELPERS] = "static int depth@ = $;",
      [LOCALS] = "int t = depth@;\nint depth@ = 0;",
      [PROLOGUE] = "(void)depth@;",
      [CHANGES] = "t += $;",
      [READS] = "emit(t);"}},
};

/* What the coroutine does to its state. */
static const struct twist wipes[] = {
    {ORDINARY,
     ANY,
     {[STEPS] = "touch@(self);", [HELPERS] = "static void touch@(struct job@ *job) { job->input++; }"}},
    {ORDINARY,
     ANY,
     {[STEPS] = "show@(self);",
      [TYPES] = "struct job@; void show@(const struct job@ *job);",
      [ELSEWHERE] = "void show@(const struct job@ *job) { emit(job->input); }"}},
    {AWKWARD, ANY, {[STEPS] = "memset(self, 0, sizeof *self);"}},
    {AWKWARD, ANY, {[LAP_END] = "memset(self, 0, sizeof *self);"}},
    {AWKWARD, ANY, {[LAP_END] = "{ static struct job@ blank; *self = blank; }"}},
    {AWKWARD, ANY, {[STEPS] = "{ void *raw = self; memset(raw, 0, sizeof(struct job@)); }"}},
    {AWKWARD,
     ANY,
     {[HELPERS] = "static struct job@ *current@;",
      [CHANGES] = "current@ = self;",
      [STEPS] = "memset(current@, 0, sizeof *current@);"}},
    {AWKWARD, ANY, {[STEPS] = "CLEAR(self);"}},
    {AWKWARD, ANY, {[STEPS] = "clear_bytes(self, sizeof *self);"}},
    {AWKWARD,
     ANY,
     {[TYPES] = "struct job@; void reset@(struct job@ *job);",
      [ELSEWHERE] =
          "void reset@(struct job@ *job) { struct thread kept = job->thread; memset(job, 0, sizeof *job); job->thread = kept; }",
      [STEPS] = "reset@(self);"}},
    {AWKWARD,
     ANY,
     {[TYPES] = "extern struct job@ *active@; void restart@(void);",
      [CHANGES] = "active@ = self;",
      [ELSEWHERE] =
          "struct job@ *active@;\nstatic void wipe@(struct job@ *job) { struct thread kept = job->thread; memset(job, 0, sizeof *job); job->thread = kept; }\nvoid restart@(void) { wipe@(active@); }",
      [STEPS] = "restart@();"}},
    {AWKWARD,
     ANY,
     {[TYPES] = "extern struct job@ *latest@; void forget@(void);",
      [CHANGES] = "latest@ = self;",
      [ELSEWHERE] = "struct job@ *latest@;\nvoid forget@(void) { CLEAR(latest@); }",
      [STEPS] = "forget@();"}},
};

/* Where the state lies, and who looks at it. */
static const struct twist layouts[] = {
    {AWKWARD,
     ANY,
     {[ELSEWHERE] = "#define DEVICE@(port) {0, $, port}",
      [RUN] =
          "struct { struct job@ job; int port; } device = DEVICE@($); RUN(step@, &device.job); emit(device.port);"}},
    {AWKWARD,
     ANY,
     {[ELSEWHERE] =
          "static int pool@[64];\nstatic struct job@ *take@(int i) { return (struct job@ *)(pool@ + 2 * i); }",
      [RUN] = "RUN(step@, take@(0)); emit(pool@[2]);"}},
    {AWKWARD,
     ANY,
     {[RUN] =
          "static struct job@ job, moved; if (!step@(&job)) { memcpy(&moved, &job, 8); RUN(step@, &moved); }"}},
    {AWKWARD,
     ANY,
     {[RUN] =
          "static struct { struct job@ job; int port; } device; void *raw = &device; device.port = $;\nRUN(step@, &device.job); emit(((int *)raw)[2]);"}},
    {ORDINARY, ANY, {[RUN] = "struct job@ job = {{0}, $}; RUN(step@, &job);"}},
    {ORDINARY, ANY, {[RUN] = "struct job@ job; memset(&job, 0, sizeof job); RUN(step@, &job);"}},
    {ORDINARY,
     ANY,
     {[RUN] = "struct job@ *job = (struct job@ *)calloc(1, sizeof *job); RUN(step@, job); free(job);"}},
    {ORDINARY,
     ANY,
     {[RUN] =
          "static struct job@ jobs[2] = {{{0}, $}, {{0}, $}}; unsigned i;\nfor (i = 0; i < sizeof jobs / sizeof jobs[0]; i++) RUN(step@, &jobs[i]);"}},
    {ORDINARY,
     ANY,
     {[RUN] =
          "struct { struct job@ job; int port; } device = {{{0}, $}, $}; RUN(step@, &device.job); emit(device.port);"}},
    {AWKWARD,
     ANY,
     {[HEAD] = "__attribute__((packed))",
      [RUN] = "static struct job@ job; RUN(step@, &job); emit(sizeof job);"}},
    {AWKWARD, ANY, {[RUN] = "static struct job@ job; RUN(step@, &job); emit(sizeof(struct job@));"}},
    {AWKWARD, ANY, {[RUN] = "static struct job@ job; RUN(step@, &job); emit(SIZE_OF(job));"}},
    {AWKWARD,
     ANY,
     {[RUN] =
          "struct { struct job@ job; int port; } device = {0, $, $}; RUN(step@, &device.job); emit(device.port);"}},
    {AWKWARD,
     ANY,
     {[ELSEWHERE] =
          "struct slot@ { struct job@ job; int port; };\ntypedef struct { int id; struct slot@ slot; } rack@;",
      [RUN] = "static rack@ rack = {$, {0, $, $}}; RUN(step@, &rack.slot.job); emit(rack.slot.port);"}},
    {AWKWARD,
     ANY,
     {[RUN] = "struct job@ jobs[2] = {0, $, 0, $}; RUN(step@, &jobs[1]); emit(jobs[1].input);"}},
    {AWKWARD,
     ANY,
     {[RUN] =
          "static union { struct job@ job; int words[4]; } both; RUN(step@, &both.job); emit(both.words[2]);"}},
    {AWKWARD,
     ANY,
     {[RUN] = "static int words[64]; RUN(step@, (struct job@ *)words); emit(words[2] + words[3]);"}},
    {AWKWARD,
     ANY,
     {[RUN] =
          "static int words[64]; void *raw = words; struct job@ *job = (struct job@ *)raw; RUN(step@, job); emit(words[2]);"}},
    {AWKWARD, IN_C, {[RUN] = "static int words[64]; RUN(step@, (void *)words); emit(words[2] + words[3]);"}},
    {AWKWARD,
     ANY,
     {[RUN] =
          "static struct { struct thread thread; int input, rest[64]; } twin; RUN(step@, (struct job@ *)&twin); emit(twin.rest[0]);"}},
    {AWKWARD,
     ANY,
     {[RUN] =
          "static struct { struct job@ job; int port; } device; device.port = $; RUN(step@, &device.job); emit(((int *)&device)[2]);"}},
    {AWKWARD,
     ANY,
     {[RUN] =
          "struct job@ *job = (struct job@ *)calloc(1, 256); RUN(step@, job); emit(((int *)job)[2]); free(job);"}},
    {AWKWARD,
     ANY,
     {[TYPES] = "#define SOME@ 1",
      [MEMBERS] = "char bytes[SOME@];",
      [RUN] =
          "struct job@ *job = (struct job@ *)calloc(1, sizeof *job + 64); char *bytes = job->bytes; memset(bytes, $, 32); RUN(step@, job); emit(bytes[5] + bytes[9]); free(job);"}},
    {AWKWARD,
     ANY,
     {[TYPES] = "typedef char open@[1];",
      [MEMBERS] = "open@ bytes;",
      [RUN] =
          "struct job@ *job = (struct job@ *)calloc(1, sizeof *job + 64); char *bytes = job->bytes; memset(bytes, $, 32); RUN(step@, job); emit(bytes[5] + bytes[9]); free(job);"}},
    {AWKWARD,
     ANY,
     {[MEMBERS] = "struct { struct { char bytes[1]; } inner; } end;",
      [RUN] =
          "struct job@ *job = (struct job@ *)calloc(1, sizeof *job + 64); char *bytes = job->end.inner.bytes; memset(bytes, $, 32); RUN(step@, job); emit(bytes[5] + bytes[9]); free(job);"}},
    {AWKWARD,
     ANY,
     {[MEMBERS] = "char bytes[4];",
      [RUN] =
          "struct job@ *job = (struct job@ *)calloc(1, sizeof *job + 64); char *bytes = job->bytes; memset(bytes, $, 32); RUN(step@, job); emit(bytes[5] + bytes[9]); free(job);"}},
};

static const char library[] =
    "#include <stdlib.h>\n"
    "#include <string.h>\n"
    "struct thread { int at; };\n"
    "struct pair { int x, y; };\n"
    "#ifdef STRAIGHT\n"
    "#define BEGIN(t) { (void)(t)\n"
    "#define YIELD(t) (void)0\n"
    "#else\n"
    "#define BEGIN(t) switch ((t)->at) { case 0:\n"
    "#define YIELD(t) do { (t)->at = __LINE__; return 0; case __LINE__:; } while (0)\n"
    "#endif\n"
    "#define END(t) } return 1\n"
    "#define CLEAR(pointer) memset(pointer, 0, sizeof *(pointer))\n"
    "#define SIZE_OF(object) sizeof(object)\n"
    "int next(void);\n"
    "void emit(long value);\n"
    "void clear_bytes(void *bytes, size_t size);\n";

static const char world[] =
    "#include \"jobs.h\"\n"
    "#include <stdio.h>\n"
    "static int clock_value;\n"
    "int next(void) { return clock_value = (clock_value * 31 + 7) % 1000; }\n"
    "void emit(long value) { printf(\" %ld\", value); }\n"
    "void clear_bytes(void *bytes, size_t size) { memset(bytes, 0, size); }\n"
    "static void scrub(void) { volatile char junk[2048]; int i; for (i = 0; i < 2048; i++) junk[i] = 0x5A; (void)junk; }\n";

struct awkward_writer {
    GRand *random;
    enum standard standard;
    int number;
    GPtrArray *twists;
    bool is_ordinary;
};

static void choose(struct awkward_writer *writer, const struct twist *table, int count)
{
    bool is_awkward = g_rand_int_range(writer->random, 0, AWKWARD_ONE_IN) == 0;
    const struct twist *twist = NULL;
    while (!twist || (twist->kind == AWKWARD) != is_awkward || !(twist->standards & (1U << writer->standard)))
        twist = &table[g_rand_int_range(writer->random, 0, count)];
    if (!g_ptr_array_find(writer->twists, twist, NULL))
        g_ptr_array_add(writer->twists, (void *)twist);
    writer->is_ordinary &= !is_awkward;
}

static void put(struct awkward_writer *writer, GString *out, const char *code)
{
    /* The driver is written out, so that each call of a coroutine stands in the text. */
    g_autoptr(GRegex) run = g_regex_new("RUN\\((step@), ([^;]*)\\);", 0, 0, NULL);
    g_autofree char *text = g_regex_replace(run, code, -1, 0, "while (!\\1(\\2)) scrub();", 0, NULL);
    for (const char *at = text; *at; at++) {
        if (*at == '@' || *at == '$')
            g_string_append_printf(
                out, "%d", *at == '@' ? writer->number : g_rand_int_range(writer->random, 1, LARGEST_NUMBER));
        else
            g_string_append_c(out, *at);
    }
    g_string_append_c(out, '\n');
}

static void put_slot(struct awkward_writer *writer, GString *out, const char *before, enum slot slot)
{
    if (*before)
        put(writer, out, before);
    for (guint i = 0; i < writer->twists->len; i++) {
        const char *code = ((const struct twist *)writer->twists->pdata[i])->code[slot];
        if (code && *code)
            put(writer, out, code);
    }
}

static void write_coroutine(struct awkward_writer *writer, const AwkwardProject *project)
{
    put_slot(writer, project->header, "", TYPES);
    put_slot(writer, project->header, "struct", HEAD);
    put_slot(writer, project->header, "job@ {\nstruct thread thread;\nint input;", MEMBERS);
    put(writer, project->header, "};\nint step@(struct job@ *self);");
    put_slot(writer, project->steps, "", HELPERS);
    put_slot(writer, project->steps, "int step@(struct job@ *self)\n{\nint lap;", LOCALS);
    put_slot(writer, project->steps, "", PROLOGUE);
    put_slot(writer, project->steps, "BEGIN(&self->thread);", CHANGES);
    put_slot(writer, project->steps, "for (lap = 0; lap < 2 && next() % 9; lap++) {", STEPS);
    put_slot(writer, project->steps, "YIELD(&self->thread);\nemit(lap);", READS);
    put_slot(writer, project->steps, "", LAP_END);
    put(writer, project->steps, "}\nEND(&self->thread);\n}\n");
    put_slot(writer, project->runs, "", ELSEWHERE);
    put_slot(writer, project->runs, "static void run@(void)\n{", RUN);
    put(writer, project->runs, "}\n");
}

#define CHOOSE(writer, table) choose(writer, table, G_N_ELEMENTS(table))

AwkwardProject awkward_project(GRand *random, enum standard standard, int coroutine_count)
{
    AwkwardProject project = {g_string_new(library), g_string_new("#include \"jobs.h\"\n\n"),
                              g_string_new(world), g_array_new(FALSE, FALSE, sizeof(bool))};
    g_autoptr(GString) cases = g_string_new(NULL);
    for (int number = 0; number < coroutine_count; number++) {
        g_autoptr(GPtrArray) twists = g_ptr_array_new();
        struct awkward_writer writer = {random, standard, number, twists, true};
        for (int count = g_rand_int_range(random, 0, MOST_LOCALS); count >= 0; count--)
            CHOOSE(&writer, locals);
        CHOOSE(&writer, prologues);
        CHOOSE(&writer, wipes);
        CHOOSE(&writer, layouts);
        write_coroutine(&writer, &project);
        put(&writer, cases, "case @: run@(); break;");
        g_array_append_val(project.is_ordinary, writer.is_ordinary);
    }
    g_string_append_printf(project.runs,
                           "int main(int count, char **arguments)\n{\nint i;\nfor (i = 1; i < count; i++) {\n"
                           "printf(\"step%%s:\", arguments[i]);\nclock_value = 1;\n"
                           "switch (atoi(arguments[i])) {\n%s}\nputs(\"\");\n}\nreturn 0;\n}\n",
                           cases->str);
    return project;
}

void awkward_project_clear(AwkwardProject *project)
{
    g_string_free(project->header, TRUE);
    g_string_free(project->steps, TRUE);
    g_string_free(project->runs, TRUE);
    g_array_unref(project->is_ordinary);
}
