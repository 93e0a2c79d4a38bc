// rules: all
// The switch declares an object that refers to the state. A yield prefixes a statement that runs before leaving.
int sample();
void emit(int value);

class resumable {
    friend class resume_ref;
    int value_ = 0;
};

class resume_ref {
public:
    resume_ref(resumable &r) : value_(r.value_) {}
    resume_ref(resumable *r) : value_(r->value_) {}
    ~resume_ref() { if (!modified_) value_ = -1; }
    operator int() const { return value_; }
    int &operator=(int v) { modified_ = true; return value_ = v; }

private:
    int &value_;
    bool modified_ = false;
};

#define reenter(r) \
    switch (resume_ref ref_ = r) \
    case -1: if (ref_) { goto finish_; finish_: ref_ = -1; goto bail_; bail_: break; } \
    else case 0:
#define YIELD_AT(n) \
    for (ref_ = (n);;) \
        if (ref_ == 0) { case (n):; break; } \
        else switch (ref_ ? 0 : 1) \
            for (;;) case -1: if (ref_) goto finish_; \
            else for (;;) case 1: if (ref_) goto bail_; \
            else case 0:
#define FORK_AT(n) for (ref_ = -(n);; ref_ = (n)) if (ref_ == (n)) { case -(n):; break; } else
#define yield YIELD_AT(__LINE__)
#define fork FORK_AT(__LINE__)

template <class Handler> void start_read(int size, Handler &&handler);

struct session : resumable {
    int total = 0;

    void operator()(int error = 0, int count = 0) { // points: 2
        reenter(this) {
            while (!error) {
                yield start_read(8, static_cast<session &&>(*this));
                total += count;
                yield {
                    int size = sample();
                    start_read(size, *this);
                }
            }
            if (total == 0)
                return;
        }
    }

    void loses() { // points: 1
        int size = 0; // expect: local-across-await
        reenter(this) {
            size = sample();
            yield start_read(size, *this);
            emit(size);
        }
    }

    void used_only_in_the_yielded_statement() { // points: 1
        int size = 0;
        reenter(this) {
            for (;;) {
                size = sample();
                yield start_read(size, *this);
            }
        }
    }

    int yields_a_value() { // points: 1
        int size = 0; // expect: local-across-await
        reenter(this) {
            size = sample();
            yield return 1;
            emit(size);
        }
        return 0;
    }

    void ends_early() { // points: 1
        int size = 0;
        reenter(this) {
            size = sample();
            if (size < 0)
                yield break;
            emit(size);
        }
    }

    void forks() { // points: 1
        reenter(this) {
            yield start_read(1, *this);
            fork session(*this)();
            emit(total);
        }
    }
};

template <class Stream> struct operation : resumable {
    Stream &stream;

    void operator()(int error, int count) { // points: 2
        int wanted = 0; // expect: local-across-await
        reenter(*this) {
            wanted = stream.size();
            yield stream.read(wanted, static_cast<operation &&>(*this));
            if (error || count < wanted)
                yield stream.close(*this);
        }
    }
};
