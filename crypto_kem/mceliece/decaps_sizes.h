/* The memory of decapsulation. Part of sizes.h. */
#ifndef CBM4_MCELIECE_DECAPS_SIZES_H
#define CBM4_MCELIECE_DECAPS_SIZES_H

#define KEM_DEC_WORKSPACE_BYTES 16000
#define KEM_DEC_FRAME_BYTES 400

#endif
