/* The tree that each SafeC construct gives. */
#include "support/safec_text.h"
#include "support/scratch.h"
#include "support/suite.h"

static const char surroundings[] =
    "region Pool { capacity: 64 }\n"
    "enum Mode : unsigned char { IDLE, BUSY = 4, DONE };\n"
    "union Shape { int side; double radius; };\n"
    "newtype Id = int;\n"
    "typedef struct { int x; } Point;\n"
    "trait Sized : Copy { int size() const; }\n"
    "struct Inner { int n; void tick(); static struct Inner zero(); }\n"
    "generic<T> struct Cell { T value; generic<U> U map(); void drop() if (needs_drop(T)); impl !Send; };\n"
    "struct Job {\n"
    "    int st; int bits : 3; struct Inner inner; &Inner link; ?&heap Inner maybe; fn int(int) hook;\n"
    "    union { int small; long large; };\n"
    "    struct AsyncMutex gate; struct Mutex<int> guard; char text[8]; unsafe impl Send + Sync;\n"
    "    void close() consume; int operator+(int other) const;\n"
    "};\n"
    "namespace util { int twice(int n); struct Inner make(); }\n"
    "void Job::run(&Context cx, int a, int b, int* p, union Shape shape) {\n";

struct example {
    const char *code, *expected;
};

static const struct example statements[] = {
    {"int x = 1, y[2];", "(declare x 1) (declare y _)"},
    {"Cell<int> c; ns::T t; Thing * q; Thing ** r = p;",
     "(declare c _) (declare t _) (declare q _) (declare r p)"},
    {"int in, move, drop, some, none;",
     "(declare in _) (declare move _) (declare drop _) (declare some _) (declare none _)"},
    {"align(8) atomic int x; vec<float, 4> v;", "(declare x _) (declare v _)"},
    {"a * b;", "(binary * a b)"},
    {"if (a) b = 1; else if const (b) ; else {}", "(if a (assign b 1) (if:const b (empty) (block)))"},
    {"if (a) int x;", "(if a (block:implicit (declare x _)) _)"},
    {"for (int i = 0; i < a; i++) continue;",
     "(block:implicit (declare i 0) (for (binary < i a) (continue) (assign:postfix + i 1)))"},
    {"for (;;) break;", "(for _ (break) _)"},
    {"outer: while (a) { do break outer; while (b); }", "(while outer a (block (do b (break outer))))"},
    {"outer: for (a = 0;;) continue outer;",
     "(block:implicit (assign a 0) (for outer _ (continue outer) _))"},
    {"again: a = 1; goto again;", "(label again) (assign a 1) (goto again)"},
    {"switch (a) { case -1: case 'a': break; case 2: int x; default: return; }",
     "(switch a (block (case =-1) (case =97) (break) (case =2) (block:implicit (declare x _)) (default) (return _)))"},
    {"match (a) { case 1, 2: b = 1; case 3..99, 100: {} case 'a'...'b': ; }",
     "(match a (block:implicit (case =1) (case =2) (assign b 1)) (block:implicit (block)) (block:implicit (case =97) (case =98) (empty)))"},
    {"match (a) { case IDLE: ; case BUSY, DONE: ; }",
     "(match:all a (block:implicit (case =0) (empty)) (block:implicit (case =4) (case =5) (empty)))"},
    {"match (p) { case some(v): a = v; case null: ; }",
     "(match:all p (block:implicit (declare v (other)) (assign a v)) (block:implicit (empty)))"},
    {"match (shape) { case .side(s): ; }", "(match shape (block:implicit (declare s (other)) (empty)))"},
    {"match (shape) { case .side: ; case .radius: ; }",
     "(match:all shape (block:implicit (empty)) (block:implicit (empty)))"},
    {"a = match (b) { case 1: 2, default: 3, };",
     "(assign a (match:all b (block:implicit (case =1) 2) (block:implicit (default) 3)))"},
    {"defer f(); errdefer { g(); } unsafe { h(); }",
     "(defer (call f)) (defer:error (block (call g))) (block (call h))"},
    {"char* m = (char*)malloc_defer(4);",
     "(declare m (cast (call malloc_defer 4))) (defer:implicit (empty))"},
    {"asm volatile (\"nop\" : \"=r\"(a) : \"r\"(b + 1)); static_assert(1, \"x\");",
     "(call asm (& a) (binary + b 1)) (empty)"},
    {"ASYNC_BEGIN(a, 2) AWAIT_INTO(1, a, b) ASYNC_YIELD(2) ASYNC_RETURN(b); ASYNC_END;",
     "(async ASYNC_BEGIN 2 =2 a) (async AWAIT_INTO 1 =1 b a) (async ASYNC_YIELD 2 =2 _ _) (async ASYNC_RETURN b) (async ASYNC_END)"},
    {"AWAIT((1), a); AWAIT(01, a); AWAIT(0 + 1, a); AWAIT(BUSY, a);",
     "(async AWAIT (1) a _) (async AWAIT 01 a _) (async AWAIT 0 + 1 a _) (async AWAIT BUSY a _)"},
    {"if (a) AWAIT(1, b); else a = 0;", "(if a (async AWAIT 1 =1 b _) (assign a 0))"},
    {"AWAIT(1, b); else a = 0;", "(async AWAIT 1 =1 b _) (assign a 0)"},
    {"AWAIT(1, self.link);", "(async AWAIT 1 =1 (* (member link (* self))) _)"},
    {"return <p id={a} class=\"x>\">It's {!b}<br/>};</p>;", "(return (other a b))"},
};

