#include "monitor/processes/columns.h"

#include "collector/text.h"

#include <math.h>
#include <string.h>

#define MIB (1024.0 * 1024)

enum { NARROWEST_NAME = 8 };

const struct fg_column fg_columns[FG_COLUMN_COUNT] = {
    [FG_COLUMN_PID] = {"PID", 4, 0, .ink = FG_INK_DIM},
    [FG_COLUMN_USER] = {"User", 8, FG_DETAIL_OWNER, .ink = FG_INK_DIM, .is_text = true},
    [FG_COLUMN_NAME] = {"Name", NARROWEST_NAME, 0, .ink = FG_INK_PLAIN, .is_text = true},
    [FG_COLUMN_STATE] = {"S", 1, 0, .ink = FG_INK_FAINT},
    [FG_COLUMN_RECENT] = {"Recent", 8, 0, .ink = FG_INK_CPU, .is_load = true},
    [FG_COLUMN_CPU] = {"CPU%", 5, 0, .ink = FG_INK_CPU, .is_load = true},
    [FG_COLUMN_WAIT] = {"Wait%", 6, FG_DETAIL_WAIT, .ink = FG_INK_PLAIN, .is_load = true},
    [FG_COLUMN_MEMORY] = {"Memory", 7, FG_DETAIL_MEMORY, .ink = FG_INK_RAM, .is_load = true},
    [FG_COLUMN_READ] = {"Read/s", 7, FG_DETAIL_IO, .ink = FG_INK_DISK, .is_load = true},
    [FG_COLUMN_WRITE] = {"Write/s", 7, FG_DETAIL_IO, .ink = FG_INK_DISK, .is_load = true},
    [FG_COLUMN_GPU] = {"GPU%", 5, 0, .ink = FG_INK_GPU, .is_load = true},
    [FG_COLUMN_VRAM] = {"VRAM", 5, 0, .ink = FG_INK_GPU, .is_load = true},
    [FG_COLUMN_FPS] = {"FPS", 4, 0, .ink = FG_INK_FRAMES, .is_load = true},
    [FG_COLUMN_THREADS] = {"Thr", 4, 0, .ink = FG_INK_PLAIN, .is_load = true},
    [FG_COLUMN_NICE] = {"Nice", 4, 0, .ink = FG_INK_PLAIN},
    [FG_COLUMN_TIME] = {"Time", 6, 0, .ink = FG_INK_DIM, .is_load = true},
    [FG_COLUMN_AFFINITY] = {"CPUs", 7, FG_DETAIL_AFFINITY, .ink = FG_INK_WARN},
    [FG_COLUMN_COMMAND] = {"Command", 24, FG_DETAIL_COMMAND, .ink = FG_INK_DIM, .is_text = true},
};

static double recent_sum(uint64_t recent_pct)
{
    unsigned sum = 0;

    for (; recent_pct; recent_pct >>= 8)
        sum += recent_pct & 0xff;
    return sum;
}

static double gpu_number(enum fg_column_id id, const struct fg_process *process, const struct fg_view *view)
{
    struct fg_gpu_user user;

    if (!view || process->is_thread || process->is_kernel)
        return NAN;
    if (fg_gpu_user_find(&view->own, process->id, &user) == FG_GPU_USAGE_NONE)
        return 0;
    return id == FG_COLUMN_GPU ? user.load_pct : user.vram_mib * MIB;
}

static const struct fg_seen_game *game_of(const struct fg_process *process, const struct fg_view *view)
{
    const struct fg_seen_game *seen = view && !process->is_thread ? view->games : nullptr;

    while (seen && !(seen->alive && seen->pid == process->id))
        seen = seen->next;
    return seen;
}

