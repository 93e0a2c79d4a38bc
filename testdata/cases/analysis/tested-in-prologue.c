// rules: local-across-await
// That the code before the dispatch tests a pointer does not make a local safe.
struct job { void *at; int *source; };

#define BEGIN(job) if ((job)->at) goto *(job)->at
#define YIELD(job) do { (job)->at = &&resume; return; resume:; } while (0)

void show(int value);

void reads_before_its_first_yield(struct job *job)
{
    int value = 0; // expect: local-across-await
    BEGIN(job);
    value = *job->source;
    YIELD(job);
    show(value);
}