static const struct example expressions[] = {
    {"010 + 0x10 + 0b11 + 0o7 + '\\n' + true", "47"},
    {"1. + .5e-3f", "(binary + (literal) (literal))"},
    {"a +| b *% 2", "(binary +| a (binary *% b 2))"},
    {"a >> 1 >= b", "(binary >= (binary >> a 1) b)"},
    {"a >>= b -= 1", "(assign >>= a (assign - b 1))"},
    {"a ?&b : p", "(? a (& b) p)"},
    {"~a | !b && -a", "(binary && (binary | (unary ~ a) (unary ! b)) (unary - a))"},
    {"ASYNC_DONE", "-1"},
    {"Mode::DONE + Mode.BUSY", "9"},
    {"p[0..a][..][b..][1]", "(index (slice (slice (slice p 0 a) _ _) b _) 1)"},
    {"pair.0.1.x", "(member x (member 1 (member 0 pair)))"},
    {"self->st + self.link.n", "(binary + (member st (* self)) (member n (* (member link (* self)))))"},
    {"self.maybe!.n", "(member n (* (member maybe (* self))))"},
    {"a.default(b) + a.is_none()", "(binary + (other a b) (unary is_none a))"},
    {"self.inner.tick()", "(call:method Inner tick (& (member inner (* self))))"},
    {"self.link.tick()", "(call:method Inner tick (member link (* self)))"},
    {"util::make().tick()", "(call:method Inner tick (call make))"},
    {"pool.spawn(&a).join()", "(call:method join (call:method spawn (& pool) (& a)))"},
    {"Inner::tick(self.link)", "(call:method Inner tick (member link (* self)))"},
    {"std::Sleep::new(1)", "(call Sleep new 1)"},
    {"std::replace(&a, b)", "(call replace (& a) b)"},
    {"self.hook(util::twice)", "(call (member hook (* self)) (function twice))"},
    {"join(spawn(f, p))", "(call thread join (call spawn f p))"},
    {"try f(a)", "(try (call f a))"},
    {"Shape.side(a)", "(list a)"},
    {"(a, 2.0)", "(list a (literal))"},
    {"(Point){.x = a}.x", "(member x (temporary (list (field x a))))"},
    {"new<Pool> Inner[a + 1]", "(new Pool (binary + a 1))"},
    {"arena_free_to<Pool>(a)", "(call:arena Pool arena_free_to a)"},
    {"sizeof(a) + sizeof b + sizeof...(P)", "(binary + (binary + (literal) (literal)) (literal))"},
    {"_Generic(a, int: b, default: p)", "(other b p)"},
    {"(Id)-a + (a)-b", "(binary - (binary + (cast (unary - a)) a) b)"},
    {"(uint8_t)*p + (WORD)a + (LIMIT)*b", "(binary + (binary + (cast (* p)) (cast a)) (binary * LIMIT b))"},
    {"(?&int)&a == (&stack Inner)p", "(binary == (cast (& a)) (cast p))"},
    {"va_arg(list, unsigned int)", "(call va_arg list (literal))"},
    {"\"%\" PRId64 \"\\n\"", "(literal)"},
};

