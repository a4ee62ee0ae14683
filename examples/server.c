/* The other end, on a host with libcbm4: reads an hqc-1 public key from standard input, and writes
 * a ciphertext and then the shared secret to standard output. */
#include <cbm4_hqc_1_portable.h>
#include <stdio.h>

int main(void)
{
    uint8_t pk[CBM4_HQC_1_PORTABLE_PK_BYTES];
    uint8_t out[CBM4_HQC_1_PORTABLE_CT_BYTES + CBM4_HQC_1_PORTABLE_SS_BYTES];
    if (fread(pk, 1, sizeof pk, stdin) != sizeof pk || getchar() != EOF) {
        fprintf(stderr, "an hqc-1 public key has %zu bytes\n", sizeof pk);
        return 2;
    }
    if (cbm4_hqc_1_portable_crypto_kem_enc(out, out + CBM4_HQC_1_PORTABLE_CT_BYTES, pk) !=
        CBM4_OK) {
        fprintf(stderr, "the random source failed\n");
        return 1;
    }
    return fwrite(out, 1, sizeof out, stdout) != sizeof out || fflush(stdout) != 0;
}
