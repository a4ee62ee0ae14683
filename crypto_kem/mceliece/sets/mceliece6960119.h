/* mceliece6960119 */
#define KEM_CLAIMED_LEVEL 5
#define MCE_M 13
#define MCE_N 6960
#define MCE_T 119
#define MCE_FIELD_POLY 0x201B /* z^13 + z^4 + z^3 + z + 1 */
/* F(y) = y^119 + y^8 + 1 */
#define MCE_EXTENSION_TERMS(X) X(8, 1) X(0, 1)
