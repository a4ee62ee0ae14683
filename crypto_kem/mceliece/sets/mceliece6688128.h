/* mceliece6688128 */
#define KEM_CLAIMED_LEVEL 5
#define MCE_M 13
#define MCE_N 6688
#define MCE_T 128
#define MCE_FIELD_POLY 0x201B /* z^13 + z^4 + z^3 + z + 1 */
/* F(y) = y^128 + y^7 + y^2 + y + 1 */
#define MCE_EXTENSION_TERMS(X) X(7, 1) X(2, 1) X(1, 1) X(0, 1)
