/* What a sponge of sha3.h adds to a workspace. Integer arithmetic only. */
#ifndef CBM4_SPONGE_SIZES_H
#define CBM4_SPONGE_SIZES_H

#define CBM4_SPONGE_BYTES 208

#endif
