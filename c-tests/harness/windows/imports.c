// Windows binds each import to one named DLL. So the interposer gets its place by a change to the library's table.
#include <windows.h>

#include "interposer/forward.h"

void *driver_function(const char *name) { return GetProcAddress(GetModuleHandleA("OpenCL.dll"), name); }

// The tool shares the library's wrapper of OpenCL. MinGW's linker keeps the imports that only the tool calls.
static bool is_only_for_the_tool(const char *name) {
    return !strcmp(name, "clEnqueueMapBuffer") || !strcmp(name, "clEnqueueUnmapMemObject") ||
           !strcmp(name, "clFinish") || !strcmp(name, "clGetPlatformIDs");
}

static void forbidden(void) { FAIL("the library called a function of OpenCL that is only for the tool"); }

static void redirect(void **slot, const char *name) {
    DWORD protection;
    CHECK(VirtualProtect(slot, sizeof *slot, PAGE_READWRITE, &protection));
    *slot = is_only_for_the_tool(name) ? (void *)forbidden : (void *)GetProcAddress(GetModuleHandleA(NULL), name);
    CHECK_THAT(*slot, "the interposer lacks %s", name);
    CHECK(VirtualProtect(slot, sizeof *slot, protection, &protection));
}

__attribute__((constructor)) static void interpose(void) {
    char *base = (char *)GetModuleHandleA("clBLAS.dll");
    IMAGE_NT_HEADERS *headers = (void *)(base + ((IMAGE_DOS_HEADER *)base)->e_lfanew);
    IMAGE_IMPORT_DESCRIPTOR *from =
        (void *)(base + headers->OptionalHeader.DataDirectory[IMAGE_DIRECTORY_ENTRY_IMPORT].VirtualAddress);
    while (from->Name && stricmp(base + from->Name, "OpenCL.dll")) from++;
    CHECK(from->Name);

    void **slots = (void *)(base + from->FirstThunk);
    for (size_t *names = (void *)(base + from->OriginalFirstThunk); *names; names++)
        redirect(slots++, (char *)((IMAGE_IMPORT_BY_NAME *)(base + *names))->Name);
}
