// The time to play each geometry cache of a file forward, frame by frame, on one core.
//
//     cache_bench FILE.pk [FRAMES_A_SECOND]    the rate is for a cache that is only joints; 30 by default
#include <fmt/core.h>

#include "lib/base/error.h"
#include "lib/base/files.h"
#include "lib/base/timing.h"
#include "lib/decode/cache_player.h"

namespace packer {
namespace {

// Between frames, so that each call blends two and decodes one.
double nanoseconds_to_play(const LoadedFile& file, const CachePlayer& player, double rate, bool with_normals) {
    std::vector<float> positions(3 * size_t(player.get().vertex_count)), normals(positions.size());
    size_t frames = 0;
    const auto play_all = [&] {
        frames = 0;
        for (const pk_take& take : player.takes()) {
            const pk_clip& clip = *file.scene().items[take.clip].clip;
            const float length = clip.end - clip.start;
            const uint32_t count = take.frame_count ? take.frame_count : 1 + uint32_t(length * rate);
            for (uint32_t frame = 0; frame < count; frame++, frames++) {
                pk_play(&player.get(), &clip, clip.start + length * (float(frame) + 0.5f) / float(count), PK_CLAMP,
                        positions.data(), with_normals ? normals.data() : nullptr);
            }
        }
    };
    const double seconds = best_seconds(play_all, 0.5);
    return 1e9 * seconds / double(frames * player.get().vertex_count);
}

void run(const Path& path, double rate) {
    const LoadedFile file(read_file(path));
    for (uint32_t index = 0; index < cache_count(file); index++) {
        const ListedCache cache = list_cache(file, index);
        const CachePlayer player(file, index);
        fmt::print("{}: {:.1f} ns a vertex and frame, {:.1f} with normals; starts in {:.1f} ms, and keeps {} KB\n",
                   cache.coding(), nanoseconds_to_play(file, player, rate, false),
                   nanoseconds_to_play(file, player, rate, true), 1e3 * best_seconds([&] { CachePlayer(file, index); }),
                   cache.player_memory / 1024);
    }
}

}  // namespace
}  // namespace packer

int main(int count, char** arguments) {
    try {
        if (count < 2) throw packer::Error("usage: cache_bench FILE.pk [FRAMES_A_SECOND]");
        packer::run(arguments[1], count > 2 ? std::stod(arguments[2]) : 30);
    } catch (const std::exception& error) {
        fmt::print(stderr, "{}\n", error.what());
        return 1;
    }
}
