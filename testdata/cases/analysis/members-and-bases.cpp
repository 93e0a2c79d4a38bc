// rules: all
// The end of an object is also that of its members and bases.
#include "pt.h"

void delay(unsigned time), show(int value);

struct Page { int line = 0; ~Page() { delay(20); } };
struct Quick { ~Quick() { show(0); } };

struct WithMember { Page page; };
struct WithArray { Page pages[2]; };
struct WithBase : Page { ~WithBase() { show(1); } };
struct Nested { Quick quick; WithBase inner; ~Nested() = default; };
template <class Part> struct Box { Part part; };
template <class Part> struct Slow { Part part; ~Slow() { delay(20); } };

struct WithPointer { Page *page = nullptr; };
struct WithReference { Page &page; explicit WithReference(Page &other) : page(other) {} };
struct WithStatic { static Page page; Quick quick; };
struct WithUnion { union { Page page; int none; }; WithUnion() : none(0) {} ~WithUnion() {} };
struct Initialising { Page page; Initialising() : page() {} };

static Page lasting;
static WithMember *kept;
static Initialising *other;

PT_THREAD(ends_slow_parts(struct pt *pt))
{
    PT_BEGIN(pt);
    { WithMember object; } // expect: blocking-call
    { WithArray object; } // expect: blocking-call
    { WithBase object; } // expect: blocking-call
    { Nested object; } // expect: blocking-call
    { Box<Page> object; } // expect: blocking-call
    { Slow<int> object; } // expect: blocking-call
    { WithMember aggregate{}; } // expect: blocking-call
    delete kept; // expect: blocking-call
    PT_YIELD(pt);
    PT_END(pt);
}

PT_THREAD(ends_none(struct pt *pt))
{
    PT_BEGIN(pt);
    { WithPointer object; }
    { WithReference object(lasting); }
    { WithStatic object; }
    { WithUnion object; }
    { Box<Quick> object{}; }
    kept = new WithMember;
    other = new Initialising;
    PT_YIELD(pt);
    PT_END(pt);
}
