/* The limits of containers, from made-up files. */
#include "base/cgroup.h"

#include <stdio.h>

#include "base/file.h"
#include "tests/support.h"

#define NONE SIZE_MAX
#define DISK "22 1 8:1 / / rw,relatime shared:1 - ext4 /dev/sda1 rw\n"
#define MOUNT(top, point, rest) "30 22 0:26 " top " " point " rw,nosuid shared:4 master:2 - " rest "\n"
#define V2 DISK MOUNT("/", "/cg", "cgroup2 cgroup2 rw,nsdelegate")
#define V1(top)                                               \
    DISK MOUNT(top, "/cg/set", "cgroup cgroup rw,cpuset")     \
        MOUNT(top, "/cg/cpu", "cgroup cgroup rw,cpu,cpuacct") \
            MOUNT(top, "/cg/memory", "cgroup cgroup rw,memory")
#define QUOTA(folder, quota)                    \
    {folder "/cpu.cfs_quota_us", quota "\n"}, { \
        folder "/cpu.cfs_period_us", "100000\n" \
    }

static const struct {
    const char *name;
    size_t cores;
    const char *groups, *mounts;
    struct {
        const char *path, *text;
    } files[4];
} containers[] = {
    {"docker --cpus 2", 2, "0::/\n", V2, {{"cg/cpu.max", "200000 100000\n"}}},
    {"a fraction", 3, "0::/\n", V2, {{"cg/cpu.max", "125000 50000\n"}}},
    {"less than a core", 1, "0::/\n", V2, {{"cg/cpu.max", "10000 100000\n"}}},
    {"no quota", NONE, "0::/\n", V2, {{"cg/cpu.max", "max 100000\n"}}},
    {"a pod that is tighter than its container",
     3,
     "0::/pod/box:1\n",
     V2,
     {{"cg/pod/box:1/cpu.max", "800000 100000\n"}, {"cg/pod/cpu.max", "300000 100000\n"}}},
    {"a container that is tighter than its pod",
     2,
     "0::/pod/box\n",
     V2,
     {{"cg/pod/box/cpu.max", "200000 100000\n"},
      {"cg/pod/cpu.max", "max 100000\n"},
      {"cg/cpu.max", "900000 100000\n"}}},
    {"a neighbour's limit, and a file above the mount",
     NONE,
     "0::/a\n",
     V2,
     {{"cg/b/cpu.max", "100000 100000\n"}, {"cpu.max", "100000 100000\n"}}},
    {"a batch job's set", 7, "0::/job/task\n", V2, {{"cg/job/cpuset.cpus.effective", "0-3,8,10-11\n"}}},
    {"version 1",
     4,
     "5:memory:/x\n4:cpu,cpuacct:/a/b\n3:cpuset:/\n",
     V1("/"),
     {QUOTA("cg/cpu/a/b", "-1"), QUOTA("cg/cpu/a", "400000")}},
    {"version 1, seeing only its subtree",
     2,
     "4:cpu,cpuacct:/docker/1f/inner\n",
     V1("/docker/1f"),
     {QUOTA("cg/cpu/inner", "150000"), QUOTA("cg/cpu", "600000")}},
    {"version 1, seeing another's subtree",
     NONE,
     "4:cpu,cpuacct:/docker/1f0\n",
     V1("/docker/1f"),
     {QUOTA("cg/cpu", "100000")}},
    {"version 1, a set",
     2,
     "4:cpu,cpuacct:/\n3:cpuset:/a\n",
     V1("/"),
     {QUOTA("cg/cpu", "800000"), {"cg/set/a/cpuset.effective_cpus", "2,5\n"}}},
    {"cpuset is not cpu", NONE, "3:cpuset:/a\n2:cpuacct:/a\n", V1("/"), {QUOTA("cg/cpu/a", "100000")}},
    {"both versions",
     5,
     "4:cpu,cpuacct:/\n0::/a\n",
     V1("/") MOUNT("/", "/cg/unified", "cgroup2 none rw"),
     {QUOTA("cg/cpu", "500000"), {"cg/unified/a/cpu.max", "600000 100000\n"}}},
    {"escapes",
     2,
     "0::/a\\x2db/c\n",
     MOUNT("/a\\134x2db", "/my\\040groups", "cgroup2 cgroup2 rw"),
     {{"my groups/c/cpu.max", "200000 100000\n"}}},
    {"nonsense",
     NONE,
     "\n:\n0::/",
     V2 " - cgroup\n - cgroup2",
     {{"cg/cpu.max", "5 0"}, {"cg/cpuset.cpus.effective", "9-"}}},
    {"no mounts", NONE, "0::/\n"},
    {"no /proc", NONE},
};

static void put_file(const char *root, const char *relative, const char *text) {
    char path[4096];
    if (!text) return;
    ck_assert_uint_lt((size_t)snprintf(path, sizeof path, "%s/%s", root, relative), sizeof path);
    char *slash = strrchr(path, '/');
    *slash = '\0';
    ASSERT_OK(pir_folder_create(path, ERR));
    *slash = '/';
    FILE *file = fopen(path, "w");
    ck_assert(file && fputs(text, file) >= 0 && fclose(file) == 0);
}

START_TEST(container_limits) {
    const char *root = scratch_path(containers[_i].name);
    put_file(root, "proc/self/cgroup", containers[_i].groups);
    put_file(root, "proc/self/mountinfo", containers[_i].mounts);
    for (size_t i = 0; i < PIR_COUNT(containers->files); i++)
        put_file(root, containers[_i].files[i].path, containers[_i].files[i].text);
    ck_assert_msg(pir_cgroup_cores(root) == containers[_i].cores, "%s: %zu cores", containers[_i].name,
                  pir_cgroup_cores(root));
}

START_TEST(container_memory) {
    const char *root = scratch_path("memory");
    put_file(root, "proc/self/cgroup", "5:memory:/old\n0::/pod/box\n");
    put_file(root, "proc/self/mountinfo", V1("/") MOUNT("/", "/cg/unified", "cgroup2 none rw"));
    put_file(root, "cg/unified/pod/box/memory.max", "max\n");
    put_file(root, "cg/unified/pod/memory.max", "3000000000\n");
    put_file(root, "cg/memory/old/memory.limit_in_bytes", "9223372036854771712\n");
    ck_assert_uint_eq(pir_cgroup_memory(root), 3000000000);
    put_file(root, "cg/memory/old/memory.limit_in_bytes", "1048576\n");
    ck_assert_uint_eq(pir_cgroup_memory(root), 1048576);
    ck_assert_uint_eq(pir_cgroup_cores(root), NONE);
}

void add_tests(TCase *tests) {
    tcase_add_loop_test(tests, container_limits, 0, PIR_COUNT(containers));
    tcase_add_test(tests, container_memory);
}
