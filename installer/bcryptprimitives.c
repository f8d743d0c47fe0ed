/* Windows 10 has this DLL, and libraries written in Rust need it. Wine 8 lacks it, so the check
 * puts this stand-in into its own Wine prefix. It is never shipped. */
#include <windows.h>
#include <ntsecapi.h>

__declspec(dllexport) BOOL WINAPI ProcessPrng(PBYTE data, SIZE_T size) {
    return RtlGenRandom(data, (ULONG)size);
}
