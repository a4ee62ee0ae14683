/* The power projection of goppa_portable.c, by logarithms. A product in GF(q)[y] / F(y) is t
 * multiples of one factor, and its transpose t inner products with that factor. */
#include "goppa.h"

#include "ct.h"
#include "env.h"
#include "log_recurrence.h"
#include "ordering.h"

#define BABY_STEPS 16
#define LENGTH LOG_ROUNDED(MCE_T + 1)

typedef struct {
    log_tables tables;
    gf sequence[2 * MCE_T];
    union {
        struct {
            gf_log baby_steps[BABY_STEPS][LENGTH] LOG_ALIGNED;
            gf_log factor[2][LENGTH];      /* u and y u, so that either lies on whole words */
            gf vector[2 * LENGTH];         /* an element or a linear form, before reduction */
            gf_log logarithms[2 * LENGTH]; /* of the form */
        } powers;
        log_recurrence_scratch recurrence;
    } as;
} projection;

CBM4_STATIC_ASSERT(sizeof(projection) <= sizeof(goppa_scratch), the_goppa_scratch_fits);

CBM4_INLINE gf times(gf a, gf constant)
{
    return constant == 1 ? a : gf_mul(a, constant);
}

/* Takes the vector as the factor of all later products, and sets it to 1. */
static CBM4_NOINLINE void take_factor(projection *p)
{
    gf *vector = p->as.powers.vector;
    log_of_each(&p->tables, p->as.powers.factor[0], vector, LENGTH);
    p->as.powers.factor[1][0] = LOG_OF_ZERO;
    memcpy(p->as.powers.factor[1] + 1, p->as.powers.factor[0], (LENGTH - 1) * sizeof(gf_log));
    memset(vector, 0, sizeof p->as.powers.vector);
    vector[0] = 1;
}

/* Keeps the vector as baby step i, and multiplies it by the factor. */
static CBM4_NOINLINE void baby_step(projection *p, size_t i)
{
    gf *vector = p->as.powers.vector;
    gf_log *step = p->as.powers.baby_steps[i];
    log_of_each(&p->tables, step, vector, LENGTH);
    memset(vector, 0, sizeof p->as.powers.vector);
    for (size_t j = 0; j < MCE_T; j++) {
        log_add_multiple(&p->tables, vector + j / 2 * 2, p->as.powers.factor[j % 2], LENGTH,
                         step[j]);
    }
    for (size_t j = MCE_T - 1; j-- > 0;) {
        const gf top = vector[MCE_T + j];
        vector[MCE_T + j] = 0;
#define REDUCE(power, coefficient) vector[j + (power)] ^= times(top, coefficient);
        MCE_EXTENSION_TERMS(REDUCE)
    }
}

/* The vector holds a linear form L at 1, y, ..., y^(t-1). Continues it to y^(2t-2), for the
 * logarithms, and replaces it by v -> L(u v). */
static CBM4_NOINLINE void giant_step(projection *p)
{
    gf *vector = p->as.powers.vector;
    for (size_t j = 0; j < MCE_T - 1; j++) {
        vector[MCE_T + j] = 0;
#define EXTEND(power, coefficient) vector[MCE_T + j] ^= times(vector[j + (power)], coefficient);
        MCE_EXTENSION_TERMS(EXTEND)
    }
    log_of_each(&p->tables, p->as.powers.logarithms, vector, 2 * (size_t)LENGTH);
    for (size_t j = 0; j < MCE_T; j++) {
        vector[j] = log_inner_product(&p->tables, p->as.powers.factor[j % 2],
                                      p->as.powers.logarithms + j / 2 * 2, LENGTH);
    }
}

int goppa_polynomial(uint8_t coefficients[2 * MCE_T], goppa_scratch *scratch, const cbm4_env *env)
{
    projection *p = (void *)scratch;
    gf *vector = p->as.powers.vector;
    CBM4_TRY(env_progress(env));
    log_tables_init(&p->tables);
    memset(vector, 0, LENGTH * sizeof(gf));
    gf_load_polynomial(vector, coefficients);
    take_factor(p);
    for (size_t i = 0; i < BABY_STEPS; i++) {
        baby_step(p, i);
    }
    CBM4_TRY(env_progress(env));
    take_factor(p); /* as a linear form, 1 is the constant coefficient */
    for (size_t i = 0; i < 2 * (size_t)MCE_T; i++) {
        if (i % BABY_STEPS == 0) {
            giant_step(p);
        }
        p->sequence[i] = log_inner_product(&p->tables, p->as.powers.baby_steps[i % BABY_STEPS],
                                           p->as.powers.logarithms, LENGTH);
    }
    /* Public: the attempt is discarded. */
    if (!ct_declassify(log_recurrence(&p->tables, p->sequence, p->sequence, &p->as.recurrence))) {
        return ATTEMPT_FAILED;
    }
    for (size_t i = 0; i < MCE_T; i++) {
        store16(coefficients + 2 * i, p->sequence[i]);
    }
    return CBM4_OK;
}
