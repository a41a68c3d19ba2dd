#include "render/paint/canvases.h"

#include "base/os/clock.h"

#include <stdlib.h>

// A snapshot may be taken after each STRIDE lists. Of a canvas's, the newest is kept, and those
// whose lengths are the roundest in binary, which spreads them evenly over its history.
enum { STRIDE = 128, SNAPSHOTS_PER_CANVAS = 16 };
enum { SNAPSHOT_BUDGET = 128 << 20, SHEET_BUDGET = 128 << 20, SHEET_LIMIT = 1 << 30 }; // bytes
enum { MOST_IDLE_SHEETS = 64, LISTS_PER_CLOCK_CHECK = 32 };

// One state of a canvas.
struct Sheet {
    Texture shown;   // first, so that what is lent leads back here. Its key is what was asked for
    Target work;     // painted on; its rows run from the bottom, as GL has them
    Target upright;  // the same with rows from the top, as an image has them
    Touched changed; // where the two differ
    uint64_t key;    // of what it holds
    uint64_t lineage;
    uint32_t length;
    int loans;
};

static Textures *textures_of(const Canvases *canvases) {
    return canvases->painter->batch->shaders->textures;
}

static size_t bytes_of(const Target *target) {
    return (size_t)target->width * (size_t)target->height * 4;
}

static void remove_sheet(Canvases *canvases, size_t index) {
    Sheet *sheet = canvases->sheets.items[index];
    target_free(&sheet->work);
    target_free(&sheet->upright);
    free(sheet);
    canvases->sheets.items[index] = canvases->sheets.items[--canvases->sheets.count];
}

static void remove_snapshot(Canvases *canvases, Snapshot *snapshot) {
    target_free(&snapshot->target);
    *snapshot = canvases->snapshots.items[--canvases->snapshots.count];
}

void canvases_free(Canvases *canvases) {
    while (canvases->sheets.count > 0) remove_sheet(canvases, 0);
    while (canvases->snapshots.count > 0) remove_snapshot(canvases, canvases->snapshots.items);
    free((void *)canvases->sheets.items);
    free(canvases->snapshots.items);
    free((void *)canvases->path.items);
}

static Sheet *find_sheet(const Canvases *canvases, uint64_t key) {
    for (size_t i = 0; i < canvases->sheets.count; i++)
        if (canvases->sheets.items[i]->key == key) return canvases->sheets.items[i];
    return NULL;
}

static Snapshot *find_snapshot(const Canvases *canvases, const Painting *painting) {
    for (size_t i = 0; painting->length % STRIDE == 0 && i < canvases->snapshots.count; i++)
        if (canvases->snapshots.items[i].key == painting->key) return &canvases->snapshots.items[i];
    return NULL;
}

static uint32_t roundness(uint32_t length) {
    return length & (0 - length);
}

// The snapshot to give up for one of this painting, or NULL if there is room.
static Snapshot *snapshot_to_drop(const Canvases *canvases, const Painting *painting) {
    Snapshot *least_round = NULL;
    Snapshot *least_used = NULL;
    size_t count = 0;
    size_t bytes = (size_t)painting->width * (size_t)painting->height * 4;

    for (size_t i = 0; i < canvases->snapshots.count; i++) {
        Snapshot *each = &canvases->snapshots.items[i];
        bytes += bytes_of(&each->target);
        if (each->lineage != painting->lineage) {
            if (!least_used || each->last_used < least_used->last_used) least_used = each;
            continue;
        }
        if (each->length == painting->length) return each; // of a future that was abandoned

        count++;
        uint32_t least = least_round ? roundness(least_round->length) : 0;
        uint32_t own = roundness(each->length);
        if (!least_round || own < least || (own == least && each->taken < least_round->taken))
            least_round = each;
    }

    if (count >= SNAPSHOTS_PER_CANVAS) return least_round;
    if (bytes <= SNAPSHOT_BUDGET) return NULL;
    bool is_idle = least_used && least_used->last_used + STRIDE < textures_of(canvases)->frame;
    return is_idle || !least_round ? least_used : least_round;
}

static void copy_whole(Batch *batch, const Target *from, Surface to) {
    batch_begin(batch, to, NULL, 0);
    batch_copy(batch, from->framebuffer, to.box, false);
}

static void take_snapshot(Canvases *canvases, const Sheet *sheet, const Painting *painting) {
    Batch *batch = canvases->painter->batch;
    batch_end(batch);
    for (Snapshot *dropped; (dropped = snapshot_to_drop(canvases, painting));)
        remove_snapshot(canvases, dropped);

    Snapshot *snapshot = ARRAY_PUSH(canvases->snapshots);
    *snapshot = (Snapshot){
        .key = painting->key,
        .lineage = painting->lineage,
        .length = painting->length,
        .taken = ++canvases->snapshots_taken,
        .last_used = textures_of(canvases)->frame,
    };
    copy_whole(batch, &sheet->work,
               target_prepare_plain(&snapshot->target, painting->width, painting->height));
}

static Surface surface_of(Sheet *sheet) {
    return (Surface){
        .framebuffer = sheet->work.framebuffer,
        .box = {0, 0, sheet->work.width, sheet->work.height},
        .touched = &sheet->changed,
    };
}

