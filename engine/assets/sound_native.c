// Decodes sound files from memory through libsndfile, after the checks that it does not make
// itself.
#include "assets/mp3.h"
#include "assets/sound_reader.h"
#include "base/bytes.h"
#include "base/math/maths.h"

#include <sndfile.h>
#include <stdlib.h>
#include <string.h>

// libsndfile is shown `prefix`, and then the blob from `start` on.
struct SoundReader {
    const Blob *blob;
    Buffer prefix;
    size_t start;
    sf_count_t offset;
    SNDFILE *file;
    SF_INFO info;
};

static sf_count_t blob_length(void *context) {
    const SoundReader *reader = context;
    return (sf_count_t)(reader->prefix.size + reader->blob->size - reader->start);
}

static sf_count_t blob_tell(void *context) {
    const SoundReader *reader = context;
    return reader->offset;
}

static sf_count_t blob_seek(sf_count_t offset, int whence, void *context) {
    SoundReader *reader = context;
    sf_count_t origin = 0;
    if (whence == SEEK_CUR) origin = reader->offset;
    if (whence == SEEK_END) origin = blob_length(reader);
    if (offset < -origin || offset > INT64_MAX - origin) return -1;

    reader->offset = origin + offset;
    return reader->offset;
}

static sf_count_t blob_read(void *destination, sf_count_t count, void *context) {
    SoundReader *reader = context;
    sf_count_t left = blob_length(reader) - reader->offset;
    if (count > left) count = left;
    if (count <= 0) return 0;

    char *next = destination;
    size_t at = (size_t)reader->offset;
    size_t end = at + (size_t)count;
    while (at < end && at < reader->prefix.size) *next++ = reader->prefix.data[at++];
    if (at < end)
        memcpy(next, reader->blob->data + reader->start + at - reader->prefix.size, end - at);
    reader->offset += count;
    return count;
}

// Only what browsers play too is let through to libsndfile, which knows dozens of formats.
static bool is_known_format(const Blob *blob) {
    const unsigned char *bytes = (const unsigned char *)blob->data;
    if (blob->size < 12) return false;

    // An MP3 frame opens with eleven set bits.
    bool is_mpeg_frame = bytes[0] == 0xFF && bytes[1] >= 0xE0;
    return blob_starts_with(blob, "RIFF") || blob_starts_with(blob, "OggS") ||
           blob_starts_with(blob, "fLaC") || blob_starts_with(blob, "ID3") || is_mpeg_frame;
}

// libsndfile plays what there is of a half-written WAV. Programs that write to a pipe cannot know
// the size, and declare one of about 2 GB or more; others miscount the 8 bytes of the header.
static bool is_cut_wav(const Blob *blob) {
    if (!blob_starts_with(blob, "RIFF")) return false;
    uint64_t declared = bytes_load(blob->data + 4, 4);
    return declared > blob->size && declared < 0x7FFF0000;
}

// An Ogg page (RFC 3533) is a header, a byte for the size of each of its segments, and the
// segments.
enum { OGG_FLAGS_AT = 5, OGG_CHECKSUM_AT = 22, OGG_SEGMENT_COUNT_AT = 26, OGG_HEADER_SIZE = 27 };
enum { OGG_LAST_PAGE = 4, OGG_POLYNOMIAL = 0x04C11DB7 };

// The CRC of each single byte, by long division: the polynomial is taken off whenever a bit is
// shifted out.
static void fill_crc_table(uint32_t table[256]) {
    for (uint32_t byte = 0; byte < 256; byte++) {
        uint32_t remainder = byte << 24;
        for (int bit = 0; bit < 8; bit++)
            remainder = (remainder << 1) ^ (remainder >> 31 ? OGG_POLYNOMIAL : 0);
        table[byte] = remainder;
    }
}

// The CRC of a page, in which the four bytes that hold it count as zero.
static uint32_t ogg_checksum(const uint32_t table[256], const unsigned char *page, size_t size) {
    uint32_t sum = 0;
    for (size_t i = 0; i < size; i++) {
        bool is_checksum = i >= OGG_CHECKSUM_AT && i < OGG_CHECKSUM_AT + 4;
        uint32_t byte = is_checksum ? 0 : page[i];
        sum = (sum << 8) ^ table[(sum >> 24) ^ byte];
    }
    return sum;
}

