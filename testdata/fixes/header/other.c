/* It includes nothing first, so the header must bring the types of its new fields. */
#include "job.h"

struct job only;