/* Each declares x. */
static const struct example types[] = {
    {"const &stack Inner x;", "*const Inner"},
    {"&static const int x;", "*const scalar"},
    {"&arena<Pool> Inner x;", "*<Pool>Inner"},
    {"&?&int x;", "**scalar"},
    {"&&int x;", "**scalar"},
    {"?[]const char x;", "[]const scalar"},
    {"?struct Inner x[2][3];", "[n][n]Inner"},
    {"int* y, x;", "*scalar"},
    {"fn int(int) x;", "*?"},
    {"int (*x[2])(int);", "[n]*?"},
    {"tuple(int, bool) x;", "tuple"},
    {"struct Duo<?int, struct Cell<struct Cell<long long>>> x;", "Duo"},
    {"&Cell<int> x;", "*Cell"},
    {"Point x;", "Point"},
    {"Id x;", "scalar"},
    {"typeof(self.inner) x;", "Inner"},
    {"auto x = cx;", "*Context"},
    {"auto x = self.large;", "scalar"},
    {"auto x = self.text[1..];", "[]scalar"},
    {"auto x = Inner::zero();", "Inner"},
    {"auto x = Interval::new(1);", "Interval"},
    {"auto x = self.gate.lock();", "MutexLock"},
    {"auto x = self.guard.lock();", "MutexGuard"},
    {"auto x = std::replace(&self.inner, util::make());", "Inner"},
    {"auto x = new<Pool> struct Inner;", "*<Pool>Inner"},
    {"auto x = self.maybe.default(self.link);", "*Inner"},
    {"struct Cell<int> c; auto x = c.value;", "?"},
};

static struct unit *read_body(const char *code, const char *ending)
{
    g_autofree char *text = g_strconcat(surroundings, code, ending, "\n}\n", NULL);
    struct unit *unit = read_safec(text, NULL);
    assert_no_problem(unit);
    return unit;
}

static const struct node *body_of(const struct unit *unit)
{
    return function_body(function_titled(unit, "Job::run"));
}

START_TEST(statement)
{
    g_autoptr(Unit) unit = read_body(statements[_i].code, "");
    ck_assert_str_eq(statements_text(unit, body_of(unit)), statements[_i].expected);
}
END_TEST

START_TEST(expression)
{
    g_autofree char *code = g_strconcat("(", expressions[_i].code, NULL);
    g_autoptr(Unit) unit = read_body(code, ");");
    ck_assert_str_eq(statements_text(unit, body_of(unit)), expressions[_i].expected);
}
END_TEST

START_TEST(type)
{
    g_autoptr(Unit) unit = read_body(types[_i].code, "");
    const struct node *body = body_of(unit);
    ck_assert_str_eq(type_text(unit, body->children[body->count - 1]->variable->type), types[_i].expected);
}
END_TEST

START_TEST(a_list_has_the_type_of_what_it_fills)
{
    g_autoptr(Unit) unit = read_body("*self = {.inner = {1}};", "");
    const struct node *outer = body_of(unit)->children[0]->children[1];
    ck_assert_str_eq(type_text(unit, outer->type), "Job");
    ck_assert_str_eq(type_text(unit, outer->children[0]->children[0]->type), "Inner");
}
END_TEST

START_TEST(each_declaration_is_its_own_variable)
{
    g_autoptr(Unit) unit = read_body("{ static int a; a; } a;", "");
    const struct node *inner = body_of(unit)->children[0];
    ck_assert_ptr_eq(inner->children[1]->variable, inner->children[0]->variable);
    ck_assert_int_eq(inner->children[1]->variable->storage, STORAGE_STATIC_LOCAL);
    ck_assert_int_eq(body_of(unit)->children[1]->variable->storage, STORAGE_PARAMETER);
}
END_TEST

