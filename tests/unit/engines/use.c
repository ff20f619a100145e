/* A GPU's use by engine and by process. */
#include "collector/derive.h"
#include "collector/gpu/engines.h"
#include "collector/text.h"
#include "tests/unit/engines/tree.h"

#define NS(engine) "drm-engine-" engine ":\t%lld000000 ns\n"
#define assert_share(share, expected) assert_float_equal((isnan(share) ? MISSING : (share)), (expected), 1e-3)

static void add_card(const char *driver)
{
    char uevent[96];

    fg_format(uevent, sizeof uevent, PCI("%s", "1002:0000"), driver);
    scratch_write(DEVICE "/uevent", uevent);
    scratch_write(DEVICE "/drm/renderD128/dev", "226:128\n");
    scratch_write("/proc/2/comm", "kthreadd\n");
}

static void assert_engine(unsigned index, const char *name, double seen, double game)
{
    const struct fg_engine_use *engine = &snapshot.gpus->use.engines[index];

    assert_true(index < snapshot.gpus->use.engine_count);
    assert_string_equal(engine->name, name);
    assert_share(engine->seen_pct, seen);
    assert_share(engine->game_pct, game);
}

static void assert_user(pid_t pid, enum fg_gpu_usage usage, double load, double vram)
{
    struct fg_gpu_user user;

    assert_int_equal(fg_gpu_user_find(&snapshot, pid, &user), usage);
    assert_share(user.load_pct, load);
    assert_share(user.vram_mib, vram);
}

static void each_drivers_engines_have_their_class(void **state)
{
    static const char *const names[FG_ENGINE_CLASSES + 1][10] = {
        {"gfx", "render", "rcs", "gpu", "fragment", "vertex-tiler", "panthor", "bin"},
        {"compute", "ccs", "csd"},
        {"dma", "copy", "bcs", "tfu"},
        {"dec", "enc", "enc_1", "jpeg", "vpe", "video", "video-enhance", "vcs", "vecs"},
        {"cpu", "cache_clean", "vide", "future"}};

    for (int kind = 0; kind <= FG_ENGINE_CLASSES; kind++)
        for (const char *const *name = names[kind]; *name; name++)
            assert_int_equal(fg_engine_class_of(*name), kind);
}

static void a_class_is_its_busiest_engine_and_a_gap_loses_only_its_own(void **state)
{
    add_card("i915");
    for (long long second = 0; second < 3; second++) {
        write_client(GAME, 3, 128, 1, NS("render") NS("copy") NS("video") NS("video-enhance"), 600 * second,
                     second == 2 ? 99000 : 50 * second, 0LL, 100 * second);
        write_client(OTHER, 3, 128, 2, NS("render") NS("video") "drm-engine-capacity-video:\t2\n", 150 * second,
                     800 * second);
        sample();
        assert_value(GPU_GRAPHICS_PCT, second ? 75 : MISSING);
        assert_value(GAME_GPU_GRAPHICS_PCT, second ? 60 : MISSING);
        assert_value(GPU_VIDEO_PCT, second ? 40 : MISSING);
        assert_value(GAME_GPU_VIDEO_PCT, second ? 10 : MISSING);
        assert_value(GPU_COPY_PCT, second == 1 ? 5 : MISSING);
        assert_value(GAME_GPU_COPY_PCT, second == 1 ? 5 : MISSING);
        assert_value(GPU_COMPUTE_PCT, MISSING);
    }
    assert_string_equal(snapshot.values[FG_GPU_COMPUTE_PCT].reason, "the driver's fdinfo shows no compute engine");
    assert_int_equal(snapshot.gpus->use.engine_count, 4);
    assert_engine(0, "copy", MISSING, MISSING);
    assert_engine(1, "render", 75, 60);
    assert_engine(2, "video", 40, 0);
    assert_engine(3, "video-enhance", 10, 10);
}

static void play_on_amdgpu(void)
{
    restart();
    for (long long second = 0; second < 2; second++) {
        write_client(GAME, 3, 128, 1, NS("gfx"), 900 * second);
        write_client(OTHER, 3, 128, 2, NS("enc") NS("\x1b[m") NS("a b"), 300 * second, second, second);
        sample();
    }
}

