/* The inside of a cbm4_bare_block during a call: three ring elements and one spare word. The
 * target is little-endian, so the first one is the message, or c0, as it stands. */
#ifndef CBM4_BARE_LAYOUT_H
#define CBM4_BARE_LAYOUT_H

#include "cbm4_bare.h"
#include "cbm4_config.h"
#include "compiler.h"

#define BARE_AVAILABLE (MDPC_R == 4801)

#define BARE_C0(block) ((block)->words)
#define BARE_C1(block) ((block)->words + RING_WORDS)
#define BARE_SCRATCH(block) ((block)->words + 2 * RING_WORDS)

#if BARE_AVAILABLE
CBM4_STATIC_ASSERT(sizeof(cbm4_bare_block) == 4 * (3 * RING_WORDS + 1), the_block_has_this_layout);
CBM4_STATIC_ASSERT(RING_LAST_BITS == 1, the_last_word_holds_one_coefficient);
#endif

#endif
