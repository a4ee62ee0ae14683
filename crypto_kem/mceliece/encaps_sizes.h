/* The memory of encapsulation. Part of sizes.h. */
#ifndef CBM4_MCELIECE_ENCAPS_SIZES_H
#define CBM4_MCELIECE_ENCAPS_SIZES_H

#define KEM_ENC_WORKSPACE_BYTES 1000
#define KEM_ENC_FRAME_BYTES 400

#endif