static void amdgpus_unused_engines_are_idle_and_its_other_clients_are_read_on_request(void **state)
{
    add_card("amdgpu");
    play_on_amdgpu();
    assert_value(GAME_GPU_GRAPHICS_PCT, 90);
    assert_value(GAME_GPU_COMPUTE_PCT, 0);
    assert_value(GPU_GRAPHICS_PCT, MISSING);
    assert_value(GPU_VIDEO_PCT, MISSING);
    assert_engine(0, "gfx", MISSING, 90);
    wish.gpu_counters = true;
    play_on_amdgpu();
    assert_value(GPU_VIDEO_PCT, 30);
    assert_value(GPU_COPY_PCT, 0);
    assert_value(GAME_GPU_VIDEO_PCT, 0);
    assert_int_equal(snapshot.gpus->use.engine_count, 2);
    assert_engine(0, "enc", 30, 0);
    scope.pid = 0;
    play_on_amdgpu();
    assert_value(GAME_GPU_GRAPHICS_PCT, MISSING);
    assert_engine(1, "gfx", 90, MISSING);
}

static void watch_the_system(void)
{
    scope.pid = 0;
    wish.may_disturb = true;
    snapshot.sources = FG_ALL_SOURCES;
}

static void each_client_counts_for_one_process(void **state)
{
    add_card("amdgpu");
    watch_the_system();
    scratch_write("/proc/70/fd/0", "");
    scratch_write("/proc/80/fd", "no folder");
    scratch_write("/proc/81/fd", "no folder");
    for (long long second = 0; second < 2; second++) {
        for (int pid = GAME; pid <= GAME + 1; pid++) /* inherited */
            write_client(pid, 3, 128, 1, NS("gfx") "drm-memory-vram:\t100 MiB\n", 300 * second);
        write_client(GAME, 4, 128, 2, NS("gfx") NS("dma") "drm-memory-vram:\t20 MiB\n", 200 * second, 400 * second);
        for (int pid = 1; pid <= OTHER; pid += OTHER - 1) /* init keeps a copy of the compositor's */
            write_client(pid, 5, 0, 3, NS("gfx"), 70 * second);
        write_client(90, 3, 128, 4, "drm-memory-vram:\t2 MiB\n");
        write_client(91, 3, 128, 5, " ");
        scratch_write("/proc/91/fdinfo/3", "pos:\t0\n");
        sample();
        assert_user(GAME, FG_GPU_USAGE_SOME, second ? 50 : MISSING, 120);
        assert_user(OTHER, FG_GPU_USAGE_SOME, second ? 7 : MISSING, MISSING);
    }
    assert_user(90, FG_GPU_USAGE_SOME, 0, 2);
    assert_user(91, FG_GPU_USAGE_SOME, MISSING, MISSING);
    for (pid_t pid = 1; pid < 90; pid++)
        if (pid != GAME && pid != OTHER)
            assert_user(pid, pid / 2 == 40 ? FG_GPU_USAGE_UNKNOWN : FG_GPU_USAGE_NONE, MISSING, MISSING);
    wish.may_disturb = false;
    sample();
    assert_user(GAME, FG_GPU_USAGE_UNKNOWN, MISSING, MISSING);
    assert_int_equal(snapshot.gpus->users.state.status, FG_UNSUPPORTED);
}

static void nobody_uses_a_suspended_gpu_and_none_is_woken_to_tell(void **state)
{
    static const char *const drivers[] = {"xe", "nvidia"};

    watch_the_system();
    scratch_write(DEVICE "/power/runtime_status", "suspended\n");
    write_client(GAME, 3, 128, 1, "drm-total-vram0:\t8 MiB\n");
    for (size_t i = 0; i < FG_COUNT(drivers); i++) {
        add_card(drivers[i]);
        sample();
        assert_user(GAME, FG_GPU_USAGE_NONE, MISSING, MISSING);
        assert_int_equal(sensor_opens, 0);
    }
    scratch_write(DEVICE "/power/runtime_status", "active\n"); /* and a tree has no NVML */
    sample();
    assert_user(GAME, FG_GPU_USAGE_UNKNOWN, MISSING, MISSING);
}

