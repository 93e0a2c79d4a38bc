// rules: local-across-await
// The copy that a fork starts has the members of the original, but not its locals.
#include <asio/coroutine.hpp>
#include <asio/yield.hpp>

int accept_one();
void serve(int client), wait_for(void *handler);

struct ReadByChild : asio::coroutine {
    void operator()() {
        int client = 0; // expect: local-across-await
        reenter (this) {
            do {
                yield wait_for(this);
                client = accept_one();
                fork ReadByChild(*this)();
            } while (is_parent());
            serve(client);
        }
    }
};

struct ReadByBoth : asio::coroutine {
    void operator()() {
        int client = 0; // expect: local-across-await
        reenter (this) {
            client = accept_one();
            fork ReadByBoth(*this)();
            serve(client);
        }
    }
};

struct ReadByParent : asio::coroutine {
    void operator()() {
        int first = 0, second = 0, third = 0;
        reenter (this) {
            yield wait_for(this);
            first = second = third = accept_one();
            fork ReadByParent(*this)();
            if (is_parent())
                serve(first);
            {
                bool is_copy = this->is_child();
                if (!is_copy)
                    serve(second);
            }
            if (is_child())
                return;
            serve(third);
        }
    }
};

struct KeptInMember : asio::coroutine {
    int kept;
    void operator()() {
        int client = kept, fresh = 0;
        reenter (this) {
            yield wait_for(this);
            kept = client = fresh = accept_one();
            fork KeptInMember(*this)();
            fresh = accept_one();
            serve(client + fresh);
        }
    }
};
