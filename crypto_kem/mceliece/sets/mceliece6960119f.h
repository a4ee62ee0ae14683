/* mceliece6960119f */
#define MCE_SEMI_SYSTEMATIC 1
#include "mceliece6960119.h"