static void late_clients_are_not_known(void **state)
{
    add_card("i915");
    watch_the_system();
    write_client(GAME, 3, 128, 1, "drm-total-local0:\t8 MiB\n");
    sample();
    assert_user(GAME, FG_GPU_USAGE_SOME, MISSING, 8);
    fg_snapshot_miss(&snapshot, FG_SOURCE_GPU_CLIENTS, FG_STALE, FG_REASON_SLOW);
    fg_derive(&snapshot, &scope, &wish);
    assert_user(GAME, FG_GPU_USAGE_UNKNOWN, MISSING, MISSING);
    assert_string_equal(snapshot.values[FG_GPU_COPY_PCT].reason, FG_REASON_SLOW);
}

static void a_process_has_its_highest_load_and_all_of_its_memory(void **state)
{
    static const struct fg_gpu_user parts[] = {{GAME, NAN, 5}, {GAME, 30, NAN}, {GAME, 20, 7}};

    watch_the_system();
    for (snapshot.gpu_count = 0; snapshot.gpu_count < FG_COUNT(parts); snapshot.gpu_count++) {
        struct fg_gpu_users *users = &snapshot.gpus[snapshot.gpu_count].users;
        fg_gpu_users_reset(users, nullptr);
        *fg_gpu_users_add(users, GAME) = parts[snapshot.gpu_count];
    }
    assert_user(GAME, FG_GPU_USAGE_SOME, 30, 12);
    assert_user(OTHER, FG_GPU_USAGE_NONE, MISSING, MISSING);
}

/* Lists that overflow may lose what is known, but never say of a user or an unseen process that it uses none. */
static void full_lists_stay_truthful(void **state)
{
    enum { PIDS = 2000 };
    static struct fg_gpu_users users;
    enum fg_gpu_usage truth[PIDS] = {FG_GPU_USAGE_NONE};
    struct fg_gpu_user user;

    watch_the_system();
    snapshot.gpu_count = 1;
    for (int round = 0; round < 40; round++) {
        const uint32_t rarity = 3 + random_below(30);
        fg_gpu_users_reset(&users, nullptr);
        for (pid_t pid = 1; pid < PIDS; pid++) {
            truth[pid] = random_below(rarity) ? FG_GPU_USAGE_NONE : FG_GPU_USAGE_UNKNOWN;
            if (truth[pid] == FG_GPU_USAGE_UNKNOWN) {
                fg_gpu_users_add_unseen(&users, pid, truth[pid - 1] == FG_GPU_USAGE_UNKNOWN);
            } else if (round % 2 && !random_below(rarity)) {
                truth[pid] = FG_GPU_USAGE_SOME;
                fg_gpu_users_add(&users, pid);
            }
        }
        fg_gpu_users_copy(&snapshot.gpus->users, &users);
        const bool is_full = users.count == FG_GPU_USER_LIMIT || users.unseen_count == FG_GPU_UNSEEN_LIMIT;
        for (pid_t pid = 1; pid < PIDS; pid++) {
            const enum fg_gpu_usage usage = fg_gpu_user_find(&snapshot, pid, &user);
            assert_true(usage == truth[pid] || (is_full && usage == FG_GPU_USAGE_UNKNOWN));
        }
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_drivers_engines_have_their_class),
        tree_test(a_class_is_its_busiest_engine_and_a_gap_loses_only_its_own),
        tree_test(amdgpus_unused_engines_are_idle_and_its_other_clients_are_read_on_request),
        tree_test(each_client_counts_for_one_process),
        tree_test(nobody_uses_a_suspended_gpu_and_none_is_woken_to_tell),
        tree_test(late_clients_are_not_known),
        tree_test(a_process_has_its_highest_load_and_all_of_its_memory),
        tree_test(full_lists_stay_truthful),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
