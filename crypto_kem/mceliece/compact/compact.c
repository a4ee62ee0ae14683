#include "compact.h"

#include "bytes.h"
#include "ct.h"
#include "env.h"
#include "key_header.h"
#include "key_rows.h"
#include CBM4_PUBLIC_HEADER

#define FORMAT_VERSION 1

/* clang-format off */
static const uint8_t header[] = {
    'c', 'b', 'm', '4', 'm', 'c', 'c', 'k', HEADER_WORD(FORMAT_VERSION),
    HEADER_WORD(MCE_M), HEADER_WORD(MCE_N), HEADER_WORD(MCE_T),
    HEADER_WORD(0), HEADER_WORD(0)};
/* clang-format on */

CBM4_STATIC_ASSERT(sizeof header == MCE_COMPACT_HEADER_BYTES, the_compact_header_has_its_size);
CBM4_STATIC_ASSERT(sizeof header + KEM_SK_BYTES + MCE_BLOCKS * INVERSE_BLOCK_BYTES ==
                       MCE_COMPACT_KEY_BYTES,
                   a_compact_key_is_its_parts);

int compact_begin(const cbm4_sink *sink, const uint8_t *sk)
{
    CBM4_TRY(sink_write(sink, header, sizeof header));
    return sink_write(sink, sk, KEM_SK_BYTES);
}

const uint8_t *CBM4_NAME(compact_secret_key)(const uint8_t *compact)
{
    return header_check(compact, header, sizeof header) == CBM4_OK ? compact + sizeof header : NULL;
}

int compact_check_range(const uint8_t *sk, size_t first, size_t count, size_t limit)
{
    if (!sk) {
        return CBM4_ERROR_KEY;
    }
    return first > limit || count > limit - first ? CBM4_ERROR_LENGTH : CBM4_OK;
}

int compact_write_column(const cbm4_sink *sink, uint32_t column[MCE_BLOCKS + 1])
{
    column[MCE_BLOCKS] = 0;
    for (size_t i = 0; i < MCE_BLOCKS; i++) {
        uint32_t bits = (uint32_t)(((uint64_t)column[i + 1] << 32 | column[i]) >> MCE_PADDING);
        /* Public: this is the public key. */
        store32((uint8_t *)&column[i], ct_declassify(bits));
    }
    return sink_write(sink, (const uint8_t *)column, MCE_SYNDROME_BYTES);
}