START_TEST(fixes_find_the_text_of_variables_and_structs)
{
    g_autoptr(Unit) unit = read_body("const ?int first = 1, second[4];", "");
    const struct node *second = body_of(unit)->children[1];
    ck_assert_str_eq(text_at(unit, second->span), "const ?int first = 1, second[4];");
    ck_assert_str_eq(text_at(unit, second->variable->specifiers), "const ?int ");
    ck_assert_str_eq(text_at(unit, second->variable->declarator), "second[4]");
    const struct record *inner = unit_record(unit, "Inner");
    ck_assert(inner->is_editable);
    ck_assert_str_eq(text_at(unit, inner->braces), "{ int n; void tick(); static struct Inner zero(); }");
    ck_assert_str_eq(text_at(unit, record_field(inner, "n")->span), "n");
    ck_assert_str_eq(inner->method_names->pdata[1], "zero");
}
END_TEST

START_TEST(signatures)
{
    g_autoptr(Unit) unit =
        read_safec("struct A { static int count(); int inside() const { return 1; } };\n"
                   "int A::count() { return 0; }\n"
                   "struct B B::empty() { struct B b; return b; }\n"
                   "generic<T> T B::get(T fallback) { return self.v; }\n"
                   "noreturn void die(const char*, ...);\n"
                   "static pure section(\"x\") __attribute__((cold)) void f() { die(0); }\n",
                   NULL);
    assert_no_problem(unit);
    ck_assert(!function_titled(unit, "A::count")->is_method);
    ck_assert(!function_titled(unit, "B::empty")->is_method);
    ck_assert_str_eq(type_text(unit, function_titled(unit, "A::inside")->parameters[0]->type), "*const A");
    ck_assert_uint_eq(function_titled(unit, "B::get")->parameter_count, 2);
    const struct function *die = first_node(function_titled(unit, "f"), NODE_CALL)->function;
    ck_assert(die->never_returns && die->is_variadic && !die->body);
}
END_TEST

START_TEST(namesakes_in_two_namespaces_stay_apart)
{
    g_autoptr(Unit) unit =
        read_safec("namespace a { struct Job { int n; }; void Job::drop() {} void wait() {} }\n"
                   "namespace b { struct Job { int n; }; void Job::drop() {} void wait() {}\n"
                   "              void f(&Job j) { j.drop(); wait(); a::wait(); } }\n",
                   NULL);
    struct node *const *calls = function_body(function_titled(unit, "f"))->children;
    ck_assert_ptr_eq(calls[0]->function, unit->functions->pdata[2]);
    ck_assert_ptr_eq(calls[1]->function, unit->functions->pdata[3]);
    ck_assert_ptr_eq(calls[2]->function, unit->functions->pdata[1]);
}
END_TEST

START_TEST(only_functions_that_touch_no_future_are_plain)
{
    g_autoptr(Unit) unit = read_safec("int plain(int poll) { return poll; }\n"
                                      "void runs() { rt.block_on(&job); }\n"
                                      "void yields() { ASYNC_YIELD(1); }\n"
                                      "void Job::drop() {}\n",
                                      NULL);
    for (guint i = 0; i < unit->functions->len; i++)
        ck_assert_int_eq(((const struct function *)unit->functions->pdata[i])->is_plain, i == 0);
    ck_assert_uint_eq(unit->functions->len, 4);
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("safec syntax");
    TCase *cases = tcase_create("trees");
    tcase_add_unchecked_fixture(cases, scratch_enter, scratch_leave);
    tcase_add_loop_test(cases, statement, 0, G_N_ELEMENTS(statements));
    tcase_add_loop_test(cases, expression, 0, G_N_ELEMENTS(expressions));
    tcase_add_loop_test(cases, type, 0, G_N_ELEMENTS(types));
    tcase_add_test(cases, a_list_has_the_type_of_what_it_fills);
    tcase_add_test(cases, each_declaration_is_its_own_variable);
    tcase_add_test(cases, fixes_find_the_text_of_variables_and_structs);
    tcase_add_test(cases, signatures);
    tcase_add_test(cases, namesakes_in_two_namespaces_stay_apart);
    tcase_add_test(cases, only_functions_that_touch_no_future_are_plain);
    suite_add_tcase(suite, cases);
    return suite;
}
