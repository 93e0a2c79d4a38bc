// rules: all
// What the standard containers copy, replace and lend.
#include <string>
#include <vector>

void show(const std::string &text);
void emit(int value);

#define BEGIN switch (at) { case 0:
#define YIELD do { at = __LINE__; return false; case __LINE__:; } while (0)
#define END } return true

struct Job {
    int at;
    std::string name;
    const char *text;

    bool copies_the_text() {
        BEGIN;
        {
            char line[4] = "abc";
            name = line;
        }
        YIELD;
        show(name);
        END;
    }

    bool empties_its_scratch() {
        std::vector<int> scratch;
        BEGIN;
        scratch.push_back(1);
        YIELD;
        scratch.clear();
        scratch.push_back(2);
        emit(scratch[0]);
        END;
    }

    bool gathers_in_a_local() {
        std::string line; // expect: local-across-await
        BEGIN;
        line += "abc";
        YIELD;
        show(line);
        END;
    }

    bool keeps_the_text_of_a_local() {
        BEGIN;
        {
            std::string line = "abc";
            text = line.c_str(); // expect: borrow-across-await
        }
        YIELD;
        emit(*text);
        END;
    }
};
