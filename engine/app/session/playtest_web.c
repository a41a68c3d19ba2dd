// A playtest's recording is offered as a download. A page is not told whether that is allowed.
#include "app/session/page.h"
#include "app/session/playtest.h"

bool playtest_deliver(const char *name, const Buffer *contents, Buffer *outcome, Failure *failure) {
    (void)failure;
    page_download(name, contents->data, contents->size);
    buffer_printf(outcome, "The browser was asked to download %s", name);
    return true;
}