double fg_column_number(enum fg_column_id id, const struct fg_process *process, const struct fg_view *view)
{
    switch (id) {
    case FG_COLUMN_PID:
        return process->id;
    case FG_COLUMN_USER:
        return process->owner == FG_NO_OWNER ? NAN : process->user ? 0 : 1.0 + process->owner;
    case FG_COLUMN_STATE:
        return process->state;
    case FG_COLUMN_RECENT:
        return recent_sum(process->recent_pct);
    case FG_COLUMN_CPU:
        return process->cpu_pct;
    case FG_COLUMN_WAIT:
        return process->wait_pct;
    case FG_COLUMN_MEMORY:
        return process->ram_bytes;
    case FG_COLUMN_READ:
        return process->read_bytes_per_s;
    case FG_COLUMN_WRITE:
        return process->write_bytes_per_s;
    case FG_COLUMN_GPU:
    case FG_COLUMN_VRAM:
        return gpu_number(id, process, view);
    case FG_COLUMN_FPS:
        return game_of(process, view) ? fg_number_of(&game_of(process, view)->snapshot.values[FG_FPS]) : NAN;
    case FG_COLUMN_THREADS:
        return process->thread_count ? (double)process->thread_count : NAN;
    case FG_COLUMN_NICE:
        return process->nice;
    case FG_COLUMN_TIME:
        return process->cpu_s;
    case FG_COLUMN_AFFINITY:
        return process->affinity_count ? (double)process->affinity_count : NAN;
    case FG_COLUMN_COMMAND:
        return process->command && *process->command ? 0 : NAN;
    default:
        return 0;
    }
}

const char *fg_column_words(enum fg_column_id id, const struct fg_process *process)
{
    if (id == FG_COLUMN_NAME)
        return process->name;
    if (id == FG_COLUMN_USER)
        return process->user ? process->user : "";
    if (id == FG_COLUMN_COMMAND)
        return process->command ? process->command : "";
    return nullptr;
}

/* Blank cells are those that mean nothing for such a row, as against those whose number is missing. */
static bool applies(enum fg_column_id id, const struct fg_process *process, const struct fg_view *view)
{
    const bool is_held = id == FG_COLUMN_MEMORY || id == FG_COLUMN_GPU || id == FG_COLUMN_VRAM;
    const bool is_of_whole =
        id == FG_COLUMN_USER || id == FG_COLUMN_READ || id == FG_COLUMN_WRITE || id == FG_COLUMN_THREADS;

    if (id == FG_COLUMN_FPS)
        return game_of(process, view);
    return !(process->is_thread && (is_held || is_of_whole)) && !(process->is_kernel && is_held);
}

static enum fg_ink ink_of_state(char state)
{
    if (state == 'R')
        return FG_INK_GOOD;
    if (state == 'D' || state == 'Z')
        return FG_INK_BAD;
    return state == 'T' || state == 't' ? FG_INK_WARN : FG_INK_FAINT;
}

static struct fg_column_cell affinity_cell(const struct fg_process *process, const struct fg_view *view)
{
    struct fg_column_cell cell = {{"all"}, FG_INK_FAINT};
    const struct fg_value *online = &view->own.values[FG_CPU_ONLINE_COUNT];

    if (fg_value_ok(online) && process->affinity_count == online->number)
        return cell;
    cell.ink = process->is_kernel || !fg_value_ok(online) ? FG_INK_DIM : fg_columns[FG_COLUMN_AFFINITY].ink;
    if (*process->affinity && (int)strlen(process->affinity) <= fg_columns[FG_COLUMN_AFFINITY].width)
        fg_format(cell.figure.text, sizeof cell.figure.text, "%s", process->affinity);
    else
        fg_format(cell.figure.text, sizeof cell.figure.text, "(%u)", process->affinity_count);
    return cell;
}

/* What is at rest fades, so that the eye finds what is not. */
struct fg_column_cell fg_column_cell(enum fg_column_id id, const struct fg_process *process, const struct fg_view *view)
{
    constexpr int LONG_WAIT_PCT = 10;
    const double number = fg_column_number(id, process, view);
    const enum fg_ink ink = number != 0 ? fg_columns[id].ink : FG_INK_FAINT;
    struct fg_column_cell cell = {{""}, fg_columns[id].ink};

