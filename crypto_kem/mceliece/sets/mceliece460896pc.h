/* mceliece460896pc */
#define MCE_CONFIRMATION 1
#include "mceliece460896.h"
