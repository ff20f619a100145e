#include "overlay/hud/mailbox.h"
#include "tests/unit/support.h"

#include <pthread.h>

enum { PICTURES = 50000 };

static struct fg_mailbox mailbox;

static void *post_pictures(void *unused)
{
    for (uint32_t serial = 1; serial <= PICTURES; serial++) {
        struct fg_picture *picture = fg_mailbox_reclaim(&mailbox);
        picture = picture ? picture : malloc(sizeof *picture);
        picture->serial = serial;
        picture->panel.x = (int)serial;
        fg_mailbox_post(&mailbox, picture);
    }
    return unused;
}

static void pictures_arrive_whole_and_in_order(void **state)
{
    pthread_t collector;

    assert_null(fg_mailbox_newest(&mailbox));
    assert_int_equal(pthread_create(&collector, nullptr, post_pictures, nullptr), 0);
    for (uint32_t last = 0; last < PICTURES;) {
        const struct fg_picture *picture = fg_mailbox_newest(&mailbox);
        if (picture) {
            assert_true(picture->serial >= last);
            last = picture->serial;
            assert_int_equal(picture->panel.x, last);
        }
    }
    pthread_join(collector, nullptr);
    free(fg_mailbox_reclaim(&mailbox));
    free(mailbox.shown);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(pictures_arrive_whole_and_in_order)};
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
