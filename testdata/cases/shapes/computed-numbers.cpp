// rules: all
// A point's number is any constant expression.
int sample();
void emit(int value);

struct origin {
    int line;
    constexpr operator bool() const { return false; }
    constexpr int get() const { return line; }
};

class resume_ref {
public:
    resume_ref(int &value) : value_(value) {}
    operator int() const { return value_; }
    int &operator=(int next) { return value_ = next; }

private:
    int &value_;
};

#define reenter(at) \
    if (constexpr origin origin_{__LINE__}) {} \
    else switch (resume_ref ref_ = at) \
    case -1: if (ref_) { goto finish_; finish_: ref_ = -1; goto bail_; bail_: break; } \
    else case 0:
#define YIELD_AT(n) \
    for (ref_ = (n);;) \
        if (ref_ == 0) { case (n):; break; } \
        else switch (ref_ ? 0 : 1) \
            for (;;) case -1: if (ref_) goto finish_; \
            else for (;;) case 1: if (ref_) goto bail_; \
            else case 0:
#define yield YIELD_AT(__LINE__ + 1 - origin_.get())

void from_a_method(int &at) { // points: 2
    int value = 0; // expect: local-across-await
    reenter(at) {
        yield emit(0);
        value = sample();
        yield;
        emit(value);
    }
}

template <class Self> void from_a_method_in_a_template(Self &self) { // points: 1
    int value = 0; // expect: local-across-await
    reenter(self.at) {
        value = sample();
        yield self.start(value);
        self.complete(value);
    }
}

#define BEGIN(at) switch (at) { case 0:
#define END }
#define WAIT_AT(at, n, done) do { at = n; case n: if (!(done)) return; } while (0)

constexpr int scrambled(int line) { return line * 3; }
constexpr int first_point = 1000;
enum class step { start, sent };

#define WAIT_BY_FUNCTION(at, done) WAIT_AT(at, scrambled(__LINE__), done)
#define WAIT_BY_GLOBAL(at, done) WAIT_AT(at, first_point + __LINE__, done)
#define WAIT_BY_LOCAL(at, done) do { static constexpr int here_ = __COUNTER__ + 1; WAIT_AT(at, here_, done); } while (0)
#define WAIT_BY_ENUM(at, done) do { enum { here_ = __COUNTER__ + 1 }; WAIT_AT(at, here_, done); } while (0)

void from_other_constants(int &at) { // points: 6
    int value = 0; // expect: local-across-await
    BEGIN(at);
    WAIT_BY_FUNCTION(at, sample());
    WAIT_BY_GLOBAL(at, sample());
    WAIT_BY_ENUM(at, sample());
    WAIT_AT(at, first_point, sample());
    WAIT_AT(at, static_cast<int>(step::sent) + 100, sample());
    value = sample();
    WAIT_BY_LOCAL(at, sample());
    emit(value);
    END
}
