// Another libclBLAS.so.2, which computes nothing. The signatures do not matter to the linker.
int clblasSetup(void) { return 0; }
void clblasTeardown(void) {}
int clblasSgemm(void) { return -1024; }
