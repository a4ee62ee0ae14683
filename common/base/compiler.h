/* What the library asks of the compiler beyond C99. */
#ifndef CBM4_COMPILER_H
#define CBM4_COMPILER_H

#if defined(__GNUC__)
#define CBM4_NOINLINE __attribute__((noinline))
#define CBM4_LIKELY(condition) __builtin_expect(!!(condition), 1)
#define CBM4_INLINE static inline __attribute__((always_inline))
#else
#define CBM4_NOINLINE
#define CBM4_LIKELY(condition) (condition)
#define CBM4_INLINE static inline
#endif

/* `claim` is an identifier that says what must hold; the compiler's message shows it. */
#define CBM4_STATIC_ASSERT(condition, claim) typedef char cbm4_assert_##claim[(condition) ? 1 : -1]

/* Returns from the calling function if `call` gives a status other than CBM4_OK. */
#define CBM4_TRY(call)           \
    do {                         \
        int try_status = (call); \
        if (try_status != 0) {   \
            return try_status;   \
        }                        \
    } while (0)

#endif