static size_t sheet_bytes(const Canvases *canvases) {
    size_t bytes = 0;
    for (size_t i = 0; i < canvases->sheets.count; i++)
        bytes += canvases->sheets.items[i]->shown.bytes;
    return bytes;
}

// A canvas that is cleared on every tick leaves a sheet behind each time. So the one to use again
// was wanted a moment ago, is not now, and would be quick to make again.
static Sheet *find_spare_sheet(const Canvases *canvases, const Painting *painting) {
    Sheet *spare = NULL;
    for (size_t i = 0; i < canvases->sheets.count; i++) {
        Sheet *each = canvases->sheets.items[i];
        bool fits = each->work.width == painting->width && each->work.height == painting->height;
        bool is_recent = each->shown.last_used + 1 >= textures_of(canvases)->frame;
        bool is_cheap = each->length < STRIDE || each->lineage == painting->lineage;
        if (!fits || !is_recent || !is_cheap || each->loans > 0) continue;
        if (!spare || each->length < spare->length) spare = each;
    }
    return spare;
}

// NULL, with a message, if there is no room.
static Sheet *add_sheet(Canvases *canvases, const Painting *painting) {
    // Two pictures and a stencil.
    size_t bytes = (size_t)painting->width * (size_t)painting->height * 12;
    bool fits = sheet_bytes(canvases) + bytes <= SHEET_LIMIT;
    if (fits) {
        // NOLINTNEXTLINE(bugprone-sizeof-expression): its items are pointers
        Sheet *sheet = *ARRAY_PUSH(canvases->sheets) = memory_zeroed(sizeof *sheet);
        target_prepare(&sheet->work, painting->width, painting->height);
        target_prepare_plain(&sheet->upright, painting->width, painting->height);
        sheet->shown = (Texture){.id = sheet->upright.texture, .bytes = bytes};
        if (target_is_usable(&sheet->work) && target_is_usable(&sheet->upright)) return sheet;
        remove_sheet(canvases, canvases->sheets.count - 1);
    }

    Failure failure;
    failure_set(&failure, "there is no room in graphics memory for a canvas of %dx%d pixels",
                painting->width, painting->height);
    problems_add(textures_of(canvases)->problems, 0, &failure);
    return NULL;
}

// Returns a sheet, not on loan, with the nearest state to hand. What is left to paint on it is
// pushed on the path, the last first.
static Sheet *start_sheet(Canvases *canvases, const Painting *wanted) {
    const Painting *base = wanted;
    Sheet *earlier;
    while (!(earlier = find_sheet(canvases, base->key)) && base->parent &&
           !find_snapshot(canvases, base)) {
        // NOLINTNEXTLINE(bugprone-sizeof-expression): its items are pointers
        *ARRAY_PUSH(canvases->path) = base;
        base = base->parent;
    }
    if (earlier && earlier->loans == 0) return earlier;

    Batch *batch = canvases->painter->batch;
    batch_end(batch);
    Sheet *sheet = find_spare_sheet(canvases, wanted);
    if (!sheet) sheet = add_sheet(canvases, wanted);
    if (!sheet) return NULL;

    Surface surface = surface_of(sheet);
    if (earlier || base->parent) {
        copy_whole(batch, earlier ? &earlier->work : &find_snapshot(canvases, base)->target,
                   surface);
    } else {
        batch_begin(batch, surface, NULL, 0);
        batch_erase(batch, surface.box);
    }
    sheet->changed = (Touched){0, 0, (float)wanted->width, (float)wanted->height};
    sheet->key = base->key;
    sheet->length = base->length;
    return sheet;
}

static void lend(Canvases *canvases, Sheet *sheet, const Painting *painting) {
    sheet->loans++;
    sheet->lineage = painting->lineage;
    sheet->shown.key = painting->key;
    sheet->shown.last_used = textures_of(canvases)->frame;
    // NOLINTNEXTLINE(bugprone-sizeof-expression): its items are pointers
    *ARRAY_PUSH(textures_of(canvases)->canvases) = &sheet->shown;
}

// Ends the latest loans, leaving so many.
static void take_back(Canvases *canvases, size_t left) {
    Textures *textures = textures_of(canvases);
    while (textures->canvases.count > left)
        ((Sheet *)textures->canvases.items[--textures->canvases.count])->loans--;
}

static void paint_list(Canvases *canvases, Sheet *sheet, const Painting *painting, DrawList *view) {
    Painter *painter = canvases->painter;
    Batch *batch = painter->batch;
    size_t loans = textures_of(canvases)->canvases.count;
    painting_view(painting, view);
    canvases_prepare(canvases, view, INFINITY);

    if (batch->surface.touched != &sheet->changed || batch->list != view)
        batch_begin(batch, surface_of(sheet), view, 0);
    batch->time = view->time;
    motion_begin(&painter->motion, view, NULL, 1);
    draw_order(view, &painter->order);
    painter_view(painter);
    paint_planes(painter, 0, DRAW_PLANE_SKY, DRAW_PLANE_HUD);

    // Plain shapes can share a draw call with the next list's. For anything else that would change
    // how it is drawn, and a canvas must come out the same however many lists are painted at once.
    if (batch->program != PROGRAM_SHAPE || batch->style.shader) batch_flush(batch);
    take_back(canvases, loans);
    sheet->key = painting->key;
    sheet->length = painting->length;
    canvases->replayed++;
}

