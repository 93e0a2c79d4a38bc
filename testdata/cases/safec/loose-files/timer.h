#include <std/async/async.h>

struct Timer { int st; struct Sleep first; struct Sleep second; struct Poll<int> poll(&Context cx); void drop(); };