// Zero unless the whole page lies within the `left` bytes.
static size_t ogg_page_size(const unsigned char *page, size_t left) {
    if (left < OGG_HEADER_SIZE) return 0;
    size_t segments = page[OGG_SEGMENT_COUNT_AT];
    size_t size = OGG_HEADER_SIZE + segments;
    if (size > left) return 0;

    for (size_t i = 0; i < segments; i++) size += page[OGG_HEADER_SIZE + i];
    return size <= left ? size : 0;
}

// libsndfile skips a damaged page without a word, and leaks memory if the page is a header.
static bool check_ogg_pages(const Blob *blob, Failure *failure) {
    uint32_t table[256];
    fill_crc_table(table);

    for (size_t at = 0; at < blob->size;) {
        const unsigned char *page = (const unsigned char *)blob->data + at;
        size_t size = ogg_page_size(page, blob->size - at);
        if (size == 0) return failure_set(failure, "%s is cut short", blob->path);
        if (ogg_checksum(table, page, size) != bytes_load(page + OGG_CHECKSUM_AT, 4))
            return failure_set(failure, "%s is damaged near byte %zu", blob->path, at);

        if (page[OGG_FLAGS_AT] & OGG_LAST_PAGE) break;
        at += size;
    }
    return true;
}

static int64_t most_frames(const SoundReader *reader) {
    return (int64_t)reader->info.samplerate * 60 * SOUND_LONGEST_MINUTES;
}

static bool check_length(const SoundReader *reader, int64_t frames, Failure *failure) {
    const char *path = reader->blob->path;
    if (frames <= 0) return failure_set(failure, "%s has no sound in it", path);
    if (frames > most_frames(reader))
        return failure_set(failure, "%s is over the limit of %d minutes", path,
                           SOUND_LONGEST_MINUTES);
    return true;
}

// An encoder that writes to a pipe cannot go back to fill in a FLAC's length.
static bool has_length(const SoundReader *reader) {
    return reader->info.frames != SF_COUNT_MAX;
}

static bool check_limits(const SoundReader *reader, Failure *failure) {
    const char *path = reader->blob->path;
    const SF_INFO *info = &reader->info;
    if ((!has_length(reader) && !blob_starts_with(reader->blob, "fLaC")) ||
        is_cut_wav(reader->blob))
        return failure_set(failure, "%s is cut short", path);
    if (info->channels > 2)
        return failure_set(failure, "%s has %d channels; use mono or stereo", path, info->channels);
    if (info->samplerate < SOUND_LOWEST_RATE || info->samplerate > SOUND_HIGHEST_RATE)
        return failure_set(failure, "%s has a sample rate of %d Hz; use %d to %d", path,
                           info->samplerate, SOUND_LOWEST_RATE, SOUND_HIGHEST_RATE);
    return !has_length(reader) || check_length(reader, info->frames, failure);
}

SoundReader *sound_open(const Blob *blob, SoundFormat *format, Failure *failure) {
    if (!is_known_format(blob)) {
        failure_set(failure, "%s is not a WAV, Ogg, FLAC or MP3 file", blob->path);
        return NULL;
    }

    SoundReader *reader = memory_zeroed(sizeof *reader);
    reader->blob = blob;
    reader->start = mp3_make_xing(blob, &reader->prefix);
    SF_VIRTUAL_IO input = {
        .get_filelen = blob_length, .seek = blob_seek, .read = blob_read, .tell = blob_tell};
    reader->file = sf_open_virtual(&input, SFM_READ, &reader->info, reader);
    if (!reader->file) failure_set(failure, "%s is damaged: %s", blob->path, sf_strerror(NULL));
    if (!reader->file || !check_limits(reader, failure)) {
        sound_close(reader);
        return NULL;
    }

    *format = (SoundFormat){
        .channels = reader->info.channels,
        .rate = reader->info.samplerate,
        .frames = has_length(reader) ? reader->info.frames : 0,
    };
    return reader;
}

void sound_close(SoundReader *reader) {
    if (!reader) return;
    if (reader->file) sf_close(reader->file);
    buffer_free(&reader->prefix);
    free(reader);
}

