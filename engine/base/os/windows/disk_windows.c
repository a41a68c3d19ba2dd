// The disk on Windows.
//
// Every path reaches the system in its literal form, \\?\C:\folder\file. That has no limit of 260
// letters, and "nul" and "con.lua" are names like any other in it, as they are on Linux. A path to
// a device, or to one of a file's streams ("file:stream"), names nothing.
#include "base/hash.h"
#include "base/os/disk_system.h"

#include <errno.h>
#include <fcntl.h>
#include <io.h>
#include <stdlib.h>
#include <string.h>
#include <wchar.h>
#include <windows.h>

enum { PATH_LIMIT = 4096, SHARE_ALL = FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE };
// A virus scanner or an indexer may hold a fresh file for a moment.
enum { REPLACE_TRIES = 8 };

#define LITERAL L"\\\\?\\"
#define LITERAL_SHARE LITERAL L"UNC"

// Empty for a path that can name nothing, which every call of the system then refuses.
typedef struct WidePath {
    wchar_t text[PATH_LIMIT + 16];
} WidePath;

static bool starts_with(const wchar_t *text, const wchar_t *start) {
    return wcsncmp(text, start, wcslen(start)) == 0;
}

static WidePath widen(const char *path) {
    WidePath given = {0}, full = {0}, literal = {0};
    if (MultiByteToWideChar(CP_UTF8, MB_ERR_INVALID_CHARS, path, -1, given.text, PATH_LIMIT) < 2)
        return literal;

    // Only a path's last name is taken for a device, so another is put after it for a moment. A
    // drive alone keeps the backslash before that name.
    wcscat(given.text, L"\\x");
    DWORD length = GetFullPathNameW(given.text, PATH_LIMIT, full.text, NULL);
    if (length < 4 || length >= PATH_LIMIT) return literal;
    bool is_drive = length == wcslen(L"C:\\x");
    full.text[length - (is_drive ? 1 : 2)] = L'\0';

    // A search for a file takes <, > and " for wildcards too.
    bool is_device = starts_with(full.text, L"\\\\.") || starts_with(full.text, L"\\\\?");
    if (is_device || wcspbrk(full.text + 2, L":*?<>\"")) return literal;

    bool is_share = starts_with(full.text, L"\\\\");
    wcscpy(literal.text, is_share ? LITERAL_SHARE : LITERAL);
    wcscat(literal.text, full.text + (is_share ? 1 : 0));
    return literal;
}

// The caller frees it.
static char *narrow(const wchar_t *path) {
    // "\\?\UNC\server" loses all but the last letter of its start, which becomes a second slash.
    bool is_share = starts_with(path, LITERAL_SHARE L"\\");
    if (starts_with(path, LITERAL)) path += is_share ? wcslen(LITERAL_SHARE) - 1 : wcslen(LITERAL);

    int size = WideCharToMultiByte(CP_UTF8, 0, path, -1, NULL, 0, NULL, NULL);
    char *text = memory_zeroed((size_t)size + 1);
    WideCharToMultiByte(CP_UTF8, 0, path, -1, text, size, NULL, NULL);
    if (is_share) text[0] = '/';
    for (char *letter = text; *letter; letter++)
        if (*letter == '\\') *letter = '/';
    return text;
}

// Passes on a call's result, and turns its failure into errno.
static bool check(BOOL succeeded) {
    if (succeeded) return true;

    switch (GetLastError()) {
    case ERROR_FILE_NOT_FOUND:
    case ERROR_PATH_NOT_FOUND:
    case ERROR_INVALID_NAME:
    case ERROR_BAD_PATHNAME:
    case ERROR_INVALID_DRIVE:
    case ERROR_BAD_NET_NAME:
    case ERROR_BAD_NETPATH: errno = ENOENT; break;
    case ERROR_FILE_EXISTS:
    case ERROR_ALREADY_EXISTS: errno = EEXIST; break;
    case ERROR_ACCESS_DENIED:
    case ERROR_WRITE_PROTECT: errno = EACCES; break;
    case ERROR_SHARING_VIOLATION:
    case ERROR_LOCK_VIOLATION: errno = EBUSY; break;
    case ERROR_DISK_FULL:
    case ERROR_HANDLE_DISK_FULL: errno = ENOSPC; break;
    case ERROR_DIR_NOT_EMPTY: errno = ENOTEMPTY; break;
    case ERROR_DIRECTORY: errno = ENOTDIR; break;
    case ERROR_MORE_DATA: // Wine resolves no path of much over 260 letters
    case ERROR_FILENAME_EXCED_RANGE: errno = ENAMETOOLONG; break;
    default: errno = EIO;
    }
    return false;
}

