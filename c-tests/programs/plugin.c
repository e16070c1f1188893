// Calls back into the suite while the dynamic loader holds its lock.
void while_loading(void);

__attribute__((constructor)) static void load(void) { while_loading(); }
