/* mceliece348864 */
#define KEM_CLAIMED_LEVEL 1
#define MCE_M 12
#define MCE_N 3488
#define MCE_T 64
#define MCE_FIELD_POLY 0x1009 /* z^12 + z^3 + 1 */
/* F(y) = y^64 + y^3 + y + z */
#define MCE_EXTENSION_TERMS(X) X(3, 1) X(1, 1) X(0, 2)
