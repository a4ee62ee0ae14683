/* The memory of key generation. Part of sizes.h. */
#ifndef CBM4_MCELIECE_KEYGEN_SIZES_H
#define CBM4_MCELIECE_KEYGEN_SIZES_H

/* The square matrix is cut into blocks of 32 by 32 bits, and padded in front to fill them. */
#define MCE_BLOCKS ((MCE_PK_ROWS + 31) / 32)
#define MCE_ORDER (32 * MCE_BLOCKS)
#define MCE_PADDING (MCE_ORDER - MCE_PK_ROWS)

#define MCE_STEP_BYTES (4 * (MCE_ORDER + 224))
#define MCE_SCRATCH_BYTES (MCE_BLOCKS * MCE_STEP_BYTES)
#define MCE_COMPACT_KEY_BYTES (32 + KEM_SK_BYTES + MCE_ORDER * MCE_ORDER / 8)

#define KEM_KEYPAIR_WORKSPACE_BYTES (11 * MCE_Q)
#define MCE_KEYGEN_WORKSPACE_BYTES KEM_KEYPAIR_WORKSPACE_BYTES
#define KEM_KEYPAIR_FRAME_BYTES 1536

#endif
