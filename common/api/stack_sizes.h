/* The stack of the NIST calls on a Cortex-M4, at -Os and above. Integer arithmetic only. */
#ifndef CBM4_STACK_SIZES_H
#define CBM4_STACK_SIZES_H

#include "sponge_sizes.h"
#include "wipe_sizes.h"

/* How deep wipe_stack() goes when it is asked for `frames` bytes. */
#ifdef CBM4_ARCH_THUMB2
#define KEM_WIPED_BYTES(frames) (frames)
#define KEM_WIPED_BYTES_AT_O0(frames) WIPE_DEPTH_AT_O0(frames)
#elif CBM4_VECTORS
#define KEM_WIPED_BYTES(frames) WIPE_AVX2_BYTES
#define KEM_WIPED_BYTES_AT_O0(frames) WIPE_DEPTH_AT_O0(WIPE_AVX2_BYTES)
#else
#define KEM_WIPED_BYTES(frames) (4 * WIPE_PORTABLE_WORDS)
#define KEM_WIPED_BYTES_AT_O0(frames) (4 * WIPE_DEPTH_AT_O0(WIPE_PORTABLE_WORDS))
#endif

/* The frames of nist.c and kem.c. On x86-64 they are wider, and may be realigned. */
#define KEM_WRAPPER_BYTES CBM4_BY_WIDTH(96, 512)

#define KEM_STACK_BYTES(workspace, frames) \
    ((workspace) + KEM_WIPED_BYTES(frames) + KEM_WRAPPER_BYTES)
#define KEM_KEYPAIR_STACK_BYTES \
    KEM_STACK_BYTES(KEM_KEYPAIR_WORKSPACE_BYTES, KEM_KEYPAIR_FRAME_BYTES)
#define KEM_ENC_STACK_BYTES KEM_STACK_BYTES(KEM_ENC_WORKSPACE_BYTES, KEM_ENC_FRAME_BYTES)
#define KEM_DEC_STACK_BYTES KEM_STACK_BYTES(KEM_DEC_WORKSPACE_BYTES, KEM_DEC_FRAME_BYTES)
#define KEM_CHECK_STACK_BYTES KEM_STACK_BYTES(KEM_CHECK_WORKSPACE_BYTES, KEM_CHECK_FRAME_BYTES)

/* The public SHA-3 calls: a state, and the sponge's frames with the permutation's. */
#define KEM_SHA3_STATE_BYTES 216
#define KEM_SHA3_FRAME_BYTES 448
#define KEM_SHA3_STACK_BYTES KEM_STACK_BYTES(KEM_SHA3_STATE_BYTES, KEM_SHA3_FRAME_BYTES)

/* The self-test adds a sponge and a digest to its family's memory, and frames of its own to those
 * of the deepest call. */
#define KEM_SELFTEST_WORKSPACE_BYTES (CBM4_SPONGE_BYTES + 32 + KEM_SELFTEST_OWN_BYTES)
#define KEM_DEEPEST_FRAME_BYTES \
    CBM4_MAX(KEM_KEYPAIR_FRAME_BYTES, CBM4_MAX(KEM_ENC_FRAME_BYTES, KEM_DEC_FRAME_BYTES))
#define KEM_SELFTEST_STACK_BYTES \
    (KEM_STACK_BYTES(KEM_SELFTEST_WORKSPACE_BYTES, KEM_DEEPEST_FRAME_BYTES) + 256)

/* Without optimisation the wipe goes deeper, and the wrappers' frames are larger. */
#define KEM_O0_EXTRA_FOR(frames) (KEM_WIPED_BYTES_AT_O0(frames) - KEM_WIPED_BYTES(frames) + 256)
#define KEM_O0_EXTRA_STACK_BYTES \
    KEM_O0_EXTRA_FOR(CBM4_MAX(KEM_DEEPEST_FRAME_BYTES, KEM_CHECK_FRAME_BYTES))

#endif
