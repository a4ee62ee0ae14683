/* mceliece6688128pc */
#define MCE_CONFIRMATION 1
#include "mceliece6688128.h"
