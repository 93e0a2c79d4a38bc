// rules: local-across-await
// To ask whether a container is empty is to ask for its size.
#include "step.h"

#include <string>
#include <vector>

int sample();
void emit(int value);

int asks_two_ways(mark *m, std::vector<int> &queue, const std::string &name) {
    int first, letter;
    int stale; // expect: local-across-await
    OPEN(m);
    first = letter = stale = sample();
    PAUSE(m);
    if (!queue.empty())
        first = stale = queue[0];
    if (queue.size() > 0)
        emit(first);
    if (name.length() > 0)
        letter = name[0];
    if (!name.empty())
        emit(letter);
    queue.push_back(1);
    if (!queue.empty())
        emit(stale);
    CLOSE(m);
}
