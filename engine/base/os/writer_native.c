// The writer on a POSIX thread. If the system refuses one, each post is written at once.
#include "base/os/writer.h"

#include "base/os/clock.h"
#include "base/os/thread.h"

#include <stdlib.h>
#include <string.h>

enum { WAITING_LIMIT = 1000, WAITING_SIZE_LIMIT = 128 << 20 };

typedef struct Post {
    char *path;
    Buffer data;
} Post;

typedef ARRAY(Post) Posts;

struct Writer {
    WriteFunction *write;
    double rest_seconds;
    pthread_t thread;
    bool has_thread;

    pthread_mutex_t lock; // guards the rest
    pthread_cond_t changed;
    Posts waiting;
    size_t waiting_size;
    ARRAY(WriteResult) results;
    size_t taken;
    bool is_writing, is_hurried, is_stopping;
};

// The lock is held, and is let go of while each file is written.
static void write_round(Writer *writer) {
    Posts round = writer->waiting;
    writer->waiting = (Posts){0};
    writer->waiting_size = 0;
    writer->is_writing = true;

    for (size_t i = 0; i < round.count; i++) {
        Post *post = &round.items[i];
        pthread_mutex_unlock(&writer->lock);
        WriteResult result = {0};
        result.is_written = writer->write(post->path, &post->data, &result.failure);
        free(post->path);
        buffer_free(&post->data);
        pthread_mutex_lock(&writer->lock);
        *ARRAY_PUSH(writer->results) = result;
    }

    free(round.items);
    writer->is_writing = false;
    pthread_cond_broadcast(&writer->changed);
}

static void rest(Writer *writer) {
    double end = clock_now() + writer->rest_seconds;
    while (!writer->is_hurried && !writer->is_stopping)
        if (!thread_wait(&writer->changed, &writer->lock, end)) return;
}

static void *work(void *argument) {
    Writer *writer = argument;
    pthread_mutex_lock(&writer->lock);
    while (writer->waiting.count > 0 || !writer->is_stopping) {
        if (writer->waiting.count == 0) {
            pthread_cond_wait(&writer->changed, &writer->lock);
        } else {
            write_round(writer);
            rest(writer);
        }
    }
    pthread_mutex_unlock(&writer->lock);
    return NULL;
}

Writer *writer_create(WriteFunction *write, double rest_seconds) {
    Writer *writer = memory_zeroed(sizeof *writer);
    *writer = (Writer){.write = write, .rest_seconds = rest_seconds};
    pthread_mutex_init(&writer->lock, NULL);
    pthread_cond_init(&writer->changed, NULL);
    writer->has_thread = thread_start(&writer->thread, work, writer);
    return writer;
}

void writer_destroy(Writer *writer) {
    if (!writer) return;

    pthread_mutex_lock(&writer->lock);
    writer->is_stopping = true;
    pthread_cond_broadcast(&writer->changed);
    pthread_mutex_unlock(&writer->lock);
    if (writer->has_thread) pthread_join(writer->thread, NULL);

    pthread_cond_destroy(&writer->changed);
    pthread_mutex_destroy(&writer->lock);
    free(writer->results.items);
    free(writer);
}

static Post *post_for(Writer *writer, const char *path) {
    for (size_t i = 0; i < writer->waiting.count; i++)
        if (strcmp(writer->waiting.items[i].path, path) == 0) return &writer->waiting.items[i];

    // The thread needs waking only for the first.
    if (writer->waiting.count == 0) pthread_cond_broadcast(&writer->changed);
    Post *post = ARRAY_PUSH(writer->waiting);
    *post = (Post){.path = memory_copy_text(path)};
    return post;
}

void writer_post(Writer *writer, const char *path, Buffer *data) {
    pthread_mutex_lock(&writer->lock);
    Post *post = post_for(writer, path);
    writer->waiting_size += data->size - post->data.size;
    buffer_free(&post->data);
    post->data = *data;
    *data = (Buffer){0};

    bool is_full =
        writer->waiting.count >= WAITING_LIMIT || writer->waiting_size >= WAITING_SIZE_LIMIT;
    if (!writer->has_thread) write_round(writer);
    pthread_mutex_unlock(&writer->lock);
    if (is_full) writer_finish(writer);
}

void writer_finish(Writer *writer) {
    pthread_mutex_lock(&writer->lock);
    writer->is_hurried = true;
    pthread_cond_broadcast(&writer->changed);
    while (writer->waiting.count > 0 || writer->is_writing)
        pthread_cond_wait(&writer->changed, &writer->lock);
    writer->is_hurried = false;
    pthread_mutex_unlock(&writer->lock);
}

bool writer_take_result(Writer *writer, WriteResult *result) {
    pthread_mutex_lock(&writer->lock);
    bool has_one = writer->taken < writer->results.count;
    if (has_one) *result = writer->results.items[writer->taken++];
    if (writer->taken == writer->results.count) writer->taken = writer->results.count = 0;
    pthread_mutex_unlock(&writer->lock);
    return has_one;
}
