// A few OpenAL buffers go round: filled, queued on the source, played, and taken back.
#include "audio/stream.h"

#include "audio/cache.h"

#include <stdlib.h>

// Together they hold a second, which outlasts any frame that a player would put up with.
enum { PIECES = 8 };

struct Stream {
    SoundReader *reader;
    SoundFormat piece; // with the frames of a full one
    int16_t *samples;
    ALuint idle[PIECES], all[PIECES];
    int idle_count;
};

void sound_upload(ALuint buffer, const int16_t *samples, SoundFormat format) {
    alBufferData(buffer, format.channels == 1 ? AL_FORMAT_MONO16 : AL_FORMAT_STEREO16, samples,
                 (ALsizei)sound_size(format), format.rate);
}

Stream *stream_open(const Blob *blob, double offset) {
    Failure failure;
    SoundFormat format;
    SoundReader *reader = sound_open(blob, &format, &failure);
    if (!reader) return NULL;
    if (offset > 0) sound_seek(reader, (int64_t)(offset * format.rate));

    Stream *stream = memory_zeroed(sizeof *stream);
    format.frames = format.rate / PIECES;
    *stream = (Stream){.reader = reader, .piece = format, .idle_count = PIECES};
    stream->samples = memory_zeroed((size_t)format.frames * format.channels * sizeof(int16_t));

    alGenBuffers(PIECES, stream->all);
    for (int i = 0; i < PIECES; i++) stream->idle[i] = stream->all[i];
    return stream;
}

void stream_close(Stream *stream) {
    if (!stream) return;
    alDeleteBuffers(PIECES, stream->all);
    sound_close(stream->reader);
    free(stream->samples);
    free(stream);
}

static bool queue_piece(Stream *stream, ALuint source, bool loop) {
    SoundFormat piece = stream->piece;
    size_t frames = sound_read(stream->reader, stream->samples, (size_t)piece.frames);
    if (frames == 0 && loop && sound_seek(stream->reader, 0))
        frames = sound_read(stream->reader, stream->samples, (size_t)piece.frames);
    if (frames == 0) return false;

    piece.frames = (int64_t)frames;
    stream->idle_count--;
    ALuint buffer = stream->idle[stream->idle_count];
    sound_upload(buffer, stream->samples, piece);
    alSourceQueueBuffers(source, 1, &buffer);
    return true;
}

void stream_feed(Stream *stream, ALuint source, bool loop) {
    // The state is read first: a source that stops after this is started by the next call, whereas
    // one started with played buffers still queued would repeat them.
    ALint state = 0;
    ALint played = 0;
    alGetSourcei(source, AL_SOURCE_STATE, &state);
    alGetSourcei(source, AL_BUFFERS_PROCESSED, &played);
    if (played > 0) alSourceUnqueueBuffers(source, played, stream->idle + stream->idle_count);
    stream->idle_count += played;

    while (stream->idle_count > 0)
        if (!queue_piece(stream, source, loop)) break;
    if (state != AL_PLAYING && stream->idle_count < PIECES) alSourcePlay(source);
}
