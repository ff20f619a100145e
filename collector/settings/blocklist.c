#include "collector/settings/blocklist.h"

#include "collector/text.h"

#include <fnmatch.h>
#include <string.h>
#include <strings.h>

#define SPACES " \t"

static const char default_list[] =
    /* Steam and its container */
    "steam,steamwebhelper,steamwebhelper.exe,steam.exe,steamerrorreporter*,steamsysinfo,gameoverlayui,gldriverquery*,"
    "vulkandriverquery*,d3ddriverquery*,fossilize_replay,steam-runtime-*,pressure-vessel-*,*-linux-gnu-check-*,"
    "iscriptevaluator.exe,xalia.exe,gamescope,gamescope-wl,mangoapp,Xwayland,"
    /* Wine's services and tools */
    "wineserver,wineboot.exe,winedevice.exe,winemenubuilder.exe,winecfg.exe,winedbg.exe,explorer.exe,services.exe,"
    "plugplay.exe,rpcss.exe,svchost.exe,conhost.exe,rundll32.exe,msiexec.exe,tabtip.exe,"
    /* Stores and launchers */
    "heroic,itch,zenity,kdialog,EpicGamesLauncher.exe,EpicWebHelper.exe,EOSOverlayRenderer*.exe,"
    "Battle.net.exe,EADesktop.exe,EALauncher.exe,EACefSubProcess.exe,Origin.exe,upc.exe,UbisoftConnect.exe,"
    "UbisoftGameLauncher.exe,UplayWebCore.exe,GalaxyClient*.exe,SocialClubHelper.exe,REDlauncher.exe,"
    "REDprelauncher.exe,LariLauncher.exe,Paradox Launcher*,Amazon Games UI.exe,QtWebEngineProcess*,"
    "CefSharp.BrowserSubprocess.exe,msedgewebview2.exe,UnityCrashHandler*.exe,CrashReportClient*,"
    /* Desktop toolkits that draw their widgets with the GPU. KDE loads libQt5Quick itself into every Qt program. */
    "libgtk-4.so.1,libqtquick2plugin.so,libqtquickcontrols2plugin.so";

static bool is_plain(const char *entry, size_t length)
{
    for (size_t i = 0; i < length; i++)
        if ((unsigned char)entry[i] < ' ' || entry[i] == '/' || entry[i] == '\\')
            return false;
    return length < FG_BLOCKLIST_ENTRY_SIZE;
}

bool fg_blocklist_parse(const char *text, char out[FG_BLOCKLIST_SIZE])
{
    char list[FG_BLOCKLIST_SIZE] = "";

    while (*(text += strspn(text, "," SPACES))) {
        const char *entry = text;
        const size_t used = strlen(list);
        text += strcspn(text, ",");
        size_t length = (size_t)(text - entry);
        while (strchr(SPACES, entry[length - 1]))
            length--;
        if (!is_plain(entry, length) ||
            !fg_format(list + used, sizeof list - used, "%s%.*s", used ? "," : "", (int)length, entry))
            return false;
    }
    return fg_format(out, FG_BLOCKLIST_SIZE, "%s", *list ? list : "none");
}

/* Copies the next entry and moves past it. False at the end. */
static bool next_entry(const char **list, char entry[FG_BLOCKLIST_ENTRY_SIZE])
{
    const size_t length = strcspn(*list, ",\n");

    fg_format(entry, FG_BLOCKLIST_ENTRY_SIZE, "%.*s", (int)length, *list);
    *list += length + ((*list)[length] == ',');
    return length > 0;
}

static bool names_library(const char *entry)
{
    return !strncmp(entry, "lib", strlen("lib")) && strstr(entry, ".so");
}

static bool matches(const char *entry, const struct fg_suspect *suspect)
{
    if (names_library(entry))
        return suspect->has_library(entry);
    return !strcasecmp(entry, suspect->program) || !fnmatch(entry, suspect->program, FNM_CASEFOLD);
}

static bool default_blocks(const struct fg_suspect *suspect, char cause[FG_BLOCKLIST_ENTRY_SIZE])
{
    for (const char *list = default_list; next_entry(&list, cause);)
        if (matches(cause, suspect))
            return true;
    return false;
}

bool fg_blocklist_blocks(const char *list, const struct fg_suspect *suspect, char library[FG_BLOCKLIST_ENTRY_SIZE])
{
    char entry[FG_BLOCKLIST_ENTRY_SIZE];
    bool only_exceptions = true;
    bool blocked = false;

    *library = 0;
    while (next_entry(&list, entry)) {
        if (*entry == '-' && matches(entry + 1, suspect)) {
            *library = 0;
            return false;
        }
        only_exceptions &= *entry == '-';
        if (blocked || *entry == '-' || !strcasecmp(entry, "none"))
            continue;
        fg_format(library, FG_BLOCKLIST_ENTRY_SIZE, "%s", entry);
        blocked = strcasecmp(entry, "default") ? matches(entry, suspect) : default_blocks(suspect, library);
    }
    if (only_exceptions)
        blocked = default_blocks(suspect, library);
    if (!blocked || !names_library(library))
        *library = 0;
    return blocked;
}