// A file or a folder, which others may go on writing, renaming and removing. NULL on failure.
static HANDLE open_shared(const char *path, DWORD access, DWORD creation) {
    WidePath wide = widen(path);
    DWORD flags = creation == OPEN_EXISTING ? FILE_FLAG_BACKUP_SEMANTICS : FILE_ATTRIBUTE_NORMAL;
    HANDLE file = CreateFileW(wide.text, access, SHARE_ALL, NULL, creation, flags, NULL);
    return check(file != INVALID_HANDLE_VALUE) ? file : NULL;
}

static bool follow_link(const char *path, WIN32_FILE_ATTRIBUTE_DATA *facts) {
    HANDLE file = open_shared(path, FILE_READ_ATTRIBUTES, OPEN_EXISTING);
    if (!file) return false;
    BY_HANDLE_FILE_INFORMATION info = {0};
    GetFileInformationByHandle(file, &info);
    CloseHandle(file);

    *facts = (WIN32_FILE_ATTRIBUTE_DATA){.dwFileAttributes = info.dwFileAttributes,
                                         .ftCreationTime = info.ftCreationTime,
                                         .ftLastWriteTime = info.ftLastWriteTime,
                                         .nFileSizeHigh = info.nFileSizeHigh,
                                         .nFileSizeLow = info.nFileSizeLow};
    return true;
}

// The watcher asks this all the time, and an editor cannot rename over a file that is open. So only
// a link is opened, or what cannot be asked about by name, such as the top of a share.
DiskStatus disk_status(const char *path) {
    WidePath wide = widen(path);
    WIN32_FILE_ATTRIBUTE_DATA facts;
    bool is_known = GetFileAttributesExW(wide.text, GetFileExInfoStandard, &facts) &&
                    !(facts.dwFileAttributes & FILE_ATTRIBUTE_REPARSE_POINT);
    if (!is_known && !follow_link(path, &facts)) return (DiskStatus){0};

    facts.ftLastAccessTime = (FILETIME){0};
    return (DiskStatus){
        .kind = facts.dwFileAttributes & FILE_ATTRIBUTE_DIRECTORY ? DISK_FOLDER : DISK_FILE,
        .size = (uint64_t)facts.nFileSizeHigh << 32 | facts.nFileSizeLow,
        .stamp = hash_of(&facts, sizeof facts),
    };
}

// OneDrive's files are reparse points too, but do not stand for another name.
static DiskKind kind_of_entry(const WIN32_FIND_DATAW *entry) {
    bool is_reparse_point = entry->dwFileAttributes & FILE_ATTRIBUTE_REPARSE_POINT;
    if (is_reparse_point && IsReparseTagNameSurrogate(entry->dwReserved0)) return DISK_LINK;
    return entry->dwFileAttributes & FILE_ATTRIBUTE_DIRECTORY ? DISK_FOLDER : DISK_FILE;
}

DiskKind disk_kind(const char *path) {
    WidePath wide = widen(path);
    WIN32_FIND_DATAW entry;
    HANDLE search = FindFirstFileW(wide.text, &entry);
    // A drive is in no folder to be found in.
    if (search == INVALID_HANDLE_VALUE) return disk_status(path).kind;

    FindClose(search);
    return kind_of_entry(&entry);
}

// The right to write a folder's data is the right to add files to it.
bool disk_is_writable(const char *path) {
    HANDLE file = open_shared(path, FILE_WRITE_DATA, OPEN_EXISTING);
    return file && CloseHandle(file);
}

static bool get_final_path(HANDLE file, DWORD volume_form, wchar_t *path) {
    DWORD length = GetFinalPathNameByHandleW(file, path, PATH_LIMIT, volume_form);
    return check(length > 0 && length < PATH_LIMIT);
}

char *disk_resolve(const char *path) {
    HANDLE file = open_shared(path, FILE_READ_ATTRIBUTES, OPEN_EXISTING);
    if (!file) return NULL;
    WidePath final;
    bool is_found = get_final_path(file, VOLUME_NAME_DOS, final.text);

    // Windows cannot name the drive of some RAM disks and virtual drives. It is the one asked for.
    if (!is_found) {
        final = widen(path);
        wchar_t *colon = wcschr(final.text, L':');
        is_found = colon && get_final_path(file, VOLUME_NAME_NONE, colon + 1);
    }

    CloseHandle(file);
    return is_found ? narrow(final.text) : NULL;
}

const char *disk_executable(void) {
    static char *path;
    if (!path) {
        WidePath wide = {0};
        GetModuleFileNameW(NULL, wide.text, PATH_LIMIT);
        path = narrow(wide.text);
    }
    return path;
}

