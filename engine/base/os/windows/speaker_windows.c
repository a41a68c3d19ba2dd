// The speaker by waveOut, which follows the user's choice of output as it changes. A few buffers go
// round: filled, played, and handed back.
#include "base/os/speaker.h"

#include "base/buffer.h"
#include "base/os/thread.h"

#include <stdatomic.h>
#include <stdlib.h>
#include <windows.h>
// This needs windows.h first.
#include <mmsystem.h>

// Windows mixes 10 ms at a time, and waveOut stutters with under 40 ms in hand.
enum { BUFFERS = 6, FRAMES = SPEAKER_RATE / 100, SAMPLES = 2 * FRAMES, WAIT_MILLISECONDS = 100 };

struct Speaker {
    SpeakerSource *source;
    void *context;
    HWAVEOUT output;
    HANDLE has_played; // an event
    pthread_t thread;
    pthread_mutex_t lock;
    atomic_bool is_closing, is_lost;
    WAVEHDR headers[BUFFERS];
    int16_t samples[BUFFERS][SAMPLES];
};

static bool queue(Speaker *speaker, int buffer) {
    float mixed[SAMPLES];
    speaker_lock(speaker);
    speaker->source(speaker->context, mixed, FRAMES);
    speaker_unlock(speaker);

    for (int i = 0; i < SAMPLES; i++) speaker->samples[buffer][i] = (int16_t)(mixed[i] * INT16_MAX);
    return waveOutWrite(speaker->output, &speaker->headers[buffer], sizeof(WAVEHDR)) ==
           MMSYSERR_NOERROR;
}

static void *feed(void *argument) {
    Speaker *speaker = argument;
    SetThreadPriority(GetCurrentThread(), THREAD_PRIORITY_TIME_CRITICAL);

    for (int next = 0; !speaker->is_closing && !speaker->is_lost;) {
        if (speaker->headers[next].dwFlags & WHDR_INQUEUE) {
            WaitForSingleObject(speaker->has_played, WAIT_MILLISECONDS);
        } else {
            speaker->is_lost = !queue(speaker, next);
            next = (next + 1) % BUFFERS;
        }
    }
    return NULL;
}

static void free_speaker(Speaker *speaker) {
    if (speaker->output) {
        waveOutReset(speaker->output);
        for (int i = 0; i < BUFFERS; i++)
            waveOutUnprepareHeader(speaker->output, &speaker->headers[i], sizeof(WAVEHDR));
        waveOutClose(speaker->output);
    }
    CloseHandle(speaker->has_played);
    pthread_mutex_destroy(&speaker->lock);
    free(speaker);
}

Speaker *speaker_open(SpeakerSource *source, void *context) {
    static const WAVEFORMATEX FORMAT = {.wFormatTag = WAVE_FORMAT_PCM,
                                        .nChannels = 2,
                                        .nSamplesPerSec = SPEAKER_RATE,
                                        .nAvgBytesPerSec = SPEAKER_RATE * 4,
                                        .nBlockAlign = 4,
                                        .wBitsPerSample = 16};
    Speaker *speaker = memory_zeroed(sizeof *speaker);
    speaker->source = source;
    speaker->context = context;
    speaker->has_played = CreateEventW(NULL, FALSE, FALSE, NULL);
    pthread_mutex_init(&speaker->lock, NULL);

    bool is_open =
        waveOutOpen(&speaker->output, WAVE_MAPPER, &FORMAT, (DWORD_PTR)speaker->has_played, 0,
                    CALLBACK_EVENT) == MMSYSERR_NOERROR;
    for (int i = 0; is_open && i < BUFFERS; i++) {
        speaker->headers[i] = (WAVEHDR){.lpData = (char *)speaker->samples[i],
                                        .dwBufferLength = sizeof speaker->samples[i]};
        waveOutPrepareHeader(speaker->output, &speaker->headers[i], sizeof(WAVEHDR));
    }
    if (is_open && thread_start(&speaker->thread, feed, speaker)) return speaker;

    free_speaker(speaker);
    return NULL;
}

void speaker_close(Speaker *speaker) {
    speaker->is_closing = true;
    SetEvent(speaker->has_played);
    pthread_join(speaker->thread, NULL);
    free_speaker(speaker);
}

bool speaker_is_lost(const Speaker *speaker) {
    return speaker->is_lost;
}

void speaker_lock(Speaker *speaker) {
    pthread_mutex_lock(&speaker->lock);
}

void speaker_unlock(Speaker *speaker) {
    pthread_mutex_unlock(&speaker->lock);
}