bool sound_seek(SoundReader *reader, int64_t frame) {
    return sf_seek(reader->file, frame, SEEK_SET) == frame;
}

// Through floats, since libsndfile's own conversion wraps samples that are over full scale.
size_t sound_read(SoundReader *reader, int16_t *samples, size_t frames) {
    enum { BATCH = 1024 };
    float batch[2 * BATCH];
    size_t done = 0;
    while (done < frames) {
        size_t wanted = frames - done < BATCH ? frames - done : BATCH;
        sf_count_t count = sf_readf_float(reader->file, batch, (sf_count_t)wanted);
        if (count <= 0) break;

        for (sf_count_t i = 0; i < count * reader->info.channels; i++) {
            double sample = isnan(batch[i]) ? 0 : batch[i] * 32768.0;
            *samples++ = (int16_t)maths_clamp(sample, INT16_MIN, INT16_MAX);
        }
        done += (size_t)count;
    }
    return done;
}

// Decodes a whole file, to count its frames.
static bool count_frames(SoundReader *reader, int64_t *frames, Failure *failure) {
    enum { BATCH = 4096 };
    int16_t samples[2 * BATCH];
    for (size_t count = BATCH; count == BATCH && *frames <= most_frames(reader);) {
        count = sound_read(reader, samples, BATCH);
        *frames += (int64_t)count;
    }

    if (sf_error(reader->file)) return failure_set(failure, "%s is cut short", reader->blob->path);
    return check_length(reader, *frames, failure);
}

// A FLAC header states the length of a file whose end may be missing.
static bool check_whole(SoundReader *reader, int64_t frames, Failure *failure) {
    int16_t frame[2];
    bool whole = !blob_starts_with(reader->blob, "fLaC") || sound_seek(reader, frames - 1);
    whole = whole && sound_read(reader, frame, 1) == 1;
    return whole || failure_set(failure, "%s is cut short", reader->blob->path);
}

bool sound_probe(const Blob *blob, double *length, Failure *failure) {
    if (blob_starts_with(blob, "OggS") && !check_ogg_pages(blob, failure)) return false;

    SoundFormat format;
    SoundReader *reader = sound_open(blob, &format, failure);
    if (!reader) return false;

    bool is_good = has_length(reader) ? check_whole(reader, format.frames, failure)
                                      : count_frames(reader, &format.frames, failure);
    *length = (double)format.frames / format.rate;
    sound_close(reader);
    return is_good;
}

static bool browsers_decode(int format) {
    switch (format & SF_FORMAT_SUBMASK) {
    case SF_FORMAT_PCM_S8:
    case SF_FORMAT_PCM_U8:
    case SF_FORMAT_PCM_16:
    case SF_FORMAT_PCM_24:
    case SF_FORMAT_PCM_32:
    case SF_FORMAT_FLOAT:
    case SF_FORMAT_ULAW:
    case SF_FORMAT_ALAW: return true;
    case SF_FORMAT_MPEG_LAYER_III: return (format & SF_FORMAT_TYPEMASK) == SF_FORMAT_MPEG;
    default: return (format & SF_FORMAT_TYPEMASK) == SF_FORMAT_OGG;
    }
}

bool sound_suits_browsers(const Blob *blob, Failure *failure) {
    // The Web Audio standard asks browsers for no lower rate.
    enum { LOWEST_RATE = 8000 };
    SoundFormat format;
    SoundReader *reader = sound_open(blob, &format, failure);
    if (!reader) return false;

    SF_FORMAT_INFO encoding = {.format = reader->info.format & SF_FORMAT_SUBMASK, .name = "this"};
    sf_command(NULL, SFC_GET_FORMAT_INFO, &encoding, sizeof encoding);
    bool is_decoded = browsers_decode(reader->info.format);
    sound_close(reader);

    if (!is_decoded)
        return failure_set(failure,
                           "%s will be silent in browsers, which do not play the encoding \"%s\"; "
                           "save it as a 16-bit WAV or an MP3",
                           blob->path, encoding.name);
    if (format.rate < LOWEST_RATE)
        return failure_set(failure,
                           "%s may be silent in browsers, since its sample rate is %d Hz; "
                           "save it at %d Hz or more",
                           blob->path, format.rate, LOWEST_RATE);
    return true;
}