// Paints the path down to `floor`, or until the deadline.
static void paint_path(Canvases *canvases, Sheet *sheet, size_t floor, double deadline) {
    uint32_t goal = sheet->length + (uint32_t)(canvases->path.count - floor);
    DrawList view = {0};

    for (int painted = 1; canvases->path.count > floor; painted++) {
        const Painting *painting = canvases->path.items[--canvases->path.count];
        paint_list(canvases, sheet, painting, &view);

        // On a long way, only the snapshots that would be kept at its end are worth taking.
        uint32_t length = painting->length;
        bool is_kept = goal - length < STRIDE || roundness(length) > goal / SNAPSHOTS_PER_CANVAS;
        if (length % STRIDE == 0 && is_kept) take_snapshot(canvases, sheet, painting);

        if (isinf(deadline) || painted % LISTS_PER_CLOCK_CHECK != 0) continue;
        batch_flush(canvases->painter->batch);
        glFinish();
        if (clock_now() > deadline) break;
    }
    batch_end(canvases->painter->batch);
}

static void update_upright(Canvases *canvases, Sheet *sheet) {
    Batch *batch = canvases->painter->batch;
    Target *upright = &sheet->upright;
    batch_begin(batch, target_prepare_plain(upright, upright->width, upright->height), NULL, 0);
    batch_copy(batch, sheet->work.framebuffer, batch_area_of(batch, sheet->changed), true);
    sheet->changed = TOUCHED_NOTHING;
    sheet->shown.lacks_mipmaps = true;
}

static void prepare(Canvases *canvases, const Painting *painting, double deadline) {
    size_t floor = canvases->path.count;
    Sheet *sheet = start_sheet(canvases, painting);
    if (sheet) {
        // It is lent only afterwards, since what is painted on it may show its own earlier state.
        sheet->loans++;
        paint_path(canvases, sheet, floor, deadline);
        update_upright(canvases, sheet);
        sheet->loans--;
        lend(canvases, sheet, painting);
    }
    canvases->path.count = floor;

    for (size_t i = 0; i < canvases->snapshots.count; i++)
        if (canvases->snapshots.items[i].lineage == painting->lineage)
            canvases->snapshots.items[i].last_used = textures_of(canvases)->frame;
}

// The sprites' images, then the uniforms'.
static const Painting *painting_at(const DrawList *list, size_t index) {
    const Image *image = index < list->sprites.count
                             ? list->sprites.items[index].image
                             : list->uniforms.items[index - list->sprites.count].image;
    return image ? image->painting : NULL;
}

// With no deadline, one that is still catching up will not do.
static bool is_lent(const Canvases *canvases, const Painting *painting, double deadline) {
    const Textures *textures = textures_of(canvases);
    for (size_t i = textures->canvases.count; i-- > 0;) {
        const Sheet *sheet = (const Sheet *)textures->canvases.items[i];
        if (sheet->shown.key == painting->key)
            return sheet->key == painting->key || !isinf(deadline);
    }
    return false;
}

void canvases_prepare(Canvases *canvases, const DrawList *list, double deadline) {
    size_t count = list->sprites.count + list->uniforms.count;
    bool is_any_missing = false;

    // Those that are ready go first, so that none of them is taken as a spare.
    for (size_t i = 0; i < count; i++) {
        const Painting *painting = painting_at(list, i);
        if (!painting || is_lent(canvases, painting, deadline)) continue;
        Sheet *sheet = find_sheet(canvases, painting->key);
        if (sheet && sheet->loans == 0)
            lend(canvases, sheet, painting);
        else
            is_any_missing = true;
    }

    for (size_t i = 0; is_any_missing && i < count; i++) {
        const Painting *painting = painting_at(list, i);
        if (painting && !is_lent(canvases, painting, deadline))
            prepare(canvases, painting, deadline);
    }
}

// Drops the sheet that has been idle longest, if too many are. Returns whether it did.
static bool drop_idle_sheet(Canvases *canvases) {
    Sheet **sheets = canvases->sheets.items;
    size_t oldest = 0;
    size_t count = 0;
    size_t bytes = 0;
    for (size_t i = 0; i < canvases->sheets.count; i++) {
        if (sheets[i]->shown.last_used == textures_of(canvases)->frame) continue;
        if (count++ == 0 || sheets[i]->shown.last_used < sheets[oldest]->shown.last_used)
            oldest = i;
        bytes += sheets[i]->shown.bytes;
    }

    // One is always kept, however large.
    if (count < 2 || (count <= MOST_IDLE_SHEETS && bytes <= SHEET_BUDGET)) return false;
    remove_sheet(canvases, oldest);
    return true;
}

void canvases_end_frame(Canvases *canvases) {
    take_back(canvases, 0);
    while (drop_idle_sheet(canvases)) continue;
}
