// A hold on a thread, by Mach.
#include "base/os/thread.h"

#include <mach/mach.h>

ThreadHandle thread_open_self(void) {
    return mach_thread_self();
}

void thread_close(ThreadHandle thread) {
    mach_port_deallocate(mach_task_self(), (mach_port_t)thread);
}

double thread_cpu_seconds(ThreadHandle thread) {
    thread_basic_info_data_t info = {0};
    mach_msg_type_number_t count = THREAD_BASIC_INFO_COUNT;
    thread_info((mach_port_t)thread, THREAD_BASIC_INFO, (thread_info_t)&info, &count);
    return info.user_time.seconds + info.system_time.seconds +
           (info.user_time.microseconds + info.system_time.microseconds) * 1e-6;
}

bool thread_freeze(ThreadHandle thread) {
    return thread_suspend((mach_port_t)thread) == KERN_SUCCESS;
}

void thread_thaw(ThreadHandle thread) {
    thread_resume((mach_port_t)thread);
}
