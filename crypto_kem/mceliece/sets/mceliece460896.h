/* mceliece460896 */
#define KEM_CLAIMED_LEVEL 3
#define MCE_M 13
#define MCE_N 4608
#define MCE_T 96
#define MCE_FIELD_POLY 0x201B /* z^13 + z^4 + z^3 + z + 1 */
/* F(y) = y^96 + y^10 + y^9 + y^6 + 1 */
#define MCE_EXTENSION_TERMS(X) X(10, 1) X(9, 1) X(6, 1) X(0, 1)