    if (!applies(id, process, view))
        return cell;
    if (isnan(number))
        return (struct fg_column_cell){fg_number_text(number, 0), FG_INK_FAINT};
    switch (id) {
    case FG_COLUMN_USER:
        if (process->user)
            strncat(cell.figure.text, process->user, sizeof cell.figure.text - 1);
        else
            cell.figure = fg_number_text(process->owner, 0);
        return cell;
    case FG_COLUMN_STATE:
        return (struct fg_column_cell){{{process->state}}, ink_of_state(process->state)};
    case FG_COLUMN_CPU:
    case FG_COLUMN_WAIT:
    case FG_COLUMN_GPU:
        cell.ink = id == FG_COLUMN_WAIT && number >= LONG_WAIT_PCT ? FG_INK_WARN : ink;
        return (struct fg_column_cell){fg_number_text(number, number < 999.95),
                                       number < 0.05 ? FG_INK_FAINT : cell.ink};
    case FG_COLUMN_MEMORY:
    case FG_COLUMN_READ:
    case FG_COLUMN_WRITE:
    case FG_COLUMN_VRAM:
        return (struct fg_column_cell){fg_size_text(number), ink};
    case FG_COLUMN_TIME:
        return (struct fg_column_cell){fg_duration_text(number), number < 1 ? FG_INK_FAINT : ink};
    case FG_COLUMN_AFFINITY:
        return affinity_cell(process, view);
    case FG_COLUMN_THREADS:
    case FG_COLUMN_FPS:
        cell.figure = fg_number_text(number < 9999.5 ? number : number / 1000, 0);
        strncat(cell.figure.text, number < 9999.5 ? "" : "k", sizeof cell.figure.text - 1 - strlen(cell.figure.text));
        cell.ink = id == FG_COLUMN_THREADS && number == 1 ? FG_INK_FAINT : cell.ink;
        return cell;
    default:
        return (struct fg_column_cell){fg_number_text(number, 0), ink};
    }
}

bool fg_column_has_use(enum fg_column_id id, const struct fg_view *view)
{
    if (id == FG_COLUMN_GPU || id == FG_COLUMN_VRAM)
        return view->own.gpu_count;
    return id != FG_COLUMN_FPS || view->games;
}

void fg_columns_fit(const struct fg_column_needs *needs, const struct fg_view *view, int widths[FG_COLUMN_COUNT])
{
    enum { WHOLE_NAME = FG_COLUMN_COUNT };
    const int by_worth[] = {(int)needs->sort,  FG_COLUMN_CPU,    FG_COLUMN_PID,   FG_COLUMN_MEMORY,  WHOLE_NAME,
                            FG_COLUMN_FPS,     FG_COLUMN_STATE,  FG_COLUMN_GPU,   FG_COLUMN_USER,    FG_COLUMN_WAIT,
                            FG_COLUMN_VRAM,    FG_COLUMN_READ,   FG_COLUMN_WRITE, FG_COLUMN_THREADS, FG_COLUMN_AFFINITY,
                            FG_COLUMN_COMMAND, FG_COLUMN_RECENT, FG_COLUMN_TIME,  FG_COLUMN_NICE};
    const int id_width = (int)strlen(fg_number_text(needs->highest_id, 0).text);
    int left = FG_MAX(needs->width - NARROWEST_NAME, 0);

    memset(widths, 0, FG_COLUMN_COUNT * sizeof *widths);
    widths[FG_COLUMN_NAME] = needs->width - left;
    for (size_t i = 0; i < FG_COUNT(by_worth); i++) {
        if (by_worth[i] == WHOLE_NAME) {
            const int more = FG_CLAMP(needs->name_width - widths[FG_COLUMN_NAME], 0, left);
            widths[FG_COLUMN_NAME] += more;
            left -= more;
            continue;
        }
        const enum fg_column_id id = (enum fg_column_id)by_worth[i];
        const int width = FG_MAX(fg_columns[id].width, id == FG_COLUMN_PID ? id_width : 0);
        const bool is_wanted = id == needs->sort || (fg_column_has_use(id, view) && !(needs->left_out >> id & 1));
        if (!widths[id] && is_wanted && width < left) {
            widths[id] = width;
            left -= width + 1;
        }
    }
    widths[widths[FG_COLUMN_COMMAND] ? FG_COLUMN_COMMAND : FG_COLUMN_NAME] += left;
}
