#include "core/run/disk.h"

#include <criterion/criterion.h>
#include <errno.h>
#include <string.h>
#include <unistd.h>

Test(disk, paths_are_joined_by_one_slash) {
    static const char *const cases[][3] = {
        {"a", "b", "a/b"}, {"a/", "b", "a/b"}, {"/", "b", "/b"}, {"", "/b", "/b"}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        Path path = path_in(cases[i][0], cases[i][1]);
        cr_expect_str_eq(path.text, cases[i][2]);
    }
}

// Any number of slashes names the root, so only the length can make such a path fail.
Test(disk, a_path_that_is_cut_names_no_file) {
    char slashes[2 * PATH_MAX] = "";
    memset(slashes, '/', PATH_MAX - 1);
    cr_expect(disk_has_folder(path_with_suffix(slashes, "").text));
    memset(slashes, '/', sizeof slashes - 1);
    cr_expect_eq(access(path_in(slashes, "name").text, F_OK), -1);
    cr_expect_eq(errno, ENAMETOOLONG);
}
