// Loads a system DLL when one of its functions is first called, so that a run without a window or
// sound never pays for theirs. This does the job of MSVC's /DELAYLOAD. The libraries of dlltool
// would too, but they write into the import table, which later binutils make read-only.
//
// A call to an imported function goes through the pointer __imp_NAME. Here that starts at a stub,
// which looks the function up, stores it there, and jumps to it.
#include <windows.h>

typedef struct Import {
    void (*address)(void);
    const char *library, *name;
} Import;

__attribute__((used)) static FARPROC look_up(Import *import) {
    HMODULE library = LoadLibraryExA(import->library, NULL, LOAD_LIBRARY_SEARCH_SYSTEM32);
    FARPROC function = library ? GetProcAddress(library, import->name) : NULL;
    if (!function) FatalAppExitA(0, "Orrery needs Windows 10 or later, with its desktop.");
    import->address = (void (*)(void))function;
    return function;
}

// The import is in rax. The four arguments in registers are kept; none of these functions takes a
// float. The frame is those, 32 bytes that the callee may use, and 8 to align the stack.
__asm__(".text\n"
        ".seh_proc first_call\n"
        "first_call:\n"
        "    sub $72, %rsp\n"
        "    .seh_stackalloc 72\n"
        "    .seh_endprologue\n"
        "    mov %rcx, 32(%rsp); mov %rdx, 40(%rsp); mov %r8, 48(%rsp); mov %r9, 56(%rsp)\n"
        "    mov %rax, %rcx\n"
        "    call look_up\n"
        "    mov 32(%rsp), %rcx; mov 40(%rsp), %rdx; mov 48(%rsp), %r8; mov 56(%rsp), %r9\n"
        "    add $72, %rsp\n"
        "    rex.W jmp *%rax\n"
        ".seh_endproc\n");

// clang-format off
#define DELAYED(library, name)                                                                     \
    void stub_##name(void);                                                                        \
    Import __imp_##name = {stub_##name, #library ".dll", #name};                                   \
    __asm__(".text\n"                                                                              \
            ".globl " #name "\n"                                                                   \
            #name ": jmp *__imp_" #name "(%rip)\n"                                                 \
            "stub_" #name ": lea __imp_" #name "(%rip), %rax; jmp first_call\n");
// clang-format on

// ListImports.cmake writes this.
#include "delayed_imports.h"
