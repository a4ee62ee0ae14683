/* mceliece6960119pc */
#define MCE_CONFIRMATION 1
#include "mceliece6960119.h"
