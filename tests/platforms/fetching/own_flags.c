/* Salvo's flags and internal names must not reach a game. */
#if defined(WANTS_FAST_MATH) && (!defined(__FAST_MATH__) || defined(SALVO_HAVE_AVX2))
#error "Salvo changed the game's flags"
#endif

int world_hash;
