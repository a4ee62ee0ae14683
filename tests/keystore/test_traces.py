"""The key store's control flow and addresses do not depend on a key, and it leaves none behind."""

import random

from cbm4.emulator.core import Buffer, Core
from support import boards, keystores

KEY_BYTES = 700
LIFE = """
#include "compiler.h"
#include "keystore.h"
#include <string.h>
static int read(void *cells, size_t offset, uint8_t *out, size_t length)
{ memcpy(out, (uint8_t *)cells + offset, length); return 0; }
static int write(void *cells, size_t offset, const uint8_t *data, size_t length)
{ memcpy((uint8_t *)cells + offset, data, length); return 0; }
static int erase(void *cells, size_t block)
{ memset((uint8_t *)cells + 512 * block, 0xFF, 512); return 0; }
int life(uint8_t *cells, const uint8_t *key, size_t length)
{
    const cbm4_storage storage = {read, write, erase, cells, 512, 4};
    const size_t lengths[] = {length, 0, 0};
    cbm4_keystore store;
    cbm4_keystore_writer writer;
    cbm4_keystore_entry entry;
    CBM4_TRY(cbm4_keystore_open(&store, &storage, NULL));
    CBM4_TRY(cbm4_keystore_begin(&store, &writer, "kem", lengths));
    CBM4_TRY(cbm4_keystore_write(&writer, key, 21));
    CBM4_TRY(cbm4_keystore_write(&writer, key + 21, length - 21));
    CBM4_TRY(cbm4_keystore_commit(&writer));
    CBM4_TRY(cbm4_keystore_find(&store, "kem", &entry));
    return cbm4_keystore_erase(&store, &entry);
}
void program(void) {}
void randombytes(void) {}
"""


def test_equal_traces_and_no_key_in_dead_stack():
    core = Core(boards.link(keystores.sources() | {"life.c": LIFE}), trace=True)
    traces = set()
    for seed in range(4):
        draw = random.Random(seed)
        key, leftovers = draw.randbytes(KEY_BYTES), draw.randbytes(2048)
        run = core.call("life", Buffer(leftovers), key, KEY_BYTES)
        assert run.status == keystores.OK
        secrets = key + leftovers
        assert not any(secrets[at : at + 4] in run.dead_stack for at in range(0, len(secrets), 4))
        traces.add(run.trace)
    assert len(traces) == 1
