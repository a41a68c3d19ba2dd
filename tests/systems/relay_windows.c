// Runs a command line with a Windows pipe as its input, and copies its own input into that. Wine
// hands a program the pipes of Linux as they are, and those behave otherwise.
#include <windows.h>

int main(int argc, char **argv) {
    HANDLE reading, writing;
    if (argc != 2 || !CreatePipe(&reading, &writing, NULL, 0)) return 2;
    SetHandleInformation(reading, HANDLE_FLAG_INHERIT, HANDLE_FLAG_INHERIT);

    STARTUPINFOA start = {.cb = sizeof start,
                          .dwFlags = STARTF_USESTDHANDLES,
                          .hStdInput = reading,
                          .hStdOutput = GetStdHandle(STD_OUTPUT_HANDLE),
                          .hStdError = GetStdHandle(STD_ERROR_HANDLE)};
    PROCESS_INFORMATION child;
    if (!CreateProcessA(NULL, argv[1], NULL, NULL, TRUE, 0, NULL, NULL, &start, &child)) return 2;
    CloseHandle(reading);

    char bytes[4096];
    DWORD count;
    while (ReadFile(GetStdHandle(STD_INPUT_HANDLE), bytes, sizeof bytes, &count, NULL) && count > 0)
        WriteFile(writing, bytes, count, &count, NULL);
    CloseHandle(writing);

    DWORD status;
    WaitForSingleObject(child.hProcess, INFINITE);
    GetExitCodeProcess(child.hProcess, &status);
    return (int)status;
}
