/* Everything that follows from a set's header, which chooses:
 *   HQC_N                       the length of a vector
 *   HQC_W, HQC_WR               the weights of the key's vectors and of a ciphertext's
 *   HQC_K, HQC_DELTA            the bytes of a message, and the errors that the outer code corrects
 *   HQC_N2                      the bits of a block of the inner code
 *   HQC_Y_SKIPS, HQC_KEY_SKIPS  the budgets of key_sampler.h
 *   HQC_V5                      1 for the bytes of the HQC team's release 5.0.0, else 0
 * Assembly sources and the host tools read this file too, so it holds integer arithmetic only. */
#ifndef CBM4_HQC_SIZES_H
#define CBM4_HQC_SIZES_H

#define RING_R HQC_N
#include "factor_sizes.h"
#include "round_trip_sizes.h"

#define HQC_PARITY_BYTES (2 * HQC_DELTA)
#define HQC_PARITY_VECTORS ((HQC_PARITY_BYTES + 31) / 32)
#define HQC_N1 (HQC_PARITY_BYTES + HQC_K)
#define HQC_COPIES (HQC_N2 / 128)
#define HQC_CODE_WORDS (HQC_N1 * HQC_N2 / 32)
#define HQC_CODE_BYTES (4 * HQC_CODE_WORDS)
#define HQC_SEED_BYTES 32
#define HQC_HASH_BYTES 32
#define HQC_SALT_BYTES 16

/* What a read of `bytes` takes from the XOF. Version 5 drops the rest of its last eight. */
#if HQC_V5
#define HQC_XOF_BYTES(bytes) (((bytes) + 7) / 8 * 8)
#else
#define HQC_XOF_BYTES(bytes) (bytes)
#endif

/* A public key is the seed of h, then s. */
#define HQC_PK_S HQC_SEED_BYTES
#define KEM_PK_BYTES (HQC_PK_S + RING_BYTES)

/* A secret key is the public key, the seed of y and x, sigma, and the seed of everything. */
#define HQC_SK_SEED_DK KEM_PK_BYTES
#define HQC_SK_SIGMA (HQC_SK_SEED_DK + HQC_SEED_BYTES)
#define HQC_SK_SEED_KEM (HQC_SK_SIGMA + HQC_K)
#define KEM_SK_BYTES (HQC_SK_SEED_KEM + HQC_SEED_BYTES)

/* A ciphertext is u, v and the salt. */
#define HQC_CT_V RING_BYTES
#define HQC_CT_SALT (HQC_CT_V + HQC_CODE_BYTES)
#define KEM_CT_BYTES (HQC_CT_SALT + HQC_SALT_BYTES)

#define KEM_SS_BYTES HQC_HASH_BYTES
#define KEM_KEYPAIR_COIN_BYTES HQC_SEED_BYTES
#define KEM_ENC_COIN_BYTES (HQC_K + HQC_SALT_BYTES)

#include "prepared_sizes.h"
#include "sponge_sizes.h"

/* All three operations share the layout of workspace.h. */
#define HQC_LIST_WORDS CBM4_MAX(HQC_WR, 2 * HQC_W)
#define HQC_WORKSPACE_WORDS (RING_WORDS + FACTOR_AREA_WORDS + FACTOR_WORDS(HQC_WR) + HQC_LIST_WORDS)
#define HQC_WORKSPACE_BYTES                                                                        \
    ((CBM4_SPONGE_BYTES + 4 * HQC_WORKSPACE_WORDS + 3 * HQC_HASH_BYTES + HQC_N1 + HQC_SALT_BYTES + \
      7) /                                                                                         \
     8 * 8)

#define KEM_KEYPAIR_WORKSPACE_BYTES HQC_WORKSPACE_BYTES
#define KEM_ENC_WORKSPACE_BYTES HQC_WORKSPACE_BYTES
#define KEM_DEC_WORKSPACE_BYTES HQC_WORKSPACE_BYTES

#define KEM_KEYPAIR_FRAME_BYTES CBM4_BY_MEMORY(768, 896)
#define KEM_ENC_FRAME_BYTES CBM4_BY_MEMORY(768, 896)
#define KEM_DEC_FRAME_BYTES CBM4_BY_MEMORY(768, 896)

/* The check generates the pair again. */
#define KEM_CHECK_WORKSPACE_BYTES (KEM_KEYPAIR_WORKSPACE_BYTES + KEM_PK_BYTES + KEM_SK_BYTES)
#define KEM_CHECK_FRAME_BYTES (KEM_KEYPAIR_FRAME_BYTES + 96)

#endif
