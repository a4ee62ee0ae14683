/* The largest sizes that a family may have whose keys stay in RAM. */
#define KEM_PK_BYTES (17 * 1024)
#define KEM_SK_BYTES (17 * 1024)
#define KEM_CT_BYTES (15 * 1024)
#define KEM_SS_BYTES 64
#define TOY_WORKSPACE_BYTES (80 * 1024)