static int descriptor_of(HANDLE file, int mode) {
    return file ? _open_osfhandle((intptr_t)file, mode | _O_BINARY | _O_NOINHERIT) : -1;
}

int system_open_to_read(const char *path) {
    if (disk_status(path).kind == DISK_FOLDER) {
        errno = EISDIR;
        return -1;
    }
    return descriptor_of(open_shared(path, GENERIC_READ, OPEN_EXISTING), _O_RDONLY);
}

int system_create(const char *path, bool is_new) {
    DWORD creation = is_new ? CREATE_NEW : CREATE_ALWAYS;
    return descriptor_of(open_shared(path, GENERIC_WRITE, creation), _O_WRONLY);
}

// Permissions come from the folder.
int system_create_replacement(const char *path, const char *target) {
    (void)target;
    return system_create(path, false);
}

bool system_sync(int file) {
    return _commit(file) == 0;
}

bool disk_make_executable(const char *path) {
    (void)path;
    return true;
}

bool disk_remove_file(const char *path) {
    WidePath wide = widen(path);
    return check(DeleteFileW(wide.text));
}

// MoveFileEx cannot replace a file that anyone has open, however it is shared. This can, on NTFS.
static bool replace_open_file(const char *from, const wchar_t *target) {
    // FileRenameInfoEx, which MinGW 10 hides, its flags, and a FILE_RENAME_INFO with room.
    enum { RENAME_INFO_EX = 22, REPLACE_IF_EXISTS = 1, POSIX_SEMANTICS = 2 };
    struct {
        DWORD flags;
        HANDLE root;
        DWORD name_size;
        WidePath name;
    } request = {.flags = REPLACE_IF_EXISTS | POSIX_SEMANTICS,
                 .name_size = (DWORD)(wcslen(target) * sizeof *target)};
    wcscpy(request.name.text, target);

    HANDLE file = open_shared(from, DELETE, OPEN_EXISTING);
    if (!file) return false;
    bool done = SetFileInformationByHandle(file, (FILE_INFO_BY_HANDLE_CLASS)RENAME_INFO_EX,
                                           &request, sizeof request);
    CloseHandle(file);
    return done;
}

bool disk_replace(const char *from, const char *to) {
    WidePath source = widen(from), target = widen(to);
    for (int tries = 1;; tries++) {
        if (check(MoveFileExW(source.text, target.text, MOVEFILE_REPLACE_EXISTING))) return true;
        if (errno == EACCES && replace_open_file(from, target.text)) return true;
        if ((errno != EACCES && errno != EBUSY) || tries == REPLACE_TRIES) return false;
        Sleep(1U << tries);
    }
}

bool system_list(const char *folder, DiskListing *listing) {
    DiskKind kind = disk_status(folder).kind;
    if (kind == DISK_FILE) errno = ENOTDIR;
    if (kind != DISK_FOLDER) return false;

    WidePath wide = widen(folder);
    wcscat(wide.text, wide.text[wcslen(wide.text) - 1] == L'\\' ? L"*" : L"\\*");
    WIN32_FIND_DATAW entry;
    HANDLE search = FindFirstFileW(wide.text, &entry);
    // An empty drive has not even "." in it.
    if (search == INVALID_HANDLE_VALUE) return check(GetLastError() == ERROR_FILE_NOT_FOUND);

    do {
        if (wcscmp(entry.cFileName, L".") == 0 || wcscmp(entry.cFileName, L"..") == 0) continue;
        *ARRAY_PUSH(*listing) =
            (DiskEntry){.name = narrow(entry.cFileName), .kind = kind_of_entry(&entry)};
    } while (FindNextFileW(search, &entry));
    FindClose(search);
    return true;
}

bool system_make_folder(const char *path) {
    // Neither a server, as in "//server", nor a drive can be made.
    bool is_server = strncmp(path, "//", 2) == 0 && !strchr(path + 2, '/');
    if (is_server || disk_status(path).kind == DISK_FOLDER) return true;

    WidePath wide = widen(path);
    return check(CreateDirectoryW(wide.text, NULL));
}

bool disk_remove_folder(const char *path) {
    WidePath wide = widen(path);
    return check(RemoveDirectoryW(wide.text));
}

bool system_has_ended(long process) {
    HANDLE handle = OpenProcess(SYNCHRONIZE, FALSE, (DWORD)process);
    if (!handle) return GetLastError() == ERROR_INVALID_PARAMETER;

    bool has_ended = WaitForSingleObject(handle, 0) == WAIT_OBJECT_0;
    CloseHandle(handle);
    return has_ended;
}
