#ifndef DRIVER_H
#define DRIVER_H

#include "cbm4.h"

struct request {
    uint32_t call, arguments[4];
    char name[36];
};

/* With the entry that `find` or `next` last gave. */
struct reply {
    int32_t status;
    uint32_t announced, state, first_block, blocks, offset[3], length[3];
    char set[32];
};

void serve(const cbm4_storage *storage, const struct request *request, struct reply *reply);

#endif
